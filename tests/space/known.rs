//! Published values. The terms are from the OEIS.

use super::graphs::generalised_petersen;
use crate::support::{Folder, json};

fn folder_with(edges: impl IntoIterator<Item = (u32, u32)>) -> Folder {
    let folder = Folder::new();
    folder.write(
        "graph.txt",
        edges.into_iter().map(|(u, v)| format!("{u} {v}\n")).collect::<String>(),
    );
    folder
}

fn cycles(edges: impl IntoIterator<Item = (u32, u32)>) -> u64 {
    let output = folder_with(edges).run("tour --graph graph.txt --closed --count --json");
    output.expect_status(0).json()["count"].as_str().unwrap().parse().unwrap()
}

#[test]
fn directed_wazir_tours_of_cubes_are_a193346() {
    for (n, term) in (1..).zip(["1", "144", "4960608"]) {
        assert_eq!(json(&format!("tour wazir {n}x{n}x{n} --count --directed"))["count"], term);
    }
}

#[test]
fn knights_that_dominate_cubes_are_a110214() {
    for (n, term) in (1..).zip([1, 8, 6, 8]) {
        assert_eq!(json(&format!("place knight {n}x{n}x{n} --dominate"))["size"], term);
    }
}

#[test]
fn cycles_of_triangular_grids_are_a112676() {
    for (side, term) in (2..).zip([1, 1, 3, 26, 474, 17214, 1371454, 231924780, 82367152914]) {
        let points = (0..side - 1).flat_map(|row| (0..=row).map(move |col| 100 * row + col));
        let triangles =
            points.flat_map(|at| [(at, at + 100), (at, at + 101), (at + 100, at + 101)]);
        assert_eq!(cycles(triangles), term);
    }
}

#[test]
fn cycles_of_generalised_petersen_graphs_are_a384294() {
    for (n, term) in (3..).zip([6, 12, 30, 34, 56, 108, 150, 244, 418, 642]) {
        assert_eq!(cycles(generalised_petersen(2 * n)), term);
    }
}

#[test]
fn the_four_cube_has_1344_cycles() {
    assert_eq!(cycles((0..16).flat_map(|at| (0..4).map(move |axis| (at, at ^ 1 << axis)))), 1344);
}

#[test]
fn the_petersen_and_coxeter_graphs_have_no_cycle() {
    // Three heptagons with steps of 1, 2 and 3, and seven hubs.
    let coxeter = (0..3).flat_map(|ring| {
        (0..7).flat_map(move |at| {
            [(7 * ring + at, 7 * ring + (at + ring + 1) % 7), (7 * ring + at, 21 + at)]
        })
    });
    for folder in [folder_with(generalised_petersen(5)), folder_with(coxeter)] {
        let answer = folder.run("tour --graph graph.txt --closed --proof proof.json --json").json();
        assert_eq!(
            (&answer["answer"], &answer["evidence"]["none"]),
            (&"no".into(), &"certified".into())
        );
        std::fs::remove_file(folder.path("graph.txt")).unwrap();
        folder.run("check proof.json").expect_status(0);

        // One more edge makes a cycle, so the proof must fail for that graph.
        folder.write(
            "other.json",
            folder.read("proof.json").replace("\"edges\":[", "\"edges\":[[0,2],"),
        );
        folder.run("check other.json").expect_status(1);
    }
}
