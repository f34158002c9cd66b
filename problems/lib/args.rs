//! A generator's command line: `generator SEED [SIZE] [KEY=VALUE...]`. Stands alone.
//!
//! `judge stress` passes a seed and a size from 1 (the smallest legal inputs) to 100 (the stated
//! bounds). A recipe passes its seed and its `args`, where the size is 100 unless given. A
//! generator should draw from the seed whatever no key settles.
//!
//! ```ignore
//! let args = Args::parse(&["count"]);
//! let mut rng = Rng::new(args.seed);
//! let count = args.number("count", 1..=1000);
//! let count = count.unwrap_or_else(|| rng.edgy(args.scaled(1..=1000)));
//! ```

// Each program uses only a part of this module.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

const FULL_SIZE: usize = 100;

pub struct Args {
    pub seed: u64,
    /// From 1 to 100.
    pub size: usize,
    values: BTreeMap<String, String>,
}

impl Args {
    /// Reads the command line, and refuses any key but `keys`, so that a typo in a recipe can't
    /// silently make another test.
    pub fn parse(keys: &[&str]) -> Self {
        let mut words = std::env::args().skip(1);
        let known = keys.join(", ");
        let Some(seed) = words.next().and_then(|word| word.parse().ok()) else {
            refuse(format!("expected SEED [SIZE] [KEY=VALUE...] ({known})"));
        };
        let mut size = FULL_SIZE;
        let mut values = BTreeMap::new();
        for word in words {
            let Some((key, value)) = word.split_once('=') else {
                size = parse_number("SIZE", &word, 1..=FULL_SIZE);
                continue;
            };
            if !keys.contains(&key) {
                refuse(format!("unknown key `{key}`; the keys are {known}"));
            }
            if values.insert(key.to_owned(), value.to_owned()).is_some() {
                refuse(format!("`{key}` is given twice"));
            }
        }
        Self { seed, size, values }
    }

    /// Whether any key is given. `judge stress` gives none.
    pub fn has_keys(&self) -> bool {
        !self.values.is_empty()
    }

    /// The value of `key`, if given. It must be a number in `range`.
    pub fn number(&self, key: &str, range: RangeInclusive<usize>) -> Option<usize> {
        Some(parse_number(key, self.values.get(key)?, range))
    }

    /// The option that `key` names, if given.
    pub fn choice<T: Copy>(&self, key: &str, options: &[(&str, T)]) -> Option<T> {
        let value = self.values.get(key)?;
        let Some(&(_, option)) = options.iter().find(|(name, _)| name == value) else {
            let names: Vec<_> = options.iter().map(|&(name, _)| name).collect();
            let names = names.join(", ");
            refuse(format!("{key} must be one of {names}, not `{value}`"));
        };
        Some(option)
    }

    /// The part of `range` that suits the size: only its start at 1, all of it at 100.
    ///
    /// The top creeps up at first, because tiny counterexamples are the useful ones: of `1..=1000`,
    /// size 10 allows 4, size 30 allows 18 and size 50 allows 77.
    pub fn scaled(&self, range: RangeInclusive<usize>) -> RangeInclusive<usize> {
        let (low, high) = range.into_inner();
        let span = (high - low) as u128;
        let (step, steps) = (self.size as u128 - 1, FULL_SIZE as u128 - 1);
        let growth = step.div_ceil(3) + span * step.pow(4) / steps.pow(4);
        low..=low + growth.min(span) as usize
    }
}

/// Ends the generator with status 2, for arguments that describe no legal input.
pub fn refuse(reason: impl Display) -> ! {
    eprintln!("generator: {reason}");
    std::process::exit(2)
}

fn parse_number(name: &str, text: &str, range: RangeInclusive<usize>) -> usize {
    let (low, high) = (range.start(), range.end());
    match text.parse() {
        Ok(number) if range.contains(&number) => number,
        _ => refuse(format!("{name} must be {low} to {high}, not `{text}`")),
    }
}
