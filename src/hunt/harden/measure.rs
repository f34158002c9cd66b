//! Runs mutants and known wrong solutions on the tests that the problem has.

use std::{sync::Mutex, time::Duration};

use super::{Harden, Subject, mutants::Mutants};
use crate::{
    error::{Result, bail},
    grade::{Examiner, map_in_order},
    hunt::{
        budget::Budget,
        oracle::{tests_by_length, trusted},
    },
    model::{Problem, Solution, Submission, Test, Verdict},
    program::Workshop,
};

/// Many mutants loop for ever. One is stopped, and counts as killed, when it has taken this many
/// times as long as the reference did, and [`GRACE`] more.
const SLOWDOWN: f64 = 20.0;
const GRACE: Duration = Duration::from_millis(200);

/// How a set of wrong programs fared on the tests.
#[derive(Clone, Copy, Default, serde::Serialize)]
pub(crate) struct Tally {
    pub killed: usize,
    pub survived: usize,
    pub not_compiled: usize,
    /// Time ran out first.
    pub untried: usize,
}

pub(super) struct Measurement<'a> {
    pub mutants: Tally,
    pub solutions: Tally,
    /// Known solutions first, then mutants in the order of the source.
    pub survivors: Vec<(Subject, Examiner<'a>)>,
}

/// The tests, shortest first, each with the reference's CPU time.
pub(super) type Baseline<'a> = Vec<(&'a Test, Duration)>;

enum Fate<'a> {
    Killed,
    Survived(Box<Examiner<'a>>),
    NotCompiled,
    Untried,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Suspect {
    Solution(usize),
    Mutant(usize),
}

/// It is an error if the reference fails a test.
pub(super) fn baseline<'a>(problem: &'a Problem, reference: &Examiner, budget: Budget) -> Result<Baseline<'a>> {
    let time = |_, &test: &&'a Test| {
        if budget.is_over() {
            bail!("the time was up before the reference had run every test; raise --seconds");
        }
        let result = reference.judge_test(test);
        if result.verdict != Verdict::Accepted {
            bail!("{} gets {} on {}: {}", reference.program.label, result.verdict, test.name, result.message);
        }
        Ok((test, Duration::from_secs_f64(result.cpu_ms / 1000.0)))
    };
    map_in_order(&tests_by_length(problem), time).into_iter().collect()
}

/// Whether the tests must reject it, though it compiles.
fn is_wrong(solution: &Solution) -> bool {
    !solution.expectation.verdicts.iter().any(|verdict| matches!(verdict, Verdict::Accepted | Verdict::CompileError))
}

impl<'a> Harden<'a> {
    pub(super) fn measure(
        &self,
        workshop: &'a Workshop,
        mut mutants: Mutants,
        baseline: &Baseline,
        budget: Budget,
    ) -> Result<Measurement<'a>> {
        let (rules, known) = (&self.problem.rules, &self.problem.authoring.solutions);
        (self.on_progress)(format_args!("compiling {} mutants", mutants.len()));
        mutants.share_a_build(budget, |program| {
            let examiner = Examiner::new(workshop, rules, program)?;
            let fails = |(test, _): &(&Test, _)| (examiner.judge_test(test).verdict != Verdict::Accepted).then_some(());
            Ok(budget.first(baseline.iter(), fails).is_none())
        })?;

        // The cheapest come first, in case time runs out.
        let (built, unbuilt): (Vec<_>, Vec<_>) = (0..mutants.len()).partition(|&number| mutants.is_built(number));
        let wrong = (0..known.len()).filter(|&at| !self.from_samples && is_wrong(&known[at])).map(Suspect::Solution);
        let [built, unbuilt] = [built, unbuilt].map(|numbers| numbers.into_iter().map(Suspect::Mutant));
        let suspects: Vec<Suspect> = built.chain(wrong).chain(unbuilt).collect();

        let fate_of = |suspect| -> Result<Fate> {
            let built = match suspect {
                Suspect::Mutant(number) => mutants.build(number)?,
                Suspect::Solution(at) => workshop
                    .build(&workshop.plan_under(&Submission::source(known[at].source.clone()), &self.problem.rules)?)?,
            };
            let Ok(program) = built else { return Ok(Fate::NotCompiled) };
            face_tests(
                Examiner::new(workshop, rules, program)?,
                baseline,
                matches!(suspect, Suspect::Mutant(_)),
                budget,
            )
        };
        let fates = Mutex::new(suspects.iter().map(|&suspect| (suspect, Fate::Untried)).collect::<Vec<_>>());
        budget.try_first(suspects.iter().enumerate(), |(place, &suspect)| {
            (self.on_progress)(format_args!("measuring: {place} of {} wrong programs", suspects.len()));
            fate_of(suspect).map(|fate| fates.lock().unwrap()[place].1 = fate).map(|()| None::<()>)
        })?;

        let mut fates = fates.into_inner().unwrap();
        fates.sort_by_key(|&(suspect, _)| suspect);
        let mut all = Measurement { mutants: Tally::default(), solutions: Tally::default(), survivors: Vec::new() };
        for (suspect, fate) in fates {
            let (tally, subject) = match suspect {
                Suspect::Mutant(number) => (&mut all.mutants, Subject::Mutant(mutants.describe(number))),
                Suspect::Solution(at) => (&mut all.solutions, Subject::Solution(known[at].source.label.clone())),
            };
            match fate {
                Fate::Killed => tally.killed += 1,
                Fate::NotCompiled => tally.not_compiled += 1,
                Fate::Untried => tally.untried += 1,
                Fate::Survived(examiner) => {
                    tally.survived += 1;
                    all.survivors.push((subject, *examiner));
                }
            }
        }
        Ok(all)
    }
}

fn face_tests<'a>(mut examiner: Examiner<'a>, tests: &Baseline, is_mutant: bool, budget: Budget) -> Result<Fate<'a>> {
    let limit = examiner.limits.time;
    for (test, reference_time) in tests {
        if budget.is_over() {
            return Ok(Fate::Untried);
        }
        if is_mutant {
            examiner.limits.time = limit.min(reference_time.mul_f64(SLOWDOWN) + GRACE);
        }
        if trusted(examiner.judge_test(test)).map_err(|error| error.about(&test.name))?.verdict.is_failure() {
            return Ok(Fate::Killed);
        }
    }
    examiner.limits.time = limit;
    Ok(Fate::Survived(examiner.into()))
}
