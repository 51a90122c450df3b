//! Reading puzzle files: what they may look like, and what an error says.

use boardsat::{Options, Question};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use crate::support::run;

const QUEENS: &str = "board = \"6x6\"
goal = \"most\"
[[army]]
piece = \"queen\"
[[rule]]
each = \"queen\"
attacks = \"queen\"
at-most = 0
";

fn read(text: &str) -> Question {
    Question::from_puzzle(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn count(text: &str) -> String {
    boardsat::count(&read(text), &Options::default()).unwrap().count.unwrap().to_string()
}

#[test]
fn ordinary_variations_read_the_same() {
    for (from, to) in [
        ("\n", "\r\n"),
        ("board", "\u{FEFF}Board"),
        ("board = ", "```toml\nboard =\u{A0}"),
        ("\"6x6\"", "6"),
        ("\"6x6\"", "'6 × 6'"),
        ("at-most = 0", "at_most = '0'"),
        ("at-most", "exactly"),
        ("\"queen\"", "'Queen'"),
        ("[[army]]", "[army]"),
        ("[[army]]", "[[armies]]"),
        ("[[rule]]", "[[rules]]"),
        ("each = \"queen\"", "each = 'ｑｕｅｅｎ'"),
        ("each = \"queen\"", "each = “queens”"),
        ("attacks = \"queen\"", "attacks = ['piece']"),
    ] {
        assert_eq!(read(&QUEENS.replace(from, to)), read(QUEENS), "{to}");
    }
}

#[test]
fn regions_may_be_written_in_many_ways() {
    let within = |region: &str| read(&format!("board = '3x4'\n[[army]]\npiece = 'king'\n{region}"));
    for region in [
        "in = 'b2:c2'",
        "in = 'C2 : B2'",
        "in = ['b2', 'c2']",
        "in = [[1, 1], [1, 2]]",
        "except = 'edge'",
        "in = 'rank 2'\nexcept = ['file a', 'file d']",
        "in = '''\n....\n.##.\n....'''",
    ] {
        assert_eq!(within(region), within("in = 'b2 c2'"), "{region}");
    }
    assert_eq!(within("in = 'corners'\nexcept = 'light'"), within("in = 'a1, a3'"));
    assert_eq!(within("in = '''\n#...\n....\n....'''"), within("in = [2, 0]"));
}

#[test]
fn lines_and_maps_are_rules_for_each_part() {
    let stones = |side: u32, rule: &str| {
        count(&format!(
            "board = {side}\n[[army]]\npiece = 'stone'\n[[rule]]\nholds = 'stone'\n{rule}"
        ))
    };
    assert_eq!(stones(5, "each = ['rank', 'file']\nexactly = 1"), "120");
    // Any number of bishops, OEIS A201862.
    assert_eq!(stones(4, "each = ['diagonal', 'antidiagonal']\nat-most = 1"), "729");
    assert_eq!(stones(3, "map = '''\naab\nabb\ncc.'''\nexactly = 1"), (3 * 3 * 2 * 2).to_string());
    assert_eq!(stones(2, "map = '''\n10, 10\n10, 2'''\nexactly = 1"), "3");
    let slip = "board = 2\narmy = [{ piece = 'stone' }]\n[[rule]]\nholds = 'stone'\nexactly = 1\nmap = '''\naA\nbb'''";
    assert!(Question::from_puzzle(slip).unwrap_err().to_string().contains("both A and a"));
}

#[test]
fn a_goal_without_a_solution_has_no_distinct_one() {
    let file = QUEENS
        .replace("\"6x6\"", "14\nomit = 'b1 m14'")
        .replace("[[rule]]", "count = '15..'\n[[rule]]");
    let mut options = Options::default();
    options.distinct = true;
    let answer = boardsat::count(&read(&file), &options).unwrap();
    assert_eq!([answer.count, answer.distinct], [Some(0u8.into()), Some(0u8.into())]);
}

#[test]
fn an_error_gives_the_line_and_the_fix() {
    for (from, to, line, text) in [
        ("at-most", "atmost", 8, "did you mean at-most?"),
        ("at-most", "max", 8, "did you mean at-most?"),
        ("goal", "objective", 2, "did you mean goal?"),
        ("\"most\"", "\"max\"", 2, "did you mean most?"),
        ("piece = \"queen\"", "piece = \"quen\"", 4, "did you mean queen?"),
        ("each = \"queen\"", "each = \"qeen\"", 6, "did you mean queen?"),
        ("each = \"queen\"", "each = \"empty\"", 6, "only pieces"),
        ("each = \"queen\"", "each = queen", 6, "quotes"),
        ("each = \"queen\"", "each = 'queen, rook'", 6, "as a list"),
        ("at-most = 0", "at-most = 0\nin = ''", 9, "names no cell"),
        ("each = \"queen\"\n", "", 5, "lacks the key each"),
        ("at-most = 0", "", 5, "no number"),
        ("at-most = 0", "at-most = -1", 8, "whole number"),
        ("at-most = 0", "at-most = 0\nexactly = 0", 8, "cannot go with exactly"),
        ("at-most = 0", "at-most = 0\nat_most = 1", 9, "twice"),
        ("at-most = 0", "at-most = 0\nat-least = 1", 5, "swap"),
        ("at-most = 0", "at-most = 0\nholds = 'queen'", 5, "counts one thing"),
        ("at-most = 0", "at-most = 0\nblocking = false", 9, "top of the file"),
        ("at-most = 0", "at-most = 0\nin = 'g1'", 9, "off the 6x6 board"),
        ("at-most = 0", "at-most = 0\nin = 'a1-c3'", 9, "a1:c3"),
        ("at-most = 0", "at-most = 0\nin = 'egde'", 9, "did you mean edge?"),
        ("[[rule]]", "count = [1, 2]\n[[rule]]", 5, "range like"),
        ("[[rule]]", "count = 1\nfixed = 'a1 b3'\n[[rule]]", 3, "includes the fixed"),
        ("[[rule]]", "value = '1/0'\n[[rule]]", 5, "fraction"),
        ("[[rule]]", "[[army]]\npiece = 'queen'\n[[rule]]", 5, "two armies"),
        ("goal = \"most\"\n[[army]]", "\n[[army]]\nvalue = 2", 4, "goal"),
        ("\"6x6\"", "'6x7'\nsymmetry = 'diagonal'", 2, "does not have diagonal symmetry"),
        ("board", "format = 2\nnovelty = 1\nboard", 1, "format 2"),
        ("[[army]]", "[tour]\npiece = 'knight'\n[[army]]", 5, "[tour]"),
    ] {
        let message = Question::from_puzzle(&QUEENS.replace(from, to)).unwrap_err().to_string();
        assert!(
            message.starts_with(&format!("line {line}: ")) && message.contains(text),
            "{to}: {message}"
        );
    }
}

#[test]
fn mangled_files_are_answered_or_refused() {
    let original = include_str!("../frozen/place/puzzle.toml");
    let scraps = [
        "",
        "0",
        "-1",
        "99999999999999999999",
        "1000000",
        "[]",
        "[[1]]",
        "{}",
        "'..'",
        "é",
        "\"",
        "\n",
        "'#'",
        "1e9",
        "'a1:'",
        "true",
    ];
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    let mut options = Options::default();
    options.timeout = Some(std::time::Duration::from_millis(5));
    let mut accepted = 0;
    for _ in 0..2000 {
        let mut words: Vec<_> = original.split_inclusive([' ', '\n', '"', '/']).collect();
        let place = random.random_range(0..words.len());
        let scrap = if random.random_bool(0.5) {
            scraps.choose(&mut random)
        } else {
            words.choose(&mut random)
        };
        let word =
            format!("{}{}", scrap.unwrap().trim_end(), &words[place][words[place].len() - 1..]);
        words[place] = &word;
        if let Ok(question) = Question::from_puzzle(&words.concat()) {
            accepted += 1;
            assert!(matches!(
                boardsat::solve(&question, &options),
                Ok(_) | Err(boardsat::Error::Input(_))
            ));
        }
    }
    assert!(accepted > 50, "{accepted}");
    assert!(Question::from_puzzle(&format!("board = {}", "[".repeat(100_000))).is_err());
}

#[test]
fn flags_that_do_not_fit_are_refused() {
    run("place queen 8 --most --fewest").expect_status(2);
    run("place queen 8 --fixed a1,a1").expect_error(2, "twice");
    run("place queen 8 --fixed i1").expect_error(2, "off the 8x8 board");
    run("place queen 8 --omit a1 --fixed a1").expect_error(2, "hole");
    run("place queen 7x8 --symmetry quarter-turn").expect_error(2, "does not have");
}
