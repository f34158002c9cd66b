//! Splits source code into tokens, and leaves out comments and preprocessor lines.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::hunt) enum Dialect {
    Rust,
    /// C or C++.
    C,
    Java,
    Python,
    /// Any other language is read as if it were like C.
    Other,
}

impl Dialect {
    pub fn of(file: &str) -> Self {
        match file.rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
            "rs" => Self::Rust,
            "c" | "cc" | "cpp" | "cxx" | "c++" => Self::C,
            "java" => Self::Java,
            "py" | "py3" | "pypy" => Self::Python,
            _ => Self::Other,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    /// A string or a character.
    Text,
    /// An operator, a bracket or, in Python, the end of a statement's line.
    Mark,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub span: Range<usize>,
    pub kind: Kind,
}

/// Longest first.
const LONG_MARKS: &str =
    "<<= >>= ..= //= >>> ... :: -> => == != <= >= && || << >> += -= *= /= %= &= |= ^= ++ -- .. // **";

pub(super) fn tokens(source: &str, dialect: Dialect) -> Vec<Token> {
    let (mut tokens, mut at, mut depth) = (Vec::<Token>::new(), 0, 0_usize);
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        let is_field = dialect == Dialect::Rust && tokens.last().is_some_and(|last| &source[last.span.clone()] == ".");
        let (length, kind) = match first {
            '\n' if dialect == Dialect::Python && depth == 0 => (1, Some(Kind::Mark)),
            '\\' if rest.starts_with("\\\n") => (2, None),
            _ if first.is_whitespace() => (first.len_utf8(), None),
            _ => match (comment(rest, dialect), text(rest, dialect)) {
                (Some(length), _) => (length, None),
                (_, Some(length)) => (length, Some(Kind::Text)),
                _ if first.is_ascii_digit() && !is_field => (number(rest, dialect), Some(Kind::Number)),
                _ if word(rest) > 0 => (word(rest), Some(Kind::Word)),
                _ => {
                    let long = LONG_MARKS.split(' ').find(|mark| rest.starts_with(mark));
                    (long.map_or(first.len_utf8(), str::len), Some(Kind::Mark))
                }
            },
        };
        match first {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        tokens.extend(kind.map(|kind| Token { span: at..at + length, kind }));
        at += length;
    }
    tokens
}

fn word(rest: &str) -> usize {
    rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len())
}

fn number(rest: &str, dialect: Dialect) -> usize {
    let mut end = word(rest);
    loop {
        end += match rest.as_bytes()[end - 1..] {
            [_, b'.', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => 1 + word(&rest[end + 1..]),
            [_, b'\'', b'0'..=b'9', ..] if dialect == Dialect::C => 1 + word(&rest[end + 1..]),
            _ => return end,
        };
    }
}

/// The length of the comment or preprocessor line that `rest` starts with.
fn comment(rest: &str, dialect: Dialect) -> Option<usize> {
    let mut line_ends = rest.match_indices('\n').map(|(at, _)| at);
    match (dialect, rest.as_bytes()) {
        (Dialect::C, [b'#', ..]) => Some(line_ends.find(|&at| !rest[..at].ends_with('\\')).unwrap_or(rest.len())),
        (Dialect::Python | Dialect::Other, [b'#', ..]) => Some(line_ends.next().unwrap_or(rest.len())),
        (Dialect::Python, _) => None,
        (_, [b'/', b'/', ..]) => Some(line_ends.next().unwrap_or(rest.len())),
        (_, [b'/', b'*', ..]) => {
            let (mut depth, mut at) = (1, 2);
            while depth > 0 && at < rest.len() {
                (depth, at) = match rest.as_bytes()[at..] {
                    [b'*', b'/', ..] => (depth - 1, at + 2),
                    [b'/', b'*', ..] if dialect == Dialect::Rust => (depth + 1, at + 2),
                    _ => (depth, at + 1),
                };
            }
            Some(at)
        }
        _ => None,
    }
}

/// The length of the string or character that `rest` starts with, its prefix included.
fn text(rest: &str, dialect: Dialect) -> Option<usize> {
    let (prefix, quoted) = rest.split_at(word(rest));
    if prefix.len() > 3 || !prefix.chars().all(|c| "bcfruBFLRU8".contains(c)) || prefix.starts_with('8') {
        return None;
    }
    let raw_until = |closer: String, from: usize| {
        Some(quoted[from..].find(&closer).map_or(rest.len(), |at| prefix.len() + from + at + closer.len()))
    };
    let hashes = quoted.len() - quoted.trim_start_matches('#').len();
    if dialect == Dialect::Rust && prefix.ends_with('r') && quoted[hashes..].starts_with('"') {
        return raw_until(format!("\"{}", &quoted[..hashes]), hashes + 1);
    }
    if dialect == Dialect::C && prefix.ends_with('R') && quoted.starts_with('"') {
        return quoted.find('(').and_then(|open| raw_until(format!("){}\"", &quoted[1..open]), open));
    }
    let quotes = if matches!(dialect, Dialect::Python | Dialect::Java) { 0 } else { 2 };
    let quote = ["\"\"\"", "'''", "\"", "'", "`"][quotes..].iter().find(|quote| quoted.starts_with(**quote))?;
    let body = &quoted[quote.len()..];
    if dialect == Dialect::Rust && *quote == "'" && !body.starts_with('\\') && body.chars().nth(1) != Some('\'') {
        // A lifetime or a label.
        return Some(prefix.len() + 1 + word(body));
    }
    let mut characters = body.char_indices();
    while let Some((at, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if body[at..].starts_with(quote) {
            return Some(prefix.len() + at + 2 * quote.len());
        }
    }
    Some(rest.len())
}
