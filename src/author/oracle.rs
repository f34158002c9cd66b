//! The reference as the authority on expected files.

use super::Solver;
use crate::{
    check::{Papers, Referee},
    compare::compare,
    error::{Context, Result, bail},
    exec::Input,
    grade::Answer,
    model::{Credit, Problem, Rules, Test, Verdict},
    program::Workshop,
    text,
};

pub(super) struct Oracle<'a> {
    rules: &'a Rules,
    solver: Solver<'a>,
    checker: Option<Referee<'a>>,
}

/// The reference's case against an expected output.
pub(super) struct Dispute {
    pub reason: String,
    /// What it would have in its place. An interactive problem's reference has nothing to offer.
    pub answer: Option<Vec<u8>>,
}

impl<'a> Oracle<'a> {
    /// It is an error if the problem has no reference.
    pub fn build(workshop: &'a Workshop, problem: &'a Problem) -> Result<Self> {
        if problem.authoring.reference.is_none() {
            bail!("{0} has no reference to make expected outputs; add reference/{0}.rs to the workspace", problem.id);
        }
        let rules = &problem.rules;
        let solver = Solver::build(workshop, problem, &problem.reference()?)?;
        let checker = rules.checker.as_ref().map(|checker| Referee::build(workshop, checker, false)).transpose()?;
        Ok(Self { rules, solver, checker })
    }

    pub fn answer(&self, input: &Input) -> Result<Vec<u8>> {
        self.solver.answer(input)
    }

    /// Weighs an expected output by the problem's own rules, so another right answer is no dispute.
    pub fn dispute(&self, input: &Input, expected: &[u8]) -> Result<Option<Dispute>> {
        if self.rules.interactor.is_some() {
            let result = self.solver.examiner.judge(&Test::default(), input, Answer::Bytes(expected))?;
            let reason = format!("the reference gets {}: {}", result.verdict, result.message);
            return Ok(result.verdict.is_failure().then_some(Dispute { reason, answer: None }));
        }
        let answer = self.answer(input)?;
        let reason = match &self.checker {
            Some(checker) => checker_objects(checker, input, expected, &answer)?,
            None => compare(expected, &answer[..], &self.rules.comparison)
                .doing("comparing the output")?
                .map(|mismatch| mismatch.message),
        };
        Ok(reason.map(|reason| Dispute { reason, answer: Some(answer) }))
    }
}

/// Asks both ways round, since a checker may trust its answer file, or accept what betters it.
fn checker_objects(checker: &Referee, input: &Input, expected: &[u8], printed: &[u8]) -> Result<Option<String>> {
    if expected == printed {
        return Ok(None);
    }
    let (expected, printed) = (Input::copy_of(expected)?, Input::copy_of(printed)?);
    for (subject, output, answer) in
        [("the expected output", &expected, &printed), ("the reference's output", &printed, &expected)]
    {
        let ruling = checker.check(&Papers { input, answer, args: &[] }, output)?;
        if ruling.verdict.is_failure() {
            return Ok(Some(format!("{subject} gets {}: {}", ruling.verdict, ruling.message)));
        }
        if let (Verdict::Accepted, Some(Credit::Fraction(share @ ..1.0))) = (ruling.verdict, ruling.credit) {
            return Ok(Some(format!("{subject} gets only {}% of the points", text::number(share * 100.0))));
        }
    }
    Ok(None)
}
