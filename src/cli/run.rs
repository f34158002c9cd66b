//! `judge run`

use std::{
    env,
    ffi::OsString,
    io::{self, IsTerminal, Read},
    path::{Path, PathBuf},
};

use globset::{Glob, GlobSetBuilder};

use super::{Exit, Session, output, session::load_problem, watch};
use crate::{
    Judge, Problem, Submission, Verdict,
    config::{Epsilon, Mebibytes, Seconds},
    error::{Context, Error, Result, bail},
    exec::Input,
    grade::{Examiner, Options},
    model::Spacing,
    render::{self, style},
    text,
};

#[derive(clap::Args)]
pub(super) struct Run {
    /// A problem's id in the workspace, or the path of a folder or a package
    problem: PathBuf,
    /// A source file, a folder of sources or an executable [default: the reference]
    submission: Option<PathBuf>,
    /// A command to judge in place of a submission
    #[arg(last = true, conflicts_with_all = ["submission", "language"])]
    command: Vec<OsString>,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    program: ProgramOptions,
    /// Run only the tests whose names match; may be repeated
    #[arg(long, value_name = "GLOB")]
    test: Vec<String>,
    /// Skip every test after the first failure
    #[arg(long)]
    fail_fast: bool,
    /// Run on this one input (- for standard input), and show what the program prints
    #[arg(long, value_name = "FILE", conflicts_with_all = ["test", "fail_fast"])]
    input: Option<PathBuf>,
    /// Run again whenever the submission or the problem is saved
    #[arg(long)]
    watch: bool,
    /// List every test
    #[arg(short, long)]
    verbose: bool,
}

/// The flags that override a problem's rules.
#[derive(clap::Args)]
pub(super) struct RuleOptions {
    /// CPU time for each test, with no allowance for the language
    #[arg(long, value_name = "SECONDS", value_parser = number::<Seconds>)]
    time_limit: Option<Seconds>,
    /// Resident memory, with no allowance for the language
    #[arg(long, value_name = "MIB", value_parser = number::<Mebibytes>)]
    memory_limit: Option<Mebibytes>,
    /// How much whitespace matters
    #[arg(long, value_name = "MODE", ignore_case = true)]
    compare: Option<Spacing>,
    /// Accept numbers within this absolute or relative error
    #[arg(long, value_name = "EPS", value_parser = number::<Epsilon>)]
    tolerance: Option<Epsilon>,
    /// Take upper and lower case as the same
    #[arg(long)]
    ignore_case: bool,
}

/// The flags that describe a submission.
#[derive(clap::Args)]
pub(super) struct ProgramOptions {
    /// The submission's language, in place of the one that its extension implies
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Let the program read PATH, less any answers in it; may be repeated
    #[arg(long, value_name = "PATH")]
    allow: Vec<PathBuf>,
}

fn number<T: TryFrom<f64, Error = String>>(word: &str) -> Result<T, String> {
    word.parse::<f64>().map_err(|_| "it must be a plain number".to_owned())?.try_into()
}

impl RuleOptions {
    pub fn apply(&self, problem: &mut Problem) {
        self.time_limit.inspect(|time| problem.set_time_limit(time.0));
        self.memory_limit.inspect(|size| problem.set_memory_limit(size.0));
        let own = problem.tests.iter_mut().filter_map(|test| test.comparison.as_mut());
        for comparison in own.chain([&mut problem.rules.comparison]) {
            comparison.spacing = self.compare.unwrap_or(comparison.spacing);
            comparison.tolerance = self.tolerance.map(|epsilon| epsilon.0).or(comparison.tolerance);
            comparison.ignore_case |= self.ignore_case;
        }
        let compares = self.compare.is_some() || self.tolerance.is_some() || self.ignore_case;
        if compares && (problem.rules.checker.is_some() || problem.rules.interactor.is_some()) {
            output::warn(format_args!(
                "{} is judged by a program of its own, so the comparison flags do nothing",
                problem.id
            ));
        }
    }
}

