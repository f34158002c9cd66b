//! Runs a problem's checker or interactor, and reads its ruling in either convention.

use std::{io::Read, os::fd::BorrowedFd};

use crate::{
    error::{Context, Result},
    exec::{Cell, Input, Outcome, Running, no_input},
    model::{Arbiter, Convention, Credit, MIB, Scale, Verdict},
    program::{Program, Workshop},
    text,
};

/// Room for the input, the answer, the output and the feedback. Only what is used costs memory.
const SCRATCH_BYTES: u64 = 4096 * MIB;
const LONGEST_MESSAGE: usize = 1000;
const INPUT: &str = "input.txt";
const OUTPUT: &str = "output.txt";
const ANSWER: &str = "answer.txt";
const FEEDBACK: &str = "feedback/";

/// What was decided about one test.
#[derive(Clone, Debug)]
pub(crate) struct Ruling {
    pub verdict: Verdict,
    pub message: String,
    pub credit: Option<Credit>,
}

impl Ruling {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, message: message.into(), credit: None }
    }

    /// It gives no credit at all.
    pub fn is_rejection(&self) -> bool {
        let earned = matches!(self.credit, Some(Credit::Fraction(score) | Credit::Points(score)) if score > 0.0);
        self.verdict != Verdict::Accepted && !earned
    }
}

/// One test, as a checker or an interactor is given it.
pub(crate) struct Papers<'a> {
    pub input: &'a Input,
    pub answer: &'a Input,
    pub args: &'a [String],
}

/// A built checker or interactor.
pub(crate) struct Referee<'a> {
    arbiter: &'a Arbiter,
    program: Program,
    interactive: bool,
}

impl<'a> Referee<'a> {
    pub fn build(workshop: &Workshop, arbiter: &'a Arbiter, interactive: bool) -> Result<Self> {
        Ok(Self { arbiter, program: workshop.build_tool(&arbiter.source)?, interactive })
    }

    pub fn arbiter(&self) -> &Arbiter {
        self.arbiter
    }

    /// Has a checker rule on a program's output.
    pub fn check(&self, papers: &Papers, output: &Input) -> Result<Ruling> {
        self.with_cell(papers, |cell| {
            let nothing;
            let stdin = match self.arbiter.convention {
                Convention::Kattis => output,
                Convention::Testlib => {
                    cell.put(OUTPUT, output.reader()?)?;
                    nothing = no_input()?;
                    &nothing
                }
            };
            let mut running = self.start(cell, papers, stdin.fd()?)?;
            let mut stdout = Vec::new();
            running.by_ref().take(4096).read_to_end(&mut stdout).doing("reading the checker's output")?;
            let outcome = running.finish()?;
            Ok(self.ruling(cell, &outcome, &stdout))
        })
    }

    /// Lends a cell that holds the test's files.
    pub fn with_cell<T>(&self, papers: &Papers, mut work: impl FnMut(&mut Cell) -> Result<T>) -> Result<T> {
        self.program.runner.with_cell(&self.program.view, SCRATCH_BYTES, |cell| {
            cell.put(INPUT, papers.input.reader()?)?;
            cell.put(ANSWER, papers.answer.reader()?)?;
            cell.make_folder(FEEDBACK)?;
            work(cell)
        })
    }

