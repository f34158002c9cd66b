use super::{Exit, Session};
use crate::error::Result;

#[derive(clap::Subcommand)]
pub(super) enum Command {}

impl Command {
    pub fn execute(self, _session: &Session) -> Result<Exit> {
        match self {}
    }
}
