//! Adds one test by hand.

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use bstr::ByteSlice;
use serde::Serialize;

use super::{Validators, name_is_free, oracle::Oracle, tools::free_name};
use crate::{
    Judge,
    error::{Context, Error, Result, bail},
    exec::Input,
    grade::{Options, map_in_order},
    model::{Problem, Submission, Verdict},
    package, store, text,
};

/// A test that is offered. Both texts have been cleaned, unless the problem is raw.
pub(crate) struct Offer {
    pub name: Option<String>,
    pub input: Vec<u8>,
    pub expected: Option<Vec<u8>>,
}

pub(crate) struct Added {
    pub name: String,
    /// The input and the expected file.
    pub paths: [PathBuf; 2],
    pub answer: Vec<u8>,
    /// Blanks were dropped to make the input legal.
    pub trimmed: bool,
    /// It is hidden, and the problem has groups, but none that holds it.
    pub ungrouped: bool,
    /// Why the problem can't be judged yet, such as another group that lacks its first test.
    pub unfinished: Option<Error>,
    /// The problem, with only the new test.
    alone: Problem,
}

pub(crate) struct Refusal {
    pub reason: Reason,
    /// Already escaped.
    pub message: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reason {
    NameTaken,
    Illegal,
    Duplicate,
    Contradicted,
}

/// How one of the problem's solutions fares on the new test.
#[derive(Serialize)]
pub(crate) struct Trial {
    pub name: String,
    pub known_wrong: bool,
    /// `None` if it could not be run.
    pub verdict: Option<Verdict>,
    pub message: String,
}

impl Trial {
    pub fn failed(&self) -> bool {
        self.verdict.is_some_and(Verdict::is_failure)
    }
}

/// Loads a problem even if `problem.toml` names tests that are yet to be added. With it comes the
/// error that other commands would give.
pub(crate) fn load_unfinished(judge: &Judge, id_or_path: &Path) -> Result<(Problem, Option<Error>)> {
    let error = match judge.problem(id_or_path) {
        Ok(problem) => return Ok((problem, None)),
        Err(error) => error,
    };
    match judge.locate(id_or_path).and_then(|folder| package::load_unarranged(&folder, &judge.config)) {
        Ok(problem) if problem.authoring.tests_folder.is_some() => {
            judge.workshop.runner.forbid(&problem.secrets);
            Ok((problem, Some(error)))
        }
        _ => Err(error),
    }
}

/// Unless the test is added, nothing changes.
pub(crate) fn add(judge: &Judge, problem: &Problem, offer: Offer) -> Result<Result<Added, Refusal>> {
    let refuse = |reason, message: String| Ok(Err(Refusal { reason, message }));
    let Offer { name, mut input, expected } = offer;
    let name = name.map_or_else(|| free_name(problem, "added"), Ok)?;
    let paths = problem.new_test_paths(&name)?;
    if !name_is_free(problem, &name)? {
        let message = format!("a test or a recipe has the name {} already; choose another", text::escape_line(&name));
        return refuse(Reason::NameTaken, message);
    }
    let (workshop, raw) = (&judge.workshop, problem.rules.raw);
    let (validators, oracle) = judge.pool.join(
        || Validators::build(workshop, problem),
        || problem.authoring.reference.as_ref().map(|_| Oracle::build(workshop, problem)).transpose(),
    );
    let (validators, oracle) = (validators?, oracle?);

    if !raw && !input.is_empty() && !input.ends_with(b"\n") {
        input.push(b'\n');
    }
    let check = |input: &[u8]| validators.check(&Input::copy_of(input)?, &[]);
    let mut trimmed = false;
    if let Err(fault) = check(&input)? {
        // Pasted text brings stray blanks. Only a validator can tell that they mean nothing.
        input = if raw { input } else { without_stray_blanks(&input) };
        if let Err(fault) = if raw { Err(fault) } else { check(&input)? } {
            return refuse(Reason::Illegal, format!("the input is illegal: {fault}"));
        }
        trimmed = true;
    }
    if let Some(twin) = twin_of(problem, &input)? {
        return refuse(Reason::Duplicate, format!("the input is a duplicate of test {}", text::escape_line(twin)));
    }

    let given = Input::copy_of(&input[..])?;
    let answer = match (expected, &oracle) {
        (Some(expected), Some(oracle)) => match oracle.dispute(&given, &expected)? {
            Some(dispute) => {
                return refuse(
                    Reason::Contradicted,
                    format!("the reference contradicts --expected: {}", dispute.reason),
                );
            }
            None => expected,
        },
        (Some(expected), None) => expected,
        (None, Some(oracle)) => oracle.answer(&given)?,
        (None, None) if problem.rules.interactor.is_some() => Vec::new(),
        (None, None) => bail!("{} has no reference to work out the answer; give it with --expected FILE", problem.id),
    };
    let was_whole = !problem.tests.is_empty() && judge.outline(&problem.folder).is_ok();
    store::create_files(&[(&paths[1], &answer), (&paths[0], &input)])?;
    let (mut alone, unfinished) = reload_with(judge, problem, &name, was_whole).map_err(|error| {
        paths.iter().for_each(|path| _ = fs::remove_file(path));
        error.about(format_args!("a test named {name} can't be added"))
    })?;
    let ungrouped = alone.ungrouped_tests().next().is_some();
    alone.scoring = None;
    Ok(Ok(Added { name, paths, answer, trimmed, ungrouped, unfinished, alone }))
}

/// Drops blanks at the ends of lines, and empty lines at the end.
fn without_stray_blanks(text: &[u8]) -> Vec<u8> {
    text.trim_ascii_end().lines().flat_map(|line| [line.trim_ascii_end(), b"\n"]).flatten().copied().collect()
}

/// The test that has this input, but perhaps for its last line break.
fn twin_of<'a>(problem: &'a Problem, input: &[u8]) -> Result<Option<&'a str>> {
    let raw = problem.rules.raw;
    for test in &problem.tests {
        let mut start = Vec::new();
        text::open_data(&test.input, raw)?.take(input.len() as u64 + 1).read_to_end(&mut start).at(&test.input)?;
        if start == input || (!raw && Some(&start[..]) == input.strip_suffix(b"\n")) {
            return Ok(Some(&test.name));
        }
    }
    Ok(None)
}

