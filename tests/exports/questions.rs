//! Seeded random questions, as command lines.

use std::process::Command;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use crate::support::{Folder, Output, finish};

const PUZZLE: &str = "\
board = '3x4'
goal = 'most'
army = [{piece = 'queen', value = '3/2', in = 'dark'}, {piece = 'knight', value = '1/3'}, {piece = 'stone', value = -1}]
rule = [{each = 'queen', attacks = 'piece', at-most = 1}, {each = 'knight', attacks = 'piece', exactly = 0}]";

/// A folder that holds the puzzle files which the questions name.
pub fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("puzzle.toml", PUZZLE);
    folder
}

fn tour(random: &mut impl Rng) -> String {
    let piece = ["wazir", "wazir", "knight", "king", "wazir+knight"].choose(random).unwrap();
    let most = if piece.contains("king") || piece.contains('+') { 3 } else { 4 };
    let mut text = format!("tour {piece} 3x{}", random.random_range(2..=most));
    for (flag, chance) in [("--closed", 0.5), ("--longest", 0.4), ("--uncrossed", 0.2)] {
        text += &if random.random_bool(chance) { format!(" {flag}") } else { String::new() };
    }
    let twists = [
        "",
        " --from b2",
        " --from b1",
        " --omit a1",
        " --symmetry half-turn",
        " --symmetry left-right",
    ];
    text + twists.choose(random).unwrap()
}

fn placement(random: &mut impl Rng) -> String {
    let piece = ["queen", "rook", "king", "knight", "bishop"].choose(random).unwrap();
    let board = ["3x4", "4x4", "3x5", "4x5"].choose(random).unwrap();
    let rule = ["", "", " --dominate", " --attacks-at-most 1"].choose(random).unwrap();
    let amount = ["", "", " --pieces 3", " --pieces 4", " --pieces 7"].choose(random).unwrap();
    let twist =
        ["", "", " --fixed b2", " --omit a1,c3", " --symmetry half-turn"].choose(random).unwrap();
    format!("place {piece} {board}{rule}{amount}{twist}")
}

pub fn questions(seed: u64, count: usize) -> Vec<String> {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed);
    let drawn =
        (2..count).map(|at| if at % 2 == 0 { tour(&mut random) } else { placement(&mut random) });
    drawn
        .chain(["solve puzzle.toml", "kings 2,5,3,1,7,4,6,0 --kings 4"].map(String::from))
        .collect()
}

/// Runs a line of the shell in the folder.
pub fn shell(folder: &Folder, line: &str) -> Output {
    finish(Command::new("sh").args(["-c", line]).current_dir(folder.path("")), &[])
}
