//! Checking a text: stored answers and proofs, or a tour or a placement that somebody typed. A
//! report gives as verified only what the checker itself accepted.

mod line_sums;
pub mod stored;
pub mod typed;

use std::path::Path;

use serde::Serialize;
use serde_json::{Map, Value};

use super::input::{self, Form, ReadAs};
use crate::api::answer::Answer;
use crate::kernel::board::{Board, Cell, Piece};
use crate::kernel::error::{Result, bail, ensure};

/// The version of a report's JSON.
pub const REPORT_FORMAT: u32 = 1;

/// What a text must show. Start from `Expectation::default()` and set the fields. All but the piece
/// and the board are for typed text, since a stored file states its own question.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Expectation {
    /// The piece. For a typed tour the default is the leaper that makes most of its moves.
    pub piece: Option<Piece>,
    /// The board. For typed text the default is the one drawn, or the least that holds the cells.
    pub board: Option<Board>,
    /// The tour must end a move away from its start.
    pub closed: bool,
    /// The path may miss cells of the given board.
    pub partial: bool,
    /// The moves must not cross.
    pub uncrossed: bool,
    /// The placement must occupy or attack every cell.
    pub dominate: bool,
    /// How many others each piece may attack. The default is 0, or any number with `dominate`.
    pub attacks_at_most: Option<u64>,
    /// How the text is meant, where it could be read in two ways: words like `pairs` and `from-1`.
    pub read_as: Vec<String>,
}

impl Expectation {
    fn is_of_placement(&self) -> bool {
        self.dominate || self.attacks_at_most.is_some()
    }

    /// Whether it asks for something that only typed text leaves open.
    pub(crate) fn is_of_typed_text(&self) -> bool {
        self.closed || self.partial || self.uncrossed || self.is_of_placement()
    }
}

/// What the checker accepted of a text. Its JSON form is what the program prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    format: u32,
    question: Value,
    checked: bool,
    /// What is now known to be true, in a sentence.
    pub shown: String,
    /// What the text also says, but holds no evidence for, such as a count.
    pub unchecked: Vec<String>,
    /// The fields of a typed path or placement, or of a theorem.
    #[serde(flatten)]
    details: Map<String, Value>,
    /// The cells that a typed path leaves out, which may be too many to hold as JSON values.
    #[serde(skip_serializing_if = "Option::is_none")]
    missed: Option<Vec<Cell>>,
    /// Further lines on a typed path: the cells that it misses, its symmetry and its sums.
    #[serde(skip)]
    pub remarks: String,
    /// What had to be assumed to read the text.
    #[serde(skip)]
    pub notes: Vec<String>,
    /// The solution, if the text holds one, for [`picture`](crate::picture).
    #[serde(skip)]
    pub answer: Option<Answer>,
}

impl Report {
    /// `details` is a JSON object.
    fn new(question: &impl Serialize, shown: String, details: Value) -> Self {
        Self {
            format: REPORT_FORMAT,
            question: serde_json::json!(question),
            checked: true,
            shown,
            unchecked: Vec::new(),
            details: if let Value::Object(details) = details { details } else { Map::new() },
            missed: None,
            remarks: String::new(),
            notes: Vec::new(),
            answer: None,
        }
    }

    /// The report as the program prints it.
    pub fn text(&self) -> String {
        let text = format!("Accepted. {}\n{}", self.shown, self.remarks);
        if self.unchecked.is_empty() {
            return text;
        }
        text + &format!("Not checked: {}.\n", self.unchecked.join("; "))
    }
}

/// Checks one answer, proof or theorem in JSON, or a typed tour or placement.
///
/// Fails with [`Error::Rejected`](crate::Error::Rejected) if its claim is false.
///
/// ```
/// let mut expected = boardsat::Expectation::default();
/// expected.closed = true;
/// let report = boardsat::check_text("a1 b3 c1 a2 c3 b1 a3 c2", &expected)?;
/// assert!(report.shown.contains("knight on 3x3"));
/// assert!(boardsat::check_text("a1 b3 c1 a2", &expected).is_err());
/// # Ok::<(), boardsat::Error>(())
/// ```
pub fn check_text(text: &str, expected: &Expectation) -> Result<Report> {
    let text = input::decode(text.into())?;
    if input::is_stored(&text) {
        let mut reports = check_each(&text, expected);
        let (Some((_, report)), None) = (reports.next(), reports.next()) else {
            bail!(Input, "the text does not hold just one answer or proof: check each by itself")
        };
        return report;
    }
    let forms = expected.read_as.iter().map(|word| word.parse()).collect::<Result<Vec<Form>>>()?;
    let (read_as, mut notes) = (ReadAs::new(&forms), Vec::new());
    let reader = typed::Reader { expected, read_as: &read_as, reshape: &Ok };
    let report = reader.check(&text, Path::new(""), &mut |note| notes.push(note))?;
    Ok(Report { notes, ..report })
}

/// Checks each answer, proof or theorem of a text, such as JSON Lines. Each outcome comes with the
/// line that it starts on, and none hides the next.
pub fn check_each<'a>(
    text: &'a str,
    expected: &'a Expectation,
) -> impl Iterator<Item = (u64, Result<Report>)> + 'a {
    let check = |stored: Result<_>| {
        ensure!(
            !expected.is_of_typed_text() && expected.read_as.is_empty(),
            Input,
            "an answer or a proof states its own question: expect only a piece and a board of it"
        );
        stored::check(&stored?, expected)
    };
    input::read_stored(text).map(move |(line, stored)| (line, check(stored)))
}