    pub fn start<'c>(&self, cell: &'c mut Cell, papers: &Papers, stdin: BorrowedFd) -> Result<Running<'c>> {
        let files = match self.arbiter.convention {
            Convention::Testlib => [INPUT, OUTPUT, ANSWER],
            Convention::Kattis => [INPUT, ANSWER, FEEDBACK],
        };
        // Whole paths, since a script may change its folder.
        let files = files.map(|name| cell.path_inside(name).to_string_lossy().into_owned());
        let args = [&files[..], &self.arbiter.args, papers.args].concat();
        let mut launch = self.program.launch(&args, self.arbiter.limits);
        launch.in_conversation = self.interactive;
        cell.start(launch, stdin)
    }

    /// What a testlib interactor wrote for the checker.
    pub fn written_output(&self, cell: &Cell) -> Result<Input> {
        cell.take(OUTPUT).map_or_else(no_input, Input::copy_of)
    }

    /// Whether an interactor that ended so has accepted the program, wholly or in part.
    pub fn gives_credit(&self, outcome: &Outcome) -> bool {
        match (self.arbiter.convention, outcome.exit_code()) {
            (Convention::Testlib, Some(code)) => {
                matches!(self.testlib_ruling(code, message(&outcome.stderr)), Some(Ok(ruling)) if !ruling.is_rejection())
            }
            (_, code) => code == Some(42),
        }
    }

    /// Run-times exit with 1 on an uncaught exception, a syntax error or an error returned from
    /// Rust's `main`. None of those may pass for a rejection.
    fn has_crashed(&self, outcome: &Outcome) -> bool {
        let stderr = self.program.stderr(outcome);
        let last_line = stderr.lines().last().unwrap_or_default();
        let in_rust = self.program.language.as_ref().is_some_and(|language| language.id == "rust");
        self.program.uncaught(outcome).is_some()
            || ["SyntaxError: ", "IndentationError: ", "TabError: "].iter().any(|start| last_line.starts_with(start))
            || (in_rust && last_line.starts_with("Error: "))
    }

    pub fn ruling(&self, cell: &Cell, outcome: &Outcome, stdout: &[u8]) -> Ruling {
        let ruling = match (outcome.exit_code(), self.arbiter.convention) {
            (Some(1), Convention::Testlib) if self.has_crashed(outcome) => None,
            (Some(code), Convention::Testlib) => {
                self.testlib_ruling(code, message(if outcome.stderr.is_empty() { stdout } else { &outcome.stderr }))
            }
            (Some(code), Convention::Kattis) => self.kattis_ruling(code, cell, outcome),
            (None, _) => None,
        };
        let ruling = ruling.unwrap_or_else(|| Err(self.program.ending(outcome, self.arbiter.limits)));
        let role = if self.interactive { "interactor" } else { "checker" };
        let mut ruling = ruling.unwrap_or_else(|fault| Ruling::new(Verdict::JudgeError, format!("the {role} {fault}")));
        if ruling.message.is_empty() && ruling.verdict.is_failure() {
            ruling.message = format!("the {role} rejected it, and gave no reason");
        }
        ruling
    }

    /// `None` for an exit status that means nothing; an error is a phrase about the referee.
    fn testlib_ruling(&self, code: i32, message: String) -> Option<Result<Ruling, String>> {
        let partial = |credit| {
            let full = matches!(credit, Credit::Points(f64::MIN_POSITIVE..) | Credit::Fraction(1.0..));
            let verdict = if full { Verdict::Accepted } else { Verdict::WrongAnswer };
            Ruling { verdict, message: message.clone(), credit: Some(credit) }
        };
        let percent =
            message.strip_prefix("partially correct (").and_then(|rest| rest.split_once(')')?.0.parse::<u8>().ok());
        Some(match (code, percent) {
            // `_pc(n)` exits with n, so only its words tell it from the other codes.
            (_, Some(percent @ ..=100)) => Ok(partial(Credit::Fraction(f64::from(percent) / 100.0))),
            (0, _) => Ok(Ruling::new(Verdict::Accepted, message)),
            (1 | 2 | 4 | 8, _) => Ok(Ruling::new(Verdict::WrongAnswer, message)),
            (3, _) => Err(format!("found a fault in the problem: {message}")),
            (7, _) => self.credit(message.trim_start_matches("points")).map(partial),
            (42 | 43, _) => {
                Err(format!("exited with status {code}; if that is its ruling, set convention = \"kattis\""))
            }
            _ => return None,
        })
    }

    fn kattis_ruling(&self, code: i32, cell: &Cell, outcome: &Outcome) -> Option<Result<Ruling, String>> {
        let feedback = |name: &str| {
            let mut bytes = Vec::new();
            cell.take(&format!("{FEEDBACK}{name}"))?.take(8 << 10).read_to_end(&mut bytes).ok()?;
            Some(message(&bytes))
        };
        let said =
            ["judgemessage.txt", "teammessage.txt"].into_iter().filter_map(feedback).find(|said| !said.is_empty());
        let said = said.unwrap_or_else(|| message(&outcome.stderr));
        let credit = match (code, feedback("score.txt"), feedback("score_multiplier.txt")) {
            // Real validators write a score and then reject; the rejection stands.
            (43, ..) => return Some(Ok(Ruling::new(Verdict::WrongAnswer, said))),
            (42, ..) if feedback("nextpass.in").is_some() => {
                Err("asks for another pass, and multi-pass problems aren't supported".into())
            }
            (42, None, None) => Ok(None),
            (42, ..) if self.arbiter.scale == Scale::Ignored => Ok(None),
            (42, Some(score), None) => self.credit(&score).map(Some),
            (42, None, Some(multiplier)) => fraction(&multiplier, 1.0).map(Some),
            (42, Some(_), Some(_)) => Err("wrote both score.txt and score_multiplier.txt".into()),
            _ => return None,
        };
        Some(credit.map(|credit| Ruling { verdict: Verdict::Accepted, message: said, credit }))
    }

    fn credit(&self, words: &str) -> Result<Credit, String> {
        match self.arbiter.scale {
            Scale::OutOf(full) => fraction(words, full),
            Scale::Points => score(words).map(Credit::Points),
            Scale::Ignored => Ok(Credit::Fraction(1.0)),
        }
    }
}

fn message(bytes: &[u8]) -> String {
    text::clip(text::escape_prose(bytes).trim(), LONGEST_MESSAGE)
}

fn score(words: &str) -> Result<f64, String> {
    let word = words.split_whitespace().next().unwrap_or_default();
    word.parse()
        .ok()
        .filter(|score: &f64| score.is_finite())
        .ok_or_else(|| format!("gave the score {word:?}, which is no number"))
}

fn fraction(words: &str, full: f64) -> Result<Credit, String> {
    match score(words)? {
        score if (0.0..=full).contains(&score) => Ok(Credit::Fraction(score / full)),
        score => Err(format!("gave the score {score}, which is not from 0 to {full}")),
    }
}
