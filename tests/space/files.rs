//! The formats of graphs, and what the program says of spaces.

use serde_json::{Value, json};

use crate::support::{self, Folder, run, run_with_input};

fn graph_of(text: &str) -> Value {
    run_with_input("graph --graph - --json", text).expect_status(0).json()["question"]["graph"]
        .take()
}

#[test]
fn every_spelling_of_a_graph_reads_the_same() {
    let expected = json!({"vertices": [1, 2, 3, 4], "edges": [[1, 2], [1, 3], [2, 3]]});
    for text in [
        "NAME : t\nTYPE : HCP\nDIMENSION : 4\nEDGE_DATA_FORMAT : EDGE_LIST\nEDGE_DATA_SECTION\n1 2\n2 3\n 3   1\n-1\nEOF\n",
        "DIMENSION: 4\r\nCOMMENT: a: b\r\nEDGE_DATA_FORMAT: ADJ_LIST\r\nEDGE_DATA_SECTION\r\n1 2 3 -1\r\n2 1\r\n3 -1 4 -1\r\n-1\r\n",
        "DIMENSION : 4\nEDGE_DATA_SECTION\n1 2 2 3 3 1\nEOF",
        "c a triangle\np edge 4 3\ne 1 2\nc and\ne 2 3\ne 3 1\n",
        "p col 4 6\ne 1 2\ne 2 1\ne 2 3\ne 3 2\ne 3 1\ne 1 3\n",
        "p tw 4 3\n1 2\n2 3\n1 3\n",
        "\u{FEFF}Source,Target\r\n\"1\",\"2\"\r\n2,3\r\n3,1\r\n4,\r\n",
        "# a list\n1 2 {}\n2\t3\n\n3 -- 1 # last\n4\n3 3\n2 1\n",
        "1-2\n(2, 3)\n3;1\n4",
    ] {
        assert_eq!(graph_of(text), expected, "{text}");
    }
    // The example of the format's own description.
    let example = json!({"vertices": [0, 1, 2, 3, 4], "edges": [[0, 2], [0, 4], [1, 3], [3, 4]]});
    assert_eq!([graph_of("DQc\n"), graph_of(">>graph6<<DQc")], [example.clone(), example]);
    let words =
        json!({"vertices": ["New York", "c", "e", "p"], "edges": [["New York", "p"], ["c", "e"]]});
    assert_eq!(graph_of("# format: edges\nc e\np \"New York\""), words);
}

#[test]
fn a_malformed_file_gets_its_line_and_cause() {
    for (text, message) in [
        ("DIMENSION : 3\nEDGE_DATA_SECTION\n1 2\n2 4\n-1", "line 4: \"4\" is not a vertex"),
        ("DIMENSION : 3\nEDGE_DATA_SECTION\n1 2\n2 3", "line 4: the edges stop"),
        ("TYPE : TSP\nDIMENSION : 3", "line 1: the TYPE"),
        ("DIMENSION : 99999999999", "line 1: the graph is past the limit"),
        (
            "DIMENSION : 3\nEDGE_DATA_SECTION\n1 2\n-1\nFIXED_EDGES_SECTION\n1 2\n-1",
            "line 5: fixed edges",
        ),
        ("p edge 3 3\ne 1 2\ne 2 3", "line 1: it promises 3 edges"),
        ("p edge 3 1\ne 0 1", "line 2: \"0\" is not a vertex"),
        ("e 1 2\np edge 3 1", "line 1: the line"),
        ("p cnf 3 1\n1 2 0", "line 1: the problem line"),
        ("DQ", "line 1: in graph6"),
        ("DQc\nDQc", "line 2: a second graph"),
        ("&DI?AO?", "line 1: this is digraph6"),
        ("~~~~~~~~", "limit"),
        ("1 2\n2 3 5", "line 2: \"2 3 5\" has 3 fields"),
        ("a -> b", "line 1: this is an arrow"),
        ("3 3\n1 2\n2 3\n3 1", "line 1: this could be the size"),
        ("", "no vertex"),
    ] {
        run_with_input("tour --graph -", text).expect_error(2, message);
    }
}

#[test]
fn each_format_that_is_written_reads_back() {
    let folder = Folder::new();
    folder
        .run("graph knight 3x3x8 --hcp a.hcp --dimacs b --graph6 c --edges d --dot e")
        .expect_status(0);
    let shape = |subject: &str| {
        let shape = folder.run(&format!("graph {subject} --json")).json()["graph"].take();
        json!([shape["cells"], shape["moves"], shape["degrees"], shape["bipartite"]])
    };
    for file in ["a.hcp", "b", "c", "d", "e"] {
        assert_eq!(shape(&format!("--graph {file}")), shape("knight 3x3x8"), "{file}");
    }
    assert_eq!(run("graph --graph puzzles/petersen.g6 --graph6").stdout, "IheA@GUAo\n");
}

