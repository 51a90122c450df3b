//! The forms that text may be meant in, and the choice between its readings.

use std::cell::Cell as Flag;

use crate::kernel::board::{Board, Cell};
use crate::kernel::error::{Error, Result, bail, ensure};

/// A word of [`ReadAs`]: a form, a base, or what a list of cells claims to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Cells,
    Pairs,
    Arrays,
    Columns,
    Squares,
    Numbered,
    Drawing,
    Inverse,
    FromZero,
    FromOne,
    Tour,
    Placement,
}

impl Form {
    /// Each word with its name and its meaning.
    pub const ALL: [(Self, &str, &str); 12] = [
        (Self::Cells, "cells", "cells"),
        (Self::Pairs, "pairs", "(row, column) pairs"),
        (Self::Arrays, "arrays", "a list of rows and a list of columns"),
        (Self::Columns, "columns", "the column of each row"),
        (Self::Squares, "squares", "the numbers of squares, rank by rank from a1"),
        (Self::Numbered, "numbered", "a numbered board"),
        (Self::Drawing, "drawing", "a drawing"),
        (Self::Inverse, "inverse", "a drawing of the other cells"),
        (Self::FromZero, "from-0", "numbers count from 0"),
        (Self::FromOne, "from-1", "numbers count from 1"),
        (Self::Tour, "tour", "the cells are a path"),
        (Self::Placement, "placement", "the cells hold pieces"),
    ];

    fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

impl std::str::FromStr for Form {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        let Some(found) = Self::ALL.into_iter().find(|form| form.1.eq_ignore_ascii_case(word))
        else {
            let names = Self::ALL.map(|form| form.1).join(", ");
            bail!(
                Input,
                Field("read_as"),
                "the setting `read_as` has no word {word:?}: choose among {names}"
            )
        };
        Ok(found.0)
    }
}

/// What the user says of the text's meaning. Each word holds for every text that it can apply to.
#[derive(Debug, Default)]
pub struct ReadAs(Vec<(Form, Flag<bool>)>);

impl ReadAs {
    pub fn new(words: &[Form]) -> Self {
        Self(words.iter().map(|&word| (word, Flag::new(false))).collect())
    }

    pub(super) fn names(&self, form: Form) -> bool {
        self.0.iter().any(|word| word.0 == form)
    }

    /// Whether the word was given. If so, it has now been heeded.
    pub fn heed(&self, form: Form) -> bool {
        self.0.iter().filter(|word| word.0 == form).map(|word| word.1.set(true)).count() > 0
    }

    pub(super) fn base(&self) -> Option<u32> {
        [Form::FromZero, Form::FromOne].into_iter().zip(0..).find(|x| self.heed(x.0)).map(|x| x.1)
    }

    /// Refuses a word that applied to none of the texts.
    pub fn require_heeded(&self) -> Result<()> {
        let Some((word, _)) = self.0.iter().find(|word| !word.1.get()) else { return Ok(()) };
        bail!(
            Input,
            Field("read_as"),
            "nothing that was given can be read as {}: change the setting `read_as`",
            word.name()
        )
    }
}

/// One way to take a text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    pub cells: Vec<Cell>,
    pub form: Form,
    /// The number that the text gives to the first row, square or visit.
    pub base: u32,
    /// The size of the board, if the text shows it.
    pub drawn: Option<Board>,
    /// The mark that was taken for the cells.
    pub mark: Option<char>,
    /// Whether the text makes the cells a path.
    pub is_path: bool,
    /// Whether it makes that path a circuit.
    pub is_closed: bool,
    /// Whether it rests on a guess, so that a fault in it may be ours.
    pub(in crate::format::input) is_doubtful: bool,
    /// How the text was taken, in words.
    pub(in crate::format::input) how: String,
    pub(in crate::format::input) remark: Option<String>,
}

impl Reading {
    pub fn new(form: Form, cells: Vec<Cell>, base: Option<u32>) -> Self {
        let counted = base.map_or(String::new(), |base| format!(", counted from {base}"));
        let how = format!("{}{counted}", Form::ALL[form as usize].2);
        Self { cells, form, base: base.unwrap_or(0), how, ..Self::default() }
    }

    /// Tells the user what had to be assumed about `subject`, such as "the queens".
    pub fn note(&self, subject: &str) -> Option<String> {
        let is_plain = self.form == Form::Cells || self.mark == Some('#');
        self.remark.clone().or((!is_plain).then(|| format!("Read {subject} as {}.", self.how)))
    }
}

/// Takes the one reading that `fits`, or else the one that rests on no guess, whose fault is then
/// the user's. An attempt is an error if the text is in its form, but broken.
pub fn choose(
    attempts: Vec<Result<Reading>>,
    read_as: &ReadAs,
    fits: impl Fn(&Reading) -> Result<()>,
) -> Result<Reading> {
    let broken = attempts.iter().find_map(|attempt| attempt.as_ref().err().cloned());
    let mut readings: Vec<Reading> = attempts.into_iter().flatten().collect();
    let is_told = readings.iter().any(|reading| read_as.heed(reading.form));
    readings.retain(|reading| !is_told || read_as.names(reading.form));
    if matches!(&readings[..], [only] if is_told || !only.is_doubtful) {
        return Ok(readings.remove(0));
    }
    let faults: Vec<_> = readings.iter().map(|reading| fits(reading).err()).collect();
    let judged = || readings.iter().zip(&faults);
    let mut best: Vec<_> = judged().filter(|x| x.1.is_none()).map(|x| x.0).collect();
    if best.is_empty() {
        best.extend(readings.iter().filter(|reading| is_told || !reading.is_doubtful));
    }
    let Some(&first) = best.first() else {
        let doubts = judged().filter_map(|(reading, fault)| {
            let name = reading.form.name();
            Some(format!("as {} ({name}), {}", reading.how, fault.as_ref()?))
        });
        let doubts = doubts.collect::<Vec<_>>().join("; ");
        return Err(broken.unwrap_or(Error::input(format!(
            "no reading of the text is sure: {doubts}. Mend it, or say what is meant with the setting `read_as`"
        ))));
    };
    let set = |reading: &Reading| {
        reading.cells.iter().copied().collect::<std::collections::BTreeSet<_>>()
    };
    let differs = |other: &&&Reading| {
        if first.is_path { other.cells != first.cells } else { set(other) != set(first) }
    };
    if let Some(other) = best.iter().find(differs) {
        let word = |reading: &Reading| match first.form == other.form {
            true => format!("from-{}", reading.base),
            false => reading.form.name().into(),
        };
        ensure!(
            word(first) != word(other),
            Input,
            "the text could be {} or {}: keep only one kind of mark",
            first.how,
            other.how
        );
        bail!(
            Input,
            Field("read_as"),
            "the text could be {} or {}: say which with the setting `read_as` {} or {}",
            first.how,
            other.how,
            word(first),
            word(other)
        );
    }
    Ok(first.clone())
}
