//! Answers that are known from elsewhere.

use boardsat::{Squares, Symmetry, TourQuestion, Verdict};

use super::{question, solve};

/// Each row of the table, with whether it has a tour.
pub fn table(transposed: bool) -> Vec<(TourQuestion, bool)> {
    let rows = include_str!("../data/tour-existence.tsv")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .skip(1);
    let parse = |line: &str| {
        let [piece, board, squares, kind, answer] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let (rows, cols) = board.split_once('x').unwrap();
        let board = if transposed { format!("{cols}x{rows}") } else { board.to_string() };
        let mut question = question(piece, &board, kind == "closed");
        question.squares = Some(serde_json::from_value::<Squares>(squares.into()).unwrap());
        (question, answer == "yes")
    };
    rows.map(parse).collect()
}

/// Boards without a tour on which resolution alone is hopeless.
pub fn hard_refutations() -> Vec<TourQuestion> {
    let open = "giraffe 8,giraffe 11,zebra 5x12,zebra 5x14,zebra 5x15,zebra 12,zebra 13,antelope 20,antelope 24,\
                2;5 16,2;5 10x28,1;6 15x18,2;7 14x23,2;7 24";
    let closed = "knight 4x100,knight 51,zebra 12x16,giraffe 5x16,giraffe 8x16,camel 4x16";
    let named =
        open.split(',').map(|name| (name, false)).chain(closed.split(',').map(|name| (name, true)));
    named
        .map(|(name, closed)| {
            name.split_once(' ').map(|(piece, board)| question(piece, board, closed)).unwrap()
        })
        .collect()
}

#[test]
fn the_table_holds_both_ways_round_and_nearly_every_no_can_be_read() {
    for transposed in [false, true] {
        let table = table(transposed);
        assert_eq!(table.len(), 990);
        let (mut noes, mut summarised) = (0, 0);
        for (question, exists) in table {
            let answer = solve(&question);
            assert_eq!(
                answer.verdict,
                if exists { Verdict::Yes } else { Verdict::No },
                "{question}"
            );
            assert!(answer.checked && answer.proof.is_some() != exists, "{question}");
            noes += usize::from(!exists);
            summarised +=
                usize::from(answer.reason.is_some_and(|reason| reason.text.contains("`proof`")));
        }
        assert!(100 * summarised <= noes, "{summarised} of {noes} reasons are only summaries");
    }
}

#[test]
fn hard_refutations_have_small_proofs() {
    for question in hard_refutations() {
        let answer = solve(&question);
        assert!(answer.verdict == Verdict::No && answer.checked, "{question}");
        assert!(serde_json::to_vec(&answer.proof).unwrap().len() < 100_000, "{question}");
    }
}

/// Schwenk's theorem (Mathematics Magazine 64, 1991).
#[test]
fn closed_knight_tours_exist_where_schwenk_says() {
    for rows in 1..=9 {
        for cols in rows..=21 {
            let exists =
                rows * cols % 2 == 0 && ![1, 2, 4].contains(&rows) && !(rows == 3 && cols <= 8);
            let answer = solve(&question("knight", &format!("{rows}x{cols}"), true));
            assert_eq!(answer.verdict == Verdict::Yes, exists, "{rows}x{cols}");
        }
    }
}

#[test]
fn large_boards_and_long_strips_are_toured() {
    for (piece, board, closed) in [
        ("knight", "300", true),
        ("zebra", "201", false),
        ("11,12", "23x254", true),
        ("knight", "3x2000", true),
        ("fiveleaper", "60", true),
    ] {
        let answer = solve(&question(piece, board, closed));
        assert!(answer.verdict == Verdict::Yes && answer.checked, "{piece} {board}");
    }
}

/// The 8x8 figures are from Jelliss's "Leapers at Large", with the zebra's circuit raised from 52.
/// The giraffe's circuits are OEIS A357264.
#[test]
fn longest_paths_are_proved() {
    let on_8x8 = [("zebra", 55, 54), ("giraffe", 63, 62), ("antelope", 55, 54)].into_iter();
    let cases = on_8x8
        .flat_map(|(piece, open, closed)| [(piece, 8, false, open), (piece, 8, true, closed)]);
    let giraffe = (5..)
        .zip([16, 28, 46, 62, 80, 100, 118, 144])
        .map(|(side, cells)| ("giraffe", side, true, cells));
    for (piece, side, closed, cells) in cases.chain(giraffe) {
        let mut question = question(piece, &side.to_string(), closed);
        question.longest = true;
        let answer = solve(&question);
        assert_eq!(
            (answer.size, answer.bound, answer.optimal),
            (Some(cells), Some(cells), Some(true)),
            "{question}"
        );
        assert!(answer.checked && answer.proof.is_some(), "{question}");
    }
}

/// OEIS A003192 and A157416.
#[test]
fn longest_uncrossed_knight_paths_match_the_oeis() {
    for (closed, first_side, terms) in
        [(false, 1, &[0, 0, 2, 5, 10, 17][..]), (true, 4, &[4, 8, 12, 24])]
    {
        for (side, &moves) in (first_side..).zip(terms) {
            let mut question = question("knight", &format!("{side}"), closed);
            (question.longest, question.uncrossed) = (true, true);
            let answer = solve(&question);
            assert_eq!((answer.moves, answer.optimal), (Some(moves), Some(true)), "{question}");
        }
    }
}

/// A quarter turn changes colour on an even square, so it must move the tour an odd number of steps.
#[test]
fn quarter_turn_knight_tours_need_a_side_of_twice_an_odd_number() {
    for side in (6..=24).step_by(2) {
        let mut question = question("knight", &side.to_string(), true);
        question.symmetry = Some(Symmetry::QuarterTurn);
        assert_eq!(solve(&question).verdict == Verdict::Yes, side % 4 == 2, "{question}");
    }
}

#[test]
fn symmetric_tours_of_large_boards_are_found_by_joining() {
    for (piece, board, closed, symmetry) in [
        ("knight", "200", true, Symmetry::HalfTurn),
        ("zebra", "102", true, Symmetry::QuarterTurn),
        ("knight", "101", false, Symmetry::HalfTurn),
        ("knight", "51x62", true, Symmetry::Bergholtian),
        ("knight", "51x62", true, Symmetry::LeftRight),
    ] {
        let mut question = question(piece, board, closed);
        question.symmetry = Some(symmetry);
        let answer = solve(&question);
        assert_eq!(
            (answer.verdict, &answer.method[..]),
            (Verdict::Yes, "cycle joining"),
            "{question}"
        );
    }
}

#[test]
fn the_sweep_and_the_solver_agree_on_longest_uncrossed_paths() {
    for question in
        ["knight 3x14", "knight 6 --closed --symmetry half-turn", "knight 7 --symmetry half-turn"]
    {
        let [fast, slow] = ["auto", "sat"].map(|method| {
            crate::support::json(&format!(
                "tour {question} --longest --uncrossed --method {method}"
            ))
        });
        assert_eq!(
            (&fast["size"], &fast["optimal"]),
            (&slow["size"], &slow["optimal"]),
            "{question}"
        );
    }
}
