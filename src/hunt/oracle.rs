//! Makes legal inputs, smallest first, and their right answers.

use std::{
    collections::HashSet,
    fs,
    io::Read,
    iter,
    sync::{
        Mutex,
        atomic::{AtomicU32, AtomicU64, Ordering::Relaxed},
    },
};

use super::budget::Budget;
use crate::{
    author::{Solver, Validators, generate},
    error::{Context, Error, Result, bail},
    exec::Input,
    grade::{Answer, Examiner},
    model::{CaseResult, Problem, Submission, Test, Verdict},
    program::{Program, Workshop},
    text,
};

/// The size at which a generator reaches the problem's stated bounds.
pub(super) const FULL_SIZE: u32 = 100;

/// How many inputs the climb to the full size takes, when there is time for them all.
const CLIMB: u32 = 1000;

/// A generator's arguments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Draw {
    pub seed: u64,
    pub size: u32,
}

/// An input and its right answer.
#[derive(Clone)]
pub(crate) struct Case {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
}

impl Case {
    /// A failure of the judge or of the problem is an error.
    pub(super) fn judge(&self, examiner: &Examiner, settings: &Test) -> Result<CaseResult> {
        trusted(examiner.judge(settings, &Input::copy_of(&self.input[..])?, Answer::Bytes(&self.answer))?)
    }
}

/// Turns `JE` into an error, since it says nothing of the program.
pub(super) fn trusted(result: CaseResult) -> Result<CaseResult> {
    match result.verdict {
        Verdict::JudgeError => Err(Error::new(result.message)),
        _ => Ok(result),
    }
}

/// The problem's tests, shortest input first.
pub(super) fn tests_by_length(problem: &Problem) -> Vec<&Test> {
    let mut tests: Vec<&Test> = problem.tests.iter().collect();
    tests.sort_by_cached_key(|test| fs::metadata(&test.input).map_or(0, |file| file.len()));
    tests
}

/// The name of the test that has this input, if any has.
pub(super) fn test_with_input<'p>(problem: &'p Problem, input: &[u8]) -> Result<Option<&'p str>> {
    for test in &problem.tests {
        let mut start = Vec::new();
        let data = text::open_data(&test.input, problem.rules.raw)?;
        data.take(input.len() as u64 + 1).read_to_end(&mut start).at(&test.input)?;
        if start == input {
            return Ok(Some(&test.name));
        }
    }
    Ok(None)
}

pub(super) struct Oracle<'a> {
    pub solver: Solver<'a>,
    pub validators: Validators,
    pub generator: Option<Program>,
    raw: bool,
    next_seed: AtomicU64,
    largest_size: AtomicU32,
    /// The hash of every generated input so far.
    seen: Mutex<HashSet<blake3::Hash>>,
}

impl<'a> Oracle<'a> {
    /// `generator` replaces the problem's own. Must be called on the judge's pool.
    pub fn build(
        workshop: &'a Workshop,
        problem: &'a Problem,
        reference: &Submission,
        generator: Option<&Submission>,
        first_seed: u64,
    ) -> Result<Self> {
        let build_generator = || match generator {
            Some(given) => {
                workshop.build(&workshop.plan(given)?)?.map(Some).map_err(|error| error.into_error(&given.label()))
            }
            None => problem.authoring.generator.as_ref().map(|source| workshop.build_tool(source)).transpose(),
        };
        let (generator, (solver, validators)) = rayon::join(build_generator, || {
            rayon::join(|| Solver::build(workshop, problem, reference), || Validators::build(workshop, problem))
        });
        Ok(Self {
            solver: solver?,
            validators: validators?,
            generator: generator?,
            raw: problem.rules.raw,
            next_seed: first_seed.into(),
            largest_size: 0.into(),
            seen: Mutex::default(),
        })
    }

    /// Gives each size the next seed. There are none without a generator.
    pub fn draws(&self, sizes: impl Iterator<Item = u32> + Send) -> impl Iterator<Item = Draw> + Send {
        let sizes = sizes.take_while(|_| self.generator.is_some());
        sizes.map(|size| Draw { seed: self.next_seed.fetch_add(1, Relaxed), size })
    }

