//! Pieces: sums of leaps and rides, each taken in every orientation that the board has.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{Board, Cell, Vector, nearest, quoted};
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::limits::{MAX_LEAP, MAX_PIECE_PARTS};

/// The three lengths of a step, the smallest first. That is 0 for a step within a plane.
type Step = [u32; 3];

/// The name of the piece that has no leap and no ride, and moves along the edges of a graph.
const TOKEN: &str = "token";

/// Each named piece, with its leaps and its rides.
const NAMED: [(&str, &[Step], &[Step]); 18] = [
    ("king", &[[0, 0, 1], [0, 1, 1]], &[]),
    ("queen", &[], &[[0, 0, 1], [0, 1, 1]]),
    ("rook", &[], &[[0, 0, 1]]),
    ("bishop", &[], &[[0, 1, 1]]),
    ("knight", &[[0, 1, 2]], &[]),
    ("wazir", &[[0, 0, 1]], &[]),
    ("ferz", &[[0, 1, 1]], &[]),
    ("dabbaba", &[[0, 0, 2]], &[]),
    ("alfil", &[[0, 2, 2]], &[]),
    ("camel", &[[0, 1, 3]], &[]),
    ("zebra", &[[0, 2, 3]], &[]),
    ("giraffe", &[[0, 1, 4]], &[]),
    ("antelope", &[[0, 3, 4]], &[]),
    ("fiveleaper", &[[0, 0, 5], [0, 3, 4]], &[]),
    ("nightrider", &[], &[[0, 1, 2]]),
    ("amazon", &[[0, 1, 2]], &[[0, 0, 1], [0, 1, 1]]),
    ("empress", &[[0, 1, 2]], &[[0, 0, 1]]),
    ("unicorn", &[], &[[1, 1, 1]]),
];

/// Other names that are read, and what each stands for.
const ALIASES: [(&str, &[&str]); 8] = [
    ("k", &["king"]),
    ("q", &["queen"]),
    ("r", &["rook"]),
    ("b", &["bishop"]),
    ("n", &["knight"]),
    ("chancellor", &["empress"]),
    ("archbishop", &["bishop", "knight"]),
    ("princess", &["bishop", "knight"]),
];

/// A piece: a name such as `zebra`, a leaper `2,3`, a rider `rider:1,3`, or a sum of those.
///
/// With layers, a step of two lengths goes along any two axes, and `1,1,2` along all three.
///
/// Pieces that have the same leaps and rides are equal, however they were spelled.
///
/// ```
/// use boardsat::Piece;
/// assert_eq!("{3,2}".parse::<Piece>()?, "Zebra".parse()?);
/// assert_eq!("queen+knight".parse::<Piece>()?, "amazon".parse()?);
/// # Ok::<(), boardsat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Piece {
    /// Sorted and without repeats, as are the rides, so that equal pieces compare equal.
    leaps: Vec<Step>,
    /// The steps that the piece repeats along a line.
    rides: Vec<Step>,
}

impl Piece {
    /// The leaper that goes `a` cells one way and `b` cells at a right angle to it.
    pub fn leaper(a: u32, b: u32) -> Result<Self> {
        Self::leaping([0, a, b])
    }

    pub(crate) fn leaping(lengths: [u32; 3]) -> Result<Self> {
        Ok(Self { leaps: vec![checked_step(lengths)?], rides: Vec::new() })
    }

    /// The one piece of a [graph](Board::from_edges). It moves, and attacks, along an edge.
    pub fn token() -> Self {
        Self { leaps: Vec::new(), rides: Vec::new() }
    }

    /// Every leap in every orientation that the board has, sorted.
    pub(crate) fn leap_vectors(&self, board: &Board) -> Vec<Vector> {
        orientations(&self.leaps, board.layers().is_some())
    }

    /// The same for the step of every ride.
    pub(crate) fn ride_vectors(&self, board: &Board) -> Vec<Vector> {
        orientations(&self.rides, board.layers().is_some())
    }

    /// The leaps and the rides that stay within a layer, as `(rows, cols)`.
    pub(crate) fn flat_vectors(&self) -> [Vec<(i32, i32)>; 2] {
        [&self.leaps, &self.rides].map(|steps| {
            orientations(steps, false).into_iter().map(|step| (step.rows, step.cols)).collect()
        })
    }

