//! Judges each of a problem's solutions, and holds the result against what it must be.

use super::FOLLOWED_UP_TO;
use crate::{
    error::{Error, Kind, Result},
    grade::{Options, Reuse, grade, map_in_order},
    model::{Expectation, Problem, Report, Solution, Submission, Verdict},
    program::Workshop,
};

pub(crate) struct Checked {
    pub label: String,
    pub expectation: Expectation,
    pub finding: Finding,
    /// For a too-slow solution: its time on the test that stopped it, in time limits.
    pub overrun: Option<f64>,
}

pub(crate) enum Finding {
    AsExpected(Report),
    Surprise(Report),
    /// Its toolchain is absent.
    Skipped(Error),
    Failed(Error),
}

impl Checked {
    pub fn report(&self) -> Option<&Report> {
        match &self.finding {
            Finding::AsExpected(report) | Finding::Surprise(report) => Some(report),
            Finding::Skipped(_) | Finding::Failed(_) => None,
        }
    }

    pub fn is_surprise(&self) -> bool {
        matches!(self.finding, Finding::Surprise(_))
    }

    pub fn is_failure_of_ours(&self) -> bool {
        matches!(self.finding, Finding::Failed(_)) || self.report().is_some_and(Report::has_judge_error)
    }

    /// The one test that stands between this wrong solution and acceptance.
    pub fn sole_catcher(&self) -> Option<&str> {
        let Finding::AsExpected(report) = &self.finding else { return None };
        let caught = report.tests.iter().find(|test| test.verdict.is_failure())?;
        (report.passed() + 1 == report.tests.len()).then_some(&caught.name)
    }
}

/// The reference, then the other solutions.
pub(super) fn of(problem: &Problem) -> Vec<Solution> {
    let listed = &problem.authoring.solutions;
    let unlisted = problem
        .authoring
        .reference
        .iter()
        .filter(|reference| !listed.iter().any(|other| other.source.files == reference.files));
    let accepted =
        |source: &_| Solution { source: Clone::clone(source), expectation: Expectation::of(&[Verdict::Accepted]) };
    unlisted.map(accepted).chain(listed.iter().cloned()).collect()
}

pub(super) fn check(workshop: &Workshop, problem: &Problem, reuse: Reuse, on_step: &(dyn Fn() + Sync)) -> Vec<Checked> {
    let solutions = of(problem);
    let is_unlisted_reference = |index| index < solutions.len() - problem.authoring.solutions.len();
    map_in_order(&solutions, |index, Solution { source, expectation }| {
        let submission = Submission::source(source.clone());
        let options = Options { fail_fast: stops_at_failure(problem, expectation), reuse, on_case: None };
        let mut overrun = None;
        let finding = match grade(workshop, problem, &submission, options) {
            Ok(report) if expectation.breach(&report).is_none() => {
                match follow_up(workshop, problem, &submission, expectation, &report, reuse) {
                    Ok(times) => {
                        overrun = times;
                        Finding::AsExpected(report)
                    }
                    Err(error) => Finding::Failed(error),
                }
            }
            Ok(report) => Finding::Surprise(report),
            Err(error) if error.kind() == Kind::MissingToolchain && !is_unlisted_reference(index) => {
                Finding::Skipped(error)
            }
            Err(error) => Finding::Failed(error),
        };
        on_step();
        Checked { label: source.label.clone(), expectation: expectation.clone(), finding, overrun }
    })
}

/// Running into a limit on test after test would be slow, and tell little. A package's own judge
/// stops at any failure.
fn stops_at_failure(problem: &Problem, expectation: &Expectation) -> bool {
    let hits_a_limit = |verdict: &Verdict| matches!(verdict, Verdict::TimeLimitExceeded | Verdict::MemoryLimitExceeded);
    let is_package = problem.authoring.tests_folder.is_none();
    problem.scoring.is_none()
        && expectation.demands.is_empty()
        && ((is_package && expectation.verdicts != [Verdict::Accepted])
            || expectation.verdicts.iter().all(hits_a_limit))
}

/// Runs a too-slow solution again on the test that stopped it, with more time.
fn follow_up(
    workshop: &Workshop,
    problem: &Problem,
    submission: &Submission,
    expectation: &Expectation,
    report: &Report,
    reuse: Reuse,
) -> Result<Option<f64>> {
    let Some(test) = report.deciding_test().filter(|test| test.verdict == Verdict::TimeLimitExceeded) else {
        return Ok(None);
    };
    let limit_ms = report.limits.time.as_secs_f64() * 1000.0;
    // More time won't wake a program that was idle, and only one that must be too slow needs a margin.
    if test.cpu_ms < limit_ms || expectation.verdicts != [Verdict::TimeLimitExceeded] {
        return Ok(None);
    }
    let mut relaxed = Problem { scoring: None, ..problem.clone() };
    relaxed.retain_tests(|name| name == test.name);
    relaxed.set_time_limit(report.limits.time * FOLLOWED_UP_TO);
    let again = grade(workshop, &relaxed, submission, Options { reuse, ..Options::default() })?;
    Ok(Some((again.slowest_ms() / limit_ms).min(FOLLOWED_UP_TO.into())))
}
