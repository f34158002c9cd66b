//! Ends a program and everything that it started, and adds up their bill.

use std::{io, time::Duration};

use rustix::process::Pid;

use super::{Walls, usage};
use crate::exec::Status;

#[derive(Default)]
pub(super) struct Bill {
    pub cpu: Duration,
    pub memory_bytes: u64,
}

impl Bill {
    /// Waits for `target`, as `wait4` takes it. `None` means that there is no such child.
    fn reap(&mut self, target: i32, options: i32) -> Option<(i32, Status)> {
        let mut status = 0;
        // SAFETY: all zeros is a valid `rusage`, and both pointers are to live locals.
        let (pid, used) = unsafe {
            let mut used: libc::rusage = std::mem::zeroed();
            loop {
                match libc::wait4(target, &mut status, options, &mut used) {
                    -1 if io::Error::last_os_error().kind() == io::ErrorKind::Interrupted => {}
                    -1 => return None,
                    pid => break (pid, used),
                }
            }
        };
        for time in [used.ru_utime, used.ru_stime] {
            self.cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        }
        let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
        self.memory_bytes = self.memory_bytes.max(used.ru_maxrss as u64 * unit);
        let signalled = libc::WIFSIGNALED(status);
        Some((
            pid,
            if signalled {
                Status::Signalled(libc::WTERMSIG(status))
            } else {
                Status::Exited(libc::WEXITSTATUS(status))
            },
        ))
    }

    fn reap_orphans(&mut self, walls: &dyn Walls) {
        while let Some((pid, _)) = self.reap(-1, libc::WNOHANG) {
            if pid == 0 {
                // Some left the process group. Their own children come to us as they die.
                usage::children(std::process::id() as i32).into_iter().for_each(|orphan| walls.kill(orphan));
                std::thread::sleep(Duration::from_micros(200));
            }
        }
    }
}

/// Kills what is left of the program's family. With `own_process`, every child is the program's.
pub(super) fn end(walls: &dyn Walls, program: Pid, own_process: bool) -> io::Result<(Status, Bill)> {
    let program = program.as_raw_nonzero().get();
    // It isn't reaped yet, so its number can't have gone to anyone else.
    walls.kill(-program);
    walls.kill(program);
    let mut bill = Bill::default();
    let (_, status) = bill.reap(program, 0).ok_or_else(io::Error::last_os_error)?;
    if own_process {
        bill.reap_orphans(walls);
    }
    Ok((status, bill))
}

pub(super) fn end_orphans(walls: &dyn Walls) {
    Bill::default().reap_orphans(walls);
}