impl ProgramOptions {
    pub fn apply(&self, submission: Submission, session: &Session) -> Submission {
        let submission = self.language.iter().fold(submission, Submission::language);
        self.allow.iter().fold(submission, |submission, path| submission.allow(session.existing(path)))
    }
}

impl Run {
    pub fn execute(self, session: &Session) -> Result<Exit> {
        if !self.watch {
            return self.once(session);
        }
        if self.input.as_deref() == Some(Path::new("-")) {
            bail!("--watch can't read standard input again; give --input a file");
        }
        let judge = session.judge()?;
        let problem = judge.locate(&self.problem)?;
        let named = self.submission.iter().chain(&self.input).cloned().chain(self.command.iter().map(PathBuf::from));
        let mut paths: Vec<PathBuf> = named.map(|path| session.existing(&path)).filter(|path| path.exists()).collect();
        paths.extend(judge.config.workspace.iter().map(|root| root.join(crate::config::FILE)));
        if self.submission.is_none() && self.command.is_empty() {
            let reference = judge.problem(&problem)?.authoring.reference;
            paths.extend(reference.into_iter().flat_map(|source| source.files).map(|file| file.path));
        }
        paths.push(problem);
        let cache = judge.workshop.store.root().to_owned();
        drop(judge);
        watch::rerun_on_change(&paths, &cache, || _ = self.once(session).map_err(|error| session.report(&error)))
    }

    fn once(&self, session: &Session) -> Result<Exit> {
        let judge = session.judge()?;
        let mut problem = load_problem(&judge, &self.problem)?;
        self.rules.apply(&mut problem);
        let submission = match (&self.submission, &self.command[..]) {
            (Some(path), _) => Submission::path(session.existing(path)),
            (None, []) => problem.reference()?,
            (None, words) => Submission::command(words.iter().map(|word| session.existing(word.as_ref()))),
        };
        let submission = self.program.apply(submission, session);
        if let Some(input) = &self.input {
            return run_on_input(&judge, &problem, &submission, &session.existing(input), session.json);
        }
        select_tests(&mut problem, &self.test)?;

        let bar = output::progress("judging", problem.tests.len());
        let options = Options { fail_fast: self.fail_fast, on_case: Some(&|_| bar.inc(1)), ..Options::default() };
        let report = judge.grade(&problem, &submission, options)?;
        drop(bar);
        match session.json {
            true => output::print_json(&report)?,
            false => output::print(render::report::terminal(&report, self.verbose, rerun_command)),
        }
        Ok(if report.has_judge_error() { Exit::NoAnswer } else { Exit::yes_if(report.verdict == Verdict::Accepted) })
    }
}

fn select_tests(problem: &mut Problem, patterns: &[String]) -> Result<()> {
    let mut globs = GlobSetBuilder::new();
    for pattern in patterns {
        // A test's own name always selects it, whatever marks it holds.
        let is_name = problem.test_names().any(|name| name == pattern);
        let glob = Glob::new(&if is_name { globset::escape(pattern) } else { pattern.clone() }).map_err(Error::new)?;
        let matcher = glob.compile_matcher();
        if !problem.test_names().any(|name| matcher.is_match(name)) {
            let hint = text::nearest(pattern, problem.test_names()).map(|name| format!("; the nearest is {name}"));
            bail!("no test of {} matches --test {pattern}{}", problem.folder.display(), hint.unwrap_or_default());
        }
        globs.add(glob);
    }
    let globs = globs.build().map_err(Error::new)?;
    if !patterns.is_empty() {
        problem.retain_tests(|name| globs.is_match(name));
    }
    Ok(())
}

