//! Usage, and what each flag brings back.

use crate::support::{Folder, json, run};

#[test]
fn bad_input_names_its_cause_and_its_fix() {
    for (arguments, text) in [
        ("tour girafe 8", "did you mean giraffe?"),
        ("tour knight 5x", "like 5x16"),
        ("tour knight 0x4", "at least one rank"),
        ("tour knight 8 --from i9", "from a1 to h8"),
        ("tour knight 8 --omit a1,z9", "off the 8x8 board"),
        ("tour knight 8 --omit 1,2,3", "give each row its column"),
        ("tour knight board.txt", "check the name"),
        ("tour knight 8 --timeout -1", "like 30"),
        ("tour knight 8 --memory lots", "like 512M"),
        ("place queen 8 --without tabu,taboo", ", tabu, "),
        ("place queen 8 --method sat --without sat-climbing", "name fewer"),
        ("place queen 8 --count --without tabu --shard 1/2", "uses every strategy"),
        ("tour knight 8 --threads 0", "1..="),
        ("tour knight 8 --count --shard 3/2", "from 1 to N"),
        ("tour knight 8 --external no-such-solver", "install it"),
        ("tour knight 8 --external 'sh x | tee y'", "without a shell"),
        ("tour knight 8 --svg no/such/folder.svg", "a folder that exists"),
        ("tour knight 8 --svg src", "not a folder"),
    ] {
        assert_eq!(run(arguments).expect_error(2, text).stdout, "");
    }
}

#[test]
fn a_flag_that_makes_no_sense_is_an_error() {
    let folder = Folder::new();
    for arguments in [
        "tour knight 5 --open --closed",
        "tour knight 5 --distinct",
        "tour knight 5 --by-ends",
        "tour knight 5 --count --all",
        "tour knight 5 --count --svg a",
        "tour knight 5 --count --lrat a",
        "tour knight 5 --all --svg a",
        "tour knight 5 --limit 2 --proof a",
        "tour knight 5 --limit 0",
        "tour knight 5 --dimacs a --json",
        "tour knight 5 --dimacs a --solver splr",
        "tour knight 5 --dimacs a --shard 1/2",
        "tour knight 5 --solver splr --external sh",
        "tour knight 5 --svg - --json",
        "tour knight 5 --svg a --proof ./a",
        "tour knight 5 -v -q",
        "graph knight 5 --count",
        "ponder --closed",
        "ponder --size 6 --spectrum --proof a",
    ] {
        let printed = folder.run(arguments).expect_status(2).stdout;
        assert_eq!(printed.starts_with(r#"{"error":"#), arguments.contains("--json"));
        assert_eq!(printed.lines().count(), usize::from(arguments.contains("--json")));
    }
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 0);
}

#[test]
fn pieces_and_boards_are_read_as_people_write_them() {
    let clean = json("tour zebra 5x16");
    for arguments in ["Zebra 5×16", "'{3,2}' '5 x 16'", "2,3 5X16 --method AUTO"] {
        let answer = json(&format!("tour {arguments}"));
        assert_eq!((&answer["question"], &answer["cells"]), (&clean["question"], &clean["cells"]));
    }
}

#[test]
fn a_flag_takes_the_regions_of_a_puzzle_file() {
    for (region, cells) in [("d4:e5", "d4,e4,d5,e5"), ("corners", "a1,a8,h1,h8")] {
        let [short, long] = [region, cells].map(|holes| json(&format!("tour N 8 --omit {holes}")));
        assert_eq!(short["question"], long["question"]);
    }
    run("place kings 8 --fixed a1-c3").expect_error(2, "a1:c3");
}

#[test]
fn a_drawing_is_the_same_question_as_its_holes() {
    let folder = Folder::new();
    folder.write("ring.txt", "\u{FEFF}###\r\n#.#\r\n##.\r\n\r\n");
    let drawn = folder.run("tour king ring.txt --json").expect_status(0).json();
    assert_eq!(drawn["question"], json("tour king 3 --omit b2 --omit 0,2")["question"]);
}

#[test]
fn a_limit_is_unknown_and_never_no() {
    for goal in ["", "--count"] {
        let answer = run(&format!("tour knight 30 {goal} --method sat --timeout 0 --json"))
            .expect_status(3)
            .json();
        assert_eq!(
            (&answer["answer"], &answer["reason"]["kind"]),
            (&"unknown".into(), &"timeout".into())
        );
    }
    let listed = run("tour knight 30 --all --timeout 0").expect_error(3, "Unknown");
    assert!(!listed.stderr.contains("No:"), "{listed:?}");
}

#[test]
fn a_list_holds_one_solution_a_line_and_nothing_else() {
    assert_eq!(run("tour knight 3x4 --all").expect_status(0).stdout.lines().count(), 8);
    let first = run("tour knight 3x4 --limit 3 --json").expect_status(0).json_lines();
    assert_eq!(first.len(), 3);
    assert!(first.iter().all(|answer| answer["checked"] == true));
    assert_eq!(run("tour knight 4 --all --json").expect_error(0, "no solution").stdout, "");
}

#[test]
fn a_file_on_standard_output_replaces_the_text() {
    let proof = run("tour zebra 8 --proof -").expect_status(0).json();
    assert_eq!(proof["claim"]["kind"], "impossible");
    let picture = run("tour knight 5 --svg -").expect_status(0).stdout;
    assert!(roxmltree::Document::parse(&picture).is_ok());
}

#[test]
fn logging_stays_on_standard_error() {
    let loud = run("tour knight 6 --method sat --json -vvv").expect_error(0, "boardsat::");
    assert_eq!(loud.json()["answer"], "yes");
    assert_eq!(run("tour knight 4 --all -q").expect_status(0).stderr, "");
}

#[test]
fn the_version_names_the_solvers() {
    let version = run("--version").expect_status(0).stdout;
    assert!(version.starts_with(concat!("boardsat ", env!("CARGO_PKG_VERSION"))), "{version}");
    assert!(version.contains("varisat 0.") && version.contains("splr 0."), "{version}");
    assert_eq!(version.contains("CaDiCaL 3."), cfg!(feature = "cadical"));
}

#[test]
fn completions_and_man_pages_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(run(&format!("completions {shell}")).expect_status(0).stdout.contains("uncrossed"));
    }
    let folder = Folder::new();
    let page = folder.run("man").expect_status(0).stdout;
    folder.run("man --dir man1").expect_status(0);
    assert!(page.contains(".TH boardsat 1") && page == folder.read("man1/boardsat.1"));
    assert!(folder.read("man1/boardsat-tour.1").contains("uncrossed"));
}
