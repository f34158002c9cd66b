//! Derives a time limit from the jury's solutions, as Kattis does for a package that states none.

use std::time::Duration;

use crate::{
    error::{Kind, Result},
    grade::{Journal, Options, Reuse, grade, map_in_order},
    model::{Problem, Report, Submission, TimeRule, Verdict},
    program::Workshop,
    text,
};

const WHILE_MEASURING: Duration = Duration::from_secs(60);
/// DOMjudge's choice for a package that gives it nothing to go by.
const WITH_NOTHING_TO_MEASURE: Duration = Duration::from_secs(10);

pub(super) fn derive(workshop: &Workshop, problem: &mut Problem, rule: &TimeRule) -> Result<()> {
    if problem.tests.is_empty() {
        return Ok(());
    }
    problem.rules.limits.time = WHILE_MEASURING;
    let options = Options { fail_fast: problem.scoring.is_none(), reuse: Reuse::Stored, on_case: None };
    let mut measured = Vec::new();
    for result in map_in_order(&rule.solutions, |_, &index| {
        let submission = Submission::source(problem.authoring.solutions[index].source.clone());
        grade(workshop, problem, &submission, options).map(|report| (submission, report))
    }) {
        match result {
            Ok(one) => measured.push(one),
            Err(error) if error.kind() == Kind::MissingToolchain => {}
            Err(error) => return Err(error),
        }
    }
    let tests = measured.iter().flat_map(|(_, report)| &report.tests);
    let finished = tests.filter(|test| matches!(test.verdict, Verdict::Accepted | Verdict::WrongAnswer));
    let Some(slowest_ms) = finished.map(|test| test.cpu_ms).reduce(f64::max) else {
        problem.rules.limits.time = WITH_NOTHING_TO_MEASURE;
        problem.warnings.push(format!(
            "{} states no time limit, and none of its accepted solutions runs here, so the limit is {} s",
            problem.id,
            text::number(WITH_NOTHING_TO_MEASURE.as_secs_f64())
        ));
        return Ok(());
    };
    problem.rules.limits.time = rule.limit(Duration::from_secs_f64(slowest_ms / 1000.0));
    measured.iter().try_for_each(|(submission, report)| carry_over(workshop, problem, submission, report))
}

/// A run that kept within the derived limit would have gone the same way under it, so `verify`
/// need not repeat it.
fn carry_over(workshop: &Workshop, problem: &Problem, submission: &Submission, report: &Report) -> Result<()> {
    let plan = workshop.plan_under(submission, &problem.rules)?;
    let Some(journal) = Journal::open(workshop, &plan, &problem.rules, false)? else { return Ok(()) };
    let (limits, milliseconds) = (problem.rules.limits, |time: Duration| time.as_secs_f64() * 1000.0);
    for (test, result) in problem.tests.iter().zip(&report.tests) {
        let key = journal.key_of(test)?;
        let fits = result.cpu_ms < milliseconds(limits.time) && result.wall_ms < milliseconds(limits.wall());
        if fits && journal.find(&key, test).is_none() {
            journal.record(&key, result);
        }
    }
    Ok(())
}
