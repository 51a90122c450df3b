//! Rules apart from their data: tables from outside the file, folders of them, and built-in files.

use boardsat::{Question, Result};

use crate::one_thread;
use crate::support::{Folder, json, repository, run};

/// A stone may stand on each cell that has a number.
const STONES: &str = "board = 'clue'\nsymbols = 'X .'\nrequire = 'is_number(clue[c]) for c in X'";

fn with_clue(rules: &str, clue: &str) -> Result<Question> {
    Question::from_puzzle_with_data(rules, &[], &[("clue", clue)])
}

fn count(rules: &str, clue: &str) -> String {
    let answer = boardsat::count(&with_clue(rules, clue).unwrap(), &one_thread());
    answer.unwrap().count.unwrap().to_string()
}

#[test]
fn a_table_gives_the_same_board_however_it_is_saved() {
    let plain = with_clue(STONES, "1 . 2\n. 3 .\n").unwrap();
    for clue in [
        "1.2\n.3.",
        "\n1 . 2  \n. 3 .\n\n",
        "1,,2\n,3,\n",
        "1\t\t2\n\t3",
        "[[1, '.', 2], ['.', 3, '.']]",
    ] {
        assert_eq!(with_clue(STONES, clue).as_ref(), Ok(&plain), "{clue}");
    }
    let own = format!("{STONES}\n[data]\nclue = [[1, '.', 2], ['.', 3, '.']]");
    assert_eq!(crate::question(&own), plain);
    assert_eq!(count(&own, "- 4, 7,\n,3 0 0\n,6 0 2,5"), "8");
}

#[test]
fn sides_and_numbers_may_come_from_data() {
    let rules = "board = 'len(clue) x w'\nnumbers = '1..top'\ndefine = ['w = max(len(r) for r in clue)', 'top = max(flatten(clue))', 'one(c) = number(c) == 1']\nrequire = 'one(a1)'";
    assert_eq!(count(rules, "1\n2 3 1\n"), 3u32.pow(5).to_string());
    let circular = with_clue(&rules.replace("max(len(r) for r in clue)", "width + 1"), "1\n2");
    assert!(circular.unwrap_err().to_string().contains("depend on the board itself"));
}

#[test]
fn mistakes_in_data_name_their_cause() {
    let folder = Folder::new();
    folder.write("stones.toml", STONES);
    for (clue, flags, cause) in [
        ("2 3\n1 - 2\n- 3 -", "--data clue=t", "line 1 of the table has 2 entries"),
        ("1,2,\n3,4,", "--data clue=t", "only a margin"),
        ("\n", "--data clue=t", "is empty"),
        ("1 2", "", "--data clue=FILE"),
        ("1 2", "--data clues=t", "reads no table called"),
        ("1 2", "--data clue=t --data clue=t", "twice"),
        ("1 2\n3 4", "--data clue=t --board 3", "works out its board"),
    ] {
        folder.write("t", clue);
        folder.run(&format!("solve stones.toml {flags}")).expect_error(2, cause);
    }
}

#[test]
fn a_folder_has_one_answer_for_each_file() {
    let folder = Folder::new();
    folder.write("stones.toml", STONES);
    std::fs::create_dir(folder.path("all")).unwrap();
    for (name, clue) in [("c", "1 2\n3 4"), ("a", "1 -\n- -"), ("b", "1 2\n3"), (".hidden", "")] {
        folder.write(&format!("all/{name}"), clue);
    }
    let command = "solve stones.toml --data clue=all --count";
    let lines = folder.run(&format!("{command} --json")).expect_error(2, "1 of the 3").json_lines();
    assert_eq!(Vec::from_iter(lines.iter().map(|line| &line["file"])), ["all/a", "all/b", "all/c"]);
    assert_eq!(
        [&lines[0]["count"], &lines[1]["error"]["kind"], &lines[2]["count"]],
        ["2", "input", "16"]
    );

    std::fs::remove_file(folder.path("all/b")).unwrap();
    assert!(folder.run(command).expect_status(0).stdout.contains("\n==> all/c <==\n"));
    folder.run("solve stones.toml --data clue=all --svg a.svg").expect_error(2, "drop --svg");
}

#[test]
fn puzzles_are_built_in_and_a_file_comes_first() {
    let folder = Folder::new();
    let count = || folder.run("solve queens --set n=6 --count --json").json()["count"].clone();
    assert_eq!(count(), "4");
    let shown = folder.run("solve queens --show").expect_status(0).stdout;
    assert_eq!(shown, std::fs::read_to_string(repository("puzzles/queens.toml")).unwrap());
    folder.write("queens", "board = '1 x n'\nsymbols = 'X .'\nparameters = { n = 1 }");
    assert_eq!(count(), "64");
    run("solve quens").expect_error(2, "did you mean queens?");
    run("solve --list --count").expect_status(2);

    let listed = json("solve --list");
    let names = listed.as_array().unwrap().iter().map(|entry| entry["name"].as_str().unwrap());
    let months = names.filter(|name| name.starts_with("ponder-")).count();
    assert_eq!(json("ponder --list").as_array().unwrap().len(), months);
    assert!(run("ponder 2003-08 --show").stdout.contains("part 2"));
}
