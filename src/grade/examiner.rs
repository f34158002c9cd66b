//! Runs one program on one test, and turns the facts into a verdict.

use std::{
    io::{self, Read},
    path::Path,
};

use crate::{
    check::{Papers, Referee, Ruling},
    compare::compare,
    error::{Context, Result},
    exec::{Exceeded, Input, Outcome, no_input},
    interact::converse,
    model::{CaseResult, Evidence, Limits, Rules, Test, Verdict},
    program::{Program, Workshop, scratch_bytes},
    text,
};

/// An input is shown if it is no longer than this, in bytes and in lines.
const SHORT_INPUT: (u64, usize) = (1000, 15);

/// A test's expected output.
#[derive(Clone, Copy)]
pub(crate) enum Answer<'a> {
    File(&'a Path),
    Bytes(&'a [u8]),
}

/// A program, with all that is needed to judge it on any test of one problem.
pub(crate) struct Examiner<'a> {
    workshop: &'a Workshop,
    rules: &'a Rules,
    pub program: Program,
    /// With the language's allowance.
    pub limits: Limits,
    checker: Option<Referee<'a>>,
    interactor: Option<Referee<'a>>,
}

impl<'a> Examiner<'a> {
    /// Builds the problem's checker and interactor, if it has them.
    pub fn new(workshop: &'a Workshop, rules: &'a Rules, program: Program) -> Result<Self> {
        let referee = |arbiter: &'a Option<_>, interactive| {
            arbiter.as_ref().map(|arbiter| Referee::build(workshop, arbiter, interactive)).transpose()
        };
        let (checker, interactor) = (referee(&rules.checker, false)?, referee(&rules.interactor, true)?);
        Ok(Self { workshop, rules, limits: program.limits(rules), program, checker, interactor })
    }

    /// Judges one of the problem's tests. A failure of the judge's own is the verdict `JE`.
    pub fn judge_test(&self, test: &Test) -> CaseResult {
        let input = text::open_data(&test.input, self.rules.raw).and_then(Input::copy_of);
        let result = input.and_then(|input| self.judge(test, &input, Answer::File(&test.answer)));
        result
            .unwrap_or_else(|error| CaseResult::bare(&test.name, Verdict::JudgeError, text::escape(error.to_string())))
    }

    /// Judges any input. `test` gives only the name and the settings.
    pub fn judge(&self, test: &Test, input: &Input, answer: Answer) -> Result<CaseResult> {
        let mut evidence = Evidence::default();
        let (outcome, mut ruling) =
            self.workshop.gate.pass(self.limits.memory_bytes, || match (&self.interactor, &self.checker) {
                (Some(interactor), _) => self.by_interactor(interactor, test, input, answer, &mut evidence),
                (None, Some(checker)) => self.by_checker(checker, test, input, answer, &mut evidence),
                (None, None) => self.by_comparison(test, input, answer, &mut evidence),
            })?;
        let failed = ruling.verdict.is_failure();
        if failed {
            let refusal =
                outcome.refused.as_ref().map(|refused| format!("the sandbox refused its attempt to {refused}"));
            for note in refusal.iter().chain(&self.program.note).chain(&self.program.advice(&outcome)) {
                ruling.message = format!("{}; {note}", ruling.message);
            }
            evidence.stderr = excerpt(&self.program.stderr(&outcome));
            evidence.input = short_text(input)?;
        }
        let milliseconds = |time: std::time::Duration| (time.as_micros() as f64 / 100.0).round() / 10.0;
        Ok(CaseResult {
            cpu_ms: milliseconds(outcome.cpu),
            wall_ms: milliseconds(outcome.wall),
            memory_kib: outcome.memory_bytes >> 10,
            credit: ruling.credit,
            evidence: failed.then(|| Box::new(evidence)),
            ..CaseResult::bare(&test.name, ruling.verdict, ruling.message)
        })
    }

    /// Runs the program on an input, as the problem's rules have it, and returns what it printed.
    pub fn output(&self, args: &[String], input: &Input) -> Result<(Vec<u8>, Outcome)> {
        self.run(args, input, |output| {
            let mut bytes = Vec::new();
            output.read_to_end(&mut bytes).doing("reading the program's output")?;
            Ok(bytes)
        })
    }

    /// The verdict that a run has earned whatever it printed, if any.
    pub fn failure(&self, outcome: &Outcome) -> Option<Ruling> {
        if outcome.succeeded() {
            return None;
        }
        let verdict = match outcome.exceeded {
            _ if self.program.has_vanished() => {
                return Some(Ruling::new(Verdict::JudgeError, "the cache was deleted during the run; run it again"));
            }
            None | Some(Exceeded::Scratch) if let Some(flag) = outcome.inherited_limit(self.limits) => {
                let ending = self.program.ending(outcome, self.limits);
                let advice = "which the judge inherited; run it from a shell without that limit";
                return Some(Ruling::new(
                    Verdict::JudgeError,
                    format!("{ending}; the cause may be `ulimit -{flag}`, {advice}"),
                ));
            }
            Some(Exceeded::Cpu | Exceeded::Wall) => Verdict::TimeLimitExceeded,
            Some(Exceeded::Memory) => Verdict::MemoryLimitExceeded,
            Some(Exceeded::Output | Exceeded::Scratch) => Verdict::OutputLimitExceeded,
            Some(Exceeded::Tasks) => Verdict::RuntimeError,
            Some(Exceeded::Patience) => Verdict::JudgeError,
            None => match self.program.memory_failure(outcome, self.limits) {
                Some(words) => return Some(Ruling::new(Verdict::MemoryLimitExceeded, words)),
                None => Verdict::RuntimeError,
            },
        };
        Some(Ruling::new(verdict, self.program.ending(outcome, self.limits)))
    }

    /// Gives `consume` the program's output, from its pipe or from the file that the problem names.
    fn run<T>(
        &self,
        args: &[String],
        input: &Input,
        mut consume: impl FnMut(&mut dyn Read) -> Result<T>,
    ) -> Result<(T, Outcome)> {
        let Rules { input_file, output_file, .. } = self.rules;
        let room =
            scratch_bytes(self.limits) + input_file.as_ref().map_or(0, |_| input.length().next_multiple_of(1 << 16));
        let nothing = input_file.as_ref().map(|_| no_input()).transpose()?;
        self.program.runner.with_cell(&self.program.view, room, |cell| {
            if let Some(name) = input_file {
                cell.put(name, input.reader()?)?;
            }
            let mut running =
                cell.start(self.program.launch(args, self.limits), nothing.as_ref().unwrap_or(input).fd()?)?;
            let Some(name) = output_file else {
                let consumed = consume(&mut running)?;
                return Ok((consumed, running.finish()?));
            };
            let mut outcome = running.finish()?;
            let Some(file) = cell.take(name) else { return Ok((consume(&mut io::empty())?, outcome)) };
            if file.metadata().at(name)?.len() > self.limits.output_bytes {
                outcome.exceeded = Some(Exceeded::Output);
            }
            Ok((consume(&mut file.take(self.limits.output_bytes))?, outcome))
        })
    }

    fn open(&self, answer: Answer<'a>) -> Result<Box<dyn Read + 'a>> {
        Ok(match answer {
            Answer::File(path) => text::open_data(path, self.rules.raw)?,
            Answer::Bytes(bytes) if self.rules.raw => Box::new(bytes),
            Answer::Bytes(bytes) => Box::new(text::cleaned(bytes)),
        })
    }

    fn by_comparison(
        &self,
        test: &Test,
        input: &Input,
        answer: Answer,
        evidence: &mut Evidence,
    ) -> Result<(Outcome, Ruling)> {
        let comparison = test.comparison.as_ref().unwrap_or(&self.rules.comparison);
        let (mismatch, outcome) = self.run(&test.args, input, |output| {
            compare(self.open(answer)?, output, comparison).doing("comparing the output")
        })?;
        let ruling = self.failure(&outcome).unwrap_or_else(|| {
            evidence.mismatch = mismatch;
            match (&evidence.mismatch, &self.rules.output_file) {
                (Some(mismatch), Some(name)) => {
                    Ruling::new(Verdict::WrongAnswer, format!("{name}, {}", mismatch.message))
                }
                (Some(mismatch), None) => Ruling::new(Verdict::WrongAnswer, &mismatch.message),
                (None, _) => Ruling::new(Verdict::Accepted, ""),
            }
        });
        Ok((outcome, ruling))
    }

    fn by_checker(
        &self,
        checker: &Referee,
        test: &Test,
        input: &Input,
        answer: Answer,
        evidence: &mut Evidence,
    ) -> Result<(Outcome, Ruling)> {
        let (output, outcome) = self.run(&test.args, input, |output| Input::copy_of(output))?;
        if let Some(failure) = self.failure(&outcome) {
            return Ok((outcome, failure));
        }
        let answer = Input::copy_of(self.open(answer)?)?;
        let ruling = checker.check(&Papers { input, answer: &answer, args: &test.arbiter_args }, &output)?;
        let start = text::escape(start_of(&output)?);
        evidence.output = start.lines().take(8).map(|line| text::clip(line, 100)).collect::<Vec<_>>().join("\n");
        Ok((outcome, ruling))
    }

    fn by_interactor(
        &self,
        interactor: &Referee,
        test: &Test,
        input: &Input,
        answer: Answer,
        evidence: &mut Evidence,
    ) -> Result<(Outcome, Ruling)> {
        let answer = Input::copy_of(self.open(answer)?)?;
        let papers = Papers { input, answer: &answer, args: &test.arbiter_args };
        let talk = converse(&self.program, &self.program.launch(&test.args, self.limits), interactor, &papers)?;
        evidence.transcript = talk.transcript;
        let rejected = talk.ruling.is_rejection();
        let ruling = match (self.failure(&talk.program), &self.checker) {
            _ if rejected && (talk.ruled_first || talk.interactor_hung) => talk.ruling,
            (Some(mut failure), _) => {
                if talk.program.exceeded == Some(Exceeded::Wall) && !talk.ruled_first {
                    let hint = if talk.program_spoke { "both sides were waiting" } else { "it had sent nothing" };
                    failure.message += &format!("; {hint}: flush the output after each line, and read every reply");
                }
                failure
            }
            (None, Some(checker)) if talk.ruling.verdict == Verdict::Accepted && talk.ruling.credit.is_none() => {
                checker.check(&papers, &talk.output)?
            }
            (None, _) => talk.ruling,
        };
        Ok((talk.program, ruling))
    }
}

fn start_of(data: &Input) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    data.reader()?.take(SHORT_INPUT.0).read_to_end(&mut bytes).doing("reading a test")?;
    Ok(bytes)
}

fn short_text(input: &Input) -> Result<Option<String>> {
    let text = (input.length() <= SHORT_INPUT.0).then(|| start_of(input)).transpose()?.map(text::escape);
    Ok(text.filter(|text| text.lines().count() <= SHORT_INPUT.1))
}

/// The first and the last few lines.
fn excerpt(stderr: &str) -> String {
    const EACH_END: usize = 4;
    let mut lines: Vec<String> = stderr.lines().map(|line| text::clip(line, 160)).collect();
    if lines.len() > 2 * EACH_END + 1 {
        lines.splice(EACH_END..lines.len() - EACH_END, ["…".to_owned()]);
    }
    lines.join("\n")
}
