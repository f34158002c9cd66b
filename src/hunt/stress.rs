//! Looks for an input on which a submission and the reference disagree, and makes it small.

use std::{
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use super::{
    Draw, OnProgress,
    budget::Budget,
    oracle::{Case, Oracle, climbing_sizes, mixed_sizes, test_with_input, tests_by_length, trusted},
    shrink::shrink,
};
use crate::{
    author::save_test,
    error::{Error, Result, bail},
    exec::Input,
    grade::Examiner,
    model::{CaseResult, Problem, Rules, Submission, Test, Verdict},
    program::{CompileError, Workshop},
    text,
};

/// Fewer inputs than this are no reason to trust a submission.
const FEW_INPUTS: usize = 50;

/// With no validator, this many more inputs are drawn in search of a shorter failure.
const SECOND_LOOKS: u32 = 400;

pub(crate) struct Stress<'a> {
    pub problem: &'a Problem,
    /// The problem's rules before any flag. A flag that tightens a limit spares the reference.
    pub stated_rules: &'a Rules,
    pub submission: &'a Submission,
    pub reference: &'a Submission,
    /// Replaces the problem's own.
    pub generator: Option<&'a Submission>,
    pub first_seed: u64,
    pub time: Duration,
    pub on_progress: OnProgress<'a>,
}

pub(crate) struct Findings {
    pub counterexample: Option<Counterexample>,
    /// How many different generated inputs were tried.
    pub inputs: usize,
    /// How many of the problem's tests were tried.
    pub tests: usize,
    pub largest_size: u32,
    /// Not counting builds.
    pub elapsed: Duration,
    pub warnings: Vec<String>,
}

pub(crate) struct Counterexample {
    pub case: Case,
    pub result: CaseResult,
    /// What the submission printed. `None` if it converses, or was stopped at a limit.
    pub actual: Option<Vec<u8>>,
    pub origin: Origin,
    /// The input's length before shrinking.
    pub original_bytes: usize,
    pub shrinking: Shrinking,
}

pub(crate) enum Origin {
    Generator(Draw),
    Test(Box<Test>),
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Shrinking {
    /// No edit that the shrinker knows makes it simpler.
    Finished,
    OutOfTime,
    NoValidator,
}

pub(crate) enum Saved {
    As(String),
    /// This test has the same input.
    Already(String),
}

impl Stress<'_> {
    /// Must be called on the judge's pool.
    pub fn run(&self, workshop: &Workshop) -> Result<Result<Findings, CompileError>> {
        let (program, oracle) = rayon::join(
            || workshop.build(&workshop.plan_under(self.submission, &self.problem.rules)?),
            || Oracle::build(workshop, self.problem, self.reference, self.generator, self.first_seed),
        );
        let (program, mut oracle) = (program?, oracle?);
        let examiner = match program {
            Ok(program) => Examiner::new(workshop, &self.problem.rules, program)?,
            Err(error) => return Ok(Err(error)),
        };
        let reference = &mut oracle.solver.examiner;
        let stated = reference.program.limits(self.stated_rules);
        reference.limits.time = reference.limits.time.max(stated.time);
        reference.limits.memory_bytes = reference.limits.memory_bytes.max(stated.memory_bytes);

        let budget = Budget::from_now(self.time);
        let mut hunt = Hunt { stress: self, oracle, examiner, budget, tests: 0.into(), warnings: Vec::new() };
        let counterexample = hunt.search()?.map(|found| hunt.reduce(found)).transpose()?;
        let Hunt { oracle, tests, mut warnings, .. } = hunt;
        let (inputs, tests) = (oracle.inputs(), tests.into_inner());
        if counterexample.is_none() {
            if oracle.generator.is_none() {
                bail!(
                    "{} has no generator, and the submission passes the {} tried; name one with --generator",
                    self.problem.id,
                    text::count(tests, "test")
                );
            }
            match inputs {
                0 => bail!("the time was up before any input was tried; raise --seconds"),
                1 => warnings.push("only one input was tried; a generator should vary with its first argument".into()),
                2..FEW_INPUTS => warnings.push(format!(
                    "only {inputs} different inputs were tried, which shows little; raise --seconds, or vary the generator"
                )),
                _ => {}
            }
        }
        let (largest_size, elapsed) = (oracle.largest_size(), budget.spent());
        Ok(Ok(Findings { counterexample, inputs, tests, largest_size, elapsed, warnings }))
    }
}

struct Hunt<'a> {
    stress: &'a Stress<'a>,
    oracle: Oracle<'a>,
    examiner: Examiner<'a>,
    budget: Budget,
    tests: AtomicUsize,
    warnings: Vec<String>,
}

