//! The files of `puzzles/`, which are built in: by name, and as months of IBM's Ponder This.

use crate::kernel::board::{nearest, quoted};
use crate::kernel::error::{Error, Result};

/// Each file's path from `puzzles/` without its ending, and its text. They are in order.
pub const PUZZLES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/puzzles.rs"));

/// The files that `ponder` knows by other names than their own.
const RENAMED: [(&str, &str); 2] = [("2003-08", "2003-08-part-1"), ("2003-08-part-2", "2003-08")];

const MONTH_LENGTH: usize = "YYYY-MM".len();

/// The text of a puzzle file that is built in, such as `queens`. Its folder may be left out.
///
/// ```
/// let text = boardsat::built_in_puzzle("queens")?;
/// assert!(boardsat::Question::from_puzzle(text).is_ok());
/// # Ok::<(), boardsat::Error>(())
/// ```
pub fn built_in_puzzle(name: &str) -> Result<&'static str> {
    let short = |path: &'static str| path.rsplit('/').next().unwrap_or(path);
    let called = |spelling: &dyn Fn(&'static str) -> &'static str| {
        PUZZLES.iter().find(|puzzle| spelling(puzzle.0).eq_ignore_ascii_case(name))
    };
    let found = called(&|path| path).or_else(|| called(&short));
    found.map(|puzzle| puzzle.1).ok_or_else(|| {
        let fix = match nearest(name, PUZZLES.iter().map(|puzzle| short(puzzle.0))) {
            Some(meant) => format!("did you mean {meant}?"),
            None => "ask for their list".into(),
        };
        Error::input(format!("no built-in puzzle is called {}: {fix}", quoted(name)))
    })
}

/// Each month as `YYYY-MM`, with its file. A month's further files have the rest of their names.
pub fn months() -> Vec<(&'static str, &'static str)> {
    let named = |&(name, text): &(&'static str, &'static str)| {
        let name = name.strip_prefix("ponder-")?;
        Some((RENAMED.iter().find(|pair| pair.0 == name).map_or(name, |pair| pair.1), text))
    };
    let mut months: Vec<_> = PUZZLES.iter().filter_map(named).collect();
    months.sort_unstable();
    let mut previous = "";
    for (name, _) in &mut months {
        let month = name.get(..MONTH_LENGTH).unwrap_or(name);
        if std::mem::replace(&mut previous, month) != month {
            *name = month;
        }
    }
    months
}

/// The file of one of [`months`]. The year and the month may come in either order.
pub fn month(typed: &str) -> Result<&'static str> {
    let numbers = typed.trim().split(['-', '/', '.', '–']).map(|number| number.parse().ok());
    let name = match numbers.collect::<Option<Vec<u32>>>().as_deref() {
        Some(&[one, other]) => format!("{}-{:02}", one.max(other), one.min(other)),
        _ => typed.trim().into(),
    };
    let months = months();
    let listed = months.iter().find(|month| month.0 == name).map(|month| month.1);
    listed.or_else(|| built_in_puzzle(&format!("ponder-{name}")).ok()).ok_or_else(|| {
        let names: Vec<_> = months.iter().map(|month| month.0).collect();
        Error::input(format!(
            "{} is not a month that is built in: choose from {}",
            quoted(typed),
            names.join(", ")
        ))
    })
}
