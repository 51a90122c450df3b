//! Finds two different placements on 8x8 that attack every cell equally often, with pieces
//! attacking through one another. This is the core of IBM's Ponder This of May 2016.
//!
//! Both placements stand on one board, as two sides. The condition between them is added as one
//! sum for each cell. Asking for full symmetry makes the search small.

use boardsat::{Board, Cell, Options, Question, Result};

const PIECES: [&str; 3] = ["king", "rook", "knight"];
/// Each side, and the sign of its attacks in a cell's sum.
const SIDES: [(&str, i32); 2] = [("first", 1), ("second", -1)];

fn attacks(piece: &str, from: Cell, to: Cell) -> bool {
    let (rows, cols) = (from.row.abs_diff(to.row), from.col.abs_diff(to.col));
    from != to
        && match piece {
            "king" => rows.max(cols) == 1,
            "rook" => rows.min(cols) == 0,
            _ => rows * cols == 2,
        }
}

fn main() -> Result<()> {
    let mut file = String::from("board = 8\nsymmetry = 'full'\n");
    for (side, _) in SIDES {
        for piece in PIECES {
            file += &format!("[[army]]\nname = '{side} {piece}'\npiece = '{piece}'\n");
        }
    }
    file += "[[rule]]\nholds = 'piece'\nat-least = 1\n";
    let (board, options) = (Board::new(8, 8)?, Options::default());
    let mut cnf = boardsat::export(&Question::from_puzzle(&file)?, &options)?;

    // The other cells are images of these.
    for target in board.cells().filter(|cell| cell.row <= cell.col && cell.col < 4) {
        let mut terms = Vec::new();
        for (side, sign) in SIDES {
            for piece in PIECES {
                for from in board.cells().filter(|&from| attacks(piece, from, target)) {
                    terms.push((cnf.piece(&format!("{side} {piece}"), from)?, sign));
                }
            }
        }
        cnf.add_sum(terms, 0..=0)?;
    }

    let Some(model) = cnf.solve(&options)? else {
        println!("There are no such placements.");
        return Ok(());
    };
    let placed = model.answer.placement.pieces.unwrap_or_default();
    let mut heat_maps = Vec::new();
    for (side, _) in SIDES {
        let own: Vec<_> = placed.iter().filter(|piece| piece.army.starts_with(side)).collect();
        let names: Vec<_> =
            own.iter().map(|piece| format!("{} {}", piece.piece, piece.cell)).collect();
        println!("The {side} placement: {}", names.join(", "));
        let heat =
            |cell| own.iter().filter(|piece| attacks(&piece.piece, piece.cell, cell)).count();
        heat_maps.push(board.cells().map(heat).collect::<Vec<_>>());
    }
    assert_eq!(heat_maps[0], heat_maps[1]);
    println!("The attacks on each cell, by either:");
    heat_maps[0].chunks(8).rev().for_each(|rank| println!("{rank:?}"));
    Ok(())
}
