//! Tables of boards.

use super::{SURVEY, answers};
use crate::support::{Folder, finish, repository, run};

#[test]
fn the_grid_follows_the_theorems_of_schwenk_and_of_cull_and_de_curtins() {
    let text = run(SURVEY).expect_status(0).stdout;
    let grid = "    3  4  5  6  7  8  9 10\n3   .  O  .  .  O  O  O  C\n4   O  .  O  O  O  O  O  O\n5   .  O  O  C  O  C  O  C\n";
    assert!(text.contains(grid), "{text}");
    assert!(text.contains("Smallest with a tour: 3x4, 4x3."), "{text}");
    assert!(text.contains("Smallest with a closed tour: 3x10, 5x6."), "{text}");
}

#[test]
fn one_cell_is_not_the_smallest_board() {
    let text = run("survey knight --rows 1..3 --cols 1..4").expect_status(0).stdout;
    assert!(text.contains("Smallest with a tour: 3x4."), "{text}");
}

#[test]
fn the_lines_are_the_same_at_any_number_of_threads() {
    let lines = |threads| answers(run(&format!("{SURVEY} --json --threads {threads}")));
    assert_eq!(lines(1).len(), 48);
    assert_eq!(lines(1), lines(5));
}

#[test]
fn every_file_is_written_and_the_folder_is_checked_in_one_call() {
    let folder = Folder::new();
    folder
        .run(&format!("{SURVEY} --csv t.csv --html t.html --svg t.svg --proof all"))
        .expect_status(0);
    assert_eq!(folder.read("t.csv").lines().count(), 49);
    assert!(folder.read("t.csv").contains("\nknight,3,10,closed,yes,,true,"));
    roxmltree::Document::parse(&folder.read("t.svg")).unwrap();
    let page = folder.read("t.html");
    assert_eq!((page.matches("<a href=\"#").count(), page.matches("<template").count()), (24, 24));
    assert!(!page.contains("src="));
    assert_eq!(std::fs::read_dir(folder.path("all")).unwrap().count(), 48);
    folder.run("check all").expect_status(0);
    folder.write("all/4x4-open.json", folder.read("all/4x4-open.json").replace("4x4", "4x5"));
    folder.run("check all").expect_status(1);
}

#[test]
fn a_board_past_its_time_is_unknown_and_is_tried_again_on_resuming() {
    let folder = Folder::new();
    let survey = "survey 2,7 --rows 14 --cols 23 --checkpoint saved";
    let hurried = folder.run(&format!("{survey} --timeout 0.000001")).expect_status(3).stdout;
    assert!(hurried.contains("? unknown (1)"), "{hurried}");
    assert!(folder.run(survey).expect_status(0).stdout.contains(". none (1)"));
}

#[test]
fn bad_ranges_are_refused() {
    for (ranges, cause) in [
        ("--rows 5..3 --cols 4", "write 3..5"),
        ("--rows 0..3 --cols 4", "at least one rank"),
        ("--rows 1..x --cols 4", "like 5..16"),
        ("--rows 1..2000 --cols 1..2000", "narrow the ranges"),
        ("--rows 3 --cols 4 --shard 1/2", "at most that many shards"),
    ] {
        run(&format!("survey knight {ranges}")).expect_error(2, cause);
    }
}

#[test]
fn the_narrowest_boards_are_those_of_a152138() {
    for (step, files) in (1..).zip([10, 16, 22, 46, 56]) {
        let (piece, ranks) = (format!("{step},{}", step + 1), 2 * step + 1);
        let text = run(&format!("survey {piece} --rows {ranks} --cols 1..{files}"))
            .expect_status(0)
            .stdout;
        assert!(text.contains(&format!("Smallest with a closed tour: {ranks}x{files}.")), "{text}");
    }
}

#[test]
#[ignore = "needs python3"]
fn the_atlas_script_agrees_with_its_page() {
    let folder = Folder::new();
    let mut script = std::process::Command::new("python3");
    script.arg(repository("scripts/atlas.py")).args(["--binary", env!("CARGO_BIN_EXE_boardsat")]);
    finish(script.args(["--side", "10", "--terms", "2", "--page"]).arg(folder.path("page")), &[])
        .expect_status(0);
    let corners = |page: &str| -> Vec<String> {
        let is_small = |line: &&str| {
            line.get(..2).is_some_and(|rank| matches!(rank.trim().parse(), Ok(1..=10)))
        };
        page.lines().filter(is_small).map(|line| line[..22].to_string()).collect()
    };
    let kept = corners(&std::fs::read_to_string(repository("docs/results/atlas.md")).unwrap());
    assert_eq!((corners(&folder.read("page")), 50), (kept.clone(), kept.len()));
}
