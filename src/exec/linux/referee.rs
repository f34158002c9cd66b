//! Rules on the system calls that the filter can't decide alone, and notes what was refused.

use std::{
    os::fd::{AsRawFd, BorrowedFd},
    ptr,
};

use rustix::{
    mm::{MapFlags, MprotectFlags, ProtFlags, mmap_anonymous, mprotect, munmap},
    process::Pid,
};

use super::{filter::Pass, policy};
use crate::exec::helper::Refusals;

/// `SECCOMP_IOCTL_NOTIF_RECV` and `_SEND` of `linux/seccomp.h`.
const RECEIVE: usize = 0xc050_2100;
const SEND: usize = 0xc018_2101;

pub(super) fn rule(listener: BorrowedFd, pass: Pass, program: Pid, refusals: &mut Refusals) {
    let listener = listener.as_raw_fd() as usize;
    // SAFETY: all zeros is a valid notification, as the kernel demands, and each request is given
    // the structure that it names. Either fails only if the caller has died or been interrupted.
    unsafe {
        let mut notice: libc::seccomp_notif = std::mem::zeroed();
        if pass.call(libc::SYS_ioctl, [listener, RECEIVE, &raw mut notice as usize, 0, 0]).is_err() {
            return;
        }
        let (error, flags) = match decide(notice.data.nr.into(), notice.data.args, program, refusals) {
            None => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Some(errno) => (-errno, 0),
        };
        let answer = libc::seccomp_notif_resp { id: notice.id, val: 0, error, flags };
        let _ = pass.call(libc::SYS_ioctl, [listener, SEND, &raw const answer as usize, 0, 0]);
    }
}

/// The error that the call gets, or `None` to let it go on. Only registers are looked at, which the
/// program can't change meanwhile.
fn decide(call: libc::c_long, args: [u64; 6], program: Pid, refusals: &mut Refusals) -> Option<i32> {
    let has_flags = |flags: i32| args[3] as i32 & flags == flags;
    let allocation = match call {
        libc::SYS_mremap => Some(args[2]),
        libc::SYS_mmap if !has_flags(libc::MAP_SHARED | libc::MAP_ANONYMOUS) => Some(args[1]),
        _ => None,
    };
    if let Some(bytes) = allocation {
        let reserves = call == libc::SYS_mremap || !has_flags(libc::MAP_NORESERVE);
        if reserves && !kernel_would_grant(bytes as usize) {
            refusals.bytes = Some(bytes);
        }
        return None;
    }
    if policy::SIGNALS.contains(&call) {
        let (target, group) = (args[0] as i32, program.as_raw_nonzero().get());
        refusals.sent_kill |= args[if call == libc::SYS_tgkill { 2 } else { 1 }] as i32 == libc::SIGKILL;
        // SAFETY: the call takes no pointers. It gives 0 for a group outside our PID namespace,
        // which rustix can't represent.
        if target == 0 || target == -group || (target > 0 && unsafe { libc::getpgid(target) } == group) {
            return None;
        }
    }
    let purpose = policy::purpose(call);
    // A call that we can name explains more than an unknown one that came before it.
    if purpose.is_some() && refusals.call.as_ref().is_some_and(|noted| noted.ends_with(char::is_numeric)) {
        refusals.call = None;
    }
    refusals.call.get_or_insert_with(|| purpose.map_or_else(|| format!("make system call {call}"), String::from));
    Some(if purpose.is_some() { libc::EPERM } else { libc::ENOSYS })
}

/// Asks for the same amount, without touching it.
fn kernel_would_grant(bytes: usize) -> bool {
    // SAFETY: the mapping is new, nothing refers to it, and it is removed again.
    unsafe {
        let Ok(start) = mmap_anonymous(ptr::null_mut(), bytes, ProtFlags::empty(), MapFlags::PRIVATE) else {
            return false;
        };
        let granted = mprotect(start, bytes, MprotectFlags::READ | MprotectFlags::WRITE).is_ok();
        let _ = munmap(start, bytes);
        granted
    }
}
