use std::{collections::BTreeMap, path::PathBuf, time::Duration};

use serde::{Deserialize, Serialize};

use super::{Comparison, Expectation, Group, Limits, Pending, Source};

/// A problem's tests and rules, whichever format they came in. [`Judge::problem`] loads one.
///
/// [`Judge::problem`]: crate::Judge::problem
#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub(crate) id: String,
    pub(crate) title: Option<String>,
    /// Canonical.
    pub(crate) folder: PathBuf,
    pub(crate) rules: Rules,
    /// In judging order.
    pub(crate) tests: Vec<Test>,
    /// `None` for pass or fail, out of 100.
    pub(crate) scoring: Option<Group>,
    pub(crate) authoring: Authoring,
    /// Canonical files and folders that hold the tests. No submission may see them.
    pub(crate) secrets: Vec<PathBuf>,
    /// What the loader left out or guessed.
    pub(crate) warnings: Vec<String>,
    /// Empty once [`Judge::problem`](crate::Judge::problem) has returned it.
    pub(crate) pending: Pending,
}

/// All that decides a test's result, but for the test and the program.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Rules {
    pub limits: Limits,
    /// No language's allowance is added to the time limit.
    pub time_is_final: bool,
    /// No language's allowance is added to the memory limit.
    pub memory_is_final: bool,
    pub comparison: Comparison,
    /// Test files are bytes: their encoding and line ends are left alone.
    pub raw: bool,
    /// The program reads this file in place of standard input.
    pub input_file: Option<String>,
    /// The program writes this file in place of standard output.
    pub output_file: Option<String>,
    pub checker: Option<Arbiter>,
    pub interactor: Option<Arbiter>,
    /// The language to use in place of the one that an extension implies, such as `pypy` for `python`.
    pub dialects: BTreeMap<String, String>,
    /// Files that are built with every submission in a language, or in the `default` one. Each is
    /// a name and its contents, so that it travels with the rules.
    pub included: BTreeMap<String, Vec<(String, Vec<u8>)>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Test {
    pub name: String,
    pub input: PathBuf,
    pub answer: PathBuf,
    /// Contestants may see it.
    pub public: bool,
    /// Replaces the problem's comparison.
    pub comparison: Option<Comparison>,
    /// For the submission.
    pub args: Vec<String>,
    /// For the checker or interactor, after its own.
    pub arbiter_args: Vec<String>,
    /// For the validators.
    pub validator_args: Vec<String>,
}

/// A program of the problem's that judges: a checker or an interactor.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Arbiter {
    pub source: Source,
    pub convention: Convention,
    pub args: Vec<String>,
    pub limits: Limits,
    pub scale: Scale,
}

/// What a score from a checker or an interactor means.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Scale {
    /// A share of the test's worth. This much is all of it.
    OutOf(f64),
    /// The test's points, as they stand.
    Points,
    Ignored,
}

impl Arbiter {
    pub const DEFAULT_LIMITS: Limits = Limits::new(10, 1024, 64);
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Convention {
    /// `INPUT OUTPUT ANSWER`; exits with 0 to accept and 1 to reject.
    #[default]
    Testlib,
    /// `INPUT ANSWER FEEDBACK/`, the output on standard input; exits with 42 or 43.
    Kattis,
}

/// What only a problem's author needs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Authoring {
    pub reference: Option<Source>,
    pub solutions: Vec<Solution>,
    /// Each accepts a legal input with exit status 0 or 42.
    pub validators: Vec<Source>,
    /// Only exit status 42 means legal.
    pub validators_exit_42: bool,
    /// Tests to validate again with other arguments, as when several groups share one.
    pub revalidations: Vec<(String, Vec<String>)>,
    pub duplicates_allowed: bool,
    /// The programs that can't be run, and why.
    pub unchecked: Vec<String>,
    pub generator: Option<Source>,
    pub recipes: Vec<Recipe>,
    /// Where new tests go. `None` for a foreign package, which the judge never alters.
    pub tests_folder: Option<PathBuf>,
}

/// A solution kept with the problem, and what must become of it.
#[derive(Clone, Debug)]
pub(crate) struct Solution {
    pub source: Source,
    pub expectation: Expectation,
}

/// How one generated test is made: `generator SEED ARGS…`.
#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    pub name: String,
    pub generator: Source,
    pub seed: u64,
    pub args: Vec<String>,
}

impl Problem {
    /// The name of its folder.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its title, if it states one.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// Its limits, before any language's allowance.
    pub fn limits(&self) -> Limits {
        self.rules.limits
    }

    /// The names of its tests, in judging order.
    pub fn test_names(&self) -> impl Iterator<Item = &str> {
        self.tests.iter().map(|test| test.name.as_str())
    }

    /// Sets the CPU time limit for every language, with no allowance.
    pub fn set_time_limit(&mut self, time: Duration) {
        (self.rules.limits.time, self.rules.time_is_final) = (time, true);
    }

    /// Sets the memory limit for every language, with no allowance.
    pub fn set_memory_limit(&mut self, bytes: u64) {
        (self.rules.limits.memory_bytes, self.rules.memory_is_final) = (bytes, true);
    }

    /// The programs that come with it.
    pub(crate) fn sources_mut(&mut self) -> impl Iterator<Item = &mut Source> {
        let Self { rules, authoring, .. } = self;
        let arbiters = rules.checker.iter_mut().chain(&mut rules.interactor).map(|arbiter| &mut arbiter.source);
        let solutions = authoring.solutions.iter_mut().map(|solution| &mut solution.source);
        arbiters.chain(solutions).chain(&mut authoring.reference).chain(&mut authoring.validators)
    }

    /// Keeps only the tests whose names `keep` accepts.
    pub fn retain_tests(&mut self, mut keep: impl FnMut(&str) -> bool) {
        let mut new_places = Vec::with_capacity(self.tests.len());
        let mut kept = 0;
        self.tests.retain(|test| {
            let stays = keep(&test.name);
            new_places.push(stays.then_some(kept));
            kept += usize::from(stays);
            stays
        });
        if let Some(root) = &mut self.scoring {
            root.renumber(&new_places);
        }
    }
}
