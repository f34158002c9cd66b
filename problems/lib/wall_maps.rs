//! Draws the 0/1 maps of the "Breaking walls" problems. Needs `args.rs`, `grid.rs`, `rng.rs` and
//! `shapes.rs` as sibling modules.

// Each program uses only a part of this module.
#![allow(dead_code)]

use super::args::Args;
use super::grid::Grid;
use super::rng::Rng;
use super::shapes::{self, OPEN, WALL};

/// What [`crossing`] reads besides [`shapes::KEYS`]: the thickness of a wall round the goal.
pub const GATE_KEY: &str = "gate";

/// A map to cross from the top left to the bottom right, both open, breaking up to `breaks` walls.
///
/// A gate as thick as `breaks` punishes a search that spends them on early shortcuts. One cell
/// thicker, it makes a search try everything before it gives up.
pub fn crossing(args: &Args, rng: &mut Rng, breaks: usize) -> Grid {
    let (rows, cols) = shapes::dimensions(args, rng, 1..=1000);
    let mut plan = shapes::plan(args, rng, rows, cols);
    let any_gate = rng.pick(&[0, 0, 0, 0, 1, breaks - 1, breaks, breaks, breaks + 1]);
    let gate = args.number(GATE_KEY, 0..=1000).unwrap_or(any_gate);
    for up in 0..rows.min(gate + 1) {
        for left in 0..cols.min(gate + 1 - up) {
            plan[(rows - 1 - up, cols - 1 - left)] = WALL;
        }
    }
    plan[(0, 0)] = OPEN;
    plan[(rows - 1, cols - 1)] = OPEN;
    digits(&plan)
}

/// A plan with `0` for open cells and `1` for walls.
pub fn digits(plan: &Grid) -> Grid {
    plan.map(|value| if value == WALL { b'1' } else { b'0' })
}

/// The whole generator for problems whose input is `N M K` and a [`crossing`]. The key `k` sets K.
pub fn print_with_break_limit() {
    let args = Args::parse(&[&shapes::KEYS[..], &["k", GATE_KEY]].concat());
    let rng = &mut Rng::new(args.seed);
    // A large K makes most small maps trivial, so small ones come up more often.
    let any_limit = rng.edgy(args.scaled(1..=10));
    let small_limit = rng.range(1..=any_limit.min(3));
    let breaks = args.number("k", 1..=10);
    let breaks = breaks.unwrap_or_else(|| rng.pick(&[any_limit, small_limit]));
    let map = crossing(&args, rng, breaks);
    print!("{} {} {breaks}\n{map}", map.rows, map.cols);
}
