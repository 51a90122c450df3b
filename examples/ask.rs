//! Asks three questions through the library: an optimum, a count, and a puzzle.

use boardsat::{Amount, Options, PlaceQuestion, Question, Result};

const PEACE: &str = r#"
    board = "6x6"
    goal = "most"
    army = [{ piece = "queen", count = 2 }, { piece = "knight" }]
    rule = [{ each = "piece", attacks = "piece", exactly = 0 }]
"#;

fn main() -> Result<()> {
    let mut options = Options::default();

    let mut guards = PlaceQuestion::new("queen".parse()?, "8x8".parse()?);
    guards.dominate = true;
    guards.pieces = Amount::Fewest;
    guards.attacks_at_most = None;
    let answer = boardsat::solve(&guards.into(), &options)?;
    let cells: Vec<_> = answer.cells.iter().flatten().map(ToString::to_string).collect();
    println!("{} queens dominate the board: {}", cells.len(), cells.join(" "));

    options.distinct = true;
    let rooks = PlaceQuestion::new("rook".parse()?, "8x8".parse()?);
    let answer = boardsat::count(&rooks.into(), &options)?;
    for class in &answer.placement.orbits {
        println!("{} placements of 8 rooks have the symmetry: {}", class.count, class.symmetry);
    }

    let answer = boardsat::solve(&Question::from_puzzle(PEACE)?, &options)?;
    for piece in answer.placement.pieces.iter().flatten() {
        println!("{} on {}", piece.piece, piece.cell);
    }
    Ok(())
}
