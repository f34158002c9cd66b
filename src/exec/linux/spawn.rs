//! Starts a program with `vfork` semantics: no page tables are copied.

use std::{
    ffi::{CString, OsStr, c_char, c_int, c_void},
    io,
    os::{fd::BorrowedFd, unix::ffi::OsStrExt},
    path::Path,
    ptr,
    sync::atomic::{AtomicI32, Ordering::SeqCst},
};

use rustix::{
    process::{self, Pid, Resource, Rlimit, Signal, WaitOptions},
    stdio,
};

use super::{checked, filter::Pass, landlock};
use crate::exec::Launch;

/// The stack that the child uses until it calls exec.
pub(super) struct Stack(Box<[u128]>);

impl Stack {
    pub fn new() -> Self {
        Self(vec![0; 4096].into())
    }
}

/// All that the child needs, made beforehand: it shares our memory, so it must not allocate.
pub(super) struct Plan<'a> {
    argv: Strings,
    env: Strings,
    scratch: CString,
    stdio: [BorrowedFd<'a>; 3],
    limits: [(Resource, Rlimit); 4],
    rules: Option<&'a landlock::Rules>,
    pass: Pass,
    /// Set by a child that failed.
    errno: AtomicI32,
}

struct Strings {
    _owners: Vec<CString>,
    /// Ends with a null.
    pointers: Vec<*const c_char>,
}

impl Strings {
    fn new(strings: impl Iterator<Item = Vec<u8>>) -> io::Result<Self> {
        let owners = strings.map(CString::new).collect::<Result<Vec<_>, _>>()?;
        let pointers = owners.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect();
        Ok(Self { _owners: owners, pointers })
    }
}

impl<'a> Plan<'a> {
    pub fn new(
        launch: &Launch,
        stdio: [BorrowedFd<'a>; 3],
        scratch: &Path,
        scratch_bytes: u64,
        rules: Option<&'a landlock::Rules>,
        pass: Pass,
    ) -> io::Result<Self> {
        let assignment = |name: &OsStr, value: &OsStr| [name.as_bytes(), b"=", value.as_bytes()].concat();
        Ok(Self {
            argv: Strings::new(launch.argv.iter().map(|word| word.as_bytes().to_vec()))?,
            env: Strings::new(launch.env.iter().map(|(name, value)| assignment(name, value)))?,
            scratch: CString::new(scratch.as_os_str().as_bytes())?,
            stdio,
            limits: launch.resource_limits(scratch_bytes),
            rules,
            pass,
            errno: AtomicI32::new(0),
        })
    }

    pub fn spawn(&self, stack: &mut Stack) -> io::Result<Pid> {
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        let top = stack.0.as_mut_ptr_range().end.cast();
        let pass = self.pass.word();
        // SAFETY: we are suspended until the child execs or exits, so the plan and the stack are
        // its alone, and this process has no signal handlers to run on them. With these flags the
        // kernel ignores the last three arguments; the filter finds the pass there.
        let pid = unsafe { libc::clone(child, top, flags, ptr::from_ref(self).cast_mut().cast(), pass, pass, pass) };
        let pid = Pid::from_raw(checked(pid)? as i32).ok_or_else(|| io::Error::other("clone returned 0"))?;
        match self.errno.load(SeqCst) {
            0 => Ok(pid),
            errno => {
                process::waitpid(Some(pid), WaitOptions::empty())?;
                Err(io::Error::from_raw_os_error(errno))
            }
        }
    }

    fn become_program(&self) -> io::Result<()> {
        stdio::dup2_stdin(self.stdio[0])?;
        stdio::dup2_stdout(self.stdio[1])?;
        stdio::dup2_stderr(self.stdio[2])?;
        process::chdir(self.scratch.as_c_str())?;
        for (resource, limit) in self.limits {
            process::setrlimit(resource, limit)?;
        }
        let die_with_server = [libc::PR_SET_PDEATHSIG as usize, Signal::KILL.as_raw() as usize, 0, 0, 0];
        // SAFETY: the first two calls take no pointers; exec gets null-terminated lists of C strings.
        unsafe {
            self.pass.call(libc::SYS_setpgid, [0; 5])?;
            self.pass.call(libc::SYS_prctl, die_with_server)?;
            if let Some(rules) = self.rules {
                rules.enforce(self.pass)?;
            }
            checked(libc::execve(self.argv.pointers[0], self.argv.pointers.as_ptr(), self.env.pointers.as_ptr()))?;
        }
        Ok(())
    }
}

extern "C" fn child(plan: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes a plan that lives until this process execs or exits.
    let plan = unsafe { &*plan.cast::<Plan>() };
    let errno = plan.become_program().err().and_then(|error| error.raw_os_error());
    plan.errno.store(errno.unwrap_or(libc::EINVAL), SeqCst);
    127
}
