//! Spreads work over the pool in order, and knows which tests are no longer needed.

use std::sync::{
    Mutex,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use crate::model::{CaseResult, Credit, Group, Verdict};

/// Maps `items` on the current rayon pool, starting them in order.
///
/// Calls nest well. Every thread first takes outer items; only when those run out does it join in
/// the inner work of the others. So one pool suits one submission with many tests and many
/// submissions with few.
pub(crate) fn map_in_order<T: Sync, R: Send>(items: &[T], work: impl Fn(usize, &T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let results: Vec<Mutex<Option<R>>> = items.iter().map(|_| Mutex::new(None)).collect();
    let take_items = || {
        loop {
            let index = next.fetch_add(1, Relaxed);
            let Some(item) = items.get(index) else { break };
            let result = work(index, item);
            *results[index].lock().unwrap() = Some(result);
        }
    };
    rayon::scope(|scope| {
        for _ in 1..rayon::current_num_threads().min(items.len()) {
            scope.spawn(|_| take_items());
        }
        take_items();
    });
    results.into_iter().filter_map(|result| result.into_inner().unwrap()).collect()
}

/// Follows the failures so far. What it says in the end doesn't depend on their order.
pub(super) struct Needs<'a> {
    scoring: &'a Group,
    may_skip: bool,
    fail_fast: bool,
    state: Mutex<State>,
}

struct State {
    /// Tests that haven't failed stand as accepted.
    results: Vec<(Verdict, Option<Credit>)>,
    needed: Vec<bool>,
}

impl<'a> Needs<'a> {
    pub fn new(scoring: &'a Group, tests: usize, fail_fast: bool) -> Self {
        let state = State { results: vec![(Verdict::Accepted, None); tests], needed: vec![true; tests] };
        Self { scoring, may_skip: scoring.may_skip(), fail_fast, state: Mutex::new(state) }
    }

    pub fn is_needed(&self, test: usize) -> bool {
        self.state.lock().unwrap().needed[test]
    }

    pub fn note(&self, test: usize, result: &CaseResult) {
        if !result.verdict.is_failure() || !(self.may_skip || self.fail_fast) {
            return;
        }
        let State { results, needed } = &mut *self.state.lock().unwrap();
        results[test] = (result.verdict, result.credit);
        *needed = self.scoring.tally(results).reached;
        let first_failure = || (0..needed.len()).find(|&at| needed[at] && results[at].0.is_failure());
        if let Some(first) = self.fail_fast.then(first_failure).flatten() {
            needed[first + 1..].fill(false);
        }
    }
}
