//! `judge harden`

use std::{path::PathBuf, time::Duration};

use super::{seconds, status_line, warn_of_ungrouped};
use crate::{
    cli::{Exit, Session, output, session::load_problem},
    error::Result,
    hunt::harden::Harden,
    render,
};

#[derive(clap::Args)]
pub(in crate::cli) struct Options {
    /// A problem's id in the workspace, or the path of a folder or a package
    problem: PathBuf,
    /// Start from the samples alone, and report how many known wrong answers the result catches
    #[arg(long)]
    from_samples: bool,
    /// The first seed; each input takes the next
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How long to take, not counting the builds of the problem's own programs
    #[arg(long, value_name = "N", default_value = "60", value_parser = seconds)]
    seconds: Duration,
    /// Add the new tests to the problem
    #[arg(long)]
    save: bool,
}

impl Options {
    pub fn execute(self, session: &Session) -> Result<Exit> {
        let judge = session.judge()?;
        let whole = load_problem(&judge, &self.problem)?;
        if self.save {
            // Better refused now than after the search.
            whole.new_test_paths("harden")?;
        }
        let mut problem = whole.clone();
        if self.from_samples {
            problem.retain_tests(|name| whole.tests.iter().any(|test| test.public && test.name == name));
        }
        let status = status_line("harden");
        let harden = Harden {
            problem: &problem,
            save_to: self.save.then_some(&whole),
            from_samples: self.from_samples,
            first_seed: self.seed,
            time: self.seconds,
            on_progress: &status,
        };
        let assessment = judge.pool.install(|| harden.run(&judge.workshop))?;
        drop(status);
        if assessment.inputs.is_none() {
            output::warn(format_args!("{} has no generator, so no input was hunted for", problem.id));
        }
        if self.save {
            warn_of_ungrouped(&judge, &whole, "harden");
        }
        match session.json {
            true => output::print_json(&render::harden::json(&problem, &assessment))?,
            false => output::print(render::harden::terminal(&problem, &assessment)),
        }
        Ok(Exit::yes_if(!assessment.has_gap()))
    }
}
