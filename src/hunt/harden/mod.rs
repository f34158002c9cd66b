//! Measures a problem's tests with wrong programs, and finds the tests that it lacks.

mod extremes;
mod measure;
mod mutants;
mod save;
mod search;
mod variety;

use std::{collections::BTreeSet, sync::Mutex, time::Duration};

pub(crate) use extremes::Extreme;
pub(crate) use measure::Tally;
pub(crate) use save::{MOST_ADDED, MOST_IN_ALL};

use self::{extremes::Records, mutants::Mutants, search::Search, variety::Variety};
use super::{
    Change, Draw, OnProgress,
    budget::Budget,
    oracle::{Case, Oracle, trusted},
};
use crate::{
    error::{Error, Result, bail},
    grade::Examiner,
    model::{Problem, Solution, Submission, Test, Verdict},
    program::Workshop,
};

pub(crate) struct Harden<'a> {
    /// With only the tests to measure.
    pub problem: &'a Problem,
    /// The problem with all its tests, if the new ones are to be added to it.
    pub save_to: Option<&'a Problem>,
    /// The known solutions play no part in the hunt; they only score its result.
    pub from_samples: bool,
    pub first_seed: u64,
    pub time: Duration,
    pub on_progress: OnProgress<'a>,
}

pub(crate) struct Assessment {
    pub mutants: Tally,
    pub solutions: Tally,
    /// The wrong programs that pass every test.
    pub survivors: Vec<Subject>,
    pub new_tests: Vec<NewTest>,
    /// With `from_samples`: each known wrong answer, and whether the samples and the new tests
    /// catch it, unless time ran out.
    pub wrong_answers: Vec<(String, Option<bool>)>,
    /// How many different inputs were generated. `None` with no generator.
    pub inputs: Option<usize>,
    /// Not counting the builds of the problem's own programs.
    pub elapsed: Duration,
}

pub(crate) enum Subject {
    Mutant(Change),
    /// A known wrong solution's label.
    Solution(String),
}

pub(crate) struct NewTest {
    pub draw: Draw,
    pub case: Case,
    /// Indices of survivors.
    pub kills: BTreeSet<usize>,
    pub extremes: Vec<Extreme>,
    /// The caps on size leave room for it.
    pub fits: bool,
    /// Once it is saved.
    pub name: Option<String>,
}

impl NewTest {
    fn new(draw: Draw, case: Case) -> Self {
        Self { draw, case, kills: BTreeSet::new(), extremes: Vec::new(), fits: true, name: None }
    }

    /// It is there only for being unlike the other tests.
    pub fn is_for_variety(&self) -> bool {
        self.kills.is_empty() && self.extremes.is_empty()
    }
}

impl Assessment {
    /// The index of the shortest new test that kills a survivor.
    pub fn killer_of(&self, survivor: usize) -> Option<usize> {
        self.new_tests.iter().position(|test| test.kills.contains(&survivor))
    }

    /// Whether a program that is known to be wrong passed every test.
    pub fn has_gap(&self) -> bool {
        self.solutions.survived > 0 || self.new_tests.iter().any(|test| !test.kills.is_empty())
    }
}

impl<'a> Harden<'a> {
    /// Must be called on the judge's pool.
    pub fn run(&self, workshop: &'a Workshop) -> Result<Assessment> {
        let problem = self.problem;
        let Some(reference) = &problem.authoring.reference else {
            bail!("{0} has no reference solution to mutate; add reference/{0}.rs to the workspace", problem.id);
        };
        let mutants = Mutants::of(workshop, reference)?;
        let oracle = Oracle::build(workshop, problem, &problem.reference()?, None, self.first_seed)?;
        let has_generator = oracle.generator.is_some();

        let budget = Budget::from_now(self.time);
        let baseline = measure::baseline(problem, &oracle.solver.examiner, budget)?;
        let measuring = budget.part(if has_generator { 0.6 } else { 1.0 });
        let measured = self.measure(workshop, mutants, &baseline, measuring)?;
        let tallies = [measured.mutants, measured.solutions];
        if tallies.iter().all(|tally| tally.killed + tally.survived == 0) && measuring.is_over() {
            bail!("the time was up before any mutant was tried; raise --seconds");
        }

        let (survivors, examiners): (Vec<_>, Vec<_>) = measured.survivors.into_iter().unzip();
        let variety = Variety::default();
        let search = Search {
            oracle: &oracle,
            survivors: &examiners.iter().collect::<Vec<_>>(),
            records: Records::of_tests(&baseline, problem.rules.raw, &variety)?,
            variety,
            tests: problem.tests.len(),
            killers: Mutex::default(),
            on_progress: self.on_progress,
        };
        let is_scored = self.from_samples && self.wrong_answers().next().is_some();
        let mut new_tests = search.run(budget.part(if is_scored { 0.8 } else { 1.0 }))?;
        save::fit(self.save_to.unwrap_or(problem), &mut new_tests);
        let wrong_answers = if is_scored { self.score(workshop, &new_tests, budget)? } else { Vec::new() };
        if let Some(whole) = self.save_to {
            save::save(whole, &oracle, &mut new_tests)?;
        }
        let ([mutants, solutions], inputs) = (tallies, has_generator.then(|| oracle.inputs()));
        Ok(Assessment { mutants, solutions, survivors, new_tests, wrong_answers, inputs, elapsed: budget.spent() })
    }

    fn wrong_answers(&self) -> impl Iterator<Item = &Solution> + Send {
        self.problem.authoring.solutions.iter().filter(|known| known.expectation.verdicts == [Verdict::WrongAnswer])
    }

    /// Which of the known wrong answers the measured tests and the new ones catch between them.
    fn score(&self, workshop: &Workshop, new: &[NewTest], budget: Budget) -> Result<Vec<(String, Option<bool>)>> {
        let scores: Vec<_> = self.wrong_answers().map(|known| (known.source.label.clone(), None)).collect();
        let scores = Mutex::new(scores);
        budget.try_first(self.wrong_answers().enumerate(), |(at, Solution { source, .. })| {
            (self.on_progress)(format_args!("scoring: {}", source.label));
            let built =
                workshop.build(&workshop.plan_under(&Submission::source(source.clone()), &self.problem.rules)?)?;
            let program = built.map_err(|error| error.into_error(&source.label))?;
            let examiner = Examiner::new(workshop, &self.problem.rules, program)?;
            let old = self.problem.tests.iter().map(|test| trusted(examiner.judge_test(test)));
            let new = new.iter().filter(|test| test.fits).map(|test| test.case.judge(&examiner, &Test::default()));
            let failure =
                old.chain(new).find(|result| !result.as_ref().is_ok_and(|it| it.verdict == Verdict::Accepted));
            scores.lock().unwrap()[at].1 = Some(failure.transpose()?.is_some());
            Ok::<Option<()>, Error>(None)
        })?;
        Ok(scores.into_inner().unwrap())
    }
}