    /// What the generator prints, cleaned as a test file would be.
    pub fn generate(&self, draw: Draw) -> Result<Vec<u8>> {
        let Some(generator) = &self.generator else { bail!("there is no generator") };
        let printed = generate(generator, draw.seed, &[draw.size.to_string()])?;
        self.largest_size.fetch_max(draw.size, Relaxed);
        if self.raw {
            return Ok(printed);
        }
        let mut input = Vec::new();
        text::cleaned(&printed[..]).read_to_end(&mut input).doing("reading the generator's output")?;
        Ok(input)
    }

    /// `None` for an input that has come up before, or that isn't shorter than `below` bytes. It is
    /// an error if the input is illegal, or if the reference fails on it.
    pub fn fresh_case(&self, draw: Draw, below: usize) -> Result<Option<Case>> {
        let input = self.generate(draw)?;
        let hash = blake3::hash(&input);
        if input.len() >= below || !self.seen.lock().unwrap().insert(hash) {
            return Ok(None);
        }
        let case = self.case(input, &[]).and_then(|case| {
            case.map_err(|reason| Error::new(format_args!("the validator refuses it: {reason}; mend the generator")))
        });
        case.map(Some).map_err(|error| self.blame(draw, error))
    }

    /// The inner error is the validator's reason.
    pub fn case(&self, input: Vec<u8>, validator_args: &[String]) -> Result<Result<Case, String>> {
        let file = Input::copy_of(&input[..])?;
        match self.validators.check(&file, validator_args)? {
            Ok(()) => Ok(Ok(Case { answer: self.solver.answer(&file)?, input })),
            Err(reason) => Ok(Err(reason)),
        }
    }

    /// Says how to make the input that an error is about.
    pub fn blame(&self, draw: Draw, error: Error) -> Error {
        let label = self.generator.as_ref().map_or("", |generator| &generator.label);
        error.about(format_args!("on the input from `{label} {} {}`", draw.seed, draw.size))
    }

    /// How many different inputs have been made.
    pub fn inputs(&self) -> usize {
        self.seen.lock().unwrap().len()
    }

    pub fn largest_size(&self) -> u32 {
        self.largest_size.load(Relaxed)
    }
}

/// Sizes from 1 up to the full size, which comes last. It lingers on small ones, and skips ahead
/// as far as it must to arrive when `pace` is over.
pub(super) fn climbing_sizes(pace: Budget) -> impl Iterator<Item = u32> + Send {
    let (mut steps, mut last) = (0..=CLIMB, 0);
    iter::from_fn(move || {
        let step = steps.next().filter(|_| last < FULL_SIZE)?;
        let progress = if step == 0 { 0.0 } else { (f64::from(step) / f64::from(CLIMB)).max(pace.share_spent()) };
        last = 1 + (f64::from(FULL_SIZE - 1) * progress * progress) as u32;
        Some(last)
    })
}

/// Endless sizes of every kind. Small inputs cost least, so they come most often.
pub(super) fn mixed_sizes() -> impl Iterator<Item = u32> + Send {
    (0..FULL_SIZE).cycle().flat_map(|turn| {
        let any = turn * 37 % FULL_SIZE;
        [FULL_SIZE, 1 + any / 4, 1 + any / 3, 1 + any / 2, 1 + any]
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_climb_goes_through_every_size_in_order() {
        let mut sizes: Vec<u32> = climbing_sizes(Budget::from_now(Duration::from_secs(1 << 30))).collect();
        sizes.dedup();
        assert_eq!(sizes, (1..=FULL_SIZE).collect::<Vec<_>>());
    }

    #[test]
    fn a_late_climb_jumps_to_the_top() {
        assert_eq!(climbing_sizes(Budget::from_now(Duration::ZERO)).collect::<Vec<_>>(), [1, FULL_SIZE]);
    }
}
