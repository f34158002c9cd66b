//! Timing and memory readings, shared by the benchmarks.

#[path = "../../tests/common/mod.rs"]
mod common;

use std::{
    fs,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

pub use common::*;

pub fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The median seconds of each contender. They take turns, so that drift touches all alike, and a
/// first round warms the caches.
pub fn side_by_side<const N: usize>(rounds: usize, contenders: [&dyn Fn(); N]) -> [f64; N] {
    let times: Vec<[f64; N]> = (0..=rounds).map(|_| contenders.map(seconds)).collect();
    std::array::from_fn(|at| median(times[1..].iter().map(|round| round[at]).collect()))
}

/// Runs a command that must succeed, and discards what it prints.
pub fn quietly(command: &mut Command) {
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
    assert!(status.success(), "{command:?} ended with {status}");
}

/// The peak resident memory of a command's own process, without its children, in MiB.
pub fn peak_mib(command: &mut Command) -> f64 {
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut peak_kib = 0.0;
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let reading = status.split_once("VmHWM:").and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
        peak_kib = reading.unwrap_or(peak_kib);
        thread::sleep(Duration::from_millis(1));
    }
    peak_kib / 1024.0
}

/// "met" or "MISSED", for the end of a line.
pub fn target(met: bool) -> &'static str {
    if met { "met" } else { "MISSED" }
}
