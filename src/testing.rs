//! Shared by the unit tests.

use std::io::{self, Read};

use proptest::test_runner::{Config, RngSeed};

/// Property tests try the same cases on every run.
pub(crate) fn seeded() -> Config {
    Config { cases: 1000, rng_seed: RngSeed::Fixed(17244), failure_persistence: None, ..Config::default() }
}

/// Gives a few bytes at a time, as a pipe may.
pub(crate) struct Trickle<'a>(pub &'a [u8], pub usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(self.1);
        self.0.read(&mut buffer[..most])
    }
}
