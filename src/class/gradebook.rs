//! The marks. Only a summary of each result stays in memory; the rest waits in a temporary file.

use std::{
    collections::HashMap,
    fs,
    path::PathBuf,
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use serde::Serialize;

use super::{Class, Entry, Student, Work};
use crate::{
    error::{Context, Result, bail},
    grade::FullCase,
    model::{CaseResult, Credit, Limits, Problem, Report, Verdict},
    store::Store,
    text,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Scoring {
    /// By the problem's own rules: all or nothing, unless it has subtasks
    All,
    /// An equal share for each test passed
    PerTest,
}

impl Scoring {
    /// Readies a problem for this scoring, and returns its best score.
    pub(super) fn prepare(self, problem: &mut Problem) -> Result<f64> {
        if problem.tests.is_empty() {
            bail!("{} has no tests; it needs pairs of files such as 1.in and 1.out", problem.folder.display());
        }
        let perfect = vec![(Verdict::Accepted, None); problem.tests.len()];
        let best = problem.scoring.as_ref().map_or(100.0, |groups| groups.tally(&perfect).root.max_score);
        if self == Self::PerTest {
            // Groups skip tests, and each must have its chance.
            problem.scoring = None;
        }
        Ok(best)
    }
}

pub(crate) struct Summary {
    pub verdict: Verdict,
    pub score: f64,
    pub passed: usize,
    /// The places of the tests that failed.
    pub failed: Vec<usize>,
    pub slowest_ms: f64,
    /// The slowest test's share of this language's time limit. Above 1 if any ran out of time.
    pub share_of_limit: f64,
    pub language: String,
    /// The deciding test and the start of its message, escaped.
    pub reason: String,
}

#[derive(Clone, Copy)]
pub(crate) enum Mark<'a> {
    Missing,
    /// No fault of the student's program, so no zero. It holds the reason.
    Ungraded(&'a str),
    Graded(&'a Summary),
}

impl Mark<'_> {
    pub fn score(self) -> Option<f64> {
        match self {
            Self::Missing => Some(0.0),
            Self::Ungraded(_) => None,
            Self::Graded(summary) => Some(summary.score),
        }
    }

    pub fn verdict(self) -> Option<Verdict> {
        match self {
            Self::Missing => None,
            Self::Ungraded(_) => Some(Verdict::JudgeError),
            Self::Graded(summary) => Some(summary.verdict),
        }
    }
}

pub(crate) struct Row<'a> {
    pub student: &'a Student,
    pub marks: Vec<Mark<'a>>,
    /// Of the marks that there are.
    pub total: f64,
    /// Equal totals share a rank. A student with anything ungraded has none.
    pub rank: Option<usize>,
}

impl Row<'_> {
    pub fn final_total(&self) -> Option<f64> {
        self.rank.map(|_| self.total)
    }
}

/// A verdict and a score, either of which an ungraded or a missing submission lacks.
pub(crate) type Standing = (Option<Verdict>, Option<f64>);

/// A result that differs from the last report's.
pub(crate) struct Change<'a> {
    pub student: &'a Student,
    pub problem: &'a str,
    pub before: Standing,
    pub after: Standing,
}

pub(crate) struct Gradebook<'a> {
    pub class: &'a Class,
    spool: PathBuf,
    /// One for each job: its summary, or why it has none.
    summaries: Vec<OnceLock<Result<Summary, String>>>,
    tests_run: AtomicUsize,
    tests_reused: AtomicUsize,
}

fn hundredths(score: f64) -> f64 {
    (score * 100.0).round() / 100.0 + 0.0
}

impl<'a> Gradebook<'a> {
    pub fn new(class: &'a Class, store: &Store) -> Self {
        let summaries = class.programs.iter().map(|_| OnceLock::new()).collect();
        Self { class, spool: store.temp().to_owned(), summaries, tests_run: 0.into(), tests_reused: 0.into() }
    }

    /// Takes the result of one of [`Class::jobs`], from any thread.
    pub fn record(&self, job: usize, result: Result<Report>) {
        let summary = result.and_then(|report| self.keep(job, report)).map_err(|error| error.to_string());
        let _ = self.summaries[job].set(summary);
    }

    fn spooled(&self, job: usize) -> PathBuf {
        self.spool.join(format!("report-{job}.json"))
    }

