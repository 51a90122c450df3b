//! Published sequences, in both orientations.
//!
//! `SLOW_TERMS` adds the slow terms: of `all` rows, or of the one row that it names.

use std::collections::BTreeSet;

use crate::support::json;

/// A side such as `3`, `n` or `2n`.
fn side(formula: &str, n: u32) -> u32 {
    match formula.strip_suffix('n') {
        Some(factor) => factor.parse().unwrap_or(1) * n,
        None => formula.parse().unwrap(),
    }
}

#[test]
fn published_terms_hold_in_both_orientations() {
    let slow_rows = std::env::var("SLOW_TERMS").ok();
    let table = include_str!("../data/tour-sequences.tsv").lines();
    let mut checked = 0;
    for line in table.filter(|line| !line.starts_with('#')).skip(1) {
        let fields: Vec<_> = line.split('\t').collect();
        let [source, piece, rows, cols, flags, field, first, quick, slow, terms] = fields[..]
        else {
            panic!("a row has ten fields: {line}");
        };
        let last = match slow_rows.as_deref() {
            None => quick,
            Some(chosen) if chosen == "all" || chosen == source => slow,
            Some(_) => continue,
        };
        for (n, term) in (first.parse().unwrap()..=last.parse().unwrap()).zip(terms.split(',')) {
            let (rows, cols) = (side(rows, n), side(cols, n));
            for (rows, cols) in BTreeSet::from([(rows, cols), (cols, rows)]) {
                let command = format!("tour {piece} {rows}x{cols} {flags}");
                let answer = json(&command);
                let found = answer.pointer(field).map_or("0".into(), ToString::to_string);
                assert_eq!(found.trim_matches('"'), term, "{source}: {command}");
                println!("{source}: {command} gives {term}, in {} s", answer["seconds"]);
                checked += 1;
            }
        }
    }
    assert!(checked > 0, "no row has a term to check");
}

/// OEIS A152138.
#[test]
fn the_shortest_strips_of_the_first_near_diagonal_leapers_are_as_published() {
    for (short, least) in [(1, 10), (2, 16), (3, 22)] {
        let has_tour = |length: &u32| {
            let (long, ranks) = (short + 1, 2 * short + 1);
            json(&format!("tour {short},{long} {ranks}x{length} --closed --count"))["count"] != "0"
        };
        assert_eq!((1..=least).find(has_tour), Some(least));
    }
}
