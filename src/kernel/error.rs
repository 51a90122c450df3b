//! Everything that can end a piece of work early.

use std::fmt;
use std::ops::Deref;

use serde::Serialize;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no answer. Each message names the cause and, where there is one, the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The question, an option or a file is malformed, or past a stated limit.
    #[error("{0}")]
    Input(Message),
    /// The checker refused a witness, a proof or a model.
    #[error("{0}")]
    Rejected(Message),
    /// The run broke: a write failed, or a solver misbehaved.
    #[error("{0}")]
    Failed(Message),
    /// A limit was reached. Calls that return an answer report this as "unknown" instead.
    #[error("{0}")]
    Stopped(Stop),
}

/// Where the cause of an [`Error`] lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Location<'a> {
    /// A step of a proof, from 1.
    Step(usize),
    /// A line of a file, from 1.
    Line(usize),
    /// A field of the question or of the options.
    Field(&'a str),
}

/// The text of an [`Error`], which reads as a `str`, and the location of its cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message(Box<(String, Option<Location<'static>>)>);

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self(Box::new((text, None)))
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_string().into()
    }
}

impl Deref for Message {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0.0
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

/// How a message begins the name of a field, which a backquote ends. The program shows the flag.
pub const SETTING: &str = "the setting `";

impl Error {
    pub(crate) fn input(text: impl Into<Message>) -> Self {
        Self::Input(text.into())
    }

    pub(crate) fn rejected(text: impl Into<Message>) -> Self {
        Self::Rejected(text.into())
    }

    pub(crate) fn failed(text: impl Into<Message>) -> Self {
        Self::Failed(text.into())
    }

    /// The step, line or field at fault, if the error has one.
    pub fn location(&self) -> Option<Location<'_>> {
        match self {
            Self::Input(message) | Self::Rejected(message) | Self::Failed(message) => message.0.1,
            Self::Stopped(_) => None,
        }
    }

    /// The same error, with this location.
    pub(crate) fn at(mut self, location: Location<'static>) -> Self {
        if let Self::Input(message) | Self::Rejected(message) | Self::Failed(message) = &mut self {
            message.0.1 = Some(location);
        }
        self
    }

    /// The error as bad input in `source`, such as a file or a flag, which then starts its message.
    /// It keeps its location, and a limit stays a limit.
    pub(crate) fn within(self, source: impl fmt::Display) -> Self {
        match self {
            Self::Input(mut message) | Self::Rejected(mut message) | Self::Failed(mut message) => {
                message.0.0 = format!("{source}: {message}");
                Self::Input(message)
            }
            Self::Stopped(_) => self,
        }
    }

    /// The error as bad input on a line of a file, from 1.
    pub(crate) fn on_line(self, line: usize) -> Self {
        self.within(format_args!("line {line}")).at(Location::Line(line))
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

/// Returns early with the named kind of [`Error`]: `bail!(Input, "no such piece: {name}")`. A
/// [`Location`] may stand before the message: `bail!(Input, Line(line), "line {line} is empty")`.
macro_rules! bail {
    ($kind:ident, Line($line:expr), $($message:tt)+) => {
        return Err($crate::kernel::error::Error::$kind(format!($($message)+).into())
            .at($crate::kernel::error::Location::Line($line as usize)))
    };
    ($kind:ident, Field($field:expr), $($message:tt)+) => {
        return Err($crate::kernel::error::Error::$kind(format!($($message)+).into())
            .at($crate::kernel::error::Location::Field($field)))
    };
    ($kind:ident, $($message:tt)+) => {
        return Err($crate::kernel::error::Error::$kind(format!($($message)+).into()))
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
