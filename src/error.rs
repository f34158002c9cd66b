//! The one error type. An error means "no answer", never a verdict.

use std::{fmt, io, path::Path};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no answer: wrong usage, a broken problem, a missing toolchain or a failure of the
/// judge itself. Its text names the cause and, where there is one, the fix.
#[derive(Clone, Debug)]
pub struct Error {
    kind: Kind,
    message: String,
}

/// The causes that some caller handles instead of reporting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The language is unknown, or its tools are not installed.
    MissingToolchain,
    /// A helper died, or something else killed a program, so the work is worth another try.
    Disturbed,
    Other,
}

impl Error {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self::of_kind(Kind::Other, message)
    }

    pub(crate) fn of_kind(kind: Kind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    pub(crate) fn kind(&self) -> Kind {
        self.kind
    }

    /// Says what the error is about, and keeps its kind.
    pub(crate) fn about(self, subject: impl fmt::Display) -> Self {
        Self::of_kind(self.kind, format_args!("{subject}: {}", self.message))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Names the file or the step behind a failure.
pub(crate) trait Context<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T>;
    fn doing(self, step: &str) -> Result<T>;
}

impl<T, E: Into<io::Error>> Context<T> for Result<T, E> {
    fn at(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|error| Error::new(error.into()).about(path.as_ref().display()))
    }

    fn doing(self, step: &str) -> Result<T> {
        self.map_err(|error| Error::new(error.into()).about(step))
    }
}

/// Returns an [`Error`] with a formatted message.
macro_rules! bail {
    ($($message:tt)*) => {
        return Err($crate::error::Error::new(format_args!($($message)*)))
    };
}
pub(crate) use bail;
