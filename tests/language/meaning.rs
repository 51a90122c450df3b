//! Undefined values, slips of the pen, and stored questions whose meaning has changed.

use boardsat::{Answer, Error, Question, Verdict};

use crate::{count, one_thread, question, solve};

fn value(text: &str) -> String {
    solve(text).placement.value.unwrap()
}

fn refusal(text: &str) -> String {
    let asked = Question::from_puzzle(text);
    asked.and_then(|question| boardsat::solve(&question, &one_thread())).unwrap_err().to_string()
}

#[test]
fn a_goal_must_be_defined() {
    let two = "board = '1x2'\nnumbers = '0..3'\nrequire = 'number(a1) > 0'\n";
    assert_eq!(value(&format!("{two}minimise = 'number(a1) / number(b1)'")), "1/3");
    assert_eq!(value(&format!("{two}maximise = '(number(a1) + 4) % number(b1)'")), "2");
    let negative = "board = '1x2'\nnumbers = '-4..-2 .'\nmaximise = 'max(number(pieces))'";
    assert_eq!(value(negative), "-2");
}

#[test]
fn the_nearest_truth_around_an_undefined_value_is_false() {
    for (rule, expected) in [
        ("6 // number(a1) >= 0", 3),
        ("not 6 // number(a1) >= 0", 1),
        ("6 // number(a1) != 6", 2),
        ("count(even(6 // number(a1)) for k in 1..2) == 0", 2),
        ("(6 // number(a1) if number(a1) > 1 else 3) == 3", 3),
        ("number(a1) == 0 or 1 / 0 == 1", 1),
        ("min(k for k in 1..2 if k <= number(a1)) < 2", 3),
        ("[7, 8][number(a1)] > 0", 2),
    ] {
        assert_eq!(
            count(&format!("board = 1\nnumbers = '0..3'\nrequire = '{rule}'")),
            expected,
            "{rule}"
        );
    }
}

#[test]
fn slips_are_refused_with_what_to_write() {
    for (rule, expected) in [
        ("1 / 0 == 1", "divides by zero"),
        ("max([]) == 0", "max of nothing"),
        ("B(c) for c, k in zip(cells, [1, 2, 3])", "4 and 3 items"),
        ("symbol(a1) == 'b'", "the symbols are B W"),
        ("symbol(a1) in ['B', 'w']", "the symbols are B W"),
        ("B(a1) ^ B(b1)", "** for a power, or xor"),
    ] {
        let message = refusal(&format!("board = 2\nsymbols = 'B W'\nrequire = \"{rule}\""));
        assert!(message.contains(expected), "{rule}: {message}");
    }
}

#[test]
fn off_the_board_there_is_nothing() {
    let line = |rule: &str| count(&format!("board = '1x4'\nsymbols = 'X .'\nrequire = \"{rule}\""));
    for rule in ["empty(c + right)", "holds(c + right, '.')", "count(empty, [c + right]) == 1"] {
        assert_eq!(line(&format!("{rule} for c in X")), 8, "{rule}");
    }
    assert_eq!(line("c + right in empty for c in X"), 5);
}

#[test]
fn a_shape_need_not_touch_the_origin_and_a_clue_of_0_is_no_run() {
    let top = "board = 3\nsymbols = 'X .'\n";
    let domino = "any(all(X(w)) for w in copies([(5, -4), (6, -4)]))";
    assert_eq!(count(&format!("{top}require = ['count(X) == 2', '{domino}']")), 6);
    let clues = "runs(X(line)) == clue for line, clue in zip(ranks, [[0], [2], []])";
    assert_eq!(count(&format!("{top}require = '{clues}'")), 2);
}

#[test]
fn a_value_to_reach_keeps_solutions_of_different_worth_apart() {
    let asked = question("board = '1x2'\nsymbols = 'X .'\nmaximise = '3 * X(a1) + X(b1)'");
    let mut options = one_thread();
    options.distinct = true;
    let answer = boardsat::count(&asked.reaching("1".parse().unwrap()).unwrap(), &options).unwrap();
    assert_eq!(answer.distinct, Some(3u8.into()));
}

/// Each answer is stored as the first version of the language would have had it.
#[test]
fn a_stored_answer_is_never_confirmed_under_a_new_meaning() {
    let stored = |rule: &str| {
        let answer = solve(&format!("board = '1x2'\nnumbers = '0..2'\nrequire = '{rule}'"));
        assert_eq!(answer.verdict, Verdict::Yes);
        let text = serde_json::to_string(&answer).unwrap().replace("\"language\":2,", "");
        boardsat::check(&serde_json::from_str::<Answer>(&text).unwrap())
    };
    assert!(stored("4 // (number(a1) + 1) == 2").is_ok());
    for rule in [
        "4 // number(a1) == 2",
        "max(k for k in 1..2 if k <= number(a1)) == 2",
        "empty(b1 + right)",
        "len(copies([(0, 1)])) == 2",
        "runs(number(cells)) == [0]",
    ] {
        let Err(Error::Input(message)) = stored(rule) else { panic!("{rule} was confirmed") };
        assert!(message.contains("would mean something else now"), "{message}");
    }
}
