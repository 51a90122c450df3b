//! The default method, the SAT method and the export, each against brute force on random questions.

use std::collections::BTreeSet;
use std::sync::mpsc;

use boardsat::{
    Board, Cell, Listener, Method, Options, Progress, Squares, TourQuestion, Verdict, Wrap,
};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use super::brute_force::Case;

const LEAPS: [(i64, i64); 8] = [(0, 1), (0, 1), (1, 2), (1, 2), (1, 1), (0, 2), (1, 3), (2, 3)];
const SYMMETRIES: [&str; 11] = [
    "half-turn",
    "left-right",
    "up-down",
    "both-mirrors",
    "eulerian",
    "bergholtian",
    "quarter-turn",
    "diagonal",
    "antidiagonal",
    "both-diagonals",
    "full",
];

fn cell((row, col): (i64, i64)) -> Cell {
    Cell::new(row as u32, col as u32)
}

/// A random question, unless it came out malformed or too large for brute force.
fn draw(random: &mut impl Rng) -> Option<(Case, TourQuestion)> {
    let mut case = Case {
        rows: random.random_range(1..=5),
        cols: random.random_range(1..=5),
        closed: random.random(),
        ..Case::default()
    };
    case.leaps = (0..random.random_range(1..=2)).map(|_| *LEAPS.choose(random).unwrap()).collect();
    (case.longest, case.uncrossed) = (random.random_bool(0.3), random.random_bool(0.15));
    if random.random_bool(0.4) {
        let choice = random.random_range(0..SYMMETRIES.len());
        case.symmetry = Some(SYMMETRIES[choice]);
        case.closed |= (4..6).contains(&choice);
        case.cols = if choice >= 6 { case.rows } else { case.cols };
    }
    let wrap = [Wrap::Files, Wrap::Ranks, Wrap::Both]
        .choose(random)
        .copied()
        .filter(|_| !case.uncrossed && random.random_bool(0.25));
    (case.wrap_files, case.wrap_ranks) = (
        wrap.is_some_and(|wrap| wrap != Wrap::Ranks),
        wrap.is_some_and(|wrap| wrap != Wrap::Files),
    );
    let all: Vec<_> =
        (0..case.rows).flat_map(|row| (0..case.cols).map(move |col| (row, col))).collect();
    let mut holes: Vec<_> =
        (0..random.random_range(0..3)).map(|_| *all.choose(random).unwrap()).collect();
    for _ in 0..4 {
        holes.extend(holes.iter().flat_map(|&hole| case.images(hole)).collect::<Vec<_>>());
    }
    let squares = *[Squares::All, Squares::All, Squares::All, Squares::Dark, Squares::Light]
        .choose(random)
        .unwrap();
    let is_toured = |place: &(i64, i64)| {
        !holes.contains(place)
            && (squares == Squares::All || cell(*place).is_dark() == (squares == Squares::Dark))
    };
    case.cells = all.iter().copied().filter(is_toured).collect();
    let ends = *[0, 0, 0, 1, 2].choose(random).unwrap();
    let ends = if case.closed { ends.min(1) } else { ends };
    case.named = case.cells.choose_multiple(random, ends).copied().collect();
    let is_symmetric = case
        .cells
        .iter()
        .flat_map(|&place| case.images(place))
        .all(|place| case.cells.contains(&place));
    let twists = case.wrap_files != case.wrap_ranks
        && SYMMETRIES[6..].iter().any(|&name| Some(name) == case.symmetry);
    if case.cells.is_empty()
        || !is_symmetric
        || twists
        || (case.density() - 1.0).max(1.0).powi(case.cells.len() as i32) > 2e5
    {
        return None;
    }

    let piece = case.leaps.iter().map(|(a, b)| format!("{a},{b}")).collect::<Vec<_>>().join("+");
    let board = Board::new(case.rows as u32, case.cols as u32)
        .unwrap()
        .without(holes.into_iter().map(cell))
        .unwrap();
    let mut question = TourQuestion::new(
        piece.parse().unwrap(),
        wrap.map_or(board.clone(), |wrap| board.wrapped(wrap)),
    );
    (question.closed, question.longest, question.uncrossed, question.squares) =
        (case.closed, case.longest, case.uncrossed, Some(squares));
    (question.from, question.to) =
        (case.named.first().copied().map(cell), case.named.get(1).copied().map(cell));
    question.symmetry = case.symmetry.map(|name| serde_json::from_value(name.into()).unwrap());
    Some((case, question))
}

pub fn cases(seed: u64, count: usize) -> Vec<(Case, TourQuestion)> {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed);
    std::iter::repeat_with(|| draw(&mut random)).flatten().take(count).collect()
}

#[test]
fn both_methods_agree_with_brute_force() {
    let mut solvable = 0;
    for (seed, (case, question)) in (0..).zip(cases(1, 2500)) {
        let most = case.best().map(|best| best.0);
        solvable += usize::from(most.is_some_and(|most| most > 3));
        for method in [Method::Auto, Method::Sat] {
            let mut options = Options::default();
            (options.method, options.seed, options.proof) = (method, seed, seed % 2 == 0);
            let answer = boardsat::solve(&question.clone().into(), &options)
                .unwrap_or_else(|error| panic!("{question}: {error}"));
            assert_eq!(answer.cells.as_ref().map(Vec::len), most, "{question} by {method:?}");
            assert_eq!(
                answer.verdict,
                if most.is_some() { Verdict::Yes } else { Verdict::No },
                "{question}"
            );
            assert!(
                answer.is_settled() && (answer.checked || (case.uncrossed && !options.proof)),
                "{question}"
            );
            if let (Some(cells), Some(from)) = (&answer.cells, question.from) {
                assert_eq!(cells[0], from, "{question}");
            }
        }
    }
    assert!(solvable > 300, "only {solvable} questions had a path worth the name");
}

#[test]
fn every_piece_is_drawn_with_every_number_of_fixed_ends() {
    let drawn: BTreeSet<_> =
        cases(1, 2500).iter().map(|(case, _)| (case.leaps[0], case.named.len())).collect();
    let wanted = LEAPS.into_iter().flat_map(|leap| (0..=2).map(move |ends| (leap, ends)));
    assert_eq!(drawn, wanted.collect());
}

#[test]
fn the_seed_decides_the_tour() {
    let question = super::question("zebra", "14", true).into();
    let tour = |seed| {
        let mut options = Options::default();
        options.seed = seed;
        boardsat::solve(&question, &options).unwrap().cells
    };
    assert_eq!(tour(1), tour(1));
    assert_ne!(tour(1), tour(2));
}

/// One tour is found on one thread, whatever is allowed. It is a count that threads share, if it
/// is large enough to be cut into units.
#[test]
fn the_threads_do_not_change_a_count() {
    for (piece, board, closed) in
        [("zebra", "10", true), ("king", "4", false), ("queen", "4", true)]
    {
        let question = super::question(piece, board, closed);
        let count = |threads| {
            let (sender, news) = mpsc::channel();
            let mut options = Options::default();
            options.threads = Some(threads);
            options.progress = Some(Listener::new(move |news| sender.send(news).unwrap()));
            let answer = boardsat::count(&question.clone().into(), &options).unwrap();
            let has_units =
                news.try_iter().any(|news| matches!(news, Progress::Work { total: Some(2..), .. }));
            (answer.count.unwrap(), has_units)
        };
        let ((alone, _), (together, has_units)) = (count(1), count(4));
        assert_eq!(alone, together, "{question}");
        assert!(has_units, "{question} has no units for the threads to share");
    }
}
