//! `judge stress`

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use super::{seconds, status_line, warn_of_ungrouped};
use crate::{
    Judge, Problem, Submission,
    cli::{
        Exit, Session, output,
        run::{ProgramOptions, RuleOptions},
        session::load_problem,
    },
    error::{Result, bail},
    hunt::stress::Stress,
    model::Source,
    render,
};

#[derive(clap::Args)]
pub(in crate::cli) struct Options {
    /// A problem's id in the workspace, or the path of a folder, which may be empty
    problem: PathBuf,
    /// A source file, a folder of sources or an executable
    submission: PathBuf,
    /// The program whose answers are right [default: the reference]
    #[arg(long, value_name = "PROGRAM")]
    against: Option<PathBuf>,
    /// Prints an input when run as `PROGRAM SEED SIZE`, with SIZE from 1 to 100 [default: the problem's]
    #[arg(long, value_name = "PROGRAM")]
    generator: Option<PathBuf>,
    /// The first seed; each input takes the next
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How long to search and shrink, not counting builds
    #[arg(long, value_name = "N", default_value = "10", value_parser = seconds)]
    seconds: Duration,
    /// Add the input to the problem's tests
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    program: ProgramOptions,
}

impl Options {
    pub fn execute(self, session: &Session) -> Result<Exit> {
        let judge = session.judge()?;
        let mut problem = load_problem(&judge, &self.problem)?;
        let stated_rules = problem.rules.clone();
        self.rules.apply(&mut problem);
        if self.save {
            // Better refused now than after the search.
            problem.new_test_paths("stress")?;
        }
        let reference = match (&self.against, problem.reference()) {
            (Some(path), _) => Submission::path(session.existing(path)),
            (None, Ok(reference)) => reference,
            (None, Err(_)) => bail!("{} has no reference solution; name a right program with --against", problem.id),
        };
        let generator = self.generator.map(|path| generator_at(&judge, &problem, &session.existing(&path)));
        let submission = self.program.apply(Submission::path(session.existing(&self.submission)), session);

        let status = status_line("stress");
        let generator = generator.transpose()?;
        let stress = Stress {
            problem: &problem,
            stated_rules: &stated_rules,
            submission: &submission,
            reference: &reference,
            generator: generator.as_ref(),
            first_seed: self.seed,
            time: self.seconds,
            on_progress: &status,
        };
        let findings = judge.pool.install(|| stress.run(&judge.workshop))?;
        drop(status);
        let findings = match findings {
            Ok(findings) => findings,
            Err(error) => {
                match session.json {
                    true => output::print_json(&render::stress::compile_error_json(&error.0))?,
                    false => output::print(render::stress::compile_error(&error.0)),
                }
                return Ok(Exit::No);
            }
        };
        findings.warnings.iter().for_each(output::warn);
        // A failure to save must not cost the user the counterexample.
        let saved = findings.counterexample.as_ref().filter(|_| self.save).map(|found| found.save(&problem));
        let shown = saved.as_ref().and_then(|saved| saved.as_ref().ok());
        match session.json {
            true => output::print_json(&render::stress::json(&findings, shown))?,
            false => output::print(render::stress::terminal(&findings, shown)),
        }
        if saved.transpose()?.is_some() {
            warn_of_ungrouped(&judge, &problem, "stress");
        }
        Ok(Exit::yes_if(findings.counterexample.is_none()))
    }
}

/// A generator in source form may include what the problem's own tools may.
fn generator_at(judge: &Judge, problem: &Problem, path: &Path) -> Result<Submission> {
    let label = path.display().to_string();
    match problem.authoring.generator.iter().chain(&problem.authoring.validators).next() {
        Some(tool) if judge.workshop.languages.of_file(&label).is_some() => {
            Ok(Submission::source(Source { library: tool.library.clone(), ..Source::at(path, label)? }))
        }
        _ => Ok(Submission::path(path)),
    }
}
