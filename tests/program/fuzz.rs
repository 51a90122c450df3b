//! Every kind of file and text that the program parses, with seeded slips in it. Each may be
//! refused, but none may crash the program.

use std::fs;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::support::{Folder, repository};

const SLIPS: [&str; 28] = [
    "",
    "0",
    "1",
    "-1",
    "9",
    "4294967295",
    "9223372036854775807",
    "99999999999999999999",
    " ",
    "\n",
    ",",
    "-",
    "(",
    ")",
    "[",
    "]",
    "{",
    "\"",
    "=",
    "..",
    "/0",
    "%0",
    "*",
    "é",
    "x",
    " for ",
    "~",
    ":",
];
const QUICK: &str = "--timeout 0.02 --threads 1 --memory 200M";

fn slipped(text: &str, random: &mut Xoshiro256PlusPlus) -> String {
    let mut letters: Vec<char> = text.chars().collect();
    for _ in 0..random.random_range(1..=2) {
        let start = random.random_range(0..=letters.len());
        let end = letters.len().min(start + random.random_range(0..3));
        letters.splice(start..end, SLIPS.choose(random).unwrap().chars());
    }
    letters.into_iter().collect()
}

/// Runs the command with slips in the sample, which it finds in the file `input` or in place of
/// `TEXT`. Returns how many were refused.
fn fuzz(folder: &Folder, sample: &str, command: &str) -> usize {
    let run = |text: &str| {
        folder.write("input", text);
        let output = folder.run(&command.replace("TEXT", &shlex::try_quote(text).unwrap()));
        assert!(matches!(output.status, Some(0..=3)), "{text:?}: {output:?}");
        assert!(!output.stderr.contains("defect"), "{text:?}: {output:?}");
        output
    };
    let clean = run(sample);
    assert!(matches!(clean.status, Some(0 | 3)), "the sample itself is refused: {clean:?}");
    let cases =
        std::env::var("FUZZ_CASES").map_or(10, |cases| cases.parse::<usize>().unwrap() / 100);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(sample.len() as u64);
    (0..cases).filter(|_| matches!(run(&slipped(sample, &mut random)).status, Some(1 | 2))).count()
}

#[test]
fn no_slip_in_a_puzzle_file_makes_a_reader_panic() {
    let (folder, mut refused) = (Folder::new(), 0);
    for name in [
        "queens",
        "still-life",
        "connected-kings",
        "ponder-2012-12",
        "ponder-2013-10",
        "ponder-2003-08",
    ] {
        let text = fs::read_to_string(repository(&format!("puzzles/{name}.toml"))).unwrap();
        let is_rule = |line: &&str| !line.starts_with('#') && !line.starts_with("title");
        let rules = text.lines().filter(is_rule).collect::<Vec<_>>().join("\n");
        refused += fuzz(&folder, &rules, &format!("solve input {QUICK}"));
    }
    assert!(refused > 0);
}

#[test]
fn no_slip_in_a_graph_or_a_list_makes_a_reader_panic() {
    let hcp = "NAME: c\nTYPE: HCP\nDIMENSION: 3\nEDGE_DATA_FORMAT: EDGE_LIST\nEDGE_DATA_SECTION\n1 2\n2 3\n3 1\n-1\nEOF\n";
    let (folder, mut refused) = (Folder::new(), 0);
    for (sample, command) in [
        (hcp, "tour --graph input --graph-format hcp"),
        ("p edge 3 2\ne 1 2\ne 2 3\n", "tour --graph input --graph-format dimacs"),
        ("IheA@GUAo\n", "tour --graph input --graph-format graph6"),
        ("from,to\nx,y\ny,\"z z\"\n", "place --graph input"),
        ("1 . 7 .\n. 9 . 5\n3 . . 8\n", "tour knight 3x4 --clues input"),
        ("a1-b3,c2-a3", "tour knight 3x4 --use=TEXT"),
        ("a1L1 1,2,1", "place king 3x3x3 --fixed input"),
        ("a1:b2 d4", "place king 4 --omit=TEXT"),
        ("2Q1/4/4/1Q2 w - - 0 1", "place queen 4 --fixed input"),
    ] {
        refused += fuzz(&folder, sample, &format!("{command} {QUICK}"));
    }
    assert!(refused > 0);
}

#[test]
fn no_slip_in_stored_work_makes_a_reader_panic() {
    let folder = Folder::new();
    let printed = |command: &str| folder.run(command).expect_status(0).stdout;
    let shard = printed("ponder --size 6 --spectrum --shard 1/1 --json");
    let survey = printed("survey knight --rows 3 --cols 3..4 --shard 1/1 --json");
    let resume = "survey knight --rows 3 --cols 3..4 --checkpoint input";
    printed(resume);
    let checkpoint = folder.read("input");
    let samples = [(shard, "merge input"), (survey, "merge input"), (checkpoint, resume)];
    let refused: usize = samples.iter().map(|(text, command)| fuzz(&folder, text, command)).sum();
    assert!(refused > 0);
}

#[test]
fn no_slip_in_an_export_a_reply_or_a_theorem_makes_a_reader_panic() {
    let frozen = |name: &str| fs::read_to_string(repository("tests/frozen").join(name)).unwrap();
    let (folder, mut refused) = (Folder::new(), 0);
    for (export, reply) in [
        ("cnf", "picosat"),
        ("opb", "clasp"),
        ("wcnf", "rc2"),
        ("lp", "cbc"),
        ("lp", "highs"),
        ("lp", "glpk"),
    ] {
        let export = frozen(&format!("export-2/queens.{export}"));
        let reply = frozen(&format!("export-2/{reply}.txt"));
        folder.write("export", &export);
        folder.write("reply", &reply);
        refused += fuzz(&folder, &export, "decode input reply");
        refused += fuzz(&folder, &reply, "decode export input");
    }
    refused += fuzz(&folder, &frozen("theorem/knight-open.json"), "check input");
    refused +=
        fuzz(&folder, "{2n+1}", &format!("sequence 1..2 -- place rook TEXT --count {QUICK}"));
    assert!(refused > 0);
}