    fn keep(&self, job: usize, mut report: Report) -> Result<Summary> {
        for test in report.tests.iter().filter(|test| test.verdict != Verdict::Skipped) {
            (if test.reused { &self.tests_reused } else { &self.tests_run }).fetch_add(1, Relaxed);
        }
        if self.class.scoring == Scoring::PerTest {
            let share = |test: &CaseResult| match test.credit {
                Some(Credit::Fraction(fraction)) => fraction,
                _ => f64::from(test.verdict == Verdict::Accepted),
            };
            report.max_score = self.class.max_scores[self.class.programs[job].0];
            let shares = report.tests.iter().map(share).sum::<f64>();
            report.score = hundredths(report.max_score * shares / report.tests.len() as f64);
        }
        let summary = summarise(&report);
        let tests: Vec<FullCase> = report.tests.drain(..).map(Into::into).collect();
        let path = self.spooled(job);
        fs::write(&path, serde_json::to_vec(&(&report, report.limits, tests)).at(&path)?).at(&path)?;
        summary
    }

    /// The whole result. There is none if the judge failed before any test.
    pub fn report(&self, work: &Work) -> Result<Option<Report>> {
        let path = self.spooled(work.job);
        let bytes = match (fs::read(&path), self.summaries[work.job].get()) {
            (Err(_), None | Some(Err(_))) => return Ok(None),
            (bytes, _) => bytes.at(&path)?,
        };
        let (report, limits, tests): (Report, Limits, Vec<FullCase>) = serde_json::from_slice(&bytes).at(&path)?;
        let tests = tests.into_iter().map(Into::into).collect();
        Ok(Some(Report { submission: work.file.clone(), limits, tests, ..report }))
    }

    fn mark(&self, entry: &'a Entry) -> Mark<'_> {
        match entry {
            Entry::Missing => Mark::Missing,
            Entry::Unclear { why, .. } => Mark::Ungraded(why),
            Entry::Work(work) => match self.summaries[work.job].get() {
                Some(Ok(summary)) => Mark::Graded(summary),
                Some(Err(why)) => Mark::Ungraded(why),
                None => Mark::Ungraded("no result came back"),
            },
        }
    }

    /// One for each student, in the class's order.
    pub fn rows(&self) -> Vec<Row<'_>> {
        let row = |student: &'a Student| {
            let marks: Vec<Mark> = student.entries.iter().map(|entry| self.mark(entry)).collect();
            let total = (marks.iter().filter_map(|mark| mark.score()).sum::<f64>() * 1e6).round() / 1e6 + 0.0;
            let rank = marks.iter().all(|mark| mark.score().is_some()).then_some(1);
            Row { student, marks, total, rank }
        };
        let mut rows: Vec<Row> = self.class.students.iter().map(row).collect();
        let mut totals: Vec<f64> = rows.iter().filter_map(Row::final_total).collect();
        totals.sort_by(|a, b| b.total_cmp(a));
        for row in &mut rows {
            row.rank = row.rank.map(|_| 1 + totals.partition_point(|&total| total > row.total));
        }
        rows
    }

    /// What differs from `earlier`, the last report's results by student and problem.
    pub fn changes(&self, earlier: &HashMap<(String, String), Standing>) -> Vec<Change<'a>> {
        let mut changes = Vec::new();
        for student in &self.class.students {
            for (entry, problem) in student.entries.iter().zip(&self.class.problems) {
                let mark = self.mark(entry);
                let after = (mark.verdict(), mark.verdict().and(mark.score()));
                let before = earlier.get(&(student.name.clone(), problem.id.clone())).copied().unwrap_or_default();
                if before.0 != after.0 || before.1.map(text::number) != after.1.map(text::number) {
                    changes.push(Change { student, problem: &problem.id, before, after });
                }
            }
        }
        changes
    }

    /// How many tests ran, and how many had a stored result.
    pub fn effort(&self) -> (usize, usize) {
        (self.tests_run.load(Relaxed), self.tests_reused.load(Relaxed))
    }
}

/// A report with a `JE` in it has no summary, as its score can't be trusted.
fn summarise(report: &Report) -> Result<Summary> {
    if report.has_judge_error() {
        match report.tests.iter().find(|test| test.verdict == Verdict::JudgeError) {
            Some(test) => bail!("on test {}: {}", test.name, test.message),
            None => bail!("{}", report.message),
        }
    }
    let timed_out = report.tests.iter().any(|test| test.verdict == Verdict::TimeLimitExceeded);
    let share = report.slowest_ms() / (report.limits.time.as_secs_f64() * 1000.0);
    let test = report.deciding_test().map(|test| format!("{}: ", text::escape_line(&test.name))).unwrap_or_default();
    Ok(Summary {
        verdict: report.verdict,
        score: report.score,
        passed: report.passed(),
        failed: (0..report.tests.len()).filter(|&at| report.tests[at].verdict.is_failure()).collect(),
        slowest_ms: report.slowest_ms(),
        share_of_limit: if timed_out { f64::INFINITY } else { share.min(1.0) },
        language: report.language.clone().unwrap_or_default(),
        reason: test + &text::clip(&report.message, 400),
    })
}