    /// The piece's usual name, if it has one.
    pub(crate) fn name(&self) -> Option<&'static str> {
        if *self == Self::token() { Some(TOKEN) } else { name_of(&self.leaps, &self.rides) }
    }

    /// Refuses a piece that is not made for the board.
    pub(crate) fn require_suits(&self, board: &Board) -> Result<()> {
        ensure!(
            (*self == Self::token()) == board.graph().is_some(),
            Input,
            "the {self} does not move on {}: a graph takes the {TOKEN}, and a board any other piece",
            board.description()
        );
        ensure!(
            board.layers().is_some()
                || self.leaps.iter().chain(&self.rides).all(|step| step[0] == 0),
            Input,
            "the {self} moves along three axes, and {board} is flat: give it layers, like 4x4x4"
        );
        board.wrap().map_or(Ok(()), |_| board.require_cells_for("wrap"))
    }

    /// Whether every move on this board keeps the colour. Joining the ends of an odd side does not.
    pub(crate) fn keeps_colour(&self, board: &Board) -> bool {
        let odd_seam = (board.wraps_files() && board.cols() % 2 == 1)
            || (board.wraps_ranks() && board.rows() % 2 == 1);
        let is_even = |step: &Step| step.iter().sum::<u32>() % 2 == 0;
        board.graph().is_none() && !odd_seam && self.leaps.iter().chain(&self.rides).all(is_even)
    }

    /// A test of whether the piece, alone on the board, can go between two cells in one move.
    pub(crate) fn mover<'a>(&self, board: &'a Board) -> impl Fn(Cell, Cell) -> bool + 'a {
        let (leaps, rides) = (self.leap_vectors(board), self.ride_vectors(board));
        move |from, to| {
            let apart =
                [0, 1, 2].map(|axis| to.axes()[axis].wrapping_sub(from.axes()[axis]) as i32);
            let mut suited =
                leaps.iter().filter(|leap| board.wrap().is_some() || leap.axes() == apart);
            from != to
                && (suited.any(|&leap| board.step(from, leap) == Some(to))
                    || rides.iter().any(|&ride| board.ray(from, ride).any(|cell| cell == to))
                    || board.graph().is_some_and(|graph| graph.joins(from, to)))
        }
    }

    fn add_part(&mut self, part: &str) -> Result<()> {
        let word = part.replace('-', "");
        let is_called =
            |name: &str| word == name || (name.len() > 1 && word.strip_suffix('s') == Some(name));
        if let Some((_, leaps, rides)) = NAMED.iter().find(|named| is_called(named.0)) {
            self.leaps.extend(*leaps);
            self.rides.extend(*rides);
        } else if let Some((_, parts)) = ALIASES.iter().find(|alias| is_called(alias.0)) {
            parts.iter().try_for_each(|part| self.add_part(part))?;
        } else if let Some(step) = part.strip_prefix("rider:") {
            self.rides.push(parse_step(step)?);
        } else if part.contains(|c: char| c.is_ascii_digit()) {
            self.leaps.push(parse_step(part)?);
        } else {
            let names = NAMED.map(|named| named.0);
            let hint =
                nearest(part, names).map_or(String::new(), |name| format!("did you mean {name}? "));
            bail!(
                Input,
                "unknown piece {}: {hint}write a leaper like 2,3, a rider like rider:1,3, a sum like queen+knight, or one of {}",
                quoted(part),
                names.join(", ")
            );
        }
        Ok(())
    }
}

fn name_of(leaps: &[Step], rides: &[Step]) -> Option<&'static str> {
    NAMED.iter().find(|named| named.1 == leaps && named.2 == rides).map(|named| named.0)
}

fn orientations(steps: &[Step], has_layers: bool) -> Vec<Vector> {
    let mut vectors = Vec::new();
    for [a, b, c] in steps.iter().map(|step| step.map(|length| length as i32)) {
        let orders = [[a, b, c], [a, c, b], [b, a, c], [b, c, a], [c, a, b], [c, b, a]];
        for lengths in orders.into_iter().filter(|lengths| has_layers || lengths[0] == 0) {
            let signed = |signs: u8| {
                [0, 1, 2]
                    .map(|axis| if signs >> axis & 1 == 1 { -lengths[axis] } else { lengths[axis] })
            };
            vectors.extend((0..8).map(signed).map(Vector::from));
        }
    }
    vectors.sort_unstable();
    vectors.dedup();
    vectors
}

