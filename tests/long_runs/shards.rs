//! Parts of a run, joined again.

use std::process::Command;

use super::{SURVEY, answers};
use crate::support::{Folder, finish, repository, run};

const SPECTRUM: &str = "ponder --size 10 --spectrum";

/// Runs the three shards of a question into the files `NAME1` to `NAME3`.
fn write_shards(folder: &Folder, name: &str, question: &str) {
    for index in 1..=3 {
        let output = run(&format!("{question} --shard {index}/3 --json")).expect_status(0);
        let is_survey = question.starts_with("survey");
        assert!(is_survey || output.json()["answer"] != "no", "{output:?}");
        folder.write(&format!("{name}{index}"), output.stdout);
    }
}

#[test]
fn merged_shards_say_what_the_whole_run_says() {
    let folder = Folder::new();
    for question in [
        SURVEY,
        SPECTRUM,
        "ponder --seed 3",
        "ponder --size 9 --ways 999",
        "ponder --size 11 --ways 4 --count --distinct",
        "tour knight 5x6 --closed --count --distinct",
        "tour knight 5 --count --distinct",
        "place queen 9 --count --distinct",
    ] {
        write_shards(&folder, "", question);
        let [merged, whole] =
            [folder.run("merge 3 1 2 --json"), run(&format!("{question} --json"))].map(answers);
        assert_eq!(merged.len(), whole.len());
        for field in
            ["question", "answer", "count", "distinct", "spectrum", "queens", "ways", "shard"]
        {
            assert!(
                merged.iter().zip(&whole).all(|(a, b)| a[field] == b[field]),
                "{question}: {field}"
            );
        }
    }
}

#[test]
fn missing_doubled_and_mismatched_parts_are_refused() {
    let folder = Folder::new();
    write_shards(&folder, "a", SPECTRUM);
    write_shards(&folder, "s", SURVEY);
    for (name, other) in [
        ("size", "ponder --size 9 --spectrum --shard 3/3".to_string()),
        ("seed", format!("{SPECTRUM} --shard 3/3 --seed 1")),
        ("fourth", format!("{SPECTRUM} --shard 3/4")),
        ("whole", SPECTRUM.to_string()),
        ("late", format!("{SPECTRUM} --shard 3/3 --timeout 0.000001")),
    ] {
        folder.write(name, run(&format!("{other} --json")).stdout);
    }
    folder.write("empty", "");
    folder.write("short", folder.read("s3").lines().next().unwrap());
    for (files, cause) in [
        ("a1 a3", "missing shard 2/3"),
        ("a1 a2 a3 a2", "2/3 is given twice"),
        ("a1 a2 size", "differ in the question"),
        ("a1 a2 s3", "differ in the question"),
        ("a1 a2 seed", "differ in --seed"),
        ("a1 a2 fourth", "differ in the number of shards"),
        ("a1 a2 whole", "not the output of a shard"),
        ("a1 a2 late", "3/3 in \"late\" is unfinished"),
        ("a1 a2 empty", "empty"),
        ("s1 s2", "missing shard 3/3"),
        ("s1 s2 s3 s1", "1/3 is given twice"),
        ("s1 s2 short", "3/3 is unfinished"),
        ("a1 a2 a3 --csv t.csv", "for surveys"),
    ] {
        folder.run(&format!("merge {files}")).expect_error(2, cause);
    }
}

#[test]
fn work_in_one_piece_says_so() {
    run("tour knight 8 --shard 1/2").expect_error(2, "cannot be split");
    Folder::new()
        .run("tour knight 5 --all --checkpoint saved")
        .expect_error(2, "cannot be resumed");
}

#[test]
fn the_frozen_shards_still_merge() {
    let merged = |name| {
        answers(run(&format!(
            "merge tests/frozen/runs/{name}-1.json tests/frozen/runs/{name}-2.json --json"
        )))
    };
    assert_eq!(merged("spectrum"), answers(run(&format!("{SPECTRUM} --json"))));
    assert_eq!(
        merged("survey").iter().map(|line| &line["answer"]).collect::<Vec<_>>(),
        ["no", "no", "no", "yes"]
    );
}

#[test]
fn cubes_share_out_the_solutions() {
    let icnf = run("ponder --size 6 --dimacs - --cubes 3").expect_status(0).stdout;
    assert!(icnf.contains("\np inccnf\n"));
    let literals = |cube: &str| {
        cube.split(' ').map(|word| word.parse().unwrap()).filter(|&word| word != 0).collect()
    };
    let cubes: Vec<Vec<i32>> =
        icnf.lines().filter_map(|line| line.strip_prefix("a ")).map(literals).collect();
    assert_eq!(cubes.len(), 3);
    // Cubes that clash in pairs are disjoint, and then they cover everything if their shares sum to 1.
    assert_eq!(cubes.iter().map(|cube| 4 >> cube.len()).sum::<u32>(), 4);
    for (place, cube) in cubes.iter().enumerate() {
        assert!(
            cubes[..place].iter().all(|other| cube.iter().any(|literal| other.contains(&-literal)))
        );
    }
}

#[test]
#[cfg(unix)]
#[ignore = "needs GNU parallel"]
fn the_parallel_script_retries_a_shard_that_fails_once() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new();
    let flaky = "#!/bin/sh\ncase \"$*\" in *2/3*) mkdir failed 2>/dev/null && exit 1;; esac\nexec \"$REAL\" \"$@\"\n";
    folder.write("flaky", flaky);
    std::fs::set_permissions(folder.path("flaky"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut script = Command::new(repository("scripts/cluster/parallel.sh"));
    script.args(["3", "my {parts}"]).args(SPECTRUM.split(' ')).current_dir(folder.path(""));
    script.env("BOARDSAT", folder.path("flaky")).env("REAL", env!("CARGO_BIN_EXE_boardsat"));
    assert!(finish(&mut script, &[]).expect_status(0).stdout.contains("724 placements"));
    assert!(folder.path("failed").is_dir());
    assert!(folder.read("my {parts}/merged.json").contains(r#""count":"724""#));
}
