//! `judge list`, `judge init` and `judge doctor`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{
    Exit, Session, output,
    session::{FATAL_SIGNALS, named_or_all},
};
use crate::{
    Problem, Sandbox, doctor,
    error::Result,
    exec::Isolation,
    model::MIB,
    package,
    render::{
        style::{self, BAD, BOLD, DIM, GOOD, paint},
        table::Table,
    },
    starter,
    text::{self, escape_line},
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// List the workspace's problems
    List,
    /// Make a workspace, with the starter problems and an example class
    Init {
        /// Where to make it [default: the current folder]
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
    },
    /// Say which languages and which sandbox work on this machine
    Doctor,
}

impl Command {
    pub fn execute(self, session: &Session) -> Result<Exit> {
        match self {
            Self::List => list(session),
            Self::Init { folder } => {
                let folder = session.directory.iter().chain(&folder).collect::<PathBuf>();
                init(if folder.as_os_str().is_empty() { Path::new(".") } else { &folder }, session.json)
            }
            Self::Doctor => doctor(session),
        }
    }
}

fn list(session: &Session) -> Result<Exit> {
    let judge = session.judge_with(Sandbox::Auto, FATAL_SIGNALS)?;
    let paths = if judge.config.workspace.is_some() {
        package::in_workspace(&judge.config)?
    } else {
        named_or_all(&judge, &[])?
    };
    let problems: Vec<Problem> =
        paths.iter().filter_map(|path| judge.outline(path).map_err(output::error).ok()).collect();
    if session.json {
        let entry = |problem: &Problem| {
            json!({
                "id": problem.id,
                "title": problem.title,
                "time_limit": problem.pending.time_rule.is_none().then(|| problem.limits().time.as_secs_f64()),
                "memory_limit": problem.limits().memory_bytes / MIB,
                "tests": problem.tests.len(),
                "solutions": problem.authoring.solutions.len(),
                "reference": problem.authoring.reference.as_ref().map(|source| &source.label),
            })
        };
        output::print_json(&json!({"schema": 1, "problems": problems.iter().map(entry).collect::<Vec<_>>()}))?;
    } else if paths.is_empty() {
        output::note("the workspace has no problems; `judge new ID` makes one");
    } else {
        let mut table = Table::with_heading("llrrl", &["problem", "limits", "tests", "solutions", "title"]);
        for problem in &problems {
            table.row([
                paint(BOLD, escape_line(&problem.id)),
                problem.pending.time_rule.as_ref().map_or(problem.limits().to_string(), |_| "derived".into()),
                problem.tests.len().to_string(),
                problem.authoring.solutions.len().to_string(),
                escape_line(problem.title().unwrap_or_default()),
            ]);
        }
        output::print(table.render());
    }
    Ok(if problems.len() == paths.len() { Exit::Yes } else { Exit::NoAnswer })
}

fn init(folder: &Path, json: bool) -> Result<Exit> {
    let problems = starter::unpack(folder)?;
    let name = folder.to_string_lossy();
    if json {
        output::print_json(&json!({"schema": 1, "workspace": name, "problems": problems}))?;
        return Ok(Exit::Yes);
    }
    let enter = (name != ".").then(|| style::shell_command(["cd", &name]));
    let steps = enter.iter().map(String::as_str).chain([
        "judge list",
        "judge run boj14442",
        "judge grade example-class --out report",
    ]);
    let steps: String = steps.map(|step| format!("  {step}\n")).collect();
    output::print(format!(
        "Made a workspace with {} in {}\nTry:\n{steps}",
        text::count(problems.len(), "problem"),
        if name == "." { "this folder".into() } else { escape_line(&*name) }
    ));
    Ok(Exit::Yes)
}

fn doctor(session: &Session) -> Result<Exit> {
    let judge = session.judge_with(Sandbox::Auto, FATAL_SIGNALS)?;
    let (isolation, refusals) = (judge.isolation()?, judge.workshop.runner.refusals());
    let bar = output::progress("trying each language", 1);
    let languages = doctor::check_languages(&judge);
    drop(bar);
    let shown = |path: &Path| path.to_string_lossy().into_owned();
    let (workspace, cache) = (judge.config.workspace.as_deref().map(shown), shown(judge.workshop.store.root()));
    let (jobs, left_open) = (judge.pool.current_num_threads(), doctor::left_open(isolation));
    // A language that isn't installed is no fault. One that is, and fails, is.
    let exit = Exit::yes_if(languages.iter().all(|check| check.works || !check.installed));
    if session.json {
        output::print_json(&json!({
            "schema": 1, "version": env!("CARGO_PKG_VERSION"), "workspace": workspace, "cache": cache, "jobs": jobs,
            "sandbox": isolation.to_string(), "left_open": left_open, "refused": refusals, "languages": languages,
        }))?;
        return Ok(exit);
    }
    let mut facts = Table::new("ll");
    let mut fact =
        |name: &str, value: String| facts.row([if name.is_empty() { String::new() } else { paint(DIM, name) }, value]);
    fact("workspace", escape_line(workspace.as_deref().unwrap_or("none: no judge.toml here or above")));
    fact("cache", escape_line(cache));
    fact("jobs", jobs.to_string());
    fact(
        "sandbox",
        if isolation == Isolation::Off {
            paint(BAD, isolation)
        } else {
            paint(GOOD, format_args!("{isolation}, with seccomp"))
        },
    );
    refusals.iter().for_each(|refusal| fact("", format!("not available: {}", escape_line(refusal))));
    left_open.iter().for_each(|gap| {
        fact("", format!("a program can {}{gap}", if isolation == Isolation::Off { "do " } else { "still " }))
    });
    for flag in crate::exec::inherited_limits() {
        fact("warning", format!("this shell has set `ulimit -{flag}`; a crash that it may have caused is JE"));
    }
    let mut table = Table::new("llll");
    for check in &languages {
        let mark = if check.works {
            paint(GOOD, "✓")
        } else if check.installed {
            paint(BAD, "✗")
        } else {
            paint(DIM, "-")
        };
        let extensions: Vec<_> = check.extensions.iter().map(|extension| format!(".{extension}")).collect();
        let message = text::escape_prose(&check.message).replace('\n', "\n      ");
        table.row([mark, escape_line(&check.language), escape_line(extensions.join(" ")), message]);
    }
    output::print(format!("judge {}\n{}\n{}", env!("CARGO_PKG_VERSION"), facts.render(), table.render()));
    Ok(exit)
}
