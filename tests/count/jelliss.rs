//! The page on Jelliss's note. `tests/docs.rs` runs its commands against the output that it shows.

use std::process::Command;

use crate::support::{finish, repository};

#[test]
fn the_page_has_a_command_for_every_claim() {
    let claims: toml::Table = include_str!("../data/jelliss.toml").parse().unwrap();
    let claims = claims["claim"].as_array().unwrap();
    let page = std::fs::read_to_string(repository("docs/results/jelliss.md")).unwrap();
    let sections: Vec<_> = page.split("\n### ").skip(1).collect();
    assert_eq!((claims.len(), sections.len()), (78, 78));
    for (claim, section) in claims.iter().zip(sections) {
        let session = claim["session"].as_str().unwrap();
        let mut commands = session.lines().filter(|line| line.starts_with("$ ")).peekable();
        assert!(section.starts_with(claim["id"].as_str().unwrap()) && commands.peek().is_some());
        assert!(commands.all(|command| section.contains(command)), "{section}");
    }
}

#[test]
#[ignore = "needs python3"]
fn the_page_is_what_its_script_writes() {
    let mut script = Command::new("python3");
    script.arg(repository("scripts/jelliss.py"));
    script.args(["--check", "--binary", env!("CARGO_BIN_EXE_boardsat")]);
    finish(&mut script, &[]).expect_status(0);
}