/// A new pair can change how a folder is read, so see that it brought one test and cost none.
fn reload_with(judge: &Judge, before: &Problem, name: &str, was_whole: bool) -> Result<(Problem, Option<Error>)> {
    let (mut after, unfinished) = match load_unfinished(judge, &before.folder)? {
        (_, Some(error)) if was_whole => return Err(error),
        loaded => loaded,
    };
    let grew_by_one = after.tests.len() == before.tests.len() + 1;
    after.retain_tests(|test| test == name);
    if !grew_by_one || after.tests.is_empty() {
        bail!("the folder's tests would be read differently; name their files NAME.in and NAME.out");
    }
    Ok((after, unfinished))
}

/// Runs each of the problem's solutions on the new test.
pub(crate) fn try_solutions(judge: &Judge, added: &Added, on_each: impl Fn() + Sync) -> Vec<Trial> {
    judge.pool.install(|| {
        map_in_order(&added.alone.authoring.solutions, |_, solution| {
            let report = judge.grade(&added.alone, &Submission::source(solution.source.clone()), Options::default());
            on_each();
            let (verdict, message) = match report {
                Ok(report) if report.verdict == Verdict::CompileError => (None, "it does not compile".into()),
                Ok(report) if report.has_judge_error() => (None, report.message),
                Ok(report) => (Some(report.verdict), report.message),
                Err(error) => (None, text::escape_prose(error.to_string())),
            };
            let known_wrong = solution.expectation.verdicts != [Verdict::Accepted];
            Trial { name: solution.source.label.clone(), known_wrong, verdict, message }
        })
    })
}
