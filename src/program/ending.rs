//! Reads how a run ended, and puts it in words.

use std::path::Path;

use bstr::ByteSlice;

use super::{Program, elf};
use crate::{
    exec::{Exceeded, MOST_TASKS, Outcome, Status, total_memory},
    model::{Limits, MIB},
    text,
};

/// What run-times say as they die for want of memory.
const OUT_OF_MEMORY: [&str; 6] = [
    "std::bad_alloc",
    "memory allocation of ",
    "java.lang.OutOfMemoryError",
    "JavaScript heap out of memory",
    "Fatal JavaScript invalid size error",
    "Array buffer allocation failed",
];

fn mib(bytes: u64) -> String {
    format!("{} MiB", text::number((bytes as f64 / MIB as f64 * 1000.0).round() / 1000.0))
}

/// A phrase to follow a subject: "was killed by SIGSEGV (invalid memory access)".
pub(super) fn describe(outcome: &Outcome, limits: Limits) -> String {
    let seconds = |time: std::time::Duration| format!("{} s", text::number(time.as_secs_f64()));
    match (outcome.exceeded, outcome.status) {
        (Some(Exceeded::Cpu), _) => format!("used more than {} of CPU time", seconds(limits.time)),
        (Some(Exceeded::Wall), _) => format!(
            "was idle (sleeping or waiting) at the wall limit of {}, after {} ms of CPU time",
            seconds(limits.wall()),
            outcome.cpu.as_millis()
        ),
        (Some(Exceeded::Memory), _) => format!("used more than {} of memory", mib(limits.memory_bytes)),
        (Some(Exceeded::Output), _) => format!("wrote more than {} of output", mib(limits.output_bytes)),
        (Some(Exceeded::Scratch), _) => "wrote more than its working folder may hold".into(),
        (Some(Exceeded::Tasks), _) => format!("had more than {MOST_TASKS} threads and processes"),
        (Some(Exceeded::Patience), _) => "got too little of this busy machine to be judged".into(),
        (None, Status::Exited(code)) => format!("exited with status {code}"),
        (None, Status::Signalled(signal)) => {
            let name = signal_hook::low_level::signal_name(signal).map_or(format!("signal {signal}"), String::from);
            let meaning = match signal {
                libc::SIGSEGV => " (invalid memory access, or a stack overflow)",
                libc::SIGBUS => " (invalid memory access)",
                libc::SIGFPE => " (an integer division by zero, or its overflow)",
                libc::SIGABRT => " (aborted)",
                libc::SIGILL | libc::SIGTRAP => " (an illegal instruction; perhaps a missing return)",
                libc::SIGSYS => " (a system call for another kind of processor)",
                _ => "",
            };
            format!("was killed by {name}{meaning}")
        }
    }
}

/// The words with which a run-time reported an uncaught exception or a panic.
fn uncaught(stderr: &str) -> Option<String> {
    let lines: Vec<&str> = stderr.lines().filter(|line| !line.trim().is_empty()).collect();
    let from = |marker: &str, count: usize| {
        let at = lines.iter().rposition(|line| line.contains(marker))?;
        let line = &lines[at][lines[at].find(marker)?..];
        let rest = lines[at + 1..].iter().take(count - 1).filter(|line| !line.starts_with("note: "));
        Some([line].iter().chain(rest).map(|line| line.trim()).collect::<Vec<_>>().join(" "))
    };
    let python = || from("Traceback (most recent call last)", 1).and(lines.last().map(|line| line.to_string()));
    let node = || {
        let frame = lines.iter().position(|line| line.starts_with("    at "))?;
        lines[..frame].iter().rfind(|line| line.contains("Error")).map(|line| line.to_string())
    };
    let found = from("panicked at ", 2).or_else(|| from("Exception in thread ", 2)).or_else(python);
    found.or_else(|| from("terminate called ", 2)).or_else(|| from("Assertion ", 1)).or_else(node)
}

impl Program {
    /// Its standard error, escaped, naming the user's file rather than our copy.
    pub fn stderr(&self, outcome: &Outcome) -> String {
        let mut said = text::escape_prose(outcome.stderr.trim_start_with(|c| c == '\n'));
        if let Some(build) = &self.build {
            said = said.replace(&format!("{}/", build.display()), "");
        }
        self.alias.as_ref().map_or(said.clone(), |alias| said.replace(alias, &text::escape_line(&self.label)))
    }

    /// The exception or panic that it died of.
    pub fn uncaught(&self, outcome: &Outcome) -> Option<String> {
        uncaught(&self.stderr(outcome)).map(|words| text::clip(&words, 240))
    }

    /// How it ended, and why if it said so, as a phrase to follow a subject.
    pub fn ending(&self, outcome: &Outcome, limits: Limits) -> String {
        let mut words = describe(outcome, limits);
        if outcome.exceeded.is_none() {
            let last_line = || self.stderr(outcome).lines().last().map(|line| text::clip(line.trim(), 160));
            if let Some(cause) = self.uncaught(outcome).or_else(last_line) {
                words = format!("{words}: {cause}");
            }
        }
        words
    }

    /// If it crashed for want of memory, a phrase that says so.
    pub fn memory_failure(&self, outcome: &Outcome, limits: Limits) -> Option<String> {
        let asked = |bytes| format!("asked for {} at once, with a limit of {}", mib(bytes), mib(limits.memory_bytes));
        // The kernel kills a program whose globals don't fit before it has begun.
        let globals = || {
            elf::static_bytes(Path::new(&self.argv[0]))
                .filter(|&bytes| total_memory().is_some_and(|total| bytes > total))
        };
        let refused = outcome
            .refused_bytes
            .or_else(|| (outcome.status == Status::Signalled(libc::SIGSEGV)).then(globals).flatten());
        let own = self.language.iter().flat_map(|language| &language.out_of_memory).map(String::as_str);
        // An uncaught exception is the cause, whatever the program had printed before it.
        let last_words = self.uncaught(outcome).unwrap_or_else(|| self.stderr(outcome));
        let in_python = last_words.split(':').next().is_some_and(|exception| exception.ends_with("MemoryError"));
        let said = in_python || OUT_OF_MEMORY.into_iter().chain(own).any(|words| last_words.contains(words));
        refused
            .map(asked)
            .or_else(|| said.then(|| format!("ran out of memory, with a limit of {}", mib(limits.memory_bytes))))
    }

    /// For a command that seems to have missed a file.
    pub fn advice(&self, outcome: &Outcome) -> Option<String> {
        let missed =
            ["No such file", "not found", "Could not find", "Cannot find", "No module named", "Permission denied"];
        let advice =
            "a command runs in an empty folder, and sees only the files that its arguments name and what --allow adds";
        (self.language.is_none() && missed.iter().any(|words| outcome.stderr.contains_str(words)))
            .then(|| advice.into())
    }

    /// Whether its build has been deleted from under it.
    pub fn has_vanished(&self) -> bool {
        self.build.as_ref().is_some_and(|build| !build.join("src").exists())
    }
}