/// This command line, for one test.
fn rerun_command(test: &str) -> String {
    let given: Vec<String> = env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let (options, command) = given.split_at(given.iter().position(|word| word == "--").unwrap_or(given.len()));
    let selects = |at: usize| {
        options[at] == "--test" || options[at].starts_with("--test=") || (at > 0 && options[at - 1] == "--test")
    };
    let kept = (0..options.len()).filter(|&at| !selects(at) && options[at] != "--watch").map(|at| options[at].as_str());
    let joined = format!("--test={test}");
    let selection = if test.starts_with('-') { vec![joined.as_str()] } else { vec!["--test", test] };
    style::shell_command(["judge"].into_iter().chain(kept).chain(selection).chain(command.iter().map(String::as_str)))
}

/// The user's own input, from a file or from standard input, cleaned as a test would be.
pub(super) fn read_input(path: &Path, raw: bool) -> Result<Vec<u8>> {
    const MOST_MIB: u64 = 512;
    let (source, name): (Box<dyn Read>, _) = match (path == Path::new("-"), raw) {
        (false, _) => (text::open_data(path, raw)?, path),
        (true, true) => (Box::new(io::stdin()), Path::new("standard input")),
        (true, false) => (Box::new(text::cleaned(io::stdin())), Path::new("standard input")),
    };
    let mut bytes = Vec::new();
    if source.take((MOST_MIB << 20) + 1).read_to_end(&mut bytes).at(name)? as u64 > MOST_MIB << 20 {
        bail!("{}: an input may hold at most {MOST_MIB} MiB", name.display());
    }
    Ok(bytes)
}

fn run_on_input(judge: &Judge, problem: &Problem, submission: &Submission, input: &Path, json: bool) -> Result<Exit> {
    let workshop = &judge.workshop;
    let input = Input::copy_of(&read_input(input, problem.rules.raw)?[..])?;
    let program = match workshop.build(&workshop.plan_under(submission, &problem.rules)?)? {
        Ok(program) => program,
        Err(error) => {
            match json {
                true => output::print_json(
                    &serde_json::json!({"schema": 1, "verdict": Verdict::CompileError, "message": error.0}),
                )?,
                false => {
                    output::note(format_args!("{}\n{} compile error", error.0, style::verdict(Verdict::CompileError)))
                }
            }
            return Ok(Exit::No);
        }
    };
    let examiner = Examiner::new(workshop, &problem.rules, program)?;
    if problem.rules.interactor.is_some() {
        bail!("{} is interactive, so its input is the interactor's; add it as a test with `judge add`", problem.id);
    }
    let (printed, outcome) = examiner.output(&[], &input)?;
    let failure = examiner.failure(&outcome);
    let (cpu_ms, memory_kib) = (outcome.cpu.as_micros() as f64 / 1000.0, outcome.memory_bytes >> 10);
    let stderr = examiner.program.stderr(&outcome);
    if json {
        output::print_json(&serde_json::json!({
            "schema": 1,
            "verdict": failure.as_ref().map(|failure| failure.verdict),
            "message": failure.as_ref().map_or("", |failure| &failure.message),
            "output": String::from_utf8_lossy(&printed),
            "stderr": stderr,
            "cpu_ms": cpu_ms,
            "wall_ms": outcome.wall.as_micros() as f64 / 1000.0,
            "memory_kib": memory_kib,
        }))?;
    } else {
        match io::stdout().is_terminal() {
            true => output::print(text::escape_prose(&printed) + "\n"),
            false => output::print_bytes(&printed),
        }
        let stderr = if stderr.is_empty() { stderr } else { style::block("standard error", &stderr) };
        let ending = failure
            .as_ref()
            .map_or("finished".into(), |failure| format!("{} {}", style::verdict(failure.verdict), failure.message));
        output::note(format_args!("{stderr}{ending} ({}, {})", style::time(cpu_ms), style::memory(memory_kib)));
    }
    Ok(match failure {
        Some(failure) if failure.verdict == Verdict::JudgeError => Exit::NoAnswer,
        failure => Exit::yes_if(failure.is_none()),
    })
}
