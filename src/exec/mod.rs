//! Runs programs under limits and reports facts, never verdicts.
//!
//! Programs are started by *helpers*: small, long-lived processes, each of which serves one
//! [`View`] of the file system. A helper pays for its namespaces, mounts and system-call filter
//! once, so a run costs little more than `vfork` and `exec`. Being small, it also keeps the judge's
//! size out of the program's peak memory, which `exec` inherits.
//!
//! The judge leases a helper as a [`Cell`], sends it a launch and two descriptors, and reads the
//! program's output from a pipe. The helper watches the program, stops it at a limit, kills what it
//! left behind, and answers with an [`Outcome`]. The portable runner is the same helper with no
//! walls around it.
#![allow(unsafe_code)]

mod cell;
mod helper;
mod input;
#[cfg(target_os = "linux")]
mod linux;
mod machine;
mod runner;
mod view;
mod wire;

use std::{ffi::OsString, fmt, time::Duration};

pub(crate) use cell::{Cell, Running};
pub use helper::enter_helper;
pub(crate) use input::{Input, no_input};
pub(crate) use machine::{MemoryGate, inherited_limits, total_memory};
pub(crate) use runner::{Runner, stop_all_helpers};
use serde::{Deserialize, Serialize};
pub(crate) use view::{Profile, View};

use crate::model::Limits;

/// Whether programs must be contained.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sandbox {
    /// Contain them if this machine can, and otherwise warn and go on.
    #[default]
    Auto,
    /// Contain them, or refuse to run them.
    Required,
    /// Apply the limits only.
    Off,
}

/// What contains the programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Isolation {
    Namespaces,
    Landlock,
    Off,
}

impl fmt::Display for Isolation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Namespaces => "namespaces",
            Self::Landlock => "landlock",
            Self::Off => "off",
        })
    }
}

/// One run of a program, in its cell's scratch folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Launch {
    /// The first is the executable's absolute path.
    pub argv: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    pub limits: Limits,
    /// It talks to another program. Only the caller knows whose turn it is, so the caller applies
    /// the wall limit.
    pub in_conversation: bool,
}

/// What became of a run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub status: Status,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_bytes: u64,
    /// The limit that it was stopped at, or was found to have passed.
    pub exceeded: Option<Exceeded>,
    /// The start and the end of standard error.
    pub stderr: Vec<u8>,
    /// The first thing that the sandbox refused it, such as "start a process".
    pub refused: Option<String>,
    /// The size of an allocation too large for the kernel to grant.
    pub refused_bytes: Option<u64>,
}

impl Outcome {
    pub fn succeeded(&self) -> bool {
        self.exceeded.is_none() && self.status == Status::Exited(0)
    }

    /// The exit status of a program that ended by itself, within its limits.
    pub fn exit_code(&self) -> Option<i32> {
        match (self.exceeded, self.status) {
            (None, Status::Exited(code)) => Some(code),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Status {
    Exited(i32),
    Signalled(i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Exceeded {
    Cpu,
    /// It was idle.
    Wall,
    Memory,
    Output,
    Scratch,
    /// Too many threads and processes.
    Tasks,
    /// The machine was so busy that the run was given up. This says nothing of the program.
    Patience,
}

/// The most threads and processes that one run may have at once.
pub(crate) const MOST_TASKS: usize = 256;

/// How a run is getting on.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub cpu: Duration,
    /// Time spent waiting for a core, or for the judge to read its output.
    pub excused: Duration,
    pub runnable: bool,
}
