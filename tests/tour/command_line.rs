//! What `boardsat tour` prints.

use crate::support::{json, run};

#[test]
fn a_tour_is_drawn_as_a_numbered_board_and_a_list_of_moves() {
    let text = run("tour zebra 5x16 --from a1").expect_status(0).stdout;
    assert!(text.starts_with("Open tour of 5x16 by the zebra, from a1: yes"), "{text}");
    let ranks = text.lines().filter(|line| line.starts_with(['1', '2', '3', '4', '5']));
    let mut numbers: Vec<u32> = ranks
        .flat_map(|line| line.split_whitespace().skip(1))
        .map(|word| word.parse().unwrap())
        .collect();
    numbers.sort_unstable();
    assert_eq!(numbers, (1..=80).collect::<Vec<_>>());
    assert!(
        text.lines().any(|line| line.starts_with("a1 ") && line.split(' ').count() == 80),
        "{text}"
    );
}

#[test]
fn each_no_gives_the_simplest_reason() {
    for (question, kind, words) in [
        ("zebra 4x9 --closed", "too-few-moves", "it needs two"),
        ("knight 2x6", "disconnected", "No move joins the 3 cells"),
        ("knight 7 --closed", "colours", "25 and 24"),
        ("knight 8 --from a1 --to h8", "colours", "one end on each"),
        ("zebra 8 --closed", "snag", "snag at d4"),
        ("zebra 8", "count", "too few"),
        ("giraffe 8 --closed", "lettered-board", "Every move from an A leads to a B."),
        ("giraffe 11", "lettered-board", "both ends are on As"),
        ("knight 6x4 --from b4", "lettered-board", "the other end is on an A"),
        ("knight 4x2600 --closed", "lettered-board", "too large to draw"),
        ("giraffe 8", "lettered-board", "at least 18 parts"),
        ("zebra 5x12", "weights", "Score each move"),
        ("knight 8 --closed --symmetry quarter-turn", "symmetry", "quarter turn"),
        ("knight 4 --closed --method sat", "sat", "only a search proof"),
    ] {
        let answer = json(&format!("tour {question}"));
        assert_eq!(
            (&answer["answer"], &answer["checked"]),
            (&"no".into(), &true.into()),
            "{question}"
        );
        assert_eq!(answer["reason"]["kind"], kind, "{question}");
        assert!(answer["reason"]["text"].as_str().unwrap().contains(words), "{answer}");
    }
}

#[test]
fn a_hole_of_the_other_colour_breaks_no_symmetry() {
    assert_eq!(json("tour ferz 3 --omit b1 --symmetry half-turn --longest")["size"], 3);
}

#[test]
fn a_limit_is_unknown_or_a_gap_and_never_no() {
    let answer =
        run("tour knight 15 --closed --method sat --timeout 0.2 --json").expect_status(3).json();
    assert_eq!(
        (&answer["answer"], &answer["reason"]["kind"]),
        (&"unknown".into(), &"timeout".into())
    );
    let answer =
        run("tour knight 14 --longest --uncrossed --timeout 0.5 --json").expect_status(3).json();
    assert_eq!((&answer["answer"], &answer["optimal"]), (&"yes".into(), &false.into()));
    assert!(answer["size"].as_u64().unwrap() < answer["bound"].as_u64().unwrap());
    let answer = run("tour knight 2000 --memory 10M --json").expect_status(3).json();
    assert_eq!(answer["reason"]["kind"], "memory");
}

#[test]
fn a_malformed_question_names_its_cause_and_fix() {
    for (question, words) in [
        ("zebr 8", "did you mean zebra?"),
        ("zebra 8y8", "ROWSxCOLS"),
        ("zebra 8 --from j9", "from a1 to h8"),
        ("camel 8 --from b1", "--squares light"),
        ("knight 8 --omit a1 --from a1", "is a hole"),
        ("knight 8 --from a1 --to a1", "--closed"),
        ("knight 8 --symmetry eulerian", "--closed"),
        ("knight 6x8 --symmetry diagonal", "diagonal symmetry"),
        ("knight 6000", "limit"),
    ] {
        run(&format!("tour {question}")).expect_error(2, words);
    }
}
