//! The lines around a mismatch, as a diff.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use super::style::{BAD, DIM, GOOD, paint};
use crate::model::{Excerpt, Mismatch};

pub(crate) struct DiffLine {
    /// `Delete` for an expected line, `Insert` for a printed one.
    pub tag: ChangeTag,
    pub number: u64,
    /// Already escaped.
    pub text: String,
}

pub(crate) fn lines(mismatch: &Mismatch) -> Vec<DiffLine> {
    let visible = |excerpt: &Excerpt| -> Vec<String> {
        excerpt
            .lines
            .iter()
            .map(|line| if mismatch.in_spacing { line.replace(' ', "·") } else { line.clone() })
            .collect()
    };
    let (expected, actual) = (visible(&mismatch.expected), visible(&mismatch.actual));
    let [expected, actual] = [&expected, &actual].map(|lines| lines.iter().map(String::as_str).collect::<Vec<_>>());
    let diff = TextDiff::configure().timeout(Duration::from_millis(100)).diff_slices(&expected, &actual);
    let line = |change: similar::Change<&str>| {
        let number = match (change.new_index(), change.old_index()) {
            (Some(index), _) => mismatch.actual.first_line + index as u64,
            (None, index) => mismatch.expected.first_line + index.unwrap_or(0) as u64,
        };
        DiffLine { tag: change.tag(), number, text: change.value().to_owned() }
    };
    diff.iter_all_changes().map(line).collect()
}

pub(crate) fn terminal(mismatch: &Mismatch) -> String {
    let lines = lines(mismatch);
    let width = lines.iter().map(|line| line.number.to_string().len()).max().unwrap_or(0);
    let mut text = format!("  {}  {}\n", paint(GOOD, "- expected"), paint(BAD, "+ printed"));
    for DiffLine { tag, number, text: line } in lines {
        let line = match tag {
            ChangeTag::Equal => format!("  {line}"),
            ChangeTag::Delete => paint(GOOD, format_args!("- {line}")),
            ChangeTag::Insert => paint(BAD, format_args!("+ {line}")),
        };
        text += &format!("    {} {line}\n", paint(DIM, format_args!("{number:>width$}")));
    }
    text
}
