//! Bytes that start on a page boundary, once there are many.
//!
//! The allocator puts a large block 16 bytes past one. On AMD processors the kernel copies into
//! such a block from a pipe or a file several times more slowly.

use std::ops::{Deref, DerefMut, Range};

pub(super) const PAGE: usize = 4096;

#[derive(Default)]
pub(super) struct Buffer {
    storage: Vec<u8>,
    used: Range<usize>,
}

impl Buffer {
    pub fn grow(&mut self, length: usize) {
        let slack = if length > PAGE { PAGE } else { 0 };
        let mut storage = vec![0; length + slack];
        let start = storage.as_ptr().align_offset(PAGE).min(slack);
        storage[start..start + self.len()].copy_from_slice(self);
        *self = Self { storage, used: start..start + length };
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.storage[self.used.clone()]
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.storage[self.used.clone()]
    }
}
