//! Makes a failing input simpler, knowing no particular problem.
//!
//! It guesses at the input's structure ([`sheet`]), proposes edits ([`drop`], [`simplify`]), and
//! keeps each one that the caller says still fails. A wrong guess costs only a refusal. Every kept
//! edit makes the input shorter, or else earlier in a fixed order, so it always ends.

mod drop;
mod sheet;
mod simplify;
#[cfg(test)]
mod tests;

use std::{collections::HashSet, iter, ops::Range, sync::Mutex};

use sheet::Sheet;

use super::budget::Budget;

/// Edits that are too many to try on a large input are tried up to this many bytes.
const SMALL: usize = 1000;

/// Spans of the input, and what replaces each.
type Edit = Vec<(Range<usize>, Vec<u8>)>;
type Edits<'s> = Box<dyn Iterator<Item = Edit> + Send + 's>;

pub(super) struct Shrunk<F> {
    /// What `fails` said of the simplest input. `None` if that is still the first.
    pub failure: Option<F>,
    /// It ran out of edits, not out of time.
    pub finished: bool,
}

/// `fails` returns something for an input that is legal and still fails. It is called on all the
/// threads of the current pool, and their number doesn't change the result.
pub(super) fn shrink<F: Send>(input: &[u8], budget: Budget, fails: impl Fn(&[u8]) -> Option<F> + Sync) -> Shrunk<F> {
    let sheet = Sheet::new(input.to_vec());
    let mut shrinker = Shrinker { sheet, failure: None, fails, budget, refused: Mutex::default() };
    while !budget.is_over() && shrinker.round() {}
    Shrunk { failure: shrinker.failure, finished: !budget.is_over() }
}

struct Shrinker<F, Fails> {
    sheet: Sheet,
    failure: Option<F>,
    fails: Fails,
    budget: Budget,
    refused: Mutex<HashSet<blake3::Hash>>,
}

impl<F: Send, Fails: Fn(&[u8]) -> Option<F> + Sync> Shrinker<F, Fails> {
    /// Tries edits from the boldest to the finest, and says whether any was kept.
    fn round(&mut self) -> bool {
        let length = self.sheet.text.len();
        let finenesses = || iter::successors(Some(1), |parts| Some(parts * 2)).take_while(|parts| parts / 2 < length);
        let mut changed = false;
        for parts in finenesses() {
            for edits in [drop::sections, drop::rows, drop::columns, drop::squares, drop::characters] {
                changed |= self.pass(|sheet| edits(sheet, parts));
            }
        }
        for parts in finenesses() {
            changed |= self.pass(|sheet| simplify::stretches(sheet, parts));
        }
        while self.pass(simplify::numbers) {
            changed = true;
        }
        if !changed && length <= SMALL {
            for edits in [drop::with_a_number, simplify::labels, simplify::swaps] {
                changed |= self.pass(edits);
            }
        }
        changed
    }

    /// Goes through one kind of edit. After a success it carries on from the same place.
    fn pass(&mut self, edits: impl for<'s> Fn(&'s Sheet) -> Edits<'s>) -> bool {
        let (mut done, mut changed) = (0, false);
        while !self.budget.is_over() {
            let Self { sheet, fails, refused, .. } = &*self;
            let kept = self.budget.first(edits(sheet).skip(done), |edit| {
                let text = apply(&sheet.text, edit).filter(|text| is_simpler(text, &sheet.text))?;
                let hash = blake3::hash(&text);
                if refused.lock().unwrap().contains(&hash) {
                    return None;
                }
                let failure = fails(&text);
                if failure.is_none() {
                    refused.lock().unwrap().insert(hash);
                }
                Some((text, failure?))
            });
            let Some((index, (text, failure))) = kept else { break };
            (self.sheet, self.failure) = (Sheet::new(text), Some(failure));
            (done, changed) = (done + index, true);
        }
        changed
    }
}

/// `None` if its spans overlap.
fn apply(text: &[u8], mut edit: Edit) -> Option<Vec<u8>> {
    edit.sort_by_key(|(span, _)| span.start);
    let (mut edited, mut done) = (Vec::with_capacity(text.len()), 0);
    for (span, replacement) in edit {
        edited.extend_from_slice(text.get(done..span.start)?);
        edited.extend(replacement);
        done = span.end;
    }
    edited.extend_from_slice(&text[done..]);
    Some(edited)
}

/// Lower is plainer: the usual mark of an empty cell, digits, small letters, and then the rest.
fn rank(byte: u8) -> (u8, u8) {
    match byte {
        b'.' => (0, byte),
        b'0'..=b'9' => (1, byte),
        b'a'..=b'z' => (2, byte),
        _ => (3, byte),
    }
}

fn is_simpler(text: &[u8], than: &[u8]) -> bool {
    let is_plainer = || text.iter().zip(than).find(|(a, b)| a != b).is_some_and(|(&a, &b)| rank(a) < rank(b));
    text.len() < than.len() || (text.len() == than.len() && is_plainer())
}

/// Cuts `0..length` into about `parts` ranges, the last first. There are none if half as many
/// parts were single items already.
fn chunks(length: usize, parts: usize) -> impl Iterator<Item = Range<usize>> + Send {
    let size = length.div_ceil(parts).max(1);
    let end = if length > parts / 2 { length } else { 0 };
    (0..end).step_by(size).rev().map(move |start| start..length.min(start + size))
}
