//! Spreads grading over many machines, on NATS JetStream.
//!
//! All that one grading keeps on the server has its id in its name, and is deleted at its end: an
//! object store of files by hash, a stream of results, and a work queue for each set of languages
//! that its jobs need. A worker pulls from the queues that it can serve. It stores a job's result
//! before it acknowledges the job, so a job is always queued or answered. A job may run twice, but
//! results are named by the job's hash, and the first counts.

mod grader;
mod grading;
mod server;
mod wire;
mod worker;

pub(crate) use grader::{Progress, grade};
pub(crate) use worker::{Event, work};

use crate::error::{Context, Result};

fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().doing("starting the client")?;
    let result = tokio::task::LocalSet::new().block_on(&runtime, work);
    // A name lookup that hangs must not hold up the exit.
    runtime.shutdown_timeout(std::time::Duration::from_secs(1));
    result
}
