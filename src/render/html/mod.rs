//! A class's reports as static pages. Each holds its own style and script, and fetches nothing.
//!
//! The templates escape markup. Users' text passes through `text::escape` first, so that controls
//! and invisible marks show as well.

mod index;
mod student;

pub(crate) use index::index;
pub(crate) use student::{Reader, student};

use super::results::UNGRADED;
use crate::{
    class::Mark,
    model::Verdict,
    text::{self, escape_line},
};

const STYLE: &str = include_str!("style.css");

/// A verdict, as a coloured label.
struct Badge {
    /// Its CSS class, and its value in the filter.
    kind: String,
    text: String,
    meaning: &'static str,
}

impl Badge {
    fn of(verdict: Option<Verdict>) -> Self {
        let (text, meaning) = match verdict {
            None => ("missing".into(), "nothing handed in"),
            Some(Verdict::JudgeError) => (UNGRADED.into(), "could not be graded"),
            Some(verdict) => (verdict.to_string(), verdict.meaning()),
        };
        Self { kind: text.to_lowercase(), text, meaning }
    }
}

/// A score, for reading.
fn points(score: f64) -> String {
    text::number((score * 100.0).round() / 100.0)
}

fn points_of(mark: Mark) -> String {
    mark.score().map_or("?".into(), points)
}

/// A length for a bar.
fn percent(part: f64, whole: f64) -> String {
    text::number(if whole > 0.0 { (part / whole * 1000.0).round().clamp(0.0, 1000.0) / 10.0 } else { 0.0 })
}

/// The problem's id, and its title or nothing.
fn names_of(problem: &crate::Problem) -> (String, String) {
    (escape_line(&problem.id), escape_line(problem.title().unwrap_or_default()))
}
