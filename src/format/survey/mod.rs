//! Surveys as text, CSV, SVG and HTML.

mod page;

use std::io;

pub use page::page;

use super::picture::{Anchor, Colour, Paint, Picture, Shape};
use crate::api::answer::Verdict;
use crate::api::batch::survey::{Entry, Standing, Survey};
use crate::kernel::board::{Squares, Wrap};
use crate::kernel::check::Basis;

/// The side of one board's square in the picture.
const SQUARE: u32 = 22;

/// How a standing is shown. The letter alone tells them apart, without the colour.
struct Mark {
    letter: &'static str,
    meaning: &'static str,
    colour: Colour,
}

const STANDINGS: [Standing; 5] =
    [Standing::Closed, Standing::OpenOnly, Standing::None, Standing::Open, Standing::Unknown];

fn mark(standing: Standing) -> Mark {
    let (letter, meaning, colour) = match standing {
        Standing::Closed => ("C", "closed", Colour::BLUE.pale()),
        Standing::OpenOnly => ("O", "open only", Colour::ORANGE.pale()),
        Standing::None => (".", "none", Colour::WHITE),
        Standing::Open => ("o", "open, closed unknown", Colour::GREEN.pale()),
        Standing::Unknown => ("?", "unknown", Colour::PURPLE.pale()),
    };
    Mark { letter, meaning, colour }
}

/// The entries of a survey so far, in the order of its boards.
pub struct Table<'a> {
    pub survey: &'a Survey,
    pub entries: &'a [Entry],
}