impl Hunt<'_> {
    fn search(&self) -> Result<Option<Counterexample>> {
        let Self { oracle, budget, .. } = self;
        let try_draw = |draw| self.try_draw(draw, usize::MAX);
        // A quarter, so that the runs under way still end within a third.
        let mut found = budget.try_first(oracle.draws(climbing_sizes(budget.part(0.25))), try_draw)?;
        if found.is_none() {
            found = budget.try_first(tests_by_length(self.stress.problem).into_iter(), |test| self.try_test(test))?;
        }
        if found.is_none() {
            found = budget.try_first(oracle.draws(mixed_sizes()), try_draw)?;
        }
        Ok(found)
    }

    fn try_draw(&self, draw: Draw, below: usize) -> Result<Option<Counterexample>> {
        let Some(case) = self.oracle.fresh_case(draw, below)? else { return Ok(None) };
        (self.stress.on_progress)(format_args!("{} inputs, size {}", self.oracle.inputs(), draw.size));
        let result = case.judge(&self.examiner, &Test::default()).map_err(|error| self.oracle.blame(draw, error))?;
        Ok(result.verdict.is_failure().then(|| Counterexample::new(case, result, Origin::Generator(draw))))
    }

    fn try_test(&self, test: &Test) -> Result<Option<Counterexample>> {
        (self.stress.on_progress)(format_args!("test {}", test.name));
        let result = trusted(self.examiner.judge_test(test)).map_err(|error| error.about(&test.name))?;
        self.tests.fetch_add(1, Relaxed);
        if !result.verdict.is_failure() {
            return Ok(None);
        }
        let read = |path| text::read_data(path, self.stress.problem.rules.raw);
        let case = Case { input: read(&test.input)?, answer: read(&test.answer)? };
        Ok(Some(Counterexample::new(case, result, Origin::Test(test.clone().into()))))
    }

    fn reduce(&mut self, found: Counterexample) -> Result<Counterexample> {
        let time = self.stress.time;
        let budget = Budget::from_now(self.budget.left().clamp(time / 10, time / 2));
        let mut found =
            if self.oracle.validators.is_empty() { self.redraw(found, budget)? } else { self.shrink(found, budget) };
        let ends_by_itself = matches!(found.result.verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
        if ends_by_itself && self.stress.problem.rules.interactor.is_none() {
            let input = Input::copy_of(&found.case.input[..])?;
            found.actual = Some(self.examiner.output(&found.origin.settings().args, &input)?.0);
        }
        Ok(found)
    }

    /// Only the generator's own inputs are known to be legal, so it asks for shorter ones.
    fn redraw(&self, mut found: Counterexample, budget: Budget) -> Result<Counterexample> {
        let top = match found.origin {
            Origin::Generator(draw) => draw.size,
            Origin::Test(_) => return Ok(found),
        };
        let mut draws = self.oracle.draws((0..SECOND_LOOKS).map(|look| 1 + look * top / SECOND_LOOKS));
        while let Some(shorter) = budget.try_first(&mut draws, |draw| self.try_draw(draw, found.case.input.len()))? {
            found = shorter;
        }
        Ok(found)
    }

    fn shrink(&mut self, mut found: Counterexample, budget: Budget) -> Counterexample {
        let is_slow = found.result.verdict == Verdict::TimeLimitExceeded;
        if is_slow {
            // An input shrunk to the very edge of the limit would fail only now and then.
            self.examiner.limits.time = self.examiner.limits.time.mul_f64(1.5);
        }
        let (settings, trouble) = (found.origin.settings(), Mutex::<Option<Error>>::default());
        let attempt = |input: &[u8]| -> Result<Option<(Case, CaseResult)>> {
            let Ok(case) = self.oracle.case(input.to_vec(), &settings.validator_args)? else { return Ok(None) };
            let result = case.judge(&self.examiner, &settings)?;
            Ok(fail_alike(&result, &found.result).then_some((case, result)))
        };
        let shrunk = shrink(&found.case.input, budget, |input| {
            let failure = attempt(input).unwrap_or_else(|error| {
                trouble.lock().unwrap().get_or_insert(error);
                None
            });
            failure.inspect(|_| (self.stress.on_progress)(format_args!("shrinking: {} bytes", input.len())))
        });
        self.warnings.extend(trouble.into_inner().unwrap().map(|error| {
            format!("shrinking passed over an input that the validator allows, but that has no answer: {error}")
        }));
        found.shrinking = if shrunk.finished { Shrinking::Finished } else { Shrinking::OutOfTime };
        if let Some((case, result)) = shrunk.failure {
            let message = if is_slow { found.result.message } else { result.message.clone() };
            (found.case, found.result) = (case, CaseResult { message, ..result });
        }
        found
    }
}

/// The same verdict and, for a crash, the same signal or exit status.
fn fail_alike(one: &CaseResult, other: &CaseResult) -> bool {
    let [ending, other_ending] = [one, other].map(|result| result.message.split([':', ';']).next());
    one.verdict == other.verdict && (one.verdict != Verdict::RuntimeError || ending == other_ending)
}

impl Origin {
    fn settings(&self) -> Test {
        match self {
            Self::Generator(_) => Test::default(),
            Self::Test(test) => (**test).clone(),
        }
    }
}

impl Counterexample {
    fn new(case: Case, result: CaseResult, origin: Origin) -> Self {
        Self { original_bytes: case.input.len(), case, result, actual: None, origin, shrinking: Shrinking::NoValidator }
    }

    /// Adds it to the problem's tests, unless it is one.
    pub fn save(&self, problem: &Problem) -> Result<Saved> {
        match test_with_input(problem, &self.case.input)? {
            Some(name) => Ok(Saved::Already(name.to_owned())),
            None => save_test(problem, "stress", &self.case.input, &self.case.answer).map(Saved::As),
        }
    }
}