#[test]
fn the_solutions_of_other_solvers_are_judged() {
    let folder = Folder::new();
    folder.write("g.gr", "p ds 5 6\n1 2\n2 3\n3 4\n4 5\n5 1\n1 3\n");
    let tsplib = |size: u32, list: &str| {
        format!("NAME : t\nTYPE : TOUR\nDIMENSION : {size}\nTOUR_SECTION\n{list}\n-1\nEOF\n")
    };
    for (name, text, flags, status, size) in [
        ("a.tour", &tsplib(5, "1\n2\n3\n4\n5")[..], "", 0, 5),
        ("open.tour", &tsplib(5, "2 1 3 4 5"), "", 1, 0),
        ("short.tour", &tsplib(3, "1 2 3"), "", 1, 0),
        ("miscounted.tour", &tsplib(6, "1 2 3 4 5"), "", 1, 0),
        ("cut.tour", "TOUR_SECTION\n1 2 3", "", 2, 0),
        ("concorde.sol", "5\n0 1 2\n3 4\n", "--closed", 0, 5),
        ("a.sol", "c found\n2\n1\n4\n", "--dominate", 0, 2),
        // With its count as a vertex, this would dominate.
        ("b.sol", "1\n4\n", "--dominate", 1, 0),
        ("b.txt", "1\n4\n", "--dominate", 2, 0),
        ("b.txt", "1\n4\n", "--dominate --read-as cells", 0, 2),
        ("miscounted.sol", "3\n1\n4\n", "--dominate", 2, 0),
        ("ended.txt", "2 1 3 4 5 -1", "", 0, 5),
        ("titled.txt", "Tour\n1 2 3 4 5", "", 2, 0),
        ("path.txt", "1 2 3 4", "", 1, 0),
        ("path.txt", "1 2 3 4", "--partial", 0, 4),
    ] {
        folder.write(name, text);
        let output =
            folder.run(&format!("check {name} --graph g.gr {flags} --json")).expect_status(status);
        assert!(status != 0 || output.json()["size"] == size, "{output:?}");
    }
    // A board's cells are numbered as in the file that `graph --hcp` writes.
    folder.write("ring.tour", tsplib(4, "1 2 4 3"));
    folder.run("check ring.tour --piece wazir --board 2").expect_status(0);
}

#[test]
fn solutions_name_vertices_as_the_file_does() {
    let list = "Oslo Bern\nBern \"Le Mans\"\n\"Le Mans\" 7\n7 Oslo\n";
    let answer =
        run_with_input("tour --graph - --from 'Le Mans' --to 7 --use Bern-Oslo --json", list);
    assert_eq!(answer.json()["vertices"], json!(["Le Mans", "Bern", "Oslo", 7]));
    assert!(answer.json().get("cells").is_none());
    run_with_input("check -", &answer.stdout).expect_status(0);
    let swapped = answer.stdout.replace("\"Bern\",\"Oslo\",7]", "\"Oslo\",\"Bern\",7]");
    run_with_input("check -", swapped).expect_status(1);
    let placed = run_with_input("place --graph - --fixed Oslo --json", list);
    assert_eq!(placed.json()["vertices"], json!(["Le Mans", "Oslo"]));
}

#[test]
fn a_flag_that_needs_a_board_says_so() {
    for flags in [
        "--uncrossed",
        "--symmetry half-turn",
        "--squares dark",
        "--omit 1",
        "--wrap both",
        "--svg -",
    ] {
        run(&format!("tour --graph puzzles/petersen.g6 {flags}")).expect_error(2, "needs a board");
    }
    run("tour --graph puzzles/petersen.g6 --from 10").expect_error(2, "no vertex \"10\"");
    run("tour knight 4x4x4 --uncrossed").expect_error(2, "needs a flat board");
    run("tour knight 4x4x4 --from a1").expect_error(2, "from a1L1 to d4L4");
    run("place 1,1,2 8").expect_error(2, "three axes");
    run("place king 4 --symmetry third-turn").expect_error(2, "does not have third-turn symmetry");
}

#[test]
fn exports_decode_on_any_space() {
    let folder = Folder::new();
    folder.write("square.txt", "a b\nb c\nc d\nd a\n");
    for question in [
        "tour --graph square.txt --closed",
        "place --graph square.txt --pieces 2",
        "tour wazir 2x2x2",
    ] {
        folder.run(&format!("{question} --dimacs q.cnf")).expect_status(0);
        let mut solver = varisat::Solver::new();
        solver.add_dimacs_cnf(folder.read("q.cnf").as_bytes()).unwrap();
        assert!(solver.solve().unwrap());
        let model: String =
            solver.model().unwrap().iter().map(|x| format!("{} ", x.to_dimacs())).collect();
        folder.write("model", format!("s SATISFIABLE\nv {model}0\n"));
        assert_eq!(folder.run("decode q.cnf model --json").json()["checked"], true, "{question}");
    }
}

#[test]
fn layers_are_shown_side_by_side_and_read_back() {
    let text = run("tour wazir 2x2x2 --from a1L1 --to 0,0,1").stdout;
    assert!(text.lines().any(|line| line.split_whitespace().eq(["L1", "L2"])), "{text}");
    let list = text.lines().find(|line| line.starts_with("a1L1")).unwrap();
    for typed in [list, "2 3\n1 4\n\n7 6\n8 5\n", "2 3   7 6\n1 4   8 5\n"] {
        let report = run_with_input("check - --board 2x2x2 --json", typed).expect_status(0).json();
        assert_eq!((&report["cells"][7], &report["closed"]), (&json!([0, 0, 1]), &json!(true)));
    }
    run_with_input("check - --board 2x2x2 --piece wazir", "a1L1 a2L1 b1L2").expect_status(1);
    let picture = run("place rook 3x3x3 --omit corners --svg -").stdout;
    let document = roxmltree::Document::parse(&picture).unwrap();
    assert!(document.descendants().any(|node| node.text() == Some("L3")));
}

#[test]
fn stored_files_keep_opening() {
    let summary = support::run("check tests/frozen/space").expect_status(0).stdout;
    assert!(summary.starts_with("Accepted 7 of 7."), "{summary}");
}
