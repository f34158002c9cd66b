//! Keeps the server small, because a program's peak memory reads as at least that of the process
//! that started it.

use std::{
    fs::{self, File},
    io::Write,
    ops::Range,
};

/// Touching a page of a file maps the 64 KiB around it, but never beyond its mapping.
const PIECE: usize = 32 << 10;

pub(super) struct Footprint {
    code: Vec<Range<usize>>,
    peak_control: Option<File>,
}

impl Footprint {
    /// Must be made while `/proc` is still writable.
    pub fn new() -> Self {
        let maps = fs::read_to_string("/proc/self/maps").unwrap_or_default();
        let code = maps.lines().filter(|line| line.contains(" r-xp ") && line.contains(" /")).filter_map(|line| {
            let mut bounds = line.split(['-', ' ']).map(|word| usize::from_str_radix(word, 16).ok());
            Some(bounds.next()??..bounds.next()??)
        });
        Self { code: code.collect(), peak_control: File::options().write(true).open("/proc/self/clear_refs").ok() }
    }

    /// Drops the code that setting up brought in, and forgets the peak. A failure only costs accuracy.
    pub fn shrink(self) {
        for code in self.code {
            // SAFETY: code is never written to, so its pages come back from its file unchanged.
            // The hint changes nothing, but on every other piece it splits the mapping.
            unsafe {
                for piece in code.clone().step_by(2 * PIECE) {
                    libc::madvise(piece as *mut libc::c_void, PIECE.min(code.end - piece), libc::MADV_RANDOM);
                }
                libc::madvise(code.start as *mut libc::c_void, code.len(), libc::MADV_DONTNEED);
            }
        }
        let _ = self.peak_control.map(|mut control| control.write(b"5"));
    }
}
