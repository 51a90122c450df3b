//! Counts and lists under limits, on large boards, and in parts.

use std::collections::BTreeSet;

use boardsat::BigUint;
use serde_json::Value;

use crate::support::{Folder, json, repository, run};

fn unknown(command: &str) -> Value {
    let answer = run(&format!("{command} --json")).expect_status(3).json();
    assert_eq!((&answer["answer"], answer.get("count")), (&"unknown".into(), None));
    answer
}

#[test]
fn a_count_past_the_memory_limit_is_unknown_and_says_what_it_needed() {
    for memory in ["1M", "30M"] {
        let answer = unknown(&format!("tour knight 7x8 --closed --count --memory {memory}"));
        assert_eq!(answer["reason"]["kind"], "memory");
        assert!(answer["reason"]["text"].as_str().unwrap().contains("needs at least"));
    }
    assert_eq!(unknown("tour knight 40 --closed --count")["reason"]["kind"], "memory");
}

#[test]
fn backtracking_takes_over_where_a_sweep_has_no_room() {
    let answer = json("tour knight 6 --closed --count --memory 50K");
    assert_eq!((&answer["count"], &answer["method"]), (&"9862".into(), &"backtracking".into()));
}

#[test]
fn a_count_out_of_time_is_unknown() {
    for method in ["auto", "sat"] {
        let answer = unknown(&format!("tour knight 8 --count --timeout 0.2 --method {method}"));
        assert_eq!(answer["reason"]["kind"], "timeout");
    }
}

#[test]
fn an_impossible_board_counts_zero_with_its_checked_reason() {
    let answer = json("tour knight 51 --closed --count --distinct");
    assert_eq!([&answer["answer"], &answer["count"], &answer["distinct"]], ["no", "0", "0"]);
    assert_eq!(answer["checked"], true);
}

/// The wazir has 2^(n/2 - 1) closed tours of 3xn: each pair of inner files is dented from above or below.
#[test]
fn counts_on_a_long_strip_are_exact() {
    let expected = (BigUint::from(1u8) << 999u32).to_string();
    assert_eq!(json("tour wazir 3x2000 --closed --count")["count"], expected);
}

/// Any order of the cells of one rank is a rook's tour.
#[test]
fn a_complete_graph_is_sieved() {
    let orders = |cells: u64| (1..=cells).product::<u64>();
    for (flags, count) in
        [("", orders(18) / 2), ("--closed", orders(17) / 2), ("--from c1", orders(17))]
    {
        let answer = json(&format!("tour rook 1x18 --count {flags}"));
        assert_eq!(
            [&answer["count"], &answer["method"]],
            [&count.to_string(), "inclusion-exclusion"]
        );
    }
}

#[test]
fn the_first_tours_of_a_large_board_come_at_once() {
    for question in [
        "knight 30",
        "knight 60 --closed --distinct",
        "zebra 30 --closed",
        "knight 3x400 --from a1",
        "knight 30 --closed --symmetry quarter-turn --distinct",
        "knight 21 --closed --longest",
        "queen 12",
    ] {
        let tours = run(&format!("tour {question} --limit 3 --timeout 60")).expect_status(0).stdout;
        assert_eq!(tours.lines().collect::<BTreeSet<_>>().len(), 3, "{question}");
    }
}

#[test]
fn threads_change_neither_a_count_nor_a_list() {
    let with = |threads| {
        let count =
            json(&format!("tour knight 6x7 --closed --count --distinct --threads {threads}"));
        let list = run(&format!("tour knight 5 --limit 50 --threads {threads}"));
        let list = list.expect_status(0).stdout;
        assert_eq!(list.lines().count(), 50);
        (count["symmetry_classes"].as_array().unwrap().clone(), list)
    };
    assert_eq!(with(1), with(3));
}

#[test]
fn shards_of_a_list_hold_each_tour_once() {
    let lines = |flags: &str| run(&format!("tour knight 5 --all {flags}")).expect_status(0).stdout;
    let (whole, parts) = (lines(""), [1, 2, 3].map(|i| lines(&format!("--shard {i}/3"))).concat());
    assert_eq!(parts.lines().count(), 864);
    assert_eq!(BTreeSet::from_iter(parts.lines()), BTreeSet::from_iter(whole.lines()));
}

#[test]
fn merged_shards_and_a_checkpoint_give_the_whole_count() {
    // By backtracking, by slices of a sweep, by one sweep of a strip, by the sieve, and one by one.
    for question in [
        "camel 6 --by-ends",
        "knight 8 --closed --symmetry half-turn",
        "knight 3x30",
        "queen 4 --closed",
        "king 2x3",
    ] {
        let (folder, command) =
            (Folder::new(), format!("tour {question} --count --distinct --json"));
        for shard in [1, 2, 3] {
            let part = folder.run(&format!("{command} --shard {shard}/3")).expect_status(0);
            folder.write(&format!("{shard}.json"), part.stdout);
        }
        let (whole, resumed) =
            (folder.run(&command).json(), format!("{command} --checkpoint saved"));
        for other in ["merge 1.json 2.json 3.json --json", &resumed, &resumed] {
            let answer = folder.run(other).expect_status(0).json();
            for field in ["count", "distinct", "symmetry_classes", "reentrant", "by_ends"] {
                assert_eq!(answer[field], whole[field], "{field} of {other}");
            }
        }
    }
}

#[test]
fn the_sat_loop_refuses_to_be_split() {
    run("tour knight 5 --count --method sat --shard 1/2").expect_error(2, "cannot be split");
}

#[test]
fn frozen_answers_are_still_read_and_still_written() {
    for (file, command) in [
        ("count.json", "tour camel 4x6 --count --distinct --by-ends"),
        ("graph.json", "graph camel 4x8"),
    ] {
        let text = std::fs::read_to_string(repository("tests/frozen/census").join(file)).unwrap();
        let stored: boardsat::Answer = serde_json::from_str(&text).unwrap();
        let (mut stored, fresh) = (serde_json::to_value(stored).unwrap(), json(command));
        // These answers are older than that field.
        assert_eq!(stored.as_object_mut().unwrap().remove("evidence"), Some(serde_json::json!({})));
        assert_eq!(stored, serde_json::from_str::<Value>(&text).unwrap());
        for (field, value) in stored.as_object().unwrap() {
            assert!(
                ["seconds", "method"].contains(&field.as_str()) || *value == fresh[field],
                "{field}"
            );
        }
    }
}
