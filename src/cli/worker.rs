use super::{Exit, Session};
use crate::error::Result;

#[derive(clap::Subcommand)]
pub(super) enum Command {}

impl Command {
    pub fn execute(self, _session: &Session) -> Result<Exit> {
        match self {}
    }
}

/// Hands a batch to the workers on a server, and shows them on `bar`.
pub(super) fn grade_on_server(
    _judge: &crate::Judge,
    _server: &str,
    _batch: &crate::grade::Batch,
    _bar: &indicatif::ProgressBar,
) -> Result<()> {
    crate::error::bail!(
        "this judge was built without the cluster feature; install it with `cargo install --features cluster`"
    )
}