impl Table<'_> {
    fn title(&self) -> String {
        let Survey { piece, rows, cols, squares, wrap } = self.survey;
        let range = |&(first, last): &(u32, u32)| {
            if first == last { first.to_string() } else { format!("{first} to {last}") }
        };
        let squares = match squares {
            Some(Squares::Dark) => ", dark squares",
            Some(Squares::Light) => ", light squares",
            Some(Squares::All) => ", all squares",
            None => "",
        };
        let wrap = match wrap {
            Some(Wrap::Files) => ", files wrapped",
            Some(Wrap::Ranks) => ", ranks wrapped",
            Some(Wrap::Both) => ", as tori",
            None => "",
        };
        let noun = if piece.to_string().starts_with(|c: char| c.is_ascii_digit()) {
            " leaper"
        } else {
            ""
        };
        format!(
            "Tours of the {piece}{noun} on {} ranks by {} files{squares}{wrap}",
            range(rows),
            range(cols)
        )
    }

    fn rows(&self) -> std::ops::RangeInclusive<u32> {
        self.survey.rows.0..=self.survey.rows.1
    }

    fn cols(&self) -> std::ops::RangeInclusive<u32> {
        self.survey.cols.0..=self.survey.cols.1
    }

    fn entry(&self, rows: u32, cols: u32) -> Option<&Entry> {
        let place =
            self.entries.binary_search_by_key(&(rows, cols), |entry| (entry.rows, entry.cols));
        place.ok().map(|place| &self.entries[place])
    }

    /// Each mark with its number of boards. The undecided ones are left out where there are none.
    fn legend(&self) -> impl Iterator<Item = (Mark, String)> {
        STANDINGS.into_iter().filter_map(|standing| {
            let count = self.entries.iter().filter(|entry| entry.standing() == standing).count();
            let mark = mark(standing);
            let text = format!("{} {} ({count})", mark.letter, mark.meaning);
            (count > 0 || !matches!(standing, Standing::Open | Standing::Unknown))
                .then_some((mark, text))
        })
    }

    /// The boards of least area with an open tour, or with a closed one. One cell is no board.
    fn smallest(&self, closed: bool) -> String {
        let area = |entry: &Entry| u64::from(entry.rows) * u64::from(entry.cols);
        let with = |verdict| {
            let has = move |entry: &&Entry| {
                (if closed { &entry.closed } else { &entry.open }).verdict == verdict
            };
            self.entries.iter().filter(has).filter(|entry| !entry.is_trivial())
        };
        let least = with(Verdict::Yes).map(area).min();
        let boards: Vec<_> = with(Verdict::Yes)
            .filter(|entry| Some(area(entry)) == least)
            .map(Entry::name)
            .collect();
        let is_sure = self.entries.len() as u64 == self.survey.boards()
            && with(Verdict::Unknown).all(|entry| least.is_some_and(|least| area(entry) > least));
        format!(
            "Smallest with {}: {}{}.",
            if closed { "a closed tour" } else { "a tour" },
            if boards.is_empty() { "none".into() } else { boards.join(", ") },
            if is_sure { "" } else { " of those decided" }
        )
    }

    /// The sentences under the grid.
    fn findings(&self) -> Vec<String> {
        let mut findings = vec![self.smallest(false), self.smallest(true)];
        let absent = self.survey.boards() - self.entries.len() as u64;
        findings.extend(
            (absent > 0).then(|| format!("Boards left blank, as not done in this run: {absent}.")),
        );
        let answers = || self.entries.iter().flat_map(Entry::answers).map(|(_, answer)| answer);
        let decided = answers().filter(|answer| answer.is_settled()).count();
        let checked = answers().filter(|answer| answer.checked).count();
        findings.push(format!(
            "The checker accepted {checked} of the {decided} answers that are yes or no."
        ));
        let stored =
            answers().filter(|answer| answer.evidence.none == Some(Basis::External)).count();
        findings.extend((stored > 0).then(|| {
            format!(
                "Each \"no\" from a stored file is taken on its word, and they number {stored}."
            )
        }));
        findings
    }

    pub fn text(&self) -> String {
        let [margin, width] =
            [self.survey.rows.1, self.survey.cols.1].map(|last| last.to_string().len());
        let line = |head: &str, cell: &dyn Fn(u32) -> String| {
            let cells: String =
                self.cols().map(|cols| format!(" {:>width$}", cell(cols))).collect();
            format!("{head:>margin$} {cells}").trim_end().to_string() + "\n"
        };
        let mut text = format!("{}\n\n{}", self.title(), line("", &|cols| cols.to_string()));
        for rows in self.rows() {
            let letter = |cols| {
                self.entry(rows, cols).map_or("", |entry| mark(entry.standing()).letter).into()
            };
            text += &line(&rows.to_string(), &letter);
        }
        let legend: Vec<_> = self.legend().map(|(_, text)| text).collect();
        format!("{text}\n{}\n{}\n", legend.join("   "), self.findings().join("\n"))
    }

    /// One record for each answer.
    pub fn write_csv(&self, out: &mut dyn io::Write) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record([
            "piece", "rows", "cols", "kind", "answer", "reason", "checked", "seconds",
        ])?;
        for entry in self.entries {
            for (kind, answer) in entry.answers() {
                let reason = answer.reason.as_ref().map_or("", |reason| &reason.kind);
                // A merged file may say anything, and a spreadsheet runs what starts like a
                // formula.
                let reason = reason.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
                let (piece, seconds) =
                    (self.survey.piece.to_string(), format!("{:.6}", answer.seconds));
                writer.serialize((
                    piece,
                    entry.rows,
                    entry.cols,
                    kind,
                    answer.verdict,
                    reason,
                    answer.checked,
                    seconds,
                ))?;
            }
        }
        out.write_all(&writer.into_inner().map_err(|error| error.into_error())?)
    }

    pub fn picture(&self) -> Picture {
        let Survey { rows: (top, _), cols: (left, _), .. } = *self.survey;
        let side = SQUARE.max(8 * self.survey.cols.1.to_string().len() as u32);
        let margin = 8 + 8 * self.survey.rows.1.to_string().len() as u32;
        let (x, y) =
            (|cols: u32| margin + (cols - left) * side, |rows: u32| (rows - top + 1) * side);
        let text = |x: u32, y: u32, words: &dyn std::fmt::Display| {
            Shape::text(words, (x.into(), (y + side / 2 + 4).into()), Anchor::Middle, 11.0)
        };
        let mut shapes: Vec<_> =
            self.cols().map(|cols| text(x(cols) + side / 2, 0, &cols)).collect();
        shapes.extend(self.rows().map(|rows| text(margin / 2, y(rows), &rows)));
        for entry in self.entries {
            let (Mark { letter, colour, .. }, x, y) =
                (mark(entry.standing()), x(entry.cols), y(entry.rows));
            let paint = Paint::fill(colour).outlined(Colour::BLACK.pale(), 0.5);
            shapes.push(Shape::rectangle((x.into(), y.into()), (side.into(), side.into()), paint));
            shapes.push(text(x + side / 2, y, &letter));
        }
        let mut picture = Picture::new(self.title());
        let size = [x(self.survey.cols.1), y(self.survey.rows.1)].map(|end| f64::from(end + side));
        picture.panel(size.into(), shapes);
        picture.legend(self.legend().map(|(mark, text)| (mark.colour, text)));
        picture.text(self.findings().join("\n"));
        picture
    }
}
