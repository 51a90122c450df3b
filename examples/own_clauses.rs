//! Adds clauses of its own to a question: n queens with no three on a straight line of any slope.

use boardsat::{Amount, Cell, Options, PlaceQuestion, Result};

const SIDE: u32 = 10;

fn are_in_line([a, b, c]: [Cell; 3]) -> bool {
    let from_a = |to: Cell| [(to.row, a.row), (to.col, a.col)].map(|(x, y)| x as i32 - y as i32);
    let (first, second) = (from_a(b), from_a(c));
    first[0] * second[1] == first[1] * second[0]
}

fn main() -> Result<()> {
    let mut queens = PlaceQuestion::new("queen".parse()?, SIDE.to_string().parse()?);
    queens.pieces = Amount::Exactly(SIDE.into());
    let cells: Vec<Cell> = queens.board.cells().collect();
    let options = Options::default();
    let mut cnf = boardsat::export(&queens.into(), &options)?;

    for &a in &cells {
        for &b in cells.iter().filter(|b| b.row > a.row) {
            for &c in cells.iter().filter(|&&c| c.row > b.row && are_in_line([a, b, c])) {
                let clause =
                    [!cnf.piece("queen", a)?, !cnf.piece("queen", b)?, !cnf.piece("queen", c)?];
                cnf.add_clause(clause)?;
            }
        }
    }

    if let Some(model) = cnf.solve(&options)? {
        let cells: Vec<_> = model.answer.cells.iter().flatten().map(Cell::to_string).collect();
        println!("One way: {}", cells.join(" "));
    }
    println!("Ways in all: {}", cnf.count(&options)?);
    Ok(())
}
