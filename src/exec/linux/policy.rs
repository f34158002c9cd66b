//! Which system calls a program may make. Any call not named here fails with `ENOSYS`.
//!
//! Left out on purpose, because each can hide memory or carry data from run to run: `memfd_create`,
//! System V IPC, message queues, keys, `io_uring`, file locks, extended attributes, `inotify`.

use libc::*;

use crate::exec::{Isolation, Profile, wire::Setup};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Action {
    Allow,
    /// Fail with this error, in silence: run-times try such calls and do without. 0 feigns success.
    Fail(c_int),
    /// Fail, and have the referee note it for the contestant.
    Refuse,
    /// Let the referee decide. If there is none, allow it or not.
    Ask {
        otherwise_allow: bool,
    },
}

/// A test of an argument, by index. All but `AtLeast` see only its low 32 bits.
#[derive(Clone, Copy)]
pub(super) enum Test {
    Is(usize, u32),
    /// The bits of the mask have this value.
    Masked(usize, u32, u32),
    AtLeast(usize, u32),
}

/// The first case whose test holds decides; if none does, `otherwise`.
pub(super) struct Rule {
    pub call: c_long,
    pub cases: Vec<(Test, Action)>,
    pub otherwise: Action,
}

/// Smaller allocations are never refused by a machine that can run the judge.
const GIANT_BYTES: u32 = 1 << 30;
const SHARED_ANONYMOUS: u32 = (MAP_SHARED | MAP_ANONYMOUS) as u32;

#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    SYS_read, SYS_write, SYS_futex, SYS_brk, SYS_mprotect, SYS_munmap, SYS_close, SYS_fstat, SYS_newfstatat,
    SYS_lseek, SYS_pread64, SYS_pwrite64, SYS_readv, SYS_writev, SYS_preadv, SYS_pwritev, SYS_statx, SYS_statfs,
    SYS_fstatfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir,
    SYS_dup, SYS_dup3, SYS_pipe2, SYS_close_range, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_umask,
    SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_sendfile, SYS_splice,
    SYS_copy_file_range, SYS_msync, SYS_membarrier, SYS_exit, SYS_exit_group, SYS_execve, SYS_wait4, SYS_waitid,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq,
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_times,
    SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime, SYS_timer_getoverrun,
    SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime, SYS_getrusage, SYS_getrandom,
    SYS_uname, SYS_sysinfo, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_getpgid, SYS_getsid, SYS_getpriority, SYS_capget, SYS_getcpu,
    SYS_sched_yield, SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler,
    SYS_sched_get_priority_max, SYS_sched_get_priority_min, SYS_ppoll, SYS_pselect6, SYS_epoll_create1,
    SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2, SYS_pidfd_open,
    // The only sockets that a program can have are the two ends of a pair.
    SYS_sendmsg, SYS_recvmsg, SYS_sendto, SYS_recvfrom, SYS_shutdown, SYS_getsockname, SYS_getpeername,
    SYS_getsockopt,
];

#[rustfmt::skip]
const TRIED_BY_RUNTIMES: &[c_long] = &[
    SYS_clone3, SYS_openat2, SYS_io_uring_setup, SYS_pkey_alloc, SYS_get_mempolicy, SYS_set_mempolicy, SYS_mbind,
    SYS_mincore, SYS_epoll_pwait2, SYS_preadv2, SYS_pwritev2, SYS_setsockopt, SYS_sched_getattr,
];
const UNSUPPORTED: &[c_long] =
    &[SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr, SYS_listxattr, SYS_llistxattr, SYS_flistxattr, SYS_fallocate];
const SCHEDULING: &[c_long] = &[SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setparam, SYS_setpriority];
pub(super) const SIGNALS: &[c_long] = &[SYS_kill, SYS_tkill, SYS_tgkill];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
mod legacy {
    use libc::*;
    pub const HARMLESS: &[c_long] = &[
        SYS_arch_prctl, SYS_access, SYS_stat, SYS_lstat, SYS_readlink, SYS_getdents, SYS_poll, SYS_select, SYS_pipe,
        SYS_dup2, SYS_pause, SYS_alarm, SYS_time, SYS_getpgrp, SYS_creat, SYS_mkdir, SYS_rmdir, SYS_unlink,
        SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd,
        SYS_getrlimit, SYS_setrlimit, SYS_fadvise64,
    ];
    pub const FORKS: &[c_long] = &[SYS_fork, SYS_vfork];
    pub const METADATA: &[c_long] = &[SYS_chmod, SYS_utime, SYS_utimes, SYS_futimesat, SYS_chown, SYS_lchown];
    pub const OPENS: &[(c_long, usize)] = &[(SYS_open, 1)];
}

#[cfg(not(target_arch = "x86_64"))]
mod legacy {
    use libc::c_long;
    /// `renameat`, `getrlimit`, `setrlimit` and `fadvise64`, which `libc` names only on some targets.
    pub const HARMLESS: &[c_long] = &[38, 163, 164, 223];
    pub const FORKS: &[c_long] = &[];
    pub const METADATA: &[c_long] = &[];
    pub const OPENS: &[(c_long, usize)] = &[];
}

fn metadata_calls() -> impl Iterator<Item = c_long> {
    [SYS_fchmod, SYS_fchmodat, SYS_utimensat, SYS_fchown, SYS_fchownat]
        .into_iter()
        .chain(legacy::METADATA.iter().copied())
}

