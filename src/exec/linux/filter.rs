//! Compiles the policy to a seccomp filter, and installs it.
//!
//! Installing a filter costs as much as a small program's whole run, so the server installs it on
//! itself, once, and programs inherit it. The few forbidden calls that the server needs carry a
//! [`Pass`], which a program can't learn: exec clears memory and registers, and the filter can't
//! be read back.

use std::{
    io,
    os::fd::{FromRawFd, OwnedFd},
};

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter};

use super::{
    checked,
    policy::{self, Action, Rule, Test},
};
use crate::exec::wire::Setup;

/// From `linux/audit.h`. All three are little-endian and 64-bit, as the filter assumes.
pub(super) const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xc000_003e)
} else if cfg!(all(target_arch = "aarch64", target_endian = "little")) {
    Some(0xc000_00b7)
} else if cfg!(target_arch = "riscv64") {
    Some(0xc000_00f3)
} else {
    None
};

/// Offsets into `seccomp_data`.
const NUMBER: u32 = 0;
const ARCH: u32 = 4;
const fn low(argument: usize) -> u32 {
    16 + 8 * argument as u32
}

pub(super) fn random() -> io::Result<u64> {
    let mut bytes = [0; 8];
    // SAFETY: the buffer is as long as we say.
    checked(unsafe { libc::getrandom(bytes.as_mut_ptr().cast(), bytes.len(), 0) } as i64)?;
    Ok(u64::from_ne_bytes(bytes))
}

/// A random word that, as a call's unused sixth argument (fifth for `clone`), lets it through.
#[derive(Clone, Copy)]
pub(super) struct Pass(u64);

impl Pass {
    pub fn new() -> io::Result<Self> {
        random().map(Self)
    }

    pub fn word(self) -> usize {
        self.0 as usize
    }

    /// # Safety
    /// The arguments must be valid for the call.
    pub unsafe fn call(self, call: c_long, [a, b, c, d, e]: [usize; 5]) -> io::Result<i64> {
        // SAFETY: the caller vouches for the arguments.
        checked(unsafe { libc::syscall(call, a, b, c, d, e, self.word()) })
    }
}

/// Returns the descriptor on which the referee hears of calls, if the kernel grants one.
pub(super) fn install(setup: &Setup, pass: Pass) -> io::Result<Option<OwnedFd>> {
    let architecture = ARCHITECTURE.ok_or_else(|| io::Error::other("no filter for this processor"))?;
    let mut rules = policy::rules(setup);
    rules.sort_by_key(|rule| rule.call);
    let load = |refereed: bool| {
        let mut program = Compiler { pass, refereed }.compile(architecture, &rules);
        let program = libc::sock_fprog { len: program.len() as u16, filter: program.as_mut_ptr() };
        // Otherwise older kernels slow a filtered program down, against an attack on itself.
        let mut flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        if refereed {
            flags |= libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
        }
        // SAFETY: `program` describes a live vector of instructions.
        checked(unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program) })
    };
    match load(true) {
        // SAFETY: the kernel has just made this descriptor for us.
        Ok(listener) => Ok(Some(unsafe { OwnedFd::from_raw_fd(listener as i32) })),
        Err(error) if error.raw_os_error() == Some(libc::EBUSY) => load(false).map(|_| None),
        Err(error) => Err(error),
    }
}

type Code = Vec<sock_filter>;

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

/// Skips `if_true` or `if_false` instructions.
fn jump(condition: u32, k: u32, if_true: u8, if_false: u8) -> sock_filter {
    sock_filter { code: (BPF_JMP | condition | BPF_K) as u16, jt: if_true, jf: if_false, k }
}

struct Compiler {
    pass: Pass,
    refereed: bool,
}

impl Compiler {
    fn compile(&self, architecture: u32, rules: &[Rule]) -> Code {
        // Runs of numbers that are treated alike, each with its first number.
        let unknown = || self.body(&Rule { call: -1, cases: Vec::new(), otherwise: Action::Refuse });
        let mut spans: Vec<(u32, Code)> = vec![(0, unknown())];
        for rule in rules {
            let number = rule.call as u32;
            spans.pop_if(|(start, _)| *start == number);
            spans.extend([(number, self.body(rule)), (number + 1, unknown())]);
        }
        let key = |code: &Code| code.iter().map(|op| (op.code, op.jt, op.jf, op.k)).collect::<Vec<_>>();
        spans.dedup_by_key(|(_, code)| key(code));
        let foreign = statement(BPF_RET, libc::SECCOMP_RET_KILL_PROCESS);
        let start = [load(ARCH), jump(BPF_JEQ, architecture, 1, 0), foreign, load(NUMBER)];
        let mut code = [&start[..], &Self::search(&spans)].concat();
        self.share_pass_check(&mut code);
        code
    }

