//! `judge worker`, and the grader's side of `judge grade --server`.

pub(super) use commands::grade_on_server;

use super::{Exit, Session};
use crate::error::Result;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Take jobs from `judge grade --server`, until stopped
    Worker(Worker),
}

#[derive(clap::Args)]
pub(super) struct Worker {
    /// The NATS server, such as nats://HOST:4222
    #[arg(long, value_name = "URL")]
    server: String,
    /// What results call this worker [default: HOST-PID]
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    name: Option<String>,
}

impl Command {
    pub fn execute(self, session: &Session) -> Result<Exit> {
        let Self::Worker(Worker { server, name }) = self;
        commands::work(session, &server, name)
    }
}

#[cfg(not(feature = "cluster"))]
mod commands {
    use super::{Exit, Result, Session};
    use crate::{Judge, error::Error, grade::Batch};

    const ABSENT: &str = "this judge was built without the cluster feature; \
        in its source folder, run `cargo install --path . --features cluster`";

    pub fn work(_: &Session, _server: &str, _name: Option<String>) -> Result<Exit> {
        Err(Error::new(ABSENT))
    }

    pub fn grade_on_server(_: &Judge, _server: &str, _: &Batch, _: &indicatif::ProgressBar) -> Result<()> {
        Err(Error::new(ABSENT))
    }
}

#[cfg(feature = "cluster")]
mod commands {
    use std::{cell::RefCell, collections::HashSet, sync::Arc};

    use indicatif::ProgressBar;
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    use super::{Exit, Result, Session};
    use crate::{
        Judge, Report, Sandbox,
        cli::output,
        cluster::{self, Event, Progress},
        config::SandboxChoice,
        error::{Context, bail},
        exec::Isolation,
        grade::Batch,
        text,
    };

    pub fn work(session: &Session, server: &str, name: Option<String>) -> Result<Exit> {
        let stop = Arc::default();
        signal_hook::flag::register(SIGTERM, Arc::clone(&stop)).doing("listening for SIGTERM")?;
        let judge = sandboxed_judge(session)?;
        let host = || rustix::system::uname().nodename().to_string_lossy().into_owned();
        let name = text::escape_line(name.unwrap_or_else(|| format!("{}-{}", host(), std::process::id())));
        let slots = text::count(judge.pool.current_num_threads(), "job");
        output::note(format_args!("worker {name}: {slots} at once, sandbox {}", judge.isolation()?));

        let jobs = cluster::work(judge, server, name.clone(), &stop, show)?;
        if session.json {
            output::print_json(&serde_json::json!({"schema": Report::SCHEMA, "worker": name, "jobs": jobs}))?;
        } else {
            output::print(format!("{name} finished {}\n", text::count(jobs, "job")));
        }
        Ok(Exit::Yes)
    }

    fn sandboxed_judge(session: &Session) -> Result<Judge> {
        const ALWAYS: &str = "a worker runs other people's code, and so always uses a sandbox";
        if session.sandbox == Some(SandboxChoice::Off) {
            bail!("{ALWAYS}; leave out --sandbox off");
        }
        let mut required = session.clone();
        required.sandbox = Some(SandboxChoice::Required);
        let judge = required.judge_with(Sandbox::Required, &[SIGINT, SIGHUP])?;
        if !judge.isolation().is_ok_and(|isolation| isolation != Isolation::Off) {
            bail!("{ALWAYS}, and none works here ({})", judge.workshop.runner.refusals().join("; "));
        }
        Ok(judge)
    }

    fn show(event: Event) {
        match event {
            Event::Connected(server) => output::note(format_args!("taking jobs from {}", text::escape_line(server))),
            Event::Judged(Report { verdict, problem, submission, .. }) => {
                output::note(text::escape_line(format!("{verdict:<3} {problem} {submission}")))
            }
            Event::Stopping => output::note("stopping after the jobs under way; SIGINT stops at once"),
            Event::Warning(message) => output::warn(message),
        }
    }

    /// Hands a batch to the workers on a server, and shows them on `bar`.
    pub fn grade_on_server(judge: &Judge, server: &str, batch: &Batch, bar: &ProgressBar) -> Result<()> {
        let known = RefCell::new(HashSet::new());
        cluster::grade(judge, server, batch, &|progress| match progress {
            Progress::Warning(message) => bar.suspend(|| output::warn(message)),
            Progress::Workers { names, running } => {
                let workers = text::count(names.len(), "worker");
                let line = text::escape_line(format!("{workers}, {running} running: {}", names.join(", ")));
                // A log gets a line only when the workers change.
                let names = HashSet::from_iter(names);
                if known.replace(names.clone()) != names && bar.is_hidden() && !names.is_empty() {
                    output::note(text::clip(&line, 200));
                }
                bar.set_message(line);
            }
        })
    }
}
