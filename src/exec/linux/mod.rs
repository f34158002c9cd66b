//! The Linux sandbox: namespaces or Landlock for files, and seccomp for everything else.

mod filter;
mod footprint;
mod identity;
mod landlock;
mod mounts;
mod policy;
mod referee;
mod spawn;

use std::{
    fs::{self, File},
    io,
    os::{
        fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd},
        unix::fs::{FileExt, PermissionsExt},
    },
    path::PathBuf,
};

use filter::Pass;
use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use super::{
    Isolation, Launch, MOST_TASKS,
    helper::{Refusals, Walls, empty_folder},
    wire::Setup,
};

/// Adds a step's name to its failure, for `judge doctor`.
fn step<T, E: Into<io::Error>>(name: &str, result: Result<T, E>) -> io::Result<T> {
    result.map_err(|error| io::Error::other(format!("{name}: {}", error.into())))
}

/// Turns a C function's -1 into its error.
fn checked(result: impl Into<i64>) -> io::Result<i64> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value),
    }
}

/// The warden's part. A new PID namespace takes effect with the next child: the server.
pub(super) fn before_fork(setup: &Setup) -> io::Result<()> {
    rustix::thread::set_name(c"judge-helper")?;
    // rustix looks this up on first use, in ways that the filter will forbid.
    std::hint::black_box(rustix::param::page_size());
    adopt_orphans()?;
    if setup.isolation == Isolation::Namespaces {
        identity::unshare()?;
    }
    Ok(())
}

pub(super) fn has_landlock() -> bool {
    filter::ARCHITECTURE.is_some() && landlock::version().is_ok()
}

pub(super) fn adopt_orphans() -> io::Result<()> {
    Ok(rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?)
}

pub(super) struct Confinement {
    pass: Pass,
    /// Absent where something above the judge already listens to system calls, as WSL may.
    listener: Option<OwnedFd>,
    files: Files,
    scratch: PathBuf,
    stack: spawn::Stack,
}

enum Files {
    Mounts { scratch_mounted: bool, last_pid: Option<File> },
    Landlock(landlock::Rules),
}

impl Confinement {
    /// Confines this process. The programs that it starts inherit the walls, but not the pass.
    pub fn enter(setup: &Setup) -> io::Result<Self> {
        // If the machine runs short of memory, a program should go before anything of the user's.
        let _ = fs::write("/proc/self/oom_score_adj", "1000");
        rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
        let footprint = footprint::Footprint::new();
        let closed = |path| fs::metadata(path).is_ok_and(|metadata| metadata.permissions().mode() & 0o004 == 0);
        let private_files = setup.isolation == Isolation::Landlock || setup.exposure.whole.iter().any(closed);

        let (files, other_tasks) = match setup.isolation {
            Isolation::Namespaces => {
                let last_pid = File::options().write(true).open("/proc/sys/kernel/ns_last_pid").ok();
                mounts::build_root(setup)?;
                (Files::Mounts { scratch_mounted: false, last_pid }, 0)
            }
            // The kernel counts all the user's tasks against the limit, so leave room for them.
            _ => (Files::Landlock(landlock::Rules::new(setup)?), tasks_on_machine() + 4 * MOST_TASKS as u64),
        };
        // The watcher stops a run at `MOST_TASKS`. This only bounds what it can do between ticks.
        let limits = [(Resource::Nproc, other_tasks + 2 * MOST_TASKS as u64), (Resource::Nofile, 1024)];
        identity::drop_privileges(setup, private_files)?;
        for (resource, limit) in limits {
            let limit = Some(getrlimit(resource).maximum.map_or(limit, |most| most.min(limit)));
            step("setrlimit", setrlimit(resource, Rlimit { current: limit, maximum: limit }))?;
        }
        let (pass, stack) = (Pass::new()?, spawn::Stack::new());
        let listener = step("seccomp", filter::install(setup, pass))?;
        footprint.shrink();
        Ok(Self { pass, listener, files, scratch: setup.scratch.clone().into(), stack })
    }
}

fn tasks_on_machine() -> u64 {
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    load.split(['/', ' ']).nth(4).and_then(|count| count.parse().ok()).unwrap_or(4096)
}

impl Walls for Confinement {
    fn spawn(&mut self, launch: &Launch, stdio: [BorrowedFd; 3], scratch_bytes: u64) -> io::Result<Pid> {
        let rules = match &self.files {
            Files::Landlock(rules) => Some(rules),
            Files::Mounts { last_pid, .. } => {
                // Otherwise a run could leave a number for the next one in its process id.
                if let Some(last_pid) = last_pid {
                    let _ = last_pid.write_at(b"1", 0);
                }
                None
            }
        };
        let plan = spawn::Plan::new(launch, stdio, &self.scratch, scratch_bytes, rules, self.pass)?;
        plan.spawn(&mut self.stack)
    }

    fn reset_scratch(&mut self, scratch_bytes: u64) -> io::Result<OwnedFd> {
        match &mut self.files {
            Files::Mounts { scratch_mounted, .. } => {
                let replace = std::mem::replace(scratch_mounted, true);
                mounts::mount_scratch(&self.scratch, scratch_bytes, replace, self.pass)?;
            }
            Files::Landlock(_) => empty_folder(&self.scratch, |folder| fs::remove_dir_all(folder))?,
        }
        let folder = File::open(&self.scratch)?;
        let epoch = [libc::timespec { tv_sec: 0, tv_nsec: 0 }; 2];
        // SAFETY: the call reads two times, and takes a null path to mean the descriptor itself.
        unsafe {
            self.pass.call(libc::SYS_utimensat, [folder.as_raw_fd() as usize, 0, epoch.as_ptr() as usize, 0, 0])
        }?;
        Ok(folder.into())
    }

    fn kill(&self, target: i32) {
        // SAFETY: the call takes no pointers.
        let _ = unsafe { self.pass.call(libc::SYS_kill, [target as usize, libc::SIGKILL as usize, 0, 0, 0]) };
    }

    fn calls(&self) -> Option<BorrowedFd<'_>> {
        self.listener.as_ref().map(AsFd::as_fd)
    }

    fn rule_on_call(&self, program: Pid, refusals: &mut Refusals) {
        if let Some(listener) = &self.listener {
            referee::rule(listener.as_fd(), self.pass, program, refusals);
        }
    }
}
