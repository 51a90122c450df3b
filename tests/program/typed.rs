//! Placements and tours as people type and publish them.

use std::fs;

use crate::support::{Folder, json, repository, run, run_with_input};

#[test]
fn every_form_of_the_fourteen_queens_gives_41() {
    for (form, note) in [
        ("algebraic.txt", ""),
        ("drawing.txt", "a1 at the bottom left"),
        ("from-one.txt", "from 1"),
        ("pairs.txt", "from 0"),
        ("spreadsheet.csv", "from 0"),
    ] {
        let answer = run(&format!("kings tests/data/typed/queens-14-{form} --json"))
            .expect_error(0, note)
            .json();
        assert_eq!(
            (&answer["ways"], &answer["queens"][1]),
            (&"41".into(), &serde_json::json!([1, 9])),
            "{form}"
        );
    }
    let pairs = fs::read_to_string(repository("tests/data/typed/queens-14-pairs.txt")).unwrap();
    let utf16: Vec<u8> =
        format!("\u{FEFF}{pairs}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(run_with_input("kings - --json", utf16).expect_status(0).json()["ways"], "41");
}

#[test]
fn the_program_reads_its_own_output() {
    for form in ["", "--json"] {
        let found = run(&format!("ponder --size 14 --ways 41 {form}")).expect_status(0).stdout;
        assert_eq!(run_with_input("kings - --json", found).expect_status(0).json()["ways"], "41");
    }
    for question in ["zebra 5x16", "camel 4x8 --longest", "knight 6 --closed"] {
        let cells = json(&format!("tour {question}"))["cells"].clone();
        let text = run(&format!("tour {question}")).stdout;
        assert_eq!(run_with_input("check - --json", text).expect_status(0).json()["cells"], cells);
    }
}

#[test]
fn the_published_giraffe_tour_passes_in_both_forms() {
    let check = |form: &str, flags: &str| {
        json(&format!("check tests/data/typed/giraffe-5x8-{form}.txt {flags}"))
    };
    let moves = check("moves", "--piece giraffe --board 5x8");
    assert_eq!((&moves["complete"], &moves["closed"]), (&true.into(), &false.into()));
    assert_eq!(check("numbered", "--piece giraffe"), moves);
    assert_eq!(check("numbered", ""), moves);
}

#[test]
fn the_first_bad_move_is_named_with_what_it_really_is() {
    run("check tests/data/typed/giraffe-5x8-bad-move-20.txt --piece giraffe --board 5x8")
        .expect_error(1, "move 20 to 21 (d5 to a2) is a {3,3} move, not a giraffe's move");
    for (tour, fault) in [
        ("a1 b3 c6", "move 2 to 3 (b3 to c6) is a camel's move"),
        ("a1 b3 c1 b3 d2", "repeated: b3; missed: b1, d1,"),
        ("a1 b3 c5 a1", "move 3 to 1 (c5 to a1)"),
        ("a1 b3 a5 b7 a9", "a9, is off the 8x8 board"),
    ] {
        run_with_input("check - --piece knight --board 8", tour).expect_error(1, fault);
    }
    run_with_input("check - --piece knight --closed", "a1 b3 c5").expect_error(1, "not closed");
    run("check tests/data/typed/giraffe-5x8-numbered.txt --board 8x5")
        .expect_error(2, "--board should be 5x8");
}

#[test]
fn a_path_that_misses_cells_of_the_board_is_accepted_only_as_partial() {
    run_with_input("check - --piece knight --board 3", "a1 b3 c1 a2 c3")
        .expect_error(1, "misses 4 of the cells: b1, b2, c2, a3");
    let output = run_with_input("check - --piece knight --board 3 --partial", "a1 b3 c1 a2 c3")
        .expect_status(0);
    assert!(
        output.stdout.contains("not a tour") && output.stdout.contains("(4): b1, b2, c2, a3"),
        "{output:?}"
    );
}

#[test]
fn the_symmetry_of_a_tour_is_named() {
    for (question, symmetry) in [
        ("knight 6 --closed", "quarter-turn"),
        ("knight 6x7 --closed", "eulerian"),
        ("knight 3x10 --closed", "bergholtian"),
        ("knight 3x10 --closed", "left-right"),
        ("knight 5", "half-turn"),
    ] {
        let cells = &json(&format!("tour {question} --symmetry {symmetry}"))["cells"];
        let report = run_with_input("check - --json", cells.to_string()).expect_status(0).json();
        assert_eq!(report["symmetry"], symmetry, "{question}");
    }
    let ring = run_with_input("check - --json", "a1 b3 c1 a2 c3 b1 a3 c2").expect_status(0).json();
    assert_eq!(ring["symmetry"], "full");
}

#[test]
fn a_typed_tour_can_be_drawn() {
    let folder = Folder::new();
    folder.write("path.txt", "a1 b3 c1 a2");
    folder.run("check path.txt --svg path.svg").expect_status(0);
    assert!(roxmltree::Document::parse(&folder.read("path.svg")).is_ok());
}

#[test]
fn a_list_of_columns_is_never_taken_for_pairs() {
    let solutions = run("place queen 8 --all --json").expect_status(0).json_lines();
    let mut refused = 0;
    for solution in solutions.iter().step_by(6) {
        let cells = solution["cells"].as_array().unwrap();
        let columns: Vec<_> = cells.iter().map(|cell| cell[1].to_string()).collect();
        let question = format!("place queen 8 --json --fixed {}", columns.join(","));
        let mut output = run(&question);
        if output.status != Some(0) {
            refused += 1;
            output.expect_error(2, "--read-as");
            output = run(&format!("{question} --read-as columns"));
        }
        assert_eq!(output.expect_status(0).json()["cells"], solution["cells"]);
    }
    assert!(refused < 8, "{refused}");
    // As pairs these attack, and as the first four columns they would not.
    run("place queen 8 --fixed 1,3,0,2").expect_error(2, "--read-as");
    assert_eq!(json("place queen 8 --fixed 1,3,0,2 --read-as pairs")["answer"], "no");
    assert_eq!(json("place queen 4 --fixed 1,2 --read-as from-1")["cells"][0][1], 1);
    run("place queen 8 --read-as columns").expect_error(2, "nothing that was given");
}

#[test]
fn a_typed_placement_is_checked() {
    let check = |flags: &str, text: &str| run_with_input(&format!("check - {flags}"), text);
    for text in ["2 4 1 3", "b1 d2 a3 c4", "..Q.\nQ...\n...Q\n.Q..", "2Q1/Q3/3Q/1Q2 w - - 0 1"] {
        let report = check("--piece queen --json", text).expect_status(0).json();
        assert_eq!((&report["size"], &report["question"]["kind"]), (&4.into(), &"place".into()));
    }
    check("--piece queen", "[0, 2, 1, 3]").expect_error(1, "attacks");
    check("", "N..\n..N\n...").expect_error(1, "the knight on");
    check("--piece knight", "a1 h8").expect_error(2, "--read-as");
    check("--piece queen", "a1 b2 c3").expect_error(2, "--read-as");
    check("--piece queen --board 3 --dominate", "b2").expect_status(0);
    check("--piece queen --dominate", "b2").expect_error(2, "add --board");
    check("--piece queen --board 3 --dominate", "a1").expect_error(1, "the empty cell");
    for question in ["queen 6", "knight 5", "zebra 4x6 --omit a1"] {
        let (piece, size) =
            (&question[..question.find(' ').unwrap()], &json(&format!("place {question}"))["size"]);
        let printed = run(&format!("place {question}")).stdout;
        assert_eq!(
            &check(&format!("--piece {piece} --json"), &printed).expect_status(0).json()["size"],
            size
        );
    }
}

#[test]
fn a_tour_may_be_the_numbers_of_its_squares() {
    let ring = "[0, 7, 2, 3, 8, 1, 6, 5]";
    let report = run_with_input("check - --board 3 --partial --json", ring).expect_status(0).json();
    assert_eq!((&report["size"], &report["closed"]), (&8.into(), &true.into()));
    run_with_input("check - --board 3 --piece knight", "[0, 7, 2, 3, 8, 1, 5, 6]")
        .expect_error(2, "--read-as");
}

#[test]
fn holes_may_come_from_a_file() {
    let folder = Folder::new();
    for text in ["*..\n...\n..*", "a3\nc1\n", "row,col\n0,2\n2,0", "1 0 0\n0 0 0\n0 0 1"] {
        folder.write("holes.txt", text);
        let answer = folder.run("place rook 3 --omit holes.txt --json").expect_status(0).json();
        assert_eq!(answer["question"]["omit"], serde_json::json!([[0, 2], [2, 0]]), "{text}");
    }
    // A few crosses on a board may be its cells or its holes.
    folder.write("board.txt", "x..\n...\n..x");
    folder.run("place rook board.txt").expect_error(2, "--read-as drawing or inverse");
    assert_eq!(folder.run("place rook board.txt --read-as inverse --json").json()["size"], 3);
}

#[test]
fn a_placement_is_written_as_fen() {
    let fen = |question: &str| run(&format!("{question} --fen")).expect_status(0).stdout;
    assert_eq!(fen("place queen 4 --fixed b1"), "2Q1/Q3/3Q/1Q2\n");
    assert_eq!(fen("place knight 2x12 --pieces 1 --fixed l1 --omit a2"), "*11/11N\n");
    assert_eq!(fen("place queen 6 --all").lines().count(), 4);
    let kings = fen("kings 2413 --kings 1");
    assert_eq!((kings.matches('Q').count(), kings.matches('K').count()), (4, 1));
    let large = fen("place queen 12");
    assert_eq!(fen(&format!("place queen 12 --fixed {large}")), large);
    run("tour knight 5 --fen").expect_error(2, "drop --fen");
}

#[test]
fn a_fen_reads_back_as_it_was_written_or_is_refused() {
    for (piece, board) in [
        ("rook", "2x3"),
        ("bishop", "4 --omit a1,c2"),
        ("nightrider", "3"),
        ("2,3", "3 --omit b2"),
        ("wazir", "2x300 --pieces 1"),
    ] {
        let placed = json(&format!("place {piece} {board} --threads 1"));
        let fen = run(&format!("place {piece} {board} --threads 1 --fen")).stdout;
        let report = run_with_input(&format!("check - --piece {piece} --json"), &fen)
            .expect_status(0)
            .json();
        let seen = |answer: &serde_json::Value| {
            [&answer["cells"], &answer["question"]["board"], &answer["question"]["omit"]]
                .map(Clone::clone)
        };
        assert_eq!(seen(&report), seen(&placed), "{fen}");
    }
    assert!(!run("place nightrider 3 --fen").stdout.contains('N'));
    assert_eq!(
        json("place knight 2 --fixed N1/N1")["question"]["fixed"],
        serde_json::json!([[0, 0], [1, 0]])
    );
    run("place queen 1x4 --fen").expect_error(2, "single rank");
    run("place queen 3 --fixed Q2/3/2*").expect_error(2, "a hole at c1");
    for (fen, cause) in
        [("Q2/3/1q1", "both"), ("Q2/3/1Q2", "has 4 squares"), ("Q2/3/1Q1\n1Q1/3/Q2", "several")]
    {
        run_with_input("check -", fen).expect_error(2, cause);
    }
}

#[test]
fn no_mark_of_a_drawing_is_passed_over() {
    let folder = Folder::new();
    folder.write("maze.txt", "#####\n#S.E#\n#####\n");
    folder.run("tour wazir maze.txt").expect_error(2, "the marks # . E S");
    assert_eq!(
        folder.run("tour wazir maze.txt --read-as inverse --json").json()["cells"]
            .as_array()
            .map(Vec::len),
        Some(3)
    );
    folder.write("minus.txt", "-1 0 0\n0 0 0\n0 0 -1\n");
    folder.run("tour wazir minus.txt").expect_status(2);
    // The queens attack each other, and that is no reason to take the rook alone.
    run_with_input("check -", "Q.Q\n...\n.R.").expect_error(2, "both Q and R");
    run_with_input("check - --piece knight", "Start: h8\na1 b3 c1 a2").expect_error(2, "line 1");
}

#[test]
fn another_board_sets_the_parameters_that_name_its_sides() {
    let rooks = |board: &str| {
        format!(
            "board = '{board}'\nsymbols = 'X .'\nrequire = ['count(X) == n', 'count(X, l) <= 1 for l in ranks + files']\n[parameters]\nn = 8\nm = 8"
        )
    };
    for (own, other, count) in
        [("n", "4", "24"), ("n x m", "2x3", "6"), ("{m}x{n}", "3x2", "6"), ("n x n+1", "2x3", "6")]
    {
        let answer = run_with_input(&format!("solve - --board {other} --count --json"), rooks(own));
        assert_eq!(answer.expect_status(0).json()["count"], count, "{own}");
    }
    for (own, flags) in [("n", "--board 4x5"), ("n", "--board 4 --set n=5"), ("2*n", "--board 4")] {
        run_with_input(&format!("solve - {flags}"), rooks(own)).expect_error(2, "--set");
    }
}
