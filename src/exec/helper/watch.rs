//! Watches one run from start to end, and stops it at a limit.

use std::{
    io::{self, PipeReader, Read},
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::net::UnixStream,
    },
    time::{Duration, Instant},
};

use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    io::retry_on_intr,
    process::{Pid, WaitId, WaitIdOptions, waitid},
};

use super::{Refusals, Walls, family, scratch::Scratch, usage};
use crate::exec::{
    Exceeded, Isolation, Launch, MOST_TASKS, Outcome, Profile, Progress, Status,
    wire::{self, Reply, Request, Setup},
};

/// How often CPU time and memory are read.
const TICK: Duration = Duration::from_millis(5);
/// How often the dearer figures are: who is in the family, waiting time, the scratch folder's size.
const SLOW_TICK: Duration = Duration::from_millis(25);
/// However busy the machine, a run is given up after this many wall limits.
const PATIENCE: u32 = 30;
/// This much is kept of each end of standard error.
const STDERR_END: usize = 8 << 10;

pub(super) struct Run<'a> {
    pub socket: &'a UnixStream,
    pub launch: &'a Launch,
    pub setup: &'a Setup,
    pub scratch: &'a Scratch,
    pub own_process: bool,
}

impl Run<'_> {
    pub fn carry_out(&self, walls: &mut dyn Walls, stdin: OwnedFd, stdout: OwnedFd) -> io::Result<()> {
        let (stderr, stderr_writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&stderr, true)?;
        let started = Instant::now();
        let program =
            walls.spawn(self.launch, [stdin.as_fd(), stdout.as_fd(), stderr_writer.as_fd()], self.scratch.cap);
        let program = program.map_err(|error| {
            io::Error::other(format!("{} could not be started: {error}", self.launch.argv[0].display()))
        })?;
        drop(stdin);
        // Holding the pipes open until the reply spares both sides a wake-up for each end of file.
        // A partner in conversation, though, must see the output close when it does.
        let stdout = (!self.launch.in_conversation).then_some(stdout);

        let mut watch = Watch {
            run: self,
            program,
            started,
            stdout: stdout.as_ref().map(AsFd::as_fd),
            stderr: Stderr { pipe: stderr, kept: Vec::new(), cut: false },
            refusals: Refusals::default(),
            processes: vec![program.as_raw_nonzero().get()],
            queue: usage::RunQueue::default(),
            last_slow_tick: started,
            progress: Progress::default(),
            peak_bytes: 0,
            cpu_at_exit: None,
            over_memory_before: false,
            was_asked_to_stop: false,
        };
        let stopped_at = watch.until_end(walls);
        let wall = started.elapsed();
        let (status, bill) = family::end(walls, program, self.own_process)?;
        let unprovoked = walls.calls().is_some() && !watch.refusals.sent_kill && !watch.was_asked_to_stop;
        let outcome = watch.outcome(status, bill, wall, stopped_at?);
        if unprovoked && outcome.exceeded.is_none() && status == Status::Signalled(libc::SIGKILL) {
            return wire::send(self.socket, &Reply::KilledFromOutside, &[]);
        }
        let scratch_used = self.setup.profile == Profile::Build || self.scratch.is_used();
        wire::send(self.socket, &Reply::Done { outcome, scratch_used }, &[])
    }
}

struct Watch<'a> {
    run: &'a Run<'a>,
    program: Pid,
    started: Instant,
    stdout: Option<BorrowedFd<'a>>,
    stderr: Stderr,
    refusals: Refusals,
    processes: Vec<i32>,
    queue: usage::RunQueue,
    last_slow_tick: Instant,
    progress: Progress,
    peak_bytes: u64,
    /// Its CPU time when it was found to have let go of its memory. The kernel takes up to a tenth
    /// of a second for each GiB to free that, which no clock of the program's would show.
    cpu_at_exit: Option<Duration>,
    over_memory_before: bool,
    was_asked_to_stop: bool,
}

