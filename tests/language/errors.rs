//! A mistake is told with its line, its column and what was expected.

use boardsat::Question;

use crate::one_thread;
use crate::support::run;

fn error(rest: &str) -> String {
    let question = Question::from_puzzle(&format!("board = 8\nnumbers = '1..3'\n{rest}"));
    question.and_then(|question| boardsat::solve(&question, &one_thread())).unwrap_err().to_string()
}

#[test]
fn mistakes_are_located() {
    for (rest, expected) in [
        ("require = 'number(a1) == '", "line 3, column 25: expected a value, but found the end"),
        ("require = 'all(true for c cells)'", "line 3, column 27: expected a comma or in"),
        (
            "require = '''\ntrue\n\nnumbr(a1) > 1'''",
            "line 6, column 1: nothing is called numbr: did you mean number?",
        ),
        (
            "require = \"symbol(a1) == \\\"1\\\" + b1\"",
            "line 3, column 26: expected a number, but found the text \"1\"",
        ),
        (
            "require = 'sum(cells) == 3'",
            "line 3, column 12: expected a number, but found the cell a1: write number(",
        ),
        ("require = 'all_different(ranks[0])'", "compares the cells themselves"),
        ("require = 'number(a1)'", "expected a rule that is true or false"),
        ("require = 'number(a9) == 1'", "line 3, column 19: a9 is not a cell of this board"),
        ("require = 'row(a1, b1) == 1'", "row takes 1 argument, not 2"),
        ("require = 'ranks[8] == []'", "there is no item 8 in a list of 8"),
        ("require = 'count(\"x\") == 1'", "no army or symbol is called \"x\""),
        ("define = ['a = b', 'b = a']", "is defined by itself"),
        ("define = 'f(g) = g(g)'\nrequire = 'f(f)'", "levels deep"),
        ("require = 'count(empty, ranks) == 1'", "for line in"),
        ("require = 'occupied(a1) implies empty(files[1])'", "write all(...) or any(...)"),
        ("require = 'not number(files[1])'", "write all(...) or any(...)"),
        ("require = 'any(empty(ranks))'", "write all(...) or any(...)"),
        ("require = 'a1 < b1'", "compares the cells themselves"),
        ("require = '\".\" > 0'", "have no order"),
        ("maximise = '2 ** 99'", "pass the limit"),
        (
            "[parameters]\nn = 3\nrequire = 'true'",
            "line 5: require is under the heading [parameters]",
        ),
    ] {
        let message = error(rest);
        assert!(message.contains(expected), "{rest}: {message}");
    }
}

#[test]
fn what_would_expand_too_far_is_refused() {
    let loops =
        "all(a != b or c != d for a in 1..900 for b in 1..900 for c in 1..900 for d in 1..900)";
    let brackets = format!("{}true{}", "(".repeat(5000), ")".repeat(5000));
    for (rule, expected) in [
        (loops, "expands past the limit"),
        ("len(1..10**12) > 0", "a list may have"),
        (&brackets, "brackets may be"),
    ] {
        let message = error(&format!("require = '{rule}'"));
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn settings_and_months_must_exist() {
    run("solve puzzles/queens.toml --set m=3").expect_error(2, "no parameter \"m\"");
    run("solve puzzles/queens.toml --set n=x").expect_error(2, "n must be a number");
    run("ponder 1999-01").expect_error(2, "choose from 2001-12");
    run("ponder 2012-12 --size 5").expect_status(2);
    run("ponder --set n=5").expect_status(2);
    run("ponder 2014-12 --dimacs -").expect_error(2, "two stages");
}
