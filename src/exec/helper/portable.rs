//! The runner for any Unix system: limits, but no walls.

use std::{
    io,
    os::{
        fd::{BorrowedFd, OwnedFd},
        unix::process::CommandExt,
    },
    path::PathBuf,
    process::Command,
};

use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use super::{Walls, scratch};
use crate::exec::{Launch, wire::Setup};

pub(super) struct Portable {
    scratch: PathBuf,
}

impl Portable {
    pub fn new(setup: &Setup) -> Self {
        Self { scratch: setup.scratch.clone().into() }
    }
}

impl Launch {
    /// The kernel's limits for this run. Memory and time are the watcher's business: limits on
    /// address space break the JVM, and turn running out of memory into a crash.
    pub(in crate::exec) fn resource_limits(&self, scratch_bytes: u64) -> [(Resource, Rlimit); 4] {
        let cpu_backstop = self.limits.time.as_secs().saturating_add(2);
        // One byte more, so that a file over the cap can be told from one that fills it.
        let wanted = [
            (Resource::Stack, self.limits.memory_bytes.max(8 << 20)),
            (Resource::Fsize, scratch_bytes.saturating_add(1)),
            (Resource::Cpu, cpu_backstop),
            (Resource::Core, 0),
        ];
        wanted.map(|(resource, limit)| {
            let most = getrlimit(resource).maximum;
            let current = Some(most.map_or(limit, |most| most.min(limit)));
            // Programs ask for a larger stack, and what they use of it counts as memory anyway.
            (resource, Rlimit { current, maximum: if resource == Resource::Stack { most } else { current } })
        })
    }
}

impl Walls for Portable {
    fn spawn(&mut self, launch: &Launch, stdio: [BorrowedFd; 3], scratch_bytes: u64) -> io::Result<Pid> {
        let mut command = Command::new(&launch.argv[0]);
        command.args(&launch.argv[1..]).env_clear().envs(launch.env.iter().cloned());
        command.current_dir(&self.scratch).process_group(0);
        let [stdin, stdout, stderr] = stdio.map(|fd| fd.try_clone_to_owned());
        command.stdin(stdin?).stdout(stdout?).stderr(stderr?);
        let limits = launch.resource_limits(scratch_bytes);
        // SAFETY: the closure only makes system calls, which is safe between fork and exec.
        unsafe {
            command.pre_exec(move || {
                #[cfg(target_os = "linux")]
                rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
                Ok(limits.iter().try_for_each(|&(resource, limit)| setrlimit(resource, limit))?)
            });
        }
        Ok(Pid::from_child(&command.spawn()?))
    }

    fn reset_scratch(&mut self, _scratch_bytes: u64) -> io::Result<OwnedFd> {
        scratch::empty_folder(&self.scratch, scratch::remove_tree)?;
        let folder = std::fs::File::open(&self.scratch)?;
        folder.set_modified(std::time::UNIX_EPOCH)?;
        Ok(folder.into())
    }
}
