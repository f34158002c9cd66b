//! Judges one submission on one problem.

mod batch;
mod examiner;
mod journal;
mod schedule;
mod stakes;

pub(crate) use batch::{Batch, Job};
pub(crate) use examiner::{Answer, Examiner};
pub(crate) use journal::{FullCase, Journal};
use schedule::Needs;
pub(crate) use schedule::map_in_order;

use crate::{
    error::{Result, bail},
    model::{CaseResult, Group, Problem, Report, Submission, Verdict},
    program::{CompileError, Plan, Workshop},
};

#[derive(Clone, Copy, Default)]
pub(crate) struct Options<'a> {
    /// Every test after the first failure is `SKIP`.
    pub fail_fast: bool,
    pub reuse: Reuse,
    /// Told of each test once it is settled, from any thread and in any order.
    pub on_case: Option<&'a (dyn Fn(&CaseResult) + Sync)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Reuse {
    /// Run everything, and neither hash tests nor store results.
    #[default]
    Never,
    /// Run only what has no stored result.
    Stored,
    /// Run everything, and store the results.
    Fresh,
}

impl Reuse {
    pub fn unless(fresh: bool) -> Self {
        if fresh { Self::Fresh } else { Self::Stored }
    }
}

/// Must be called on the judge's pool.
pub(crate) fn grade(
    workshop: &Workshop,
    problem: &Problem,
    submission: &Submission,
    options: Options,
) -> Result<Report> {
    if problem.tests.is_empty() {
        bail!("{} has no tests; it needs pairs of files such as 1.in and 1.out", problem.folder.display());
    }
    workshop.runner.forbid(&problem.secrets);
    let plan = workshop.plan_under(submission, &problem.rules)?;
    let results = run_tests(workshop, problem, &plan, options)?;
    let mut report = blank_report(problem, submission, &plan, workshop.runner.isolation()?.to_string());
    conclude(&mut report, problem, results, options.fail_fast);
    Ok(report)
}

fn scoring_of(problem: &Problem) -> Group {
    problem.scoring.clone().unwrap_or_else(|| Group::pass_or_fail(problem.tests.len()))
}

fn run_tests(
    workshop: &Workshop,
    problem: &Problem,
    plan: &Plan,
    options: Options,
) -> Result<Result<Vec<CaseResult>, CompileError>> {
    let journal = match options.reuse {
        Reuse::Never => None,
        reuse => Journal::open(workshop, plan, &problem.rules, reuse == Reuse::Fresh)?,
    };
    if let Some(error) = journal.as_ref().and_then(|journal| journal.compile_error.clone()) {
        return Ok(Err(error));
    }
    let scoring = scoring_of(problem);
    let needs = Needs::new(&scoring, problem.tests.len(), options.fail_fast);
    let mut stored = Vec::new();
    if let Some(journal) = &journal {
        for (index, test) in problem.tests.iter().enumerate() {
            let key = journal.key_of(test)?;
            let result = journal.find(&key, test).inspect(|result| needs.note(index, result));
            stored.push((key, result));
        }
    }
    let stored_result = |index: usize| stored.get(index).and_then(|(_, result)| result.as_ref());

    // When every result is stored, nothing is even built.
    let mut examiner = None;
    if (0..problem.tests.len()).any(|index| needs.is_needed(index) && stored_result(index).is_none()) {
        match workshop.build(plan)? {
            Ok(program) => examiner = Some(Examiner::new(workshop, &problem.rules, program)?),
            Err(error) => {
                journal.inspect(|journal| journal.record_compile_error(&error));
                return Ok(Err(error));
            }
        }
    }
    Ok(Ok(map_in_order(&problem.tests, |index, test| {
        let result = match (stored_result(index), &examiner) {
            (Some(result), _) => result.clone(),
            (None, Some(examiner)) if needs.is_needed(index) => {
                let result = examiner.judge_test(test);
                journal.as_ref().inspect(|journal| journal.record(&stored[index].0, &result));
                needs.note(index, &result);
                result
            }
            (None, _) => CaseResult::skipped(&test.name),
        };
        options.on_case.inspect(|on_case| on_case(&result));
        result
    })))
}

/// A report with no results yet, for [`conclude`].
pub(crate) fn blank_report(problem: &Problem, submission: &Submission, plan: &Plan, sandbox: String) -> Report {
    let language = plan.language();
    Report {
        schema: Report::SCHEMA,
        problem: problem.id.clone(),
        submission: submission.label(),
        verdict: Verdict::Skipped,
        score: 0.0,
        max_score: 0.0,
        sandbox,
        language: language.map(|language| language.id.clone()),
        message: String::new(),
        worker: None,
        groups: Vec::new(),
        tests: Vec::new(),
        limits: language.map_or(problem.rules.limits, |language| language.limits(&problem.rules)),
        accepted_in_part: false,
    }
}

/// Fills in the verdict and the score, given a result for each test. Tests that the rules skip
/// become `SKIP` even if they ran, so that the number of jobs changes nothing.
pub(crate) fn conclude(
    report: &mut Report,
    problem: &Problem,
    results: Result<Vec<CaseResult>, CompileError>,
    fail_fast: bool,
) {
    let (scoring, compile_error) = (scoring_of(problem), results.as_ref().err().cloned());
    let mut tests =
        results.unwrap_or_else(|_| problem.tests.iter().map(|test| CaseResult::skipped(&test.name)).collect());
    stakes::settle(&scoring, &problem.rules, &mut tests);
    let needs = Needs::new(&scoring, tests.len(), fail_fast);
    for (index, test) in tests.iter().enumerate() {
        if needs.is_needed(index) {
            needs.note(index, test);
        }
    }
    for (_, test) in tests.iter_mut().enumerate().filter(|&(index, _)| !needs.is_needed(index)) {
        *test = CaseResult::skipped(&test.name);
    }
    let tally = scoring.tally(&tests.iter().map(|test| (test.verdict, test.credit)).collect::<Vec<_>>());
    let root = tally.root;
    let mut counted = vec![false; tests.len()];
    stakes::mark_counted(&scoring, &mut counted);
    let failures = tests.iter().zip(counted).filter(|(test, _)| test.verdict.is_failure());
    let first_failure = failures.min_by_key(|&(_, counted)| !counted).map(|(test, _)| test.verdict);
    let judge_failed = tests.iter().any(|test| test.verdict == Verdict::JudgeError);
    let in_part = root.verdict == Verdict::Accepted && root.score < root.max_score && root.passed < root.tests;
    report.accepted_in_part = in_part;
    report.verdict = match first_failure {
        // AC must mean that nothing was lost, and a JE must not hide an earlier failure.
        Some(first) if in_part || matches!(root.verdict, Verdict::Skipped | Verdict::JudgeError) => first,
        _ if judge_failed && root.verdict == Verdict::Accepted => Verdict::JudgeError,
        _ => root.verdict,
    };
    (report.score, report.max_score, report.groups, report.tests) = (root.score, root.max_score, tally.groups, tests);
    report.message = report.deciding_test().map(|test| test.message.clone()).unwrap_or_default();
    if let Some(CompileError(said)) = compile_error {
        (report.verdict, report.score, report.message) = (Verdict::CompileError, 0.0, said);
    }
}
