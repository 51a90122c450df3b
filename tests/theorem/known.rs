//! Statements, against published theorems and against `tour`.

use boardsat::{Sides, Squares, Theorem, TheoremQuestion, Verdict};

use super::{options, searched, theorem};

/// The answers of the families that hold a board, read as the manual says.
fn answers(theorem: &Theorem, rows: u32, cols: u32) -> Vec<Verdict> {
    let has = |sides: Sides, side: u32| {
        side >= sides.from && (side - sides.from).is_multiple_of(sides.step)
    };
    let holding = theorem.families.iter().filter(|family| {
        has(family.rows, rows) && has(family.cols, cols)
            || has(family.rows, cols) && has(family.cols, rows)
    });
    let mut answers: Vec<_> = holding.map(|family| family.answer).collect();
    answers.dedup();
    answers
}

/// Holds the theorem against `tour` on the small boards, and has it write down far larger tours.
fn hold_against_search(theorem: &Theorem, most_rows: u32, most_cols: u32) {
    assert!(theorem.is_settled(), "{}", theorem.text);
    super::statements::hold_words_against_answers(theorem);
    for rows in 1..=most_rows {
        for cols in rows..=most_cols {
            let found = searched(&theorem.question, rows, cols);
            assert_eq!(theorem.answer(rows, cols), found, "{rows}x{cols}: {}", theorem.text);
            assert_eq!(answers(theorem, cols, rows), [found], "{rows}x{cols}");
        }
    }
    let strips = (1..=most_rows).flat_map(|rows| [(rows, 301 + rows), (302 + rows, rows)]);
    for (rows, cols) in strips.chain([(90, 101), (96, 88), (85, 93)]) {
        let has_tour = theorem.tour(rows, cols).unwrap().is_some();
        assert_eq!(has_tour, theorem.answer(rows, cols) == Verdict::Yes, "{rows}x{cols}");
    }
}

/// A. J. Schwenk, "Which rectangular chessboards have a knight's tour?" (1991).
#[test]
fn the_closed_knights_theorem_is_schwenks() {
    let knight = theorem("knight", true, None);
    assert_eq!(
        knight.text,
        "An m x n board has a closed knight tour unless both sides are odd; a side is 1, 2 or 4; or it is one of 3x6 and 3x8."
    );
    for m in (1..40).chain([1_000_000, 1_000_001]) {
        for n in (m..m + 40).chain([u32::MAX - 1, u32::MAX]) {
            let is_excepted = m % 2 == 1 && n % 2 == 1
                || [1, 2, 4].contains(&m)
                || m == 3 && [4, 6, 8].contains(&n);
            assert_eq!(knight.answer(n, m) == Verdict::No, is_excepted, "{m}x{n}");
        }
    }
}

#[test]
fn the_named_leapers_agree_with_the_search() {
    for (piece, rows, cols) in
        [("knight", 8, 16), ("camel", 10, 24), ("zebra", 13, 30), ("giraffe", 11, 30)]
    {
        for closed in [false, true] {
            hold_against_search(&theorem(piece, closed, None), rows, cols);
        }
    }
    hold_against_search(&theorem("antelope", true, None), 25, 34);
}

#[test]
fn so_do_sums_and_pieces_that_cannot_reach_every_cell() {
    for piece in ["wazir", "king", "ferz", "alfil", "2,4", "0,3", "ferz+dabbaba", "knight+camel"] {
        for closed in [false, true] {
            hold_against_search(&theorem(piece, closed, None), 7, 12);
        }
    }
    for (piece, squares) in
        [("ferz+dabbaba", Squares::Light), ("camel", Squares::All), ("king", Squares::Dark)]
    {
        let mut question = TheoremQuestion::new(piece.parse().unwrap());
        question.squares = Some(squares);
        hold_against_search(&boardsat::theorem(&question, &options()).unwrap(), 9, 13);
    }
}

/// Of the boards of 33 ranks, 33x58 still has no closed tour, so the block that repeats is long.
#[test]
fn a_strip_with_only_long_blocks_is_settled() {
    let strip = theorem("4,5", true, Some(33));
    assert!(strip.is_settled(), "{}", strip.text);
    for cols in [58, 60, 88, 301, 302] {
        assert_eq!(strip.answer(33, cols), searched(&strip.question, 33, cols), "33x{cols}");
    }
}

/// G. P. Jelliss, "Leapers at Large" (2001). Where a board is shorter than it is high, it belongs
/// to another strip, and where it has one cell it has an open tour.
#[test]
fn the_strips_that_jelliss_rules_out_have_no_tour_of_any_length() {
    let strips: [(&str, &[u32]); 3] =
        [("camel", &[2, 3]), ("zebra", &[3, 4, 6, 7, 8]), ("antelope", &[6, 8, 9, 10, 11, 12])];
    for (piece, sides) in strips {
        for &rows in sides {
            let strip = theorem(piece, false, Some(rows));
            assert!(
                strip.text.starts_with(&format!("No {rows} x n board has an open")),
                "{}",
                strip.text
            );
        }
    }
    let camel = theorem("camel", false, Some(4));
    assert!(camel.text.contains("unless n is odd;"), "{}", camel.text);
}
