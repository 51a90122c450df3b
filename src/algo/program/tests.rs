use rand::seq::SliceRandom;

use super::samples::{brute_force, random_program};
use super::*;
use crate::algo::frontier::Best;
use crate::run::{Options, Run};

#[test]
fn the_parts_multiply_to_the_whole() {
    let (mut random, mut split_up) = (Run::new(&Options::default()).random(1), 0);
    for _ in 0..500 {
        let program = random_program(&mut random);
        let product = program.split().and_then(|split| {
            split_up += usize::from(split.parts.len() > 1);
            let parts: Vec<_> = split.parts.iter().map(|part| &part.program).collect();
            let mut best = Best { score: split.fixed_score, count: 1u8.into() };
            for class in classes(&parts) {
                let part = brute_force(parts[class])?;
                best = Best { score: best.score + part.score, count: best.count * part.count };
            }
            Some(best)
        });
        assert_eq!(product, brute_force(&program), "{program:?}");
    }
    assert!(split_up > 100, "{split_up}");
}

#[test]
fn a_shuffled_copy_is_alike_and_another_programme_is_only_if_it_counts_the_same() {
    let mut random = Run::new(&Options::default()).random(2);
    for _ in 0..300 {
        let [program, other] = [(); 2].map(|()| random_program(&mut random));
        let (mut copy, mut names) = (program.clone(), Vec::from_iter(program.variables()));
        names.shuffle(&mut random);
        for constraint in &mut copy.system.constraints {
            *constraint = renamed(constraint, |variable| names[variable.index() - 1]);
        }
        copy.system.constraints.shuffle(&mut random);
        for (name, &weight) in names.iter().zip(&program.weights[1..]) {
            copy.weights[name.index()] = weight;
        }
        let found = classes(&[&program, &copy, &other]);
        assert_eq!(found[..2], [0, 0], "{program:?}");
        assert!(found[2] == 2 || brute_force(&other) == brute_force(&program), "{program:?}");
    }
}

/// Refinement alone cannot tell these apart.
#[test]
fn a_hexagon_is_not_like_two_triangles() {
    let cycles = |next: [u32; 6]| {
        let edge = |(from, to)| Constraint::at_most(1, [from, Var::new(to)]);
        let constraints = Var::all(6).zip(next).map(edge).collect();
        Program { system: System { variables: 6, constraints }, weights: vec![0; 7] }
    };
    let programs = [[2, 3, 4, 5, 6, 1], [2, 3, 1, 5, 6, 4], [3, 4, 2, 6, 1, 5]].map(cycles);
    assert_eq!(classes(&programs.each_ref()), [0, 1, 0]);
}
