//! A problem's own programs at work: its validators, generators and reference.

use std::path::PathBuf;

use crate::{
    error::{Error, Result, bail},
    exec::{Input, no_input},
    grade::{Answer, Examiner},
    model::{Limits, Member, Problem, Submission, Test, Verdict},
    package::check_test_name,
    program::{Program, Workshop},
    store, text,
};

const TOOL_LIMITS: Limits = Limits::new(30, 1536, 256);

/// `Err` holds the validator's reason, escaped.
pub(crate) type Legality = Result<(), String>;

pub(crate) struct Validators {
    programs: Vec<Program>,
    exit_42: bool,
}

impl Validators {
    pub fn build(workshop: &Workshop, problem: &Problem) -> Result<Self> {
        let programs =
            problem.authoring.validators.iter().map(|source| workshop.build_tool(source)).collect::<Result<_>>()?;
        Ok(Self { programs, exit_42: problem.authoring.validators_exit_42 })
    }

    /// With none, every input passes.
    pub fn is_empty(&self) -> bool {
        self.programs.is_empty()
    }

    /// A validator may refuse by failing an assertion. One that passes a limit has failed itself.
    pub fn check(&self, input: &Input, args: &[String]) -> Result<Legality> {
        for program in &self.programs {
            let (stdout, outcome) = program.capture(args, input, TOOL_LIMITS)?;
            if outcome.exceeded.is_some() {
                bail!("the validator {} {}", program.label, program.ending(&outcome, TOOL_LIMITS));
            }
            if outcome.exit_code() == Some(42) || (outcome.succeeded() && !self.exit_42) {
                continue;
            }
            let said =
                [program.uncaught(&outcome).unwrap_or_default(), program.stderr(&outcome), text::escape_prose(stdout)];
            let reason = said.iter().find_map(|said| said.lines().next()).map(|line| text::clip(line, 200));
            return Ok(Err(
                reason.unwrap_or_else(|| format!("{} {}", program.label, program.ending(&outcome, TOOL_LIMITS)))
            ));
        }
        Ok(Ok(()))
    }
}

/// Runs `generator SEED ARGS…`. Its failure is an error.
pub(crate) fn generate(generator: &Program, seed: u64, args: &[String]) -> Result<Vec<u8>> {
    let args = [&[seed.to_string()], args].concat();
    let (input, outcome) = generator.capture(&args, &no_input()?, TOOL_LIMITS)?;
    if !outcome.succeeded() {
        bail!("the generator `{} {}` {}", generator.label, args.join(" "), generator.ending(&outcome, TOOL_LIMITS));
    }
    Ok(input)
}

/// A trusted program that makes expected outputs.
pub(crate) struct Solver<'a> {
    pub examiner: Examiner<'a>,
    interactive: bool,
    checked: bool,
}

impl<'a> Solver<'a> {
    /// It is an error if it doesn't compile.
    pub fn build(workshop: &'a Workshop, problem: &'a Problem, solution: &Submission) -> Result<Self> {
        let program = workshop
            .build(&workshop.plan_under(solution, &problem.rules)?)?
            .map_err(|error| error.into_error(&solution.label()))?;
        let rules = &problem.rules;
        Ok(Self {
            examiner: Examiner::new(workshop, rules, program)?,
            interactive: rules.interactor.is_some(),
            checked: rules.checker.is_some(),
        })
    }

    /// The expected output for an input; in an interactive problem it is empty. It is an error if
    /// the solver fails, or if the problem's checker or interactor rejects it.
    pub fn answer(&self, input: &Input) -> Result<Vec<u8>> {
        let failed = |verdict, message: &str| {
            Error::new(format_args!("{} gets {verdict}: {message}", self.examiner.program.label))
        };
        let mut answer = Vec::new();
        if !self.interactive {
            let (output, outcome) = self.examiner.output(&[], input)?;
            if let Some(failure) = self.examiner.failure(&outcome) {
                return Err(failed(failure.verdict, &failure.message));
            }
            answer = output;
        }
        if self.interactive || self.checked {
            let result = self.examiner.judge(&Test::default(), input, Answer::Bytes(&answer))?;
            if result.verdict != Verdict::Accepted {
                return Err(failed(result.verdict, &result.message));
            }
        }
        Ok(answer)
    }
}

impl Problem {
    /// It is an error for a package that isn't ours.
    pub(super) fn own_tests_folder(&self) -> Result<&PathBuf> {
        let Some(folder) = &self.authoring.tests_folder else {
            bail!("{} is a package, which the judge never alters; `judge import` makes a copy that it can", self.id);
        };
        Ok(folder)
    }

    /// The names of the hidden tests that earn no points, since no group holds them.
    pub(crate) fn ungrouped_tests(&self) -> impl Iterator<Item = &str> {
        self.scoring.iter().flat_map(|root| &root.members).filter_map(|member| match *member {
            Member::Test { index, worth: 0.0 } if !self.tests[index].public => Some(self.tests[index].name.as_str()),
            _ => None,
        })
    }

    /// Where a new test's input and answer go. It is an error for a package that isn't ours.
    pub(crate) fn new_test_paths(&self, name: &str) -> Result<[PathBuf; 2]> {
        check_test_name(name)?;
        let folder = self.own_tests_folder()?;
        // A bare folder's tests are named from its `tests` folder only while all of them are in it.
        let holds_all = |inner: &PathBuf| self.tests.iter().all(|test| test.input.starts_with(inner));
        let inner = ["tests", "test"].into_iter().map(|inner| folder.join(inner)).find(holds_all);
        let folder = inner.as_ref().filter(|_| !self.tests.is_empty()).unwrap_or(folder);
        Ok(["in", "out"].map(|extension| folder.join(format!("{name}.{extension}"))))
    }
}

/// Whether no test, recipe or file has the name, in any letter case.
pub(crate) fn name_is_free(problem: &Problem, name: &str) -> Result<bool> {
    let mut names = problem.test_names().chain(problem.authoring.recipes.iter().map(|recipe| recipe.name.as_str()));
    Ok(!names.any(|taken| taken.eq_ignore_ascii_case(name))
        && !problem.new_test_paths(name)?.iter().any(|path| path.exists()))
}

/// `STEM-N`, with the first free N.
pub(super) fn free_name(problem: &Problem, stem: &str) -> Result<String> {
    let mut number = 1;
    while !name_is_free(problem, &format!("{stem}-{number}"))? {
        number += 1;
    }
    Ok(format!("{stem}-{number}"))
}

/// Writes a new pair, both files or neither, as `STEM-N` with the first free N. Returns its name.
pub(crate) fn save_test(problem: &Problem, stem: &str, input: &[u8], answer: &[u8]) -> Result<String> {
    let name = free_name(problem, stem)?;
    let [input_path, answer_path] = problem.new_test_paths(&name)?;
    store::create_files(&[(&answer_path, answer), (&input_path, input)])?;
    Ok(name)
}
