//! Runs that are killed, and resumed.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rand::{Rng, SeedableRng};

use super::{SURVEY, answers};
use crate::support::{Folder, Output, command, finish, repository, run};

const SPECTRUM: &str = "ponder --size 10 --spectrum";

#[test]
fn a_run_killed_at_20_random_instants_resumes_to_the_same_result() {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    for question in ["ponder --size 14 --spectrum", "survey zebra --rows 9..16 --cols 10..34"] {
        let (folder, started) = (Folder::new(), Instant::now());
        let whole = answers(run(&format!("{question} --json --threads 1")));
        // Long enough for some saves, and short enough that most kills find the run at work.
        let longest = (started.elapsed() / 10).max(Duration::from_millis(90));
        let resume = format!("{question} --json --threads 1 --checkpoint saved");
        let mut killed_at_work = 0;
        for _ in 0..20 {
            let mut child = command(&resume)
                .current_dir(folder.path(""))
                .stdout(Stdio::null())
                .spawn()
                .unwrap();
            std::thread::sleep(longest.mul_f64(random.random()));
            child.kill().unwrap();
            let status = child.wait().unwrap();
            assert!(status.code().is_none_or(|code| code == 0), "{status}");
            killed_at_work += usize::from(!status.success());
        }
        assert!(killed_at_work > 0);
        assert_eq!(answers(folder.run(&resume)), whole);
    }
}

#[test]
fn a_finished_checkpoint_needs_no_more_time() {
    for question in [SPECTRUM, "ponder", "tour knight 5x6 --closed --count"] {
        let folder = Folder::new();
        let first = answers(folder.run(&format!("{question} --json --checkpoint saved")));
        let hurry = if question.starts_with("ponder") { "--timeout 0.000001" } else { "" };
        assert_eq!(
            answers(folder.run(&format!("{question} --json --checkpoint saved {hurry}"))),
            first
        );
    }
}

#[test]
fn a_foreign_or_damaged_checkpoint_is_refused_and_left_alone() {
    let folder = Folder::new();
    folder.run(&format!("{SPECTRUM} --checkpoint saved")).expect_status(0);
    let saved = folder.read("saved");
    for (text, question, cause) in [
        (&saved[..], "ponder --size 9 --spectrum", "another question"),
        (&saved, SURVEY, "another question"),
        (&saved, &format!("{SPECTRUM} --shard 1/2"), "differs in --shard"),
        (&saved, &format!("{SPECTRUM} --method sat"), "differs in --method"),
        (&saved[..saved.len() - 9], SPECTRUM, "damaged"),
        (&saved.replace("\"done\":", "\"done\":1"), SPECTRUM, "damaged"),
        (&saved.replacen("\"format\":2", "\"format\":3", 1), SPECTRUM, "format 3"),
        ("my notes", SPECTRUM, "no checkpoint"),
    ] {
        folder.write("file", text);
        folder
            .run(&format!("{question} --checkpoint file"))
            .expect_error(2, cause)
            .expect_error(2, "\"file\"");
        assert_eq!(folder.read("file"), text);
    }
}

#[test]
#[cfg(unix)]
fn a_failed_write_or_a_closed_pipe_loses_no_checkpoint() {
    let folder = Folder::new();
    let in_shell = |script: &str| {
        let mut shell = Command::new("sh");
        finish(
            shell.args(["-c", script, env!("CARGO_BIN_EXE_boardsat")]).current_dir(folder.path("")),
            &[],
        )
    };
    let question = "ponder --size 16 --spectrum --checkpoint saved";
    folder.run(&format!("{question} --timeout 0.1")).expect_status(3);
    let saved = folder.read("saved");
    // With no file allowed to grow, writes fail as they do on a full disk.
    in_shell(&format!("trap '' XFSZ; ulimit -f 0; \"$0\" {question}"))
        .expect_error(1, "cannot save");
    assert_eq!(folder.read("saved"), saved);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);

    let survey = format!("{SURVEY} --json --checkpoint survey");
    in_shell(&format!("\"$0\" {survey} | true")).expect_status(0);
    assert_eq!(answers(folder.run(&survey)), answers(run(&format!("{SURVEY} --json"))));
}

#[test]
fn the_frozen_checkpoint_still_resumes() {
    let folder = Folder::new();
    std::fs::copy(repository("tests/frozen/runs/spectrum.checkpoint"), folder.path("saved"))
        .unwrap();
    let question = "ponder --size 12 --spectrum --json";
    assert_eq!(
        answers(folder.run(&format!("{question} --checkpoint saved"))),
        answers(run(question))
    );
}

#[test]
fn a_puzzle_resumes_from_a_release_that_stored_its_symbols() {
    let folder = Folder::new();
    for name in ["rooks.toml", "rooks.checkpoint"] {
        std::fs::copy(repository("tests/frozen/runs").join(name), folder.path(name)).unwrap();
    }
    let resumed = folder.run("solve rooks.toml --count --json --checkpoint rooks.checkpoint");
    assert_eq!(resumed.expect_status(0).json()["count"], "24");
}

#[test]
fn a_survey_resumes_from_each_format() {
    let question = "survey knight --rows 3..5 --cols 4..6 --json";
    let verdicts = |output: Output| -> Vec<_> {
        let lines = output.expect_status(0).json_lines().into_iter();
        lines.map(|line| (line["answer"].clone(), line["cells"].as_array().map(Vec::len))).collect()
    };
    for name in ["survey.checkpoint", "survey-format-2.checkpoint"] {
        let folder = Folder::new();
        std::fs::copy(repository("tests/frozen/runs").join(name), folder.path("saved")).unwrap();
        let resumed = folder.run(&format!("{question} --checkpoint saved"));
        // Only a no that was read from the file rests on the file's word.
        assert!(resumed.stdout.contains("external"), "{name}");
        assert_eq!(verdicts(resumed), verdicts(run(question)), "{name}");
    }
}
