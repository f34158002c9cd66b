//! Users' text on its way in (encodings, line ends) and on its way out (escaping, clipping).

use std::{
    cmp::Ordering,
    fmt::Write,
    fs::File,
    io::{self, Read},
    path::Path,
};

use bstr::ByteSlice;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Context, Result, bail};

/// Drops a byte order mark and turns UTF-16 into UTF-8. All other bytes pass unchanged.
pub(crate) fn decoded(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

/// The text as a Unix editor would have saved it: decoded, with LF for CRLF.
pub(crate) fn cleaned(reader: impl Read) -> impl Read {
    UnixLineEnds { inner: decoded(reader), held: None }
}

/// Opens test data, cleaned unless the problem wants `raw` bytes.
pub(crate) fn open_data(path: &Path, raw: bool) -> Result<Box<dyn Read + Send>> {
    let file = File::open(path).at(path)?;
    Ok(if raw { Box::new(file) } else { Box::new(cleaned(file)) })
}

/// Reads all of [`open_data`].
pub(crate) fn read_data(path: &Path, raw: bool) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open_data(path, raw)?.read_to_end(&mut bytes).at(path)?;
    Ok(bytes)
}

/// Reads a settings file, however it was saved.
pub(crate) fn read_settings(path: &Path) -> Result<String> {
    const MOST_MIB: u64 = 16;
    let mut bytes = Vec::new();
    open_data(path, false)?.take((MOST_MIB << 20) + 1).read_to_end(&mut bytes).at(path)?;
    if bytes.len() as u64 > MOST_MIB << 20 {
        bail!("{}: a settings file may hold at most {MOST_MIB} MiB", path.display());
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

struct UnixLineEnds<R> {
    inner: R,
    /// The byte that was read to learn whether a chunk's final CR starts a CRLF.
    held: Option<u8>,
}

impl<R: Read> Read for UnixLineEnds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = match (self.held, buffer.first_mut()) {
            (Some(byte), Some(first)) => {
                (*first, self.held) = (byte, None);
                1
            }
            _ => self.inner.read(buffer)?,
        };
        let Some(first_cr) = memchr::memchr(b'\r', &buffer[..length]) else {
            return Ok(length);
        };
        let mut kept = first_cr;
        for at in first_cr..length {
            if !buffer[at..length].starts_with(b"\r\n") {
                buffer[kept] = buffer[at];
                kept += 1;
            }
        }
        let mut next = [0];
        if buffer[kept - 1] == b'\r' && self.inner.read(&mut next)? == 1 {
            match next {
                [b'\n'] => buffer[kept - 1] = b'\n',
                [other] => self.held = Some(other),
            }
        }
        Ok(kept)
    }
}

/// Makes any bytes safe to print. Line feeds stay; other controls, invisible marks and bytes that
/// aren't UTF-8 become escapes.
pub(crate) fn escape(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in ByteSlice::utf8_chunks(bytes.as_ref()) {
        for character in chunk.valid().chars() {
            let code = character as u32;
            // Writing to a string can't fail.
            let _ = match character {
                '\n' => text.write_char('\n'),
                '\t' => text.write_str("\\t"),
                '\r' => text.write_str("\\r"),
                '\0'..='\x1f' | '\x7f' => write!(text, "\\x{code:02x}"),
                '\u{80}'..='\u{a0}'
                | '\u{200b}'..='\u{200f}'
                | '\u{2028}'..='\u{202e}'
                | '\u{2066}'..='\u{2069}'
                | '\u{feff}'
                | '\u{fffe}'
                | '\u{ffff}' => write!(text, "\\u{{{code:x}}}"),
                _ => text.write_char(character),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// [`escape`] for a name or a message that must stay on its line.
pub(crate) fn escape_line(bytes: impl AsRef<[u8]>) -> String {
    escape(bytes).replace('\n', "\\n")
}

/// [`escape`] for diagnostics, where a tab is only indentation.
pub(crate) fn escape_prose(bytes: impl AsRef<[u8]>) -> String {
    escape(bytes.as_ref().trim_end().replace("\t", "    ").replace("\r\n", "\n"))
}

/// At most `most` characters, then an ellipsis.
pub(crate) fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// `1 test`, `2 tests`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A number with at most six decimals and no trailing zeros.
pub(crate) fn number(value: f64) -> String {
    ((value * 1e6).round() / 1e6 + 0.0).to_string()
}

/// The candidate that a misspelt word most resembles.
pub(crate) fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    candidates.into_iter().min_by_key(|candidate| strsim::damerau_levenshtein(&word, &candidate.to_lowercase()))
}

/// Orders runs of digits by value, so that 2 comes before 10.
pub(crate) fn natural_order(left: &str, right: &str) -> Ordering {
    fn pieces(text: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|piece| {
            if piece[0].is_ascii_digit() {
                let digits = &piece[piece.iter().take_while(|&&digit| digit == b'0').count()..];
                (b'0', digits.len(), digits)
            } else {
                (piece[0].to_ascii_lowercase(), 0, &[][..])
            }
        })
    }
    pieces(left).cmp(pieces(right)).then_with(|| left.cmp(right))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{Trickle, seeded};

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn cleaning_is_a_replace_wherever_reads_end(text in "[a\r\n]{0,24}", step in 1usize..6) {
            let mut clean = String::new();
            cleaned(Trickle(text.as_bytes(), step)).read_to_string(&mut clean).unwrap();
            prop_assert_eq!(clean, text.replace("\r\n", "\n"));
        }

        #[test]
        fn escaped_text_holds_no_controls(bytes in any::<Vec<u8>>()) {
            prop_assert!(!escape_line(bytes).chars().any(char::is_control));
        }

        #[test]
        fn numbers_in_names_sort_by_value(a in any::<u32>(), b in any::<u32>()) {
            prop_assert_eq!(natural_order(&format!("t{a}x"), &format!("t{b}x")), a.cmp(&b));
        }
    }
}
