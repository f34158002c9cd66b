//! The helper process. It is really two: the *server* starts and watches programs, and its parent,
//! the *warden*, only waits, so that whichever of them or the judge dies, someone cleans up.

mod family;
mod portable;
mod scratch;
mod usage;
mod watch;

use std::{
    env,
    ffi::OsStr,
    io,
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::net::UnixStream,
    },
    path::Path,
    process,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use rustix::{
    event::{PollFd, PollFlags, poll},
    io::retry_on_intr,
    process::{Pid, Signal, WaitOptions, kill_process, waitpid},
};
#[cfg(target_os = "linux")]
pub(super) use scratch::empty_folder;

#[cfg(target_os = "linux")]
use super::linux;
use super::{
    Isolation, Launch,
    wire::{self, Reply, Request, Setup},
};

pub(super) const ARGUMENT: &str = "--internal-helper";

static ENTERED: AtomicBool = AtomicBool::new(false);

/// Lets this executable serve as the sandbox's helper. Call it first thing in `main`: if the judge
/// started this process as a helper it never returns, and otherwise it returns at once.
pub fn enter_helper() {
    if env::args_os().nth(1).as_deref() != Some(OsStr::new(ARGUMENT)) {
        ENTERED.store(true, Relaxed);
        return;
    }
    forget_inheritance();
    let served = io::stdin().as_fd().try_clone_to_owned().and_then(|socket| {
        let socket = UnixStream::from(socket);
        run(&socket).or_else(|error| wire::send(&socket, &Reply::Failed(error.to_string()), &[]))
    });
    process::exit(i32::from(served.is_err()));
}

impl super::Runner {
    /// This executable, if it has called [`enter_helper`].
    pub fn own_helper() -> Option<std::path::PathBuf> {
        // This path still works after the file has been replaced by a newer build.
        let own = Path::new("/proc/self/exe");
        ENTERED.load(Relaxed).then(|| if own.exists() { Some(own.to_owned()) } else { env::current_exe().ok() })?
    }
}

/// Programs must not inherit descriptors, limits or signal settings from whatever started the judge.
fn forget_inheritance() {
    super::machine::lift_inherited_limits();
    let open: Vec<i32> = usage::numbered_entries("/dev/fd").collect();
    // SAFETY: nothing in this new process owns a descriptor above 2, or depends on a signal's
    // handling; the set is initialised before it is read.
    unsafe {
        for fd in open.into_iter().filter(|&fd| fd > 2) {
            libc::close(fd);
        }
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
}

/// What differs between a sandbox and the portable runner.
pub(super) trait Walls {
    /// Starts the program as the leader of a new process group.
    fn spawn(&mut self, launch: &Launch, stdio: [BorrowedFd; 3], scratch_bytes: u64) -> io::Result<Pid>;

    /// Empties the scratch folder, and returns its descriptor. It is dated 1970, so that any change
    /// shows, however coarse the clock.
    fn reset_scratch(&mut self, scratch_bytes: u64) -> io::Result<OwnedFd>;

    /// Kills a process or, given a negative number, a process group.
    fn kill(&self, target: i32) {
        // SAFETY: the call takes no pointers.
        unsafe { libc::kill(target, libc::SIGKILL) };
    }

    /// Readable when a program waits for a ruling on a system call.
    fn calls(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    fn rule_on_call(&self, _program: Pid, _refusals: &mut Refusals) {}
}

/// What a program asked for and didn't get.
#[derive(Default)]
pub(super) struct Refusals {
    pub call: Option<String>,
    pub bytes: Option<u64>,
    /// It tried to send `SIGKILL`, so it may have killed itself.
    pub sent_kill: bool,
}

fn run(socket: &UnixStream) -> io::Result<()> {
    let (setup, _) = wire::receive::<Setup>(socket)?;
    #[cfg(target_os = "linux")]
    linux::before_fork(&setup)?;
    let (server_gone, server_alive) = io::pipe()?;
    // SAFETY: this process has one thread, so the child may go on running ordinary code.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()),
        0 => {
            drop(server_gone);
            serve(socket, &setup, true)
        }
        server => {
            drop(server_alive);
            ward(socket, server_gone.as_fd(), server, &setup)
        }
    }
}

fn ward(socket: &UnixStream, server_gone: BorrowedFd, server: i32, setup: &Setup) -> io::Result<()> {
    // With no events asked for, only a hang-up wakes us.
    let mut ends = [PollFd::new(socket, PollFlags::empty()), PollFd::new(&server_gone, PollFlags::IN)];
    retry_on_intr(|| poll(&mut ends, None))?;
    if let Some(server) = Pid::from_raw(server) {
        // Elsewhere the warden can't adopt the server's program, so the server must end it.
        if cfg!(target_os = "linux") {
            let _ = kill_process(server, Signal::KILL);
        }
        retry_on_intr(|| waitpid(Some(server), WaitOptions::empty()))?;
    }
    if setup.isolation != Isolation::Namespaces {
        family::end_orphans(&portable::Portable::new(setup));
        scratch::remove_folder(Path::new(&setup.scratch));
    }
    Ok(())
}

/// Serves from inside the judge's own process, for a library user who has no helper executable.
pub(super) fn serve_on_thread(socket: &UnixStream) {
    if let Ok((setup, _)) = wire::receive::<Setup>(socket) {
        if let Err(error) = serve(socket, &setup, false) {
            let _ = wire::send(socket, &Reply::Failed(error.to_string()), &[]);
        }
        scratch::remove_folder(Path::new(&setup.scratch));
    }
}

fn serve(socket: &UnixStream, setup: &Setup, own_process: bool) -> io::Result<()> {
    if setup.isolation != Isolation::Namespaces {
        std::fs::create_dir(&setup.scratch)?;
    }
    #[cfg(target_os = "linux")]
    if own_process {
        linux::adopt_orphans()?;
    }
    let mut walls: Box<dyn Walls> = match setup.isolation {
        Isolation::Off => Box::new(portable::Portable::new(setup)),
        #[cfg(target_os = "linux")]
        _ => Box::new(linux::Confinement::enter(setup)?),
        #[cfg(not(target_os = "linux"))]
        _ => return Err(io::Error::other("it needs Linux")),
    };
    wire::send(socket, &Reply::Ready, &[])?;

    let mut scratch = None;
    while let Ok((request, fds)) = wire::receive(socket) {
        match (request, &scratch, <[OwnedFd; 2]>::try_from(fds)) {
            (Request::Reset { scratch_bytes }, ..) => {
                // Leaving has the warden, who is under no filter, remove what can't be removed here.
                let folder = match walls.reset_scratch(scratch_bytes) {
                    Err(_) if scratch.is_some() => break,
                    folder => folder?,
                };
                let fresh = scratch.insert(scratch::Scratch::new(folder, setup, scratch_bytes)?);
                wire::send(socket, &Reply::Ready, &[fresh.folder.as_fd()])?;
            }
            (Request::Start(launch), Some(scratch), Ok([stdin, stdout])) => {
                let run = watch::Run { socket, launch: &launch, setup, scratch, own_process };
                run.carry_out(walls.as_mut(), stdin, stdout)?;
            }
            (Request::Start(_), ..) => return Err(io::Error::other("a helper got no descriptors; raise `ulimit -n`")),
            (Request::Stop(_) | Request::Query, ..) => {}
        }
    }
    Ok(())
}
