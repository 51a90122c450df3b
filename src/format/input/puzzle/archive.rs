//! The months of IBM's Ponder This that are built in, each as its puzzle file.

use crate::kernel::board::quoted;
use crate::kernel::error::{Error, Result};

/// Each month, with the text of its file in `puzzles/`.
macro_rules! months {
    ($($month:literal $($variant:literal)?,)+) => {
        &[$(($month, include_str!(concat!("../../../../puzzles/ponder-", $month, $($variant,)? ".toml")))),+]
    };
}

/// In order.
pub const MONTHS: &[(&str, &str)] = months![
    "2001-12",
    "2003-08" "-part-2",
    "2005-03",
    "2008-08",
    "2012-12",
    "2013-10",
    "2014-12",
    "2015-04",
    "2016-05",
    "2019-07",
"2020-03",
    "2021-02",
    "2021-03",
    "2023-02",
    "2024-01",
    "2024-07",
];

/// The month as `YYYY-MM`, and its file. The two numbers may come in either order.
pub fn month(typed: &str) -> Result<(&'static str, &'static str)> {
    let numbers = typed.trim().split(['-', '/', '.', '–']).map(|number| number.parse().ok());
    let name = match numbers.collect::<Option<Vec<u32>>>().as_deref() {
        Some(&[one, other]) => format!("{}-{:02}", one.max(other), one.min(other)),
        _ => String::new(),
    };
    MONTHS.iter().copied().find(|month| month.0 == name).ok_or_else(|| {
        let names: Vec<_> = MONTHS.iter().map(|month| month.0).collect();
        Error::input(format!(
            "{} is not a month that is built in: choose from {}",
            quoted(typed),
            names.join(", ")
        ))
    })
}
