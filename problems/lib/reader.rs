//! A strict, line-aware reader for validators. Stands alone.
//!
//! Every line must end in `\n`, tokens are separated by one space, numbers have no `+` or leading
//! zeros, and nothing may follow the last line.
//!
//! ```ignore
//! #[path = "../lib/reader.rs"]
//! mod reader;
//!
//! fn main() -> std::process::ExitCode {
//!     reader::validate(|input| {
//!         let [count] = input.integers([("the count", 1..=1000)])?;
//!         input.integer_list("a value", count, -50..=50)?;
//!         Ok(())
//!     })
//! }
//! ```

// Each program uses only a part of this module.
#![allow(dead_code)]

use std::fmt::{self, Display};
use std::io::{self, Read, Write};
use std::ops::RangeInclusive;
use std::process::ExitCode;
use std::str::FromStr;

/// Why an input is illegal, and on which line.
#[derive(Debug)]
pub struct Error {
    line: usize,
    reason: String,
}

impl Error {
    /// Blames `line`, counted from 1.
    pub fn at(line: usize, reason: impl Display) -> Self {
        let reason = reason.to_string();
        Self { line, reason }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.reason)
    }
}

pub type Result<T> = std::result::Result<T, Error>;

/// Runs `check` on standard input, which it must read to the end.
///
/// The status is 0 for a legal input, 1 for an illegal one and 2 for one that can't be read. The
/// reason goes to standard error, on one line.
pub fn validate(check: impl FnOnce(&mut Reader) -> Result<()>) -> ExitCode {
    let mut bytes = Vec::new();
    if let Err(error) = io::stdin().read_to_end(&mut bytes) {
        return fail(2, format!("cannot read the input: {error}"));
    }
    let mut reader = Reader::new(&bytes);
    match check(&mut reader).and_then(|()| reader.end()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => fail(1, error),
    }
}

fn fail(status: u8, reason: impl Display) -> ExitCode {
    // Unlike `eprintln!`, this can't panic when standard error is a closed pipe.
    let _ = writeln!(io::stderr(), "{reason}");
    ExitCode::from(status)
}

/// An input, read a line at a time.
pub struct Reader<'a> {
    rest: &'a [u8],
    line_number: usize,
}

impl<'a> Reader<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        Self { rest: input, line_number: 0 }
    }

    /// The number of the line read last, counted from 1.
    pub fn line_number(&self) -> usize {
        self.line_number
    }

    /// An error that blames the line read last.
    pub fn error(&self, reason: impl Display) -> Error {
        Error::at(self.line_number, reason)
    }

    /// The next line, without its line break.
    pub fn line(&mut self) -> Result<&'a [u8]> {
        self.line_number += 1;
        if self.rest.is_empty() {
            return Err(self.error("the input ends too early"));
        }
        let Some(length) = self.rest.iter().position(|&byte| byte == b'\n') else {
            return Err(self.error("expected a line break at the end"));
        };
        let line = &self.rest[..length];
        self.rest = &self.rest[length + 1..];
        if line.ends_with(b"\r") {
            return Err(self.error("expected the line to end in LF, found CR LF"));
        }
        Ok(line)
    }

    /// A line of exactly `length` characters, all from the ASCII string `alphabet`.
    pub fn row(&mut self, length: usize, alphabet: &str) -> Result<&'a [u8]> {
        let row = self.line()?;
        let is_foreign = |byte| !alphabet.as_bytes().contains(byte);
        if let Some(index) = row.iter().position(is_foreign) {
            let (column, found) = (index + 1, quoted(&row[index..=index]));
            let reason = format!("expected one of `{alphabet}` in column {column}, found {found}");
            return Err(self.error(reason));
        }
        if row.len() != length {
            let (expected, found) = (counted(length, "character"), row.len());
            return Err(self.error(format!("expected {expected}, found {found}")));
        }
        Ok(row)
    }

    /// A line of exactly `count` tokens.
    pub fn tokens(&mut self, count: usize) -> Result<Vec<&'a [u8]>> {
        let line = self.line()?;
        let mut tokens = Vec::new();
        if !line.is_empty() {
            tokens.extend(line.split(|&byte| byte == b' '));
        }
        if tokens.iter().any(|token| token.is_empty()) {
            return Err(self.error("found a leading, trailing or doubled space"));
        }
        if tokens.len() != count {
            let (expected, found) = (counted(count, "value"), tokens.len());
            return Err(self.error(format!("expected {expected}, found {found}")));
        }
        Ok(tokens)
    }

    /// A line of integers, each with a name for messages and a range of its own.
    pub fn integers<T: Integer, const N: usize>(&mut self, fields: [(&str, RangeInclusive<T>); N]) -> Result<[T; N]> {
        let mut values = [T::default(); N];
        for (index, token) in self.tokens(N)?.into_iter().enumerate() {
            let (name, range) = &fields[index];
            values[index] = self.integer(token, name, range)?;
        }
        Ok(values)
    }

    /// A line of `count` integers, all in `range`.
    pub fn integer_list<T: Integer>(&mut self, name: &str, count: usize, range: RangeInclusive<T>) -> Result<Vec<T>> {
        let tokens = self.tokens(count)?;
        let parse = |token| self.integer(token, name, &range);
        tokens.into_iter().map(parse).collect()
    }

    /// One of the [`tokens`](Self::tokens) of the line read last, as an integer in `range`.
    pub fn integer<T: Integer>(&self, token: &[u8], name: &str, range: &RangeInclusive<T>) -> Result<T> {
        let text = String::from_utf8_lossy(token);
        match text.parse::<T>() {
            // Printing it back rules out `+1`, `01` and `-0`.
            Ok(value) if range.contains(&value) && value.to_string() == text => Ok(value),
            _ => {
                let (low, high, found) = (range.start(), range.end(), quoted(token));
                let reason = format!("expected {name} from {low} to {high}, found {found}");
                Err(self.error(reason))
            }
        }
    }

    fn end(&self) -> Result<()> {
        if self.rest.is_empty() {
            return Ok(());
        }
        let reason = "expected the end of the input";
        Err(Error::at(self.line_number + 1, reason))
    }
}

/// Any of the primitive integer types.
pub trait Integer: Copy + Default + Display + FromStr + Ord {}

impl<T: Copy + Default + Display + FromStr + Ord> Integer for T {}

/// Keeps a message to one short line, whatever the input holds.
fn quoted(bytes: &[u8]) -> String {
    const SHOWN: usize = 24;
    let ellipsis = if bytes.len() > SHOWN { "..." } else { "" };
    let shown = bytes[..bytes.len().min(SHOWN)].escape_ascii();
    format!("`{shown}{ellipsis}`")
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
