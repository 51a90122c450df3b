//! The counters against each other, each made to count what the dispatch might give to another.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::algo::frontier::linear::LinearSweep;
use crate::algo::model_count;
use crate::kernel::question::Question;
use crate::run::Options;

const PIECES: [&str; 8] =
    ["queen", "rook", "bishop", "king", "knight", "zebra", "giraffe", "wazir+camel"];

/// Armies of which no piece attacks another.
fn peaceful_file(random: &mut impl Rng, armies: usize, side: u32) -> String {
    let has_goal = armies > 1 || random.random_bool(0.3);
    let mut file = format!("board = {side}\n");
    file += ["", "", "omit = 'a2'\n", "symmetry = 'diagonal'\n"].choose(random).unwrap();
    file += if has_goal { "goal = 'most'\n" } else { "" };
    for piece in PIECES.choose_multiple(random, armies) {
        file += &format!("[[army]]\npiece = '{piece}'\n");
        file += ["", "", "count = '2..4'\n", "count = 3\n"].choose(random).unwrap();
        if has_goal {
            file += &format!("value = {}\n", random.random_range(-1..6));
        }
    }
    file + "[[rule]]\neach = 'piece'\nattacks = 'piece'\nexactly = 0\n"
}

/// Holds the other counters to the sweep, and says whether the bit sets had a turn.
fn counters_agree(file: &str) -> bool {
    let question = Question::from_puzzle(file).unwrap();
    let (puzzle, run) = (question.puzzle().unwrap(), Run::new(&Options::default()));
    let problem = crate::solve::place::board::problem(&puzzle, &run).unwrap();
    let counter = Counter { problem: &problem, known: None, listed: None, name: "", run: &run };
    let choices = Choices::new(&problem, problem.demanded).unwrap();
    let program = Reduced::new(&problem).unwrap().program;
    let mut sweep = LinearSweep::new(program.clone(), false, false).unwrap();
    assert_eq!(sweep.advance(u64::MAX, usize::MAX, &run), Ok(true));
    let swept = counter.counted(sweep.best().map(|best| best.0), "");
    let floor = puzzle.goal.and(swept.score);

    // With riders, it counts one of each class of first choices.
    for has_riders in [false, true] {
        let backtracking = Backtracking::new(&choices, floor, has_riders).unwrap();
        assert_eq!(backtracking.finish("", &run).as_ref(), Ok(&swept.count), "{file}");
    }
    let mut by_components = model_count::start(&program, floor, &run).unwrap();
    assert_eq!(by_components.advance(u64::MAX, &run), Ok(true));
    assert_eq!(counter.counted(by_components.best(), "").count, swept.count, "{file}");
    let mut optima = optimise::Optima::new(&problem, floor).unwrap();
    while swept.count < 2000u32.into() && !optima.is_complete {
        optima.advance(1 << 20, &run).unwrap();
    }
    assert!(!optima.is_complete || swept.count == optima.found.len().into(), "{file}");
    let subsets = swept.score.and_then(|score| counter.subsets(&choices, score));
    subsets.inspect(|sets| assert_eq!(sets.count("", &run), Ok(swept.count), "{file}")).is_some()
}

#[test]
fn one_army_is_counted_alike() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let by_subsets = (0..80).filter(|_| counters_agree(&peaceful_file(&mut random, 1, 5)));
    assert!(by_subsets.count() > 30);
}

#[test]
fn the_bound_by_weighted_cliques_loses_no_best_placement() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    for _ in 0..80 {
        let armies = random.random_range(2..=3);
        assert!(!counters_agree(&peaceful_file(&mut random, armies, 4)));
    }
}