    /// A binary search on the call's number.
    fn search(spans: &[(u32, Code)]) -> Code {
        if let [(_, only)] = spans {
            return only.clone();
        }
        let (below, above) = spans.split_at(spans.len() / 2);
        let below = Self::search(below);
        let branch = match u8::try_from(below.len()) {
            Ok(length) => vec![jump(BPF_JGE, above[0].0, length, 0)],
            Err(_) => vec![jump(BPF_JGE, above[0].0, 0, 1), statement(BPF_JMP | libc::BPF_JA, below.len() as u32)],
        };
        [branch, below, Self::search(above)].concat()
    }

    fn body(&self, rule: &Rule) -> Code {
        let mut code = if rule.call == libc::SYS_clone { self.pass_check(4) } else { Vec::new() };
        for &(test, action) in &rule.cases {
            match test {
                Test::Is(index, value) => code.extend([load(low(index)), jump(BPF_JEQ, value, 0, 1)]),
                Test::Masked(index, mask, value) => {
                    code.extend([load(low(index)), statement(BPF_ALU | BPF_AND, mask), jump(BPF_JEQ, value, 0, 1)]);
                }
                Test::AtLeast(index, value) => {
                    code.extend([load(low(index) + 4), jump(BPF_JEQ, 0, 0, 2)]);
                    code.extend([load(low(index)), jump(BPF_JGE, value, 0, 1)]);
                }
            }
            code.push(self.verdict(action, rule.call));
        }
        code.push(self.verdict(rule.otherwise, rule.call));
        code
    }

    fn verdict(&self, action: Action, call: c_long) -> sock_filter {
        let fail = |errno: i32| libc::SECCOMP_RET_ERRNO | errno as u32;
        let result = match action {
            Action::Allow => libc::SECCOMP_RET_ALLOW,
            Action::Fail(errno) => fail(errno),
            Action::Refuse | Action::Ask { .. } if self.refereed => libc::SECCOMP_RET_USER_NOTIF,
            Action::Ask { otherwise_allow: true } => libc::SECCOMP_RET_ALLOW,
            Action::Refuse | Action::Ask { .. } => fail(if call < 0 { libc::ENOSYS } else { libc::EPERM }),
        };
        statement(BPF_RET, result)
    }

    /// Allows the call if this argument is the pass, and otherwise falls through.
    fn pass_check(&self, argument: usize) -> Code {
        let (low_half, high_half) = (self.pass.0 as u32, (self.pass.0 >> 32) as u32);
        let allow = statement(BPF_RET, libc::SECCOMP_RET_ALLOW);
        vec![
            load(low(argument)),
            jump(BPF_JEQ, low_half, 0, 3),
            load(low(argument) + 4),
            jump(BPF_JEQ, high_half, 0, 1),
            allow,
        ]
    }

    /// Sends each denial through a check for the pass. Checking only there lets the kernel see
    /// that the harmless calls don't depend on their arguments, and skip the filter for them.
    fn share_pass_check(&self, code: &mut Code) {
        let mut tails: Vec<(u32, usize)> = Vec::new();
        for at in 0..code.len() {
            let op = code[at];
            if op.code != BPF_RET as u16 || matches!(op.k, libc::SECCOMP_RET_ALLOW | libc::SECCOMP_RET_KILL_PROCESS) {
                continue;
            }
            let tail = tails.iter().find(|&&(result, _)| result == op.k).map(|&(_, tail)| tail).unwrap_or_else(|| {
                tails.push((op.k, code.len()));
                code.extend(self.pass_check(5).into_iter().chain([op]));
                tails[tails.len() - 1].1
            });
            code[at] = statement(BPF_JMP | libc::BPF_JA, (tail - at - 1) as u32);
        }
    }
}
