//! Everything that can end a piece of work early.

use std::fmt;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no answer. Each message names the cause and, where there is one, the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The question, an option or a file is malformed, or past a stated limit.
    #[error("{0}")]
    Input(String),
    /// The checker refused a witness, a proof or a model.
    #[error("{0}")]
    Rejected(String),
    /// The run broke: a write failed, or a solver misbehaved.
    #[error("{0}")]
    Failed(String),
    /// A limit was reached. Calls that return an answer report this as "unknown" instead.
    #[error("{0}")]
    Stopped(Stop),
}

/// Where the cause of an [`Error`] lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Location<'a> {
    /// A step of a proof, from 1.
    Step(usize),
    /// A line of a file, from 1.
    Line(usize),
    /// A field of the question or of the options.
    Field(&'a str),
}

/// How a message begins the name of a field, which a backquote ends.
pub const SETTING: &str = "the setting `";

impl Error {
    /// The step, line or field at fault, if the error has one.
    ///
    /// The variants hold text alone, so every message writes these in one way: it starts with
    /// `step 3` or `line 3`, or names ``the setting `closed` ``.
    pub fn location(&self) -> Option<Location<'_>> {
        let (Self::Input(text) | Self::Rejected(text) | Self::Failed(text)) = self else {
            return None;
        };
        let number = |word| text.strip_prefix(word)?.split([' ', ':', ',']).next()?.parse().ok();
        let field = || Some(Location::Field(text.split_once(SETTING)?.1.split_once('`')?.0));
        number("step ").map(Location::Step).or(number("line ").map(Location::Line)).or_else(field)
    }
}

/// The limit that stopped a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The time ran out.
    Timeout,
    /// The caller asked the run to end.
    Interrupted,
    /// An outside solver stopped at a limit of its own.
    SolverLimit,
    /// Going on would take more memory than is allowed.
    #[non_exhaustive]
    Memory {
        /// The bytes that the next step needed.
        needed: u64,
        /// The bytes allowed.
        limit: u64,
    },
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Timeout => f.write_str("the time limit was reached"),
            Self::Interrupted => f.write_str("the run was interrupted"),
            Self::SolverLimit => f.write_str("the outside solver stopped without a verdict"),
            Self::Memory { needed, limit } => write!(
                f,
                "the next step needs at least {} MiB, and the memory limit is {} MiB",
                needed.div_ceil(1 << 20),
                limit >> 20
            ),
        }
    }
}

/// Returns early with the named kind of [`Error`]: `bail!(Input, "no such piece: {name}")`.
macro_rules! bail {
    ($kind:ident, $($message:tt)+) => {
        return Err($crate::kernel::error::Error::$kind(format!($($message)+)))
    };
}

/// Returns early with the named kind of [`Error`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        if !$condition {
            $crate::kernel::error::bail!($kind, $($message)+);
        }
    };
}

pub(crate) use {bail, ensure};
