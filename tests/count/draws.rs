//! Uniform draws, by seeded chi-squared tests.

use std::collections::{BTreeMap, BTreeSet};

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::conditions::{EFFORT, conditioned_question};
use super::properties::cells_of;
use crate::support::{json, run};

/// Asserts that the draws fall on so many outcomes, as evenly as chance has it.
fn assert_uniform<T: Ord>(draws: impl IntoIterator<Item = T>, outcomes: usize, command: &str) {
    let mut tally = BTreeMap::new();
    draws.into_iter().for_each(|draw| *tally.entry(draw).or_insert(0.0) += 1.0);
    assert_eq!(tally.len(), outcomes, "{command}");
    let expected = tally.values().sum::<f64>() / outcomes as f64;
    let statistic: f64 = tally.values().map(|seen| (seen - expected).powi(2) / expected).sum();
    // The statistic has this mean, and twice that as its variance.
    let freedom = outcomes as f64 - 1.0;
    assert!((statistic - freedom).abs() <= 5.0 * (2.0 * freedom).sqrt(), "{command}: {statistic}");
}

fn draws(command: &str, how_many: usize) -> Vec<String> {
    let output = run(&format!("{command} --random --limit {how_many}")).expect_status(0);
    assert_eq!(output.stdout.lines().count(), how_many, "{command}");
    output.stdout.lines().map(String::from).collect()
}

#[test]
fn every_solution_has_the_same_chance() {
    for (command, outcomes) in [
        ("tour knight 3x10 --closed", 16),
        ("tour wazir 4 --closed --length any", 213),
        ("tour knight 3x4 --directed", 16),
        ("tour knight 5 --distinct", 112),
        ("tour knight 6 --closed --symmetry quarter-turn", 10),
        ("place queen 8", 92),
        ("place queen 8 --distinct", 12),
        ("place king 3 --any", 35),
    ] {
        assert_uniform(draws(command, 20 * outcomes), outcomes, command);
    }
}

/// Too many to see each, so the share that has one feature is held against its exact count.
#[test]
fn draws_from_a_large_count_have_the_right_shares() {
    let count = |command: &str| -> f64 {
        json(&format!("{command} --count"))["count"].as_str().unwrap().parse().unwrap()
    };
    for (command, flag, features, how_many) in [
        ("tour wazir 8 --closed", "--use d4-d5", ["d4 d5", "d5 d4"], 2000),
        ("tour wazir 6 --from a1 --length any", "--use c3-c4", ["c3 c4", "c4 c3"], 2000),
        ("tour queen 3", "--use a1-b2", ["a1 b2", "b2 a1"], 1000),
        ("place king 4x6 --any", "--fixed d4", ["d4", "d4"], 100),
        ("place king 6 --most", "--fixed f6", ["f6", "f6"], 10),
    ] {
        let share = count(&format!("{command} {flag}")) / count(command);
        let has_feature = |draw: &&String| features.iter().any(|feature| draw.contains(feature));
        let seen = draws(command, how_many).iter().filter(has_feature).count() as f64;
        let (mean, variance) = (how_many as f64 * share, how_many as f64 * share * (1.0 - share));
        assert!((seen - mean).powi(2) <= 16.0 * variance, "{command}: {seen}, not about {mean}");
    }
}

#[test]
fn draws_under_any_conditions_are_uniform() {
    let (mut random, mut done) = (Xoshiro256PlusPlus::seed_from_u64(7), 0);
    while done < 12 {
        let Some(question) = conditioned_question(&mut random) else { continue };
        let Some(solutions) = question.solutions(EFFORT).filter(|all| (2..60).contains(&all.len()))
        else {
            continue;
        };
        done += 1;
        let command =
            format!("{} --random --json --limit {}", question.command(), 20 * solutions.len());
        let drawn = run(&command).expect_status(0).json_lines();
        let tours = drawn.iter().map(|line| question.moves_of(&cells_of(&line["cells"])));
        assert_uniform(tours, solutions.len(), &command);
    }
}

#[test]
fn a_draw_depends_on_the_seed_alone() {
    let draw =
        |flags: &str| json(&format!("tour wazir 8 --closed --random {flags}"))["cells"].to_string();
    assert_eq!(draw("--seed 3 --threads 1"), draw("--seed 3 --threads 3"));
    let different: BTreeSet<_> = (0..5).map(|seed| draw(&format!("--seed {seed}"))).collect();
    assert_eq!(different.len(), 5);

    assert_eq!(json("tour knight 4 --random")["evidence"]["none"], "certified");
    assert_eq!(json("place bishop 4 --random")["optimal"], true);
    run("ponder --random").expect_error(2, "only tours and placements");
    run("tour knight 5 --random --count").expect_status(2);
}