pub(super) fn rules(setup: &Setup) -> Vec<Rule> {
    use Action::*;
    use Test::*;
    let in_namespaces = setup.isolation == Isolation::Namespaces;
    let fork = if setup.profile == Profile::Threads { Refuse } else { Allow };
    // Landlock doesn't cover modes and times, so there a compiler is only told that it set them.
    let metadata = match setup.profile {
        Profile::Build if in_namespaces => Allow,
        Profile::Build => Fail(0),
        _ => Refuse,
    };
    let giant = Ask { otherwise_allow: true };
    let only = |index, values: &[u32]| values.iter().map(|&value| (Is(index, value), Allow)).collect::<Vec<_>>();
    let any_of = |index, bits: c_int| {
        (0..32)
            .map(|bit| 1 << bit)
            .filter(move |bit| bits as u32 & bit != 0)
            .map(move |bit| (Masked(index, bit, bit), Refuse))
    };

    let mut rules = Vec::new();
    let mut rule = |call, cases, otherwise| rules.push(Rule { call, cases, otherwise });
    rule(
        SYS_mmap,
        vec![
            (Masked(3, SHARED_ANONYMOUS, SHARED_ANONYMOUS), Refuse),
            (Is(2, PROT_NONE as u32), Allow),
            (AtLeast(1, GIANT_BYTES), giant),
        ],
        Allow,
    );
    rule(SYS_mremap, vec![(AtLeast(2, GIANT_BYTES), giant)], Allow);
    rule(SYS_madvise, vec![(Is(2, MADV_PAGEOUT as u32), Fail(EINVAL))], Allow);
    for &(call, flags) in [(SYS_openat, 2)].iter().chain(legacy::OPENS) {
        // A file with no name would escape the scratch folder's accounts. Before Linux 6.2,
        // Landlock lets a file that is opened for reading be truncated.
        let nameless = (Masked(flags, O_TMPFILE as u32, O_TMPFILE as u32), Fail(EOPNOTSUPP));
        let truncating = |mode| (Masked(flags, (O_ACCMODE | O_TRUNC) as u32, (mode | O_TRUNC) as u32), Fail(EACCES));
        rule(call, vec![nameless, truncating(O_RDONLY), truncating(O_WRONLY | O_RDWR)], Allow);
    }
    let namespaces =
        CLONE_NEWNS | CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS | CLONE_NEWCGROUP;
    let thread = (Masked(0, CLONE_THREAD as u32, CLONE_THREAD as u32), Allow);
    rule(SYS_clone, any_of(0, namespaces).chain([thread]).collect(), fork);
    let controls = [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETPIPE_SZ];
    rule(SYS_fcntl, only(1, &controls.map(|control| control as u32)), Fail(EINVAL));
    rule(SYS_ioctl, only(1, &[FIONREAD, FIONBIO, FIOCLEX, FIONCLEX].map(|request| request as u32)), Fail(ENOTTY));
    rule(SYS_prctl, only(0, &[PR_SET_NAME, PR_GET_NAME, PR_CAPBSET_READ].map(|option| option as u32)), Fail(EINVAL));
    rule(SYS_prlimit64, only(0, &[0]), Refuse);
    // The C library looks for a name service on a local socket. A datagram pair could send to one.
    rule(SYS_socket, vec![(Is(0, AF_UNIX as u32), Fail(EACCES))], Refuse);
    let connected = [SOCK_STREAM, SOCK_SEQPACKET].map(|kind| (Masked(1, 0xf, kind as u32), Allow));
    rule(SYS_socketpair, connected.to_vec(), Refuse);

    let mut all = |calls: &[c_long], action| calls.iter().for_each(|&call| rule(call, Vec::new(), action));
    all(HARMLESS, Allow);
    all(legacy::HARMLESS, Allow);
    all(legacy::FORKS, fork);
    all(&metadata_calls().collect::<Vec<_>>(), metadata);
    // Without a referee or a PID namespace, even `abort` can't signal; it then ends in another way.
    all(SIGNALS, Ask { otherwise_allow: in_namespaces });
    all(TRIED_BY_RUNTIMES, Fail(ENOSYS));
    all(UNSUPPORTED, Fail(EOPNOTSUPP));
    all(SCHEDULING, Fail(EPERM));
    // A family must stay in one process group, so that one signal ends it.
    all(&[SYS_setsid, SYS_setpgid], Fail(EPERM));
    all(&[SYS_setuid, SYS_setgid, SYS_setresuid, SYS_setresgid], Allow);
    rules
}

/// What a refused call would have done, if it is one that a contestant would recognise.
pub(super) fn purpose(call: c_long) -> Option<&'static str> {
    let purposes: [(&[c_long], &str); 11] = [
        (&[SYS_clone], "start a process"),
        (legacy::FORKS, "start a process"),
        (&[SYS_socket, SYS_socketpair, SYS_connect, SYS_bind, SYS_listen], "use the network"),
        (SIGNALS, "signal another process"),
        (&[SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo, SYS_pidfd_send_signal], "signal another process"),
        (&[SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_pidfd_getfd], "trace another process"),
        (&[SYS_prlimit64], "change another process's limits"),
        (&[SYS_mmap, SYS_memfd_create, SYS_shmget, SYS_msgget, SYS_semget, SYS_mq_open], "use shared memory"),
        (&[SYS_mount, SYS_umount2, SYS_unshare, SYS_setns, SYS_chroot, SYS_pivot_root], "leave the sandbox"),
        (&[SYS_flock], "lock a file"),
        (&[SYS_truncate, SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr], "change a file's attributes"),
    ];
    let listed = purposes.iter().find(|(calls, _)| calls.contains(&call)).map(|&(_, purpose)| purpose);
    listed.or_else(|| metadata_calls().any(|known| known == call).then_some("change a file's attributes"))
}