/// Two lengths for a step within a plane, and otherwise three.
fn spelled([a, b, c]: Step) -> String {
    if a == 0 { format!("{b},{c}") } else { format!("{a},{b},{c}") }
}

fn checked_step(mut step: Step) -> Result<Step> {
    ensure!(
        step != [0; 3],
        Input,
        "the piece 0,0 does not move: make one of its lengths positive, like 0,1"
    );
    ensure!(
        step.iter().all(|&length| length <= MAX_LEAP),
        Input,
        "the leap {} is past the limit of {MAX_LEAP} cells: choose a shorter one",
        spelled(step)
    );
    step.sort_unstable();
    Ok(step)
}

fn parse_step(text: &str) -> Result<Step> {
    let bare = text
        .trim_end_matches("leaper")
        .trim_end_matches('-')
        .trim_matches(['(', ')', '[', ']', '{', '}']);
    match bare.split([',', ';']).map(str::parse).collect::<Result<Vec<u32>, _>>().as_deref() {
        Ok(&[a, b]) => checked_step([0, a, b]),
        Ok(&[a, b, c]) => checked_step([a, b, c]),
        _ => bail!(
            Input,
            "{} is not a piece's step: write two whole numbers up to {MAX_LEAP}, like 2,3",
            quoted(text)
        ),
    }
}

impl FromStr for Piece {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut piece = Self::token();
        if text == TOKEN {
            return Ok(piece);
        }
        for (count, part) in text.split('+').enumerate() {
            ensure!(
                count < MAX_PIECE_PARTS,
                Input,
                "a piece may be a sum of at most {MAX_PIECE_PARTS} parts"
            );
            // A space may stand beside the comma, but "1 2,3" is not 12,3.
            let words: Vec<_> = part.split_whitespace().collect();
            let splits_number = words.windows(2).any(|pair| {
                pair[0].ends_with(|c: char| c.is_ascii_digit())
                    && pair[1].starts_with(|c: char| c.is_ascii_digit())
            });
            piece.add_part(&words.join(if splits_number { " " } else { "" }).to_lowercase())?;
        }
        for steps in [&mut piece.leaps, &mut piece.rides] {
            steps.sort_unstable();
            steps.dedup();
        }
        ensure!(
            piece.leaps.len() + piece.rides.len() <= MAX_PIECE_PARTS,
            Input,
            "a piece may have at most {MAX_PIECE_PARTS} leaps and rides"
        );
        Ok(piece)
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = self.name() {
            return f.write_str(name);
        }
        let mut parts = Vec::new();
        match name_of(&[], &self.rides) {
            Some(name) => parts.push(name.to_string()),
            None => parts.extend(self.rides.iter().map(|&step| {
                name_of(&[], &[step])
                    .map_or_else(|| format!("rider:{}", spelled(step)), String::from)
            })),
        }
        match name_of(&self.leaps, &[]) {
            Some(name) => parts.push(name.to_string()),
            None => parts.extend(
                self.leaps
                    .iter()
                    .map(|&step| name_of(&[step], &[]).map_or_else(|| spelled(step), String::from)),
            ),
        }
        f.write_str(&parts.join("+"))
    }
}

impl TryFrom<String> for Piece {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Piece> for String {
    fn from(piece: Piece) -> Self {
        piece.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_reach_one_canonical_form() {
        for (typed, canonical) in [
            ("{3, 2}", "zebra"),
            ("(2,5)-leaper", "2,5"),
            ("0,5 + 4,3", "fiveleaper"),
            ("Nightrider+Queen", "rook+bishop+nightrider"),
            ("camel+queen", "queen+camel"),
            ("rider:3,1", "rider:1,3"),
        ] {
            let piece: Piece = typed.parse().unwrap();
            assert_eq!(piece.to_string(), canonical);
            assert_eq!(canonical.parse(), Ok(piece));
        }
    }

    #[test]
    fn malformed_pieces_are_refused_with_a_hint() {
        for text in ["", "0,0", "1,2,3,4", "-1,2", "1 2,3", "knight+", "rider:", "9999999,1"] {
            assert!(text.parse::<Piece>().is_err(), "{text}");
        }
        let message = "girafe".parse::<Piece>().unwrap_err().to_string();
        assert!(message.contains("did you mean giraffe?"), "{message}");
    }
}
