use serde::{Deserialize, Serialize, Serializer};

use super::{Limits, Mismatch, Verdict};

/// The result of judging one submission. It serialises as `judge run --json` prints it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    pub(crate) schema: u32,
    /// The problem's id.
    pub problem: String,
    /// The submission's path or command.
    pub submission: String,
    /// That of the first test that isn't accepted, unless a package's own rules say otherwise.
    pub verdict: Verdict,
    /// Out of `max_score`.
    #[serde(serialize_with = "whole_if_possible")]
    pub score: f64,
    /// 100, unless the problem says otherwise.
    #[serde(serialize_with = "whole_if_possible")]
    pub max_score: f64,
    /// What contained the program: `namespaces`, `landlock` or `off`.
    pub sandbox: String,
    /// `None` for an executable or a command.
    pub language: Option<String>,
    /// Why it wasn't accepted: the compiler's words, or the deciding test's message.
    pub message: String,
    /// The worker that ran it, if one did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) worker: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) groups: Vec<GroupResult>,
    /// Every test, in judging order.
    pub tests: Vec<CaseResult>,
    /// The limits that applied, with the language's allowance.
    #[serde(skip)]
    pub(crate) limits: Limits,
    /// The problem's rules accept it, though it failed tests and lost points by that.
    #[serde(skip)]
    pub(crate) accepted_in_part: bool,
}

impl Report {
    pub(crate) const SCHEMA: u32 = 1;

    pub(crate) fn has_judge_error(&self) -> bool {
        self.verdict == Verdict::JudgeError || self.tests.iter().any(|test| test.verdict == Verdict::JudgeError)
    }

    /// The first test that got the submission's verdict, unless that is `AC`.
    pub(crate) fn deciding_test(&self) -> Option<&CaseResult> {
        self.tests.iter().find(|test| test.verdict == self.verdict && test.verdict.is_failure())
    }

    pub(crate) fn passed(&self) -> usize {
        self.tests.iter().filter(|test| test.verdict == Verdict::Accepted).count()
    }

    pub(crate) fn slowest_ms(&self) -> f64 {
        self.tests.iter().map(|test| test.cpu_ms).fold(0.0, f64::max)
    }

    pub(crate) fn peak_kib(&self) -> u64 {
        self.tests.iter().map(|test| test.memory_kib).max().unwrap_or(0)
    }
}

/// The result of one test.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CaseResult {
    /// The test's name.
    pub name: String,
    /// What it was found to be.
    pub verdict: Verdict,
    /// CPU time in milliseconds, summed over threads and processes.
    pub cpu_ms: f64,
    /// Elapsed time in milliseconds.
    pub wall_ms: f64,
    /// Peak resident memory.
    pub memory_kib: u64,
    /// Why it failed, or what the checker said. It may quote the test's answer.
    pub message: String,
    #[serde(skip)]
    pub(crate) credit: Option<Credit>,
    #[serde(skip)]
    pub(crate) evidence: Option<Box<Evidence>>,
    /// It came from the cache.
    #[serde(skip)]
    pub(crate) reused: bool,
}

impl CaseResult {
    /// A result with no measurements.
    pub(crate) fn bare(name: &str, verdict: Verdict, message: String) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kib: 0,
            message,
            credit: None,
            evidence: None,
            reused: false,
        }
    }

    pub(crate) fn skipped(name: &str) -> Self {
        Self::bare(name, Verdict::Skipped, String::new())
    }
}

/// A score that a checker gave to one test.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Credit {
    /// A share of the test's worth, from 0 to 1.
    Fraction(f64),
    Points(f64),
}

/// What a person needs to understand a failed test. All of it is bounded and already escaped.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Evidence {
    pub mismatch: Option<Mismatch>,
    /// The whole input, if it is short.
    pub input: Option<String>,
    /// The start of the output that a checker rejected.
    pub output: String,
    pub stderr: String,
    /// The end of a conversation: `<` starts the interactor's lines, `>` the program's.
    pub transcript: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GroupResult {
    pub name: String,
    /// 1 for a group of the problem itself, 2 for a group within that one, and so on.
    pub depth: usize,
    pub verdict: Verdict,
    #[serde(serialize_with = "whole_if_possible")]
    pub score: f64,
    #[serde(serialize_with = "whole_if_possible")]
    pub max_score: f64,
    pub passed: usize,
    pub tests: usize,
}

impl GroupResult {
    pub(super) fn unscored(name: &str, depth: usize) -> Self {
        Self {
            name: name.to_owned(),
            depth,
            verdict: Verdict::Skipped,
            score: 0.0,
            max_score: 0.0,
            passed: 0,
            tests: 0,
        }
    }
}

/// Writes `100`, not `100.0`.
fn whole_if_possible<S: Serializer>(score: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    match *score as i64 {
        whole if whole as f64 == *score => serializer.serialize_i64(whole),
        _ => serializer.serialize_f64(*score),
    }
}
