//! The race of the counters: published terms, threads, limits and the work that a release saved.

use boardsat::BigUint;

use crate::support::{json, run};

const MAXIMAL: &str = "--dominate --attacks-at-most 0 --any --count";

/// A367457, A321247, A382386, A103315 and A347554 in the OEIS.
#[test]
fn published_counts_come_out_alike_on_any_number_of_threads() {
    for (question, count) in [
        (format!("camel 9 {MAXIMAL}"), "42742245"),
        (format!("camel 10 {MAXIMAL}"), "1650878161"),
        (format!("fiveleaper 7 {MAXIMAL}"), "176460"),
        ("giraffe 9 --dominate --count".into(), "18"),
        ("knight 10 --dominate --count".into(), "4"),
        ("king 13 --dominate --count".into(), "2722291223553"),
        ("king 14 --dominate --count".into(), "32581328"),
    ] {
        let [one, three] = [1, 3].map(|n| json(&format!("place {question} --threads {n}")));
        assert_eq!(one["count"], count, "{question}");
        assert_eq!((&three["count"], &three["method"]), (&one["count"], &one["method"]));
    }
}

/// The second question has no goal, so its number of pieces stands in for one.
#[test]
fn the_fewest_pieces_count_the_same_when_their_number_is_given() {
    for piece in ["knight 8", "camel 9", "king 10"] {
        let best = json(&format!("place {piece} --dominate --count --distinct"));
        let given =
            format!("place {piece} --dominate --pieces {} --count --distinct", best["size"]);
        let given = json(&given);
        assert_eq!((&given["count"], &given["orbits"]), (&best["count"], &best["orbits"]));
    }
}

#[test]
fn a_count_that_runs_out_of_time_says_how_far_it_got() {
    for method in ["auto", "sat"] {
        let question = format!("place fiveleaper 14 {MAXIMAL} --method {method} --timeout 1");
        let answer = run(&format!("{question} --json")).expect_status(3).json();
        assert!(answer["answer"] == "unknown" && answer.get("count").is_none(), "{answer}");
        assert!(answer["progress"]["stage"].is_string(), "{answer}");
        let found = answer["progress"]["at_least"].as_str().map(str::parse::<BigUint>);
        assert!(method == "auto" || found.is_some_and(|found| found.is_ok()), "{answer}");
        let text = run(&question).expect_status(3).stdout;
        assert!(text.contains("It got as far as") && !text.contains("Placements"), "{text}");
    }
    assert!(json("place king 4 --count").get("progress").is_none());
}

#[test]
fn shards_of_the_first_release_still_merge() {
    let queens =
        json("merge tests/frozen/runs/domination-1.json tests/frozen/runs/domination-2.json");
    assert_eq!([&queens["count"], &queens["distinct"]], ["4860", "638"]);
}
