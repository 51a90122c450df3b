//! Small boards, worked out from the puzzle's words alone.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use boardsat::{
    Answer, BigUint, Cell, KingsQuestion, Method, Options, PonderQuestion, Question, Verdict,
};

fn attacks(one: Cell, other: Cell) -> bool {
    let (rows, cols) = (one.row.abs_diff(other.row), one.col.abs_diff(other.col));
    rows == 0 || cols == 0 || rows == cols
}

fn placements(size: u32) -> Vec<Vec<Cell>> {
    (0..size).fold(vec![Vec::new()], |partial, row| {
        let longer = |queens: &Vec<Cell>| {
            let cells = (0..size).map(|col| Cell::new(row, col));
            let free = cells.filter(|&cell| !queens.iter().any(|&queen| attacks(queen, cell)));
            free.map(|cell| [&queens[..], &[cell]].concat()).collect::<Vec<_>>()
        };
        partial.iter().flat_map(longer).collect()
    })
}

fn arrangements(queens: &[Cell], kings: u32) -> BTreeSet<Vec<Cell>> {
    let size = queens.len() as u32;
    let cells = (0..size * size).map(|place| Cell::new(place / size, place % size));
    let is_safe = |cell: &Cell| {
        !queens.contains(cell) && queens.iter().filter(|&&queen| attacks(queen, *cell)).count() == 2
    };
    let mut all = vec![Vec::new()];
    for cell in cells.filter(is_safe) {
        let is_apart =
            |king: &Cell| king.row.abs_diff(cell.row) > 1 || king.col.abs_diff(cell.col) > 1;
        let open = all.iter().filter(|placed: &&Vec<Cell>| {
            placed.len() < kings as usize && placed.iter().all(is_apart)
        });
        all.extend(open.map(|placed| [&placed[..], &[cell]].concat()).collect::<Vec<_>>());
    }
    all.into_iter().filter(|placed| placed.len() == kings as usize).collect()
}

fn options(method: Method, distinct: bool) -> Options {
    let mut options = Options::default();
    (options.method, options.distinct, options.proof, options.threads) =
        (method, distinct, true, Some(1));
    options
}

fn listed(question: &Question, options: &Options) -> Vec<Answer> {
    let mut answers = Vec::new();
    let keep = |answer| {
        answers.push(answer);
        ControlFlow::Continue(())
    };
    boardsat::enumerate(question, options, keep).unwrap();
    answers
}

#[test]
fn spectra_searches_and_lists_agree_with_brute_force() {
    for (size, kings) in (1..=8).flat_map(|size| [0, 1, 3, size].map(|kings| (size, kings))) {
        let mut by_ways: BTreeMap<BigUint, BTreeSet<Vec<Cell>>> = BTreeMap::new();
        for queens in placements(size) {
            by_ways.entry(arrangements(&queens, kings).len().into()).or_default().insert(queens);
        }
        let spectrum = by_ways.iter().map(|(ways, all)| (ways.clone(), all.len().into())).collect();
        let spectrum = Some(spectrum);
        for options in [Method::Auto, Method::Sat].map(|method| options(method, false)) {
            let mut question = PonderQuestion::spectrum(size);
            question.kings = kings;
            assert_eq!(
                boardsat::solve(&question.clone().into(), &options).unwrap().ponder.spectrum,
                spectrum
            );
            for ways in [0u32, 1, 4, 5].map(BigUint::from) {
                let expected = by_ways.get(&ways).cloned().unwrap_or_default();
                question.ways = Some(ways);
                let question = question.clone().into();
                let found = boardsat::solve(&question, &options).unwrap();
                assert_eq!(found.verdict == Verdict::No, expected.is_empty(), "{question:?}");
                assert!(found.ponder.queens.is_none_or(|queens| expected.contains(&queens)));
                assert_eq!(
                    boardsat::count(&question, &options).unwrap().count,
                    Some(expected.len().into())
                );
                let mut all: Vec<_> = listed(&question, &options)
                    .into_iter()
                    .flat_map(|one| one.ponder.queens)
                    .collect();
                all.sort();
                assert!(all.iter().eq(&expected), "{question:?}");
            }
        }
    }
}

#[test]
fn the_kings_agree_with_brute_force_also_up_to_symmetry() {
    let half_turn = (0..).zip([2, 4, 1, 7, 0, 6, 3, 5]).map(Cell::from).collect();
    let quarter_turn = (0..).zip([4, 2, 10, 5, 11, 8, 3, 0, 6, 1, 9, 7]).map(Cell::from).collect();
    let small = (1..=6).flat_map(placements);
    let mut symmetric = 0;
    for queens in
        small.chain(placements(9).into_iter().step_by(23)).chain([half_turn, quarter_turn])
    {
        let last = queens.len() as u32 - 1;
        let turn = |cells: &Vec<Cell>| {
            let turned: BTreeSet<Cell> =
                cells.iter().map(|cell| Cell::new(cell.col, last - cell.row)).collect();
            Some(Vec::from_iter(turned))
        };
        let turns = |cells: &Vec<Cell>| std::iter::successors(Some(cells.clone()), turn).take(4);
        for kings in [0, 1, 2, 4, 7] {
            let expected = arrangements(&queens, kings);
            let least =
                |kings| turns(&queens).zip(turns(kings)).filter(|images| images.0 == queens).min();
            let classes = expected.iter().map(least).collect::<BTreeSet<_>>().len();
            symmetric += usize::from(classes < expected.len());
            let mut question = KingsQuestion::new(queens.clone());
            question.kings = kings;
            let question = question.into();
            for method in [Method::Auto, Method::Sat] {
                let answer = boardsat::count(&question, &options(method, true)).unwrap();
                assert_eq!(
                    (answer.count, answer.distinct),
                    (Some(expected.len().into()), Some(classes.into()))
                );
                assert!(answer.checked && answer.proof.is_some());
                if expected.len() < 500 {
                    let all = listed(&question, &options(method, false));
                    let mut all: Vec<_> =
                        all.into_iter().flat_map(|one| one.ponder.kings).collect();
                    all.sort();
                    assert!(all.iter().eq(&expected));
                    assert_eq!(listed(&question, &options(method, true)).len(), classes);
                }
            }
        }
    }
    assert!(symmetric >= 10, "only {symmetric} questions had a symmetry");
}
