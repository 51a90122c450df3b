//! The conditions on a tour.

use std::path::PathBuf;

use clap::Args;

use crate::format::input;
use crate::kernel::board::{Board, Cell};
use crate::kernel::error::Result;
use crate::kernel::question::TourConditions;

#[derive(Debug, Args)]
#[command(next_help_heading = "Conditions")]
pub struct ConditionFlags {
    /// Make these moves, in either direction, like a1-b3,c2-e3, or a file of them; may be repeated
    #[arg(long = "use", value_name = "MOVES")]
    used: Vec<String>,
    /// Make none of these moves; may be repeated
    #[arg(long = "avoid", value_name = "MOVES")]
    avoided: Vec<String>,
    /// A numbered board with gaps, or a list like a1=1 c2=5: the path has those numbers on those
    /// cells
    #[arg(long, value_name = "FILE")]
    clues: Option<PathBuf>,
    /// Visit exactly K cells rather than all; K or more; or any number, from 2 on a path and 3 on a
    /// circuit
    #[arg(long, value_name = "K|K..|any")]
    length: Option<String>,
    /// Count or list a tour and its reverse apart
    #[arg(long)]
    directed: bool,
}

impl ConditionFlags {
    pub fn read(&self, board: &Board) -> Result<TourConditions> {
        let clues = self.clues.as_deref().map(|path| {
            input::read_clues(&input::read_file(path)?, board)
                .map_err(|error| error.within(format_args!("--clues {path:?}")))
        });
        Ok(TourConditions {
            used: moves("--use", &self.used, board)?,
            avoided: moves("--avoid", &self.avoided, board)?,
            clues: clues.transpose()?.unwrap_or_default(),
            length: self.length.as_deref().map(str::parse).transpose()?,
            directed: self.directed,
            ..TourConditions::default()
        })
    }
}

fn moves(flag: &str, lists: &[String], board: &Board) -> Result<Vec<(Cell, Cell)>> {
    let read = |list: &String| {
        input::read_moves(&input::text_argument(list)?, board).map_err(|error| error.within(flag))
    };
    Ok(lists.iter().map(read).collect::<Result<Vec<_>>>()?.concat())
}
