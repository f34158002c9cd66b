//! Limits a program to its view with Landlock, where namespaces are refused.
//!
//! The rules are applied between vfork and exec, where nothing may allocate, so this makes the
//! three system calls itself. The numbers are those of `linux/landlock.h`.

use std::{
    io,
    os::fd::{AsRawFd, OwnedFd},
    path::Path,
};

use rustix::fs::{Mode, OFlags, open};

use super::{checked, filter::Pass, step};
use crate::exec::wire::Setup;

const EXECUTE: u64 = 1;
const WRITE_FILE: u64 = 1 << 1;
const READ_FILE: u64 = 1 << 2;
const READ_DIR: u64 = 1 << 3;
const REFER: u64 = 1 << 13;
const TRUNCATE: u64 = 1 << 14;
const CREATE_RULESET_VERSION: usize = 1;
const RULE_PATH_BENEATH: usize = 1;

#[repr(C, packed)]
struct PathBeneath {
    allowed: u64,
    fd: i32,
}

pub(super) fn version() -> io::Result<i64> {
    // SAFETY: with this flag, the call reads no memory.
    checked(unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0, 0, CREATE_RULESET_VERSION) })
}

pub(super) struct Rules {
    handled: u64,
    allowed: Vec<(OwnedFd, u64)>,
}

impl Rules {
    pub fn new(setup: &Setup) -> io::Result<Self> {
        let handled = match step("landlock", version())? {
            1 => REFER - 1,
            2 => TRUNCATE - 1,
            _ => 2 * TRUNCATE - 1,
        };
        let mut rules = Self { handled, allowed: Vec::new() };
        for path in setup.exposure.whole.iter().map(Path::new) {
            rules.allow(path, EXECUTE | READ_FILE | if path.is_dir() { READ_DIR } else { 0 })?;
        }
        for folder in &setup.exposure.partial {
            rules.allow(folder, READ_DIR)?;
        }
        for device in ["/dev/zero", "/dev/random", "/dev/urandom"] {
            rules.allow(device, READ_FILE)?;
        }
        rules.allow("/dev/null", READ_FILE | WRITE_FILE)?;
        rules.allow(&setup.scratch, handled)?;
        Ok(rules)
    }

    fn allow(&mut self, path: impl AsRef<Path>, access: u64) -> io::Result<()> {
        match open(path.as_ref(), OFlags::PATH | OFlags::CLOEXEC, Mode::empty()) {
            Ok(fd) => self.allowed.push((fd, access)),
            Err(rustix::io::Errno::NOENT) => {}
            Err(error) => return step(&path.as_ref().to_string_lossy(), Err(error)),
        }
        Ok(())
    }

    /// Restricts the calling process. The rules are made anew for each, to let it read `/proc/self`.
    pub fn enforce(&self, pass: Pass) -> io::Result<()> {
        let own_folder = open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty());
        let own_folder = own_folder.as_ref().ok().map(|fd| (fd, READ_FILE | READ_DIR));
        // SAFETY: each pointer is to a live value of the layout that the call expects. The
        // rule set's descriptor closes at exec.
        unsafe {
            let attributes = [&raw const self.handled as usize, size_of::<u64>(), 0, 0, 0];
            let set = pass.call(libc::SYS_landlock_create_ruleset, attributes)? as usize;
            for (fd, allowed) in self.allowed.iter().map(|(fd, access)| (fd, *access)).chain(own_folder) {
                let rule = PathBeneath { allowed, fd: fd.as_raw_fd() };
                pass.call(libc::SYS_landlock_add_rule, [set, RULE_PATH_BENEATH, &raw const rule as usize, 0, 0])?;
            }
            pass.call(libc::SYS_landlock_restrict_self, [set, 0, 0, 0, 0]).map(drop)
        }
    }
}
