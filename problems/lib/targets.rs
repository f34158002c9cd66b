//! Places things that a route must visit. Needs `grid.rs`, `rng.rs` and `shapes.rs` as sibling
//! modules.
//!
//! ```ignore
//! plan[start] = b'S';
//! targets::place(&mut plan, start, b'X', 5, Spread::Apart, &mut rng);
//! ```

// Each program uses only a part of this module.
#![allow(dead_code)]

use super::grid::{Cell, Grid};
use super::rng::Rng;
use super::shapes::{OPEN, WALL};

#[derive(Clone, Copy, PartialEq)]
pub enum Spread {
    /// Anywhere.
    Random,
    /// Each as far as can be from the start and the others: long routes that double back.
    Apart,
    /// All at the far end, where they stand in one another's way.
    Remote,
    /// All near the start, where many orders are nearly as good as the best.
    Near,
}

impl Spread {
    pub const NAMED: [(&'static str, Spread); 4] =
        [("random", Spread::Random), ("apart", Spread::Apart), ("remote", Spread::Remote), ("near", Spread::Near)];

    /// Any spread, but `Random` most often.
    pub fn any(rng: &mut Rng) -> Self {
        if rng.chance(40) { Spread::Random } else { rng.pick(&Self::NAMED).1 }
    }
}

/// Writes `mark` on `count` open cells that `start` can reach, knocking down walls if there are too
/// few. Places fewer only if the plan is full.
pub fn place(plan: &mut Grid, start: Cell, mark: u8, count: usize, spread: Spread, rng: &mut Rng) {
    let mut taken = vec![start];
    for _ in 0..count {
        let origins = match spread {
            Spread::Apart => &taken[..],
            _ => &taken[..1],
        };
        let steps = plan.distances(origins, WALL);
        let is_free = |&cell: &Cell| plan[cell] == OPEN && steps[cell].is_some();
        let mut free: Vec<Cell> = plan.cells().filter(is_free).collect();
        if free.is_empty() {
            free = plan.find_all(WALL);
            free.retain(|&wall| plan.neighbours(wall).any(|next| steps[next].is_some()));
        }
        rng.shuffle(&mut free);
        // A stable sort keeps the shuffle's order among ties on every Rust version.
        free.sort_by_key(|&cell| steps[cell]);
        let Some(last) = free.len().checked_sub(1) else {
            return;
        };
        let cell = match spread {
            Spread::Random => rng.pick(&free),
            Spread::Apart | Spread::Remote => free[last],
            Spread::Near => rng.pick(&free[..=last.min(3 * count)]),
        };
        plan[cell] = mark;
        taken.push(cell);
    }
}
