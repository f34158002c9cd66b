//! `judge import`

use std::path::PathBuf;

use serde_json::json;

use super::{Exit, Session, output};
use crate::{
    error::{Context, Result},
    import::import,
    package,
    render::style,
    text,
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Copy a Kattis or Polygon package, a zip or a folder of pairs into the workspace
    Import {
        /// A folder or a zip
        source: PathBuf,
        /// The new problem's id [default: the source's name]
        #[arg(long)]
        id: Option<String>,
    },
}

impl Command {
    pub fn execute(self, session: &Session) -> Result<Exit> {
        let Self::Import { source, id } = self;
        let source = session.existing(&source).canonicalize().at(&source)?;
        let (folder, problem) = import(&session.judge()?, &source, id.as_deref())?;
        problem.warnings.iter().for_each(output::warn);
        let (id, tests, solutions) = (package::id_of(&folder), problem.tests.len(), problem.authoring.solutions.len());
        if session.json {
            output::print_json(&json!({
                "schema": 1,
                "problem": id,
                "folder": folder.to_string_lossy(),
                "tests": tests,
                "solutions": solutions,
                "warnings": problem.warnings,
            }))?;
        } else {
            output::print(format!(
                "Imported problems/{id}: {}, {}, {}. Try:\n  {}\n",
                text::count(tests, "test"),
                text::count(solutions, "solution"),
                problem.limits(),
                style::shell_command(["judge", "verify", &id])
            ));
        }
        Ok(Exit::Yes)
    }
}
