//! The cluster scripts. A stand-in for `sbatch` runs each job here and at once.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::{Folder, Output, finish, repository};

const SBATCH: &str = r#"#!/usr/bin/env bash
job=$(cat) tasks=1
for option; do [[ $option != --array=* ]] || tasks=${option##*-}; done
for ((task = 1; task <= tasks; task++)); do SLURM_ARRAY_TASK_ID=$task bash -c "$job" >&2; done
echo 1
"#;
/// Gives shard 2 of 2 no time, and the others all they need.
const HURRIED: &str = r#"#!/bin/sh
case "$*" in *2/2*) exec "$REAL" "$@" --timeout 0.000001;; esac
exec "$REAL" "$@"
"#;

fn submit(folder: &Folder, script: &str, program: &str, arguments: &str) -> Output {
    for (name, text) in [("sbatch", SBATCH), ("hurried", HURRIED)] {
        if !folder.path(name).exists() {
            folder.write(name, text);
            std::fs::set_permissions(folder.path(name), PermissionsExt::from_mode(0o755)).unwrap();
        }
    }
    let path = format!("{}:{}", folder.path("").display(), std::env::var("PATH").unwrap());
    let mut command = Command::new(repository(&format!("scripts/cluster/{script}.sh")));
    command.args(arguments.split(' ')).current_dir(folder.path("")).env("PATH", path);
    command.env("BOARDSAT", program).env("REAL", env!("CARGO_BIN_EXE_boardsat"));
    finish(&mut command, &[])
}

fn no_old_answer_is_given_for_a_new_question(script: &str) {
    let folder = Folder::new();
    let ask = |arguments: &str| submit(&folder, script, env!("CARGO_BIN_EXE_boardsat"), arguments);
    ask("2 parts ponder --size 8 --spectrum").expect_status(0);
    ask("2 parts ponder --size 7 --spectrum").expect_error(2, "another run");
    ask("1 parts ponder --size 8 --spectrum").expect_error(2, "another run");
    ask("2 parts ponder --size 8 --threads 1 --spectrum --timeout=60").expect_status(0);
    assert!(folder.read("parts/merged.json").contains(r#""count":"92""#));

    // The same arguments may ask another question.
    folder.write("fixed", "a1");
    ask("2 again place queen 8 --count --fixed fixed").expect_status(0);
    folder.write("fixed", "b1");
    let output = ask("2 again place queen 8 --count --fixed fixed");
    assert!(output.stderr.contains("nothing to merge"), "{output:?}");
    assert!(!folder.path("again/merged.json").exists());
    assert!(folder.read("again/merged.previous").contains(r#""count":"4""#));
}

fn a_stopped_shard_hides_no_answer_of_another(script: &str) {
    let folder = Folder::new();
    submit(&folder, script, "hurried", "2 search ponder --size 14 --ways 41").expect_status(0);
    assert!(folder.read("search/merged.json").contains(r#""ways":"41""#));
    let count = submit(&folder, script, "hurried", "2 count ponder --size 10 --spectrum");
    assert!(count.stderr.contains("is unfinished"), "{count:?}");
    assert!(!folder.path("count/merged.json").exists());
}

#[test]
fn the_slurm_script_loses_nothing_and_gives_nothing_stale() {
    no_old_answer_is_given_for_a_new_question("slurm");
    a_stopped_shard_hides_no_answer_of_another("slurm");
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_parallel_script_loses_nothing_and_gives_nothing_stale() {
    no_old_answer_is_given_for_a_new_question("parallel");
    a_stopped_shard_hides_no_answer_of_another("parallel");
}
