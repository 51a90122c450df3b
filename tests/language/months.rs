//! The months that have named unknowns, on small cases. The values come from programs written for each puzzle.

use crate::support::{json, run};

fn expect(cases: &[(&str, &str, &str)]) {
    for &(arguments, field, value) in cases {
        assert_eq!(json(&format!("ponder {arguments} --threads 1"))[field], value, "{arguments}");
    }
}

#[test]
fn numbers_and_sets() {
    expect(&[
        ("2024-10 --set n=7 --set every=false", "value", "1621296"),
        ("2025-02 --set n=2", "value", "1"),
        ("2025-02 --set n=3 --count", "count", "0"),
        ("2024-05 --set n=3 --count", "count", "2"),
        ("2024-05 --count", "count", "12"),
        ("2026-06 --set n=3", "value", "7"),
        ("2026-06 --set n=4", "value", "17"),
    ]);
}

#[test]
fn shapes() {
    expect(&[
        ("2008-07 --set n=6 --set aim=most", "value", "4"),
        ("2016-07", "value", "2"),
        ("2016-07 --set kinds=PL --set hole=1 --count", "count", "6"),
        ("2016-07 --set kinds=PY --set hole=2 --count", "count", "3"),
        ("2018-06 --set n=2 --set side=4", "answer", "yes"),
        ("2018-06 --set n=3 --set side=5 --count", "count", "0"),
        ("2022-09 --set n=7", "value", "21"),
    ]);
}

#[test]
fn plans() {
    expect(&[
        ("2023-04 --set n=4 --set spare=2", "answer", "yes"),
        ("2023-07 --set n=6", "value", "18"),
        ("2023-11 --set most=17", "value", "17"),
        ("2025-06 --set n=3 --count", "count", "30"),
        ("2025-06 --set n=4 --count", "count", "82"),
    ]);
}

/// The steps that are printed, replayed by the rules as they are told, with their order in time.
#[test]
fn the_frog_paints_every_cell() {
    const COMPASS: [(i32, i32); 8] =
        [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];
    let printed = run("ponder 2025-06 --set n=5 --threads 1").expect_status(0).stdout;
    let steps = printed.lines().find_map(|line| line.split_once(" steps: ")).unwrap().1;
    let (mut at, mut painted) = ((0, 0), std::collections::HashMap::from([((0, 0), "blue")]));
    for letter in steps.bytes().filter(u8::is_ascii_uppercase) {
        let (down, right) = COMPASS[usize::from(letter - b'A')];
        at = (at.0 + down, at.1 + right);
        assert_eq!(painted.insert(at, "blue"), None, "{steps}");
        assert_ne!(painted.insert((at.0 + down, at.1 + right), "red"), Some("blue"), "{steps}");
    }
    assert!((0..25).all(|cell| painted.contains_key(&(cell / 5, cell % 5))), "{steps}");
}
