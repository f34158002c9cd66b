//! `judge stress` and `judge harden`

mod harden;
mod stress;

use std::fmt::Arguments;

use super::{Exit, Session, output};
use crate::{Judge, Problem, error::Result, text};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Find a small input on which a submission fails
    Stress(stress::Options),
    /// Measure a problem's tests by mutating its reference, and find the tests that it lacks
    Harden(harden::Options),
}

impl Command {
    pub fn execute(self, session: &Session) -> Result<Exit> {
        match self {
            Self::Stress(options) => options.execute(session),
            Self::Harden(options) => options.execute(session),
        }
    }
}

/// Shows what a hunt is doing, on a terminal, until it is dropped.
fn status_line(label: &str) -> impl Fn(Arguments) + Sync + use<> {
    let bar = output::progress(label, 0);
    if let Ok(style) = indicatif::ProgressStyle::with_template("{spinner} {prefix} {elapsed}  {wide_msg}") {
        bar.set_style(style);
    }
    bar.set_message("building");
    move |status| bar.set_message(text::escape_line(status.to_string()))
}

/// With subtasks, a test that was saved as `STEM-N` counts only once a group names it.
fn warn_of_ungrouped(judge: &Judge, problem: &Problem, stem: &str) {
    match judge.outline(&problem.folder) {
        Ok(saved) if !saved.ungrouped_tests().any(|name| name.starts_with(stem)) => {}
        Ok(_) => {
            output::warn(format_args!("a {stem}-N test earns no points until a [[group]] in problem.toml names it"))
        }
        Err(error) => output::warn(format_args!("{} can't be judged until this is mended: {error}", problem.id)),
    }
}

fn seconds(word: &str) -> Result<std::time::Duration, String> {
    crate::model::seconds(word.parse().map_err(|_| "it must be a plain number")?)
}
