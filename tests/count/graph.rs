//! The `graph` command.

use std::collections::BTreeSet;

use serde_json::{Value, json as literal};

use crate::support::{Folder, json, run};

#[test]
fn one_cell_is_connected_and_two_without_a_move_are_not() {
    assert_eq!(json("graph knight 1")["answer"], "yes");
    let apart = json("graph knight 1x2");
    assert_eq!(
        (&apart["answer"], &apart["reason"]["kind"]),
        (&"no".into(), &"disconnected".into())
    );
    assert_eq!(apart["graph"]["isolated"], literal!([[0, 0], [0, 1]]));
}

#[test]
fn paths_and_circuits_are_listed_in_order() {
    let path = &json("graph dabbaba 1x5 --squares all")["graph"]["components"][0];
    assert_eq!(
        (&path["kind"], &path["cells"]),
        (&"path".into(), &literal!([[0, 0], [0, 2], [0, 4]]))
    );
    let ring = &json("graph knight 3")["graph"]["components"][0];
    let order = literal!([[0, 0], [1, 2], [2, 0], [0, 1], [2, 2], [1, 0], [0, 2], [2, 1]]);
    assert_eq!((&ring["kind"], &ring["cells"]), (&"circuit".into(), &order));
}

#[test]
fn a_colourbound_piece_reaches_one_colour() {
    assert_eq!(json("graph camel 8")["graph"]["cells"], 32);
    let both = json("graph camel 8 --squares all");
    assert_eq!(both["graph"]["components"].as_array().unwrap().len(), 2);
}

#[test]
fn every_tour_uses_every_forced_move() {
    for (board, kind) in [
        ("knight 5x6", "closed"),
        ("zebra 5x16", "closed"),
        ("camel 4x12", "closed"),
        ("knight 3x7", "open"),
        ("wazir 2x6 --omit a1,f1", "open"),
    ] {
        let shape = json(&format!("graph {board} {}", if kind == "open" { "--open" } else { "" }));
        let forced = shape["graph"]["forced_moves"].as_array().unwrap();
        let tours = run(&format!("tour {board} --{kind} --all --json")).json_lines();
        assert!(!tours.is_empty() && !forced.is_empty(), "{board}");
        for tour in tours {
            let cells = tour["cells"].as_array().unwrap();
            let pairs = cells.iter().zip(cells.iter().cycle().skip(1));
            let moves: Vec<Value> =
                pairs.flat_map(|(a, b)| [literal!([a, b]), literal!([b, a])]).collect();
            assert!(forced.iter().all(|each| moves.contains(each)), "{board}");
        }
    }
}

#[test]
fn the_dot_file_and_the_picture_hold_the_graph() {
    let folder = Folder::new();
    folder.run("graph knight 8 --dot knight.dot --svg knight.svg").expect_status(0);
    let dot = folder.read("knight.dot");
    assert_eq!(dot, run("graph knight 8 --dot -").stdout);
    assert_eq!(
        dot.lines().filter(|line| line.contains(" -- ")).collect::<BTreeSet<_>>().len(),
        168
    );
    assert_eq!((dot.matches("pos=").count(), dot.matches("bold").count()), (64, 8));
    let svg = folder.read("knight.svg");
    let picture = roxmltree::Document::parse(&svg).unwrap();
    assert!(picture.descendants().any(|node| node.text() == Some("forced in a closed tour")));
    run("graph knight 8 --dot - --json").expect_error(2, "give it a file");
}