impl Watch<'_> {
    /// Returns when the program has exited or must be stopped.
    fn until_end(&mut self, walls: &dyn Walls) -> io::Result<Option<Exceeded>> {
        let exit = exit_fd(self.program);
        let mut next_tick = self.started + TICK;
        loop {
            let timeout = match exit {
                Some(_) => next_tick.saturating_duration_since(Instant::now()),
                None => Duration::from_millis(1),
            };
            let socket = self.run.socket.as_fd();
            let watched = [Some(socket), Some(self.stderr.pipe.as_fd()), exit.as_ref().map(AsFd::as_fd), walls.calls()];
            let [asked, wrote, exited, called] = ready(watched, timeout)?;
            if exited || (exit.is_none() && has_exited(self.program)?) {
                return Ok(None);
            }
            if called {
                walls.rule_on_call(self.program, &mut self.refusals);
            }
            if wrote {
                self.stderr.read_some();
            }
            if asked {
                if let (Request::Stop(reason), _) = wire::receive(self.run.socket)? {
                    self.was_asked_to_stop = true;
                    return Ok(reason);
                }
                self.find_family();
                self.progress.runnable = usage::any_runnable(&self.processes);
                wire::send(self.run.socket, &Reply::Progress(self.progress), &[])?;
            }
            if Instant::now() >= next_tick {
                if let Some(limit) = self.tick() {
                    return Ok(Some(limit));
                }
                next_tick = Instant::now() + TICK;
            }
        }
    }

    fn may_fork(&self) -> bool {
        self.run.setup.profile != Profile::Threads || self.run.setup.isolation == Isolation::Off
    }

    fn find_family(&mut self) {
        if self.may_fork() {
            let mut roots = vec![self.program.as_raw_nonzero().get()];
            if self.run.own_process {
                roots.extend(usage::children(std::process::id() as i32));
                roots.sort_unstable();
                roots.dedup();
            }
            self.processes = usage::with_descendants(roots);
        }
    }

    fn tick(&mut self) -> Option<Exceeded> {
        let limits = &self.run.launch.limits;
        let slow = self.last_slow_tick.elapsed() >= SLOW_TICK;
        if slow {
            self.find_family();
        }
        let sample = usage::sample(&self.processes);
        // With more threads, the first may have left while the others run.
        if !self.may_fork() && sample.tasks == 1 && sample.virtual_bytes == 0 {
            self.cpu_at_exit.get_or_insert(sample.cpu);
        }
        self.progress.cpu = sample.cpu;
        if self.is_over_memory(sample.resident_bytes) {
            Some(Exceeded::Memory)
        } else if self.cpu_at_exit.unwrap_or(sample.cpu) > limits.time {
            Some(Exceeded::Cpu)
        } else if sample.tasks > MOST_TASKS {
            Some(Exceeded::Tasks)
        } else if slow {
            self.slow_tick()
        } else {
            None
        }
    }

    fn is_over_memory(&mut self, mut resident: u64) -> bool {
        let limit = self.run.launch.limits.memory_bytes;
        if self.processes.len() > 1 && resident > limit {
            resident = usage::proportional_bytes(&self.processes);
            // Between vfork and exec a child shows all its parent's memory, so look twice.
            if resident > limit && !std::mem::replace(&mut self.over_memory_before, true) {
                return false;
            }
        }
        self.over_memory_before = false;
        self.peak_bytes = self.peak_bytes.max(resident);
        resident > limit
    }

    fn slow_tick(&mut self) -> Option<Exceeded> {
        let interval = std::mem::replace(&mut self.last_slow_tick, Instant::now()).elapsed();
        let (elapsed, wall) = (self.started.elapsed(), self.run.launch.limits.wall());
        let mut excused = self.queue.newly_waited(&self.processes);
        if self.stdout.is_some_and(is_full) {
            excused += interval;
        }
        self.progress.excused = elapsed.min(self.progress.excused + excused);
        if self.run.scratch.is_over_cap(&self.processes) {
            return Some(Exceeded::Scratch);
        }
        if self.run.launch.in_conversation {
            return None;
        }
        // The kernel books a wait only when it ends, so a thread that is runnable now isn't idle.
        let overdue = elapsed - self.progress.excused > wall;
        if overdue && !usage::any_runnable(&self.processes) {
            return Some(Exceeded::Wall);
        }
        (elapsed > wall.saturating_mul(PATIENCE)).then_some(Exceeded::Patience)
    }

    fn outcome(mut self, status: Status, bill: family::Bill, wall: Duration, stopped_at: Option<Exceeded>) -> Outcome {
        while self.stderr.read_some() {}
        let limits = &self.run.launch.limits;
        let cpu = match stopped_at {
            // Children that were never waited for are missing from the bill.
            Some(Exceeded::Cpu) => bill.cpu.max(self.progress.cpu),
            _ => self.cpu_at_exit.unwrap_or(bill.cpu),
        };
        let memory_bytes = bill.memory_bytes.max(self.peak_bytes);
        let exceeded = stopped_at.or_else(|| {
            if memory_bytes > limits.memory_bytes {
                Some(Exceeded::Memory)
            } else if cpu > limits.time {
                Some(Exceeded::Cpu)
            } else {
                let full = status == Status::Signalled(libc::SIGXFSZ) || self.run.scratch.is_over_cap(&[]);
                full.then_some(Exceeded::Scratch)
            }
        });
        let Refusals { call: refused, bytes: refused_bytes, .. } = self.refusals;
        Outcome { status, cpu, wall, memory_bytes, exceeded, stderr: self.stderr.into_bytes(), refused, refused_bytes }
    }
}

struct Stderr {
    pipe: PipeReader,
    kept: Vec<u8>,
    cut: bool,
}

impl Stderr {
    /// Whether there was anything to read.
    fn read_some(&mut self) -> bool {
        let mut buffer = [0; 16 << 10];
        let length = self.pipe.read(&mut buffer).unwrap_or(0);
        self.kept.extend_from_slice(&buffer[..length]);
        if self.kept.len() > 2 * STDERR_END {
            self.kept.drain(STDERR_END..self.kept.len() - STDERR_END);
            self.cut = true;
        }
        length > 0
    }

    fn into_bytes(mut self) -> Vec<u8> {
        if self.cut {
            self.kept.splice(STDERR_END..STDERR_END, "\n[…]\n".bytes());
        }
        self.kept
    }
}

/// Waits until one of the descriptors is readable, and says which are.
fn ready<const N: usize>(watched: [Option<BorrowedFd>; N], timeout: Duration) -> io::Result<[bool; N]> {
    let mut fds: Vec<_> = watched.iter().flatten().map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    retry_on_intr(|| poll(&mut fds, Some(&timeout)))?;
    let mut events = fds.iter().map(|fd| !fd.revents().is_empty());
    Ok(watched.map(|fd| fd.is_some() && events.next() == Some(true)))
}

fn is_full(pipe: BorrowedFd) -> bool {
    poll(&mut [PollFd::new(&pipe, PollFlags::OUT)], Some(&Timespec::default())) == Ok(0)
}

fn has_exited(program: Pid) -> io::Result<bool> {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    Ok(waitid(WaitId::Pid(program), options)?.is_some())
}

#[cfg(target_os = "linux")]
fn exit_fd(program: Pid) -> Option<OwnedFd> {
    rustix::process::pidfd_open(program, rustix::process::PidfdFlags::empty()).ok()
}

#[cfg(not(target_os = "linux"))]
fn exit_fd(_program: Pid) -> Option<OwnedFd> {
    None
}
