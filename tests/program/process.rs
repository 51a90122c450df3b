//! Pipes, signals, special files and limits, as the operating system presents them.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::process::{Command, Stdio};

use crate::support::{Folder, Output, command, finish};

/// Runs a line of shell in the folder, with the program as `$0`.
fn shell(folder: &Folder, line: &str) -> Output {
    let mut shell = Command::new("sh");
    shell.args(["-c", line, env!("CARGO_BIN_EXE_boardsat")]).current_dir(folder.path(""));
    finish(&mut shell, &[])
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    for arguments in ["tour knight 8 --all", "tour knight 200", "tour knight 30 --dimacs -"] {
        let output =
            shell(&Folder::new(), &format!("(\"$0\" {arguments}; echo status $? >&2) | head -n 1"));
        assert_eq!((output.stdout.lines().count(), output.stderr.as_str()), (1, "status 0\n"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_a_failure_that_loses_no_answer() {
    let folder = Folder::new();
    shell(&folder, "\"$0\" tour knight 8 >/dev/full").expect_error(1, "standard output");
    let output = folder.run("tour zebra 8 --json --proof /dev/full").expect_error(1, "/dev/full");
    assert_eq!(output.json()["answer"], "no");
}

#[test]
fn a_failed_write_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("old.cnf", "old");
    shell(&folder, "trap '' XFSZ; ulimit -f 1; \"$0\" tour knight 8 --dimacs old.cnf")
        .expect_error(1, "old.cnf");
    assert_eq!(folder.read("old.cnf"), "old");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn links_permissions_and_named_pipes_survive_a_write() {
    let folder = Folder::new();
    folder.write("target", "old");
    fs::set_permissions(folder.path("target"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("target", folder.path("link")).unwrap();
    folder.run("tour knight 5 --dimacs link").expect_status(0);
    assert!(folder.path("link").is_symlink() && folder.read("target").contains("p cnf"));
    assert_eq!(fs::metadata(folder.path("target")).unwrap().permissions().mode() & 0o777, 0o640);

    let piped = shell(&folder, "mkfifo pipe; \"$0\" tour knight 5 --dimacs pipe & cat pipe; wait");
    assert_eq!(piped.stdout, folder.read("target"));
    assert!(fs::metadata(folder.path("pipe")).unwrap().file_type().is_fifo());
}

#[test]
fn an_interrupt_gives_unknown_and_status_130_with_each_solver() {
    let mut solvers =
        vec!["--solver varisat", "--solver splr", "--external \"sh -c 'exec sleep 100'\""];
    solvers.extend(cfg!(feature = "cadical").then_some("--solver cadical"));
    for solver in solvers {
        let arguments =
            format!("tour knight 12 --closed --count --method sat {solver} --json -vvv");
        let mut child =
            command(&arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(log.any(|line| line.contains("a new solver")), "{arguments}");
        assert!(
            Command::new("kill")
                .args(["-INT", &child.id().to_string()])
                .status()
                .unwrap()
                .success()
        );
        log.for_each(drop);
        let output = child.wait_with_output().unwrap();
        let answer: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((output.status.code(), &answer["answer"]), (Some(130), &"unknown".into()));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn input_past_a_limit_is_refused_within_a_gigabyte() {
    let folder = Folder::new();
    fs::File::create(folder.path("huge.json")).unwrap().set_len(3 << 30).unwrap();
    folder.write(
        "deep.json",
        format!("{{\"format\":1,\"answer\":\"yes\",\"question\":{{\"x\":{}", "[".repeat(100_000)),
    );
    folder.write("deep.toml", format!("board = {}", "[".repeat(100_000)));
    folder.write("wide.cnf", "p cnf 4000000000 1\n1 0\n");
    for (arguments, cause) in [
        ("tour knight 100000", "limit"),
        ("tour knight 99999999999999999999", "limit"),
        ("tour queen 3000", "limit"),
        ("tour 1,99999999 8", "limit"),
        ("tour knight 3000 --dimacs -", "limit"),
        ("place queen 5000 --pieces 5000 --dimacs -", "limit"),
        ("ponder --size 4000000000", "from 1 to 1000"),
        ("check huge.json", "limit"),
        ("check /dev/zero", "not text"),
        ("check deep.json", "malformed"),
        ("solve deep.toml", "deep.toml"),
        ("decode wide.cnf /dev/null", "limit"),
    ] {
        shell(&folder, &format!("ulimit -v 1000000; ulimit -t 5; \"$0\" {arguments}"))
            .expect_error(2, cause);
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs script, from util-linux"]
fn a_terminal_gets_colour_unless_it_is_refused_and_a_pipe_never_does() {
    let on_terminal = |setting: &str| {
        let line = format!(
            "env -u NO_COLOR TERM=xterm {setting} script -qec \"$0 tour knight 5\" /dev/null"
        );
        shell(&Folder::new(), &line).expect_status(0).stdout
    };
    assert!(on_terminal("").contains('\x1B'));
    assert!(!on_terminal("NO_COLOR=1").contains('\x1B'));
    assert!(!crate::support::run("tour knight 5").stdout.contains('\x1B'));
}

#[test]
fn a_killed_program_takes_its_outside_solver_along() {
    let folder = Folder::new();
    // The solver's own child holds the pipe open for as long as it lives.
    folder.write("solver.sh", "(echo \"$1\"; sleep 30; echo survived) > pipe &\nwait\n");
    shell(&folder, "mkfifo pipe").expect_status(0);
    let mut program = command("tour knight 5 --method sat --external 'sh solver.sh'");
    let mut program = program.current_dir(folder.path("")).spawn().unwrap();
    let mut lines = BufReader::new(fs::File::open(folder.path("pipe")).unwrap()).lines();
    let formula = std::path::PathBuf::from(lines.next().unwrap().unwrap());
    assert!(formula.exists());
    program.kill().unwrap();
    program.wait().unwrap();
    assert!(lines.next().is_none() && !formula.exists());
}

#[test]
fn an_outside_solver_s_arguments_keep_their_backslashes() {
    let folder = Folder::new();
    folder.write("solver.sh", "printf '%s\\n' \"$1\" \"$2\" \"$3\" > arguments");
    let solver = r#"sh solver.sh C:\tools\new.cfg "\\host\my share\x" a\ b"#;
    let mut program = command("tour knight 5 --method sat --external");
    finish(program.arg(solver).current_dir(folder.path("")), &[]).expect_status(3);
    let arguments = [r"C:\tools\new.cfg", r"\\host\my share\x", "a b"];
    assert_eq!(Vec::from_iter(folder.read("arguments").lines()), arguments);
}
