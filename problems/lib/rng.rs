//! Random numbers that are the same on every machine and Rust version. Stands alone.
//!
//! The algorithm is SplitMix64. Changing anything here changes every generated test.
//!
//! ```ignore
//! let mut rng = Rng::new(args.seed);
//! let die = rng.range(1..=6);
//! let letter = rng.pick(b"abc");
//! ```

// Each program uses only a part of this module.
#![allow(dead_code)]

use std::ops::RangeInclusive;

pub struct Rng {
    state: u64,
}

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// 64 random bits.
    pub fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut mixed = self.state;
        mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A number in `0..bound`, which must not be empty.
    pub fn below(&mut self, bound: usize) -> usize {
        assert!(bound > 0, "cannot choose from nothing");
        self.scale_to(bound as u128) as usize
    }

    /// A size or an index in `range`, which must not be empty.
    pub fn range(&mut self, range: RangeInclusive<usize>) -> usize {
        assert!(!range.is_empty(), "cannot choose from {range:?}");
        let (low, high) = range.into_inner();
        low + self.scale_to((high - low) as u128 + 1) as usize
    }

    /// A value, perhaps negative, in `range`, which must not be empty.
    pub fn integer(&mut self, range: RangeInclusive<i64>) -> i64 {
        assert!(!range.is_empty(), "cannot choose from {range:?}");
        let (low, high) = range.into_inner();
        low.wrapping_add_unsigned(self.scale_to(u128::from(high.abs_diff(low)) + 1))
    }

    /// Like [`range`](Self::range), but favours the ends, where mistakes hide: the top comes up
    /// over a third of the time and the bottom over a sixth.
    pub fn edgy(&mut self, range: RangeInclusive<usize>) -> usize {
        match self.below(6) {
            0 => *range.start(),
            1 | 2 => *range.end(),
            _ => self.range(range),
        }
    }

    /// True `percent` times in a hundred.
    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    /// One of `items`, which must not be empty.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    fn scale_to(&mut self, choices: u128) -> u64 {
        ((u128::from(self.bits()) * choices) >> 64) as u64
    }
}
