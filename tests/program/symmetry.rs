//! Counts up to shifts, swaps and a graph's automorphisms.

use std::collections::BTreeSet;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::json;

use crate::support::{Folder, json};

#[test]
fn shifts_and_swaps_widen_the_group() {
    // OEIS A053994.
    let queens = json("place queen 11 --pieces 11 --wrap both --count --distinct --up-to shifts");
    assert_eq!((&queens["distinct"], &queens["group"]["order"]), (&json!("2"), &json!("968")));
    let folder = Folder::new();
    folder.write(
        "two.toml",
        "board = '1x3'\nnumbers = '1..3'\nrequire = 'all_different(number(cells))'",
    );
    let count =
        |more| folder.run(&format!("solve two.toml --count --distinct --json {more}")).json();
    assert_eq!([&count("")["distinct"], &count("--up-to swaps")["distinct"]], ["3", "1"]);
    let listed = folder.run("solve two.toml --all --distinct --up-to swaps").expect_status(0);
    assert_eq!(listed.stdout.lines().count(), 1);
    folder.run("place queen 5 --count --distinct --up-to shifts").expect_error(2, "wrapped");
}

fn permutations(size: usize) -> Vec<Vec<usize>> {
    let Some(last) = size.checked_sub(1) else { return vec![Vec::new()] };
    let inserted = |shorter: Vec<usize>| {
        (0..=shorter.len()).map(move |at| [&shorter[..at], &[last], &shorter[at..]].concat())
    };
    permutations(last).into_iter().flat_map(inserted).collect()
}

/// A set of edges, or of vertices as loops.
type Shape = BTreeSet<[usize; 2]>;

fn image(shape: &Shape, map: &[usize]) -> Shape {
    shape.iter().map(|&[u, v]| [map[u].min(map[v]), map[u].max(map[v])]).collect()
}

#[test]
fn a_graphs_classes_agree_with_brute_force() {
    let (folder, mut random) = (Folder::new(), Xoshiro256PlusPlus::seed_from_u64(1));
    for _ in 0..25 {
        let (size, density) = (random.random_range(4..=6), random.random_range(0.3..1.0));
        let pairs = (0..size).flat_map(|v| (0..v).map(move |u| [u, v]));
        let edges: Shape = pairs.filter(|_| random.random_bool(density)).collect();
        let lines =
            String::from_iter(edges.iter().map(|[u, v]| format!("e {} {}\n", u + 1, v + 1)));
        folder.write("g.col", format!("p edge {size} {}\n{lines}", edges.len()));

        let subset = |bits: usize| Vec::from_iter((0..size).filter(|at| bits >> at & 1 == 1));
        let is_apart =
            |set: &Vec<usize>| !edges.iter().any(|ends| ends.iter().all(|x| set.contains(x)));
        let sets = (0..1 << size).map(subset).filter(is_apart);
        let sets =
            Vec::from_iter(sets.map(|set| Shape::from_iter(set.into_iter().map(|x| [x, x]))));
        let line: Shape = (1..size).map(|at| [at - 1, at]).collect();
        let paths = permutations(size).into_iter().map(|order| image(&line, &order));
        let paths = Vec::from_iter(paths.filter(|path| path.is_subset(&edges)));
        let with_first = sets.iter().filter(|set| set.contains(&[0, 0])).cloned().collect();
        for (question, solutions) in
            [("place --any", sets), ("place --any --fixed 1", with_first), ("tour", paths)]
        {
            let mut group = permutations(size);
            group.retain(|map| {
                image(&edges, map) == edges && (map[0] == 0 || !question.contains('1'))
            });
            let least = |shape: &Shape| group.iter().map(|map| image(shape, map)).min();
            let classes = BTreeSet::from_iter(solutions.iter().map(least)).len();
            let asked = format!("{question} --graph g.col --distinct");
            let answer = folder.run(&format!("{asked} --count --json")).expect_status(0).json();
            assert_eq!(answer["distinct"], classes.to_string(), "{question} {edges:?}");
            if classes > 0 {
                assert_eq!(answer["group"]["order"], group.len().to_string());
            }
            assert_eq!(folder.run(&format!("{asked} --all")).stdout.lines().count(), classes);
        }
    }
}

/// The search over lines, and the symmetries of a torus, against the solver alone.
#[test]
fn rival_armies_agree_with_the_solver() {
    let (folder, mut random) = (Folder::new(), Xoshiro256PlusPlus::seed_from_u64(2));
    let others = "backtracking,sweep,branch-and-cut,relaxation,sat-probing,sat-climbing,symmetric-climbing,tabu,annealing,weighting,symmetric-weighting";
    let mut by_lines = 0;
    for _ in 0..40 {
        let mut pick = |choices: &[&'static str]| choices[random.random_range(0..choices.len())];
        let file = format!(
            "board = '{}'\ngoal = 'most'\n{}\n[[army]]\nname = 'a'\npiece = '{}'\n{}\n[[army]]\nname = 'b'\npiece = '{}'\n{}\n\
             [[rule]]\neach = 'a'\nattacks = 'b'\nexactly = 0",
            pick(&["4", "5", "4x6", "3x5"]),
            pick(&["", "", "wrap = 'both'", "wrap = 'files'", "omit = 'b2'"]),
            pick(&["queen", "queen", "rook", "bishop", "rook+knight"]),
            pick(&["", "", "fixed = 'a1'"]),
            pick(&["queen", "stone"]),
            pick(&["count = 'a'\nvalue = 0", "count = 'a'", "count = 3\nvalue = 0"]),
        );
        folder.write("rivals.toml", &file);
        let solved = |more: &str| folder.run(&format!("solve rivals.toml --json {more}"));
        let (ours, theirs) =
            (solved(&format!("--without {others}")), solved("--method sat").json());
        if ours.status == Some(0) {
            by_lines += usize::from(ours.stdout.contains("search over lines"));
            assert_eq!(ours.json()["value"], theirs["value"], "{file}");
        }
        assert_eq!(solved("").json()["value"], theirs["value"], "{file}");
    }
    assert!(by_lines > 20, "{by_lines}");
}
