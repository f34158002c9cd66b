//! `judge verify`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Exit, Session, output, session::load_problem};
use crate::{
    Judge,
    error::{Error, Result},
    grade::Reuse,
    package,
    render::{self, junit},
    store,
    verify::{self, Verification},
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Check that inputs are legal, and that each solution gets the verdict that it must
    Verify {
        /// Ids or paths [default: all of the workspace]
        #[arg(value_name = "PROBLEM")]
        problems: Vec<PathBuf>,
        /// Run everything again, and reuse no result
        #[arg(long)]
        fresh: bool,
        /// Also write the results as JUnit XML
        #[arg(long, value_name = "FILE")]
        junit: Option<PathBuf>,
    },
}

impl Command {
    pub fn execute(self, session: &Session) -> Result<Exit> {
        let Self::Verify { problems, fresh, junit } = self;
        let judge = session.judge()?;
        let (mut verified, mut broken): (Vec<Verification>, Vec<(String, Error)>) = Default::default();
        for path in super::session::named_or_all(&judge, &problems)? {
            match verify_one(&judge, &path, Reuse::unless(fresh)) {
                Ok(verification) => {
                    if !session.json {
                        output::print(render::verify::terminal(&verification) + "\n");
                    }
                    verified.push(verification);
                }
                Err(error) => {
                    output::error(&error);
                    broken.push((package::id_of(&path), error));
                }
            }
        }
        let exit = match broken.is_empty() && !verified.iter().any(Verification::is_incomplete) {
            true => Exit::yes_if(!verified.iter().any(Verification::has_surprise)),
            false => Exit::NoAnswer,
        };
        if session.json {
            let errors =
                broken.iter().map(|(id, error)| json!({"problem": id, "ok": false, "error": error.to_string()}));
            let problems: Vec<_> = verified.iter().map(render::verify::json).chain(errors).collect();
            output::print_json(&json!({"schema": 1, "ok": exit == Exit::Yes, "problems": problems}))?;
        } else {
            output::print(render::verify::summary(&verified, broken.len()));
        }
        if let Some(path) = junit {
            let errors = broken.into_iter().map(|(name, error)| {
                let outcome = junit::Outcome::Error(error.to_string());
                junit::Suite { name, cases: vec![junit::Case { name: "problem".into(), seconds: 0.0, outcome }] }
            });
            store::replace_file(
                &path,
                junit::document(verified.iter().map(render::verify::junit).chain(errors))?.as_bytes(),
            )?;
        }
        Ok(exit)
    }
}

fn verify_one(judge: &Judge, path: &Path, reuse: Reuse) -> Result<Verification> {
    let problem = load_problem(judge, path)?;
    let bar = output::progress(&problem.id, verify::steps(&problem));
    verify::verify(judge, &problem, reuse, &|| bar.inc(1))
}
