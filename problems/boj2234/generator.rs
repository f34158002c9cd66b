//! Prints a castle. Besides the keys of `lib/shapes.rs`, it takes `splits`: how many times a room
//! is walled in two. One more is added if the castle would be a single room.
//!
//! The shape is drawn at twice the scale: cells have even coordinates, and the places for walls lie
//! between them.

#[path = "../lib/args.rs"]
mod args;
#[path = "../lib/grid.rs"]
mod grid;
#[path = "../lib/rng.rs"]
mod rng;
#[path = "../lib/shapes.rs"]
mod shapes;

use args::Args;
use grid::{Cell, Grid};
use rng::Rng;
use shapes::{OPEN, WALL};

fn main() {
    let args = Args::parse(&[&shapes::KEYS[..], &["splits"]].concat());
    let rng = &mut Rng::new(args.seed);
    let (rows, cols) = shapes::dimensions_of_two_cells(&args, rng, 50);
    let shape = shapes::plan(&args, rng, 2 * rows - 1, 2 * cols - 1);
    let mut plan = Grid::from_fn(shape.rows, shape.cols, |(y, x)| match (y % 2, x % 2) {
        (0, 0) => OPEN,
        (1, 1) => WALL,
        _ => shape[(y, x)],
    });
    let any_splits = rng.pick(&[0, 0, 1, 2, 3, 6]);
    for _ in 0..args.number("splits", 0..=2500).unwrap_or(any_splits) {
        split_a_room(&mut plan, rng);
    }
    if is_one_room(&plan) {
        split_a_room(&mut plan, rng);
    }

    let plan = plan.framed(WALL);
    let mut text = format!("{cols} {rows}\n");
    for row in 0..rows {
        let sum_at = |col| wall_sum(&plan, (2 * row + 1, 2 * col + 1)).to_string();
        text += &(0..cols).map(sum_at).collect::<Vec<_>>().join(" ");
        text.push('\n');
    }
    print!("{text}");
}

/// Walls off everything within some distance of a random cell, unless its room is that cell alone.
fn split_a_room(plan: &mut Grid, rng: &mut Rng) {
    let row = rng.range(0..=plan.rows / 2);
    let col = rng.range(0..=plan.cols / 2);
    let steps = plan.distances(&[(2 * row, 2 * col)], WALL);
    let reach = steps.cells().filter_map(|place| steps[place]).max();
    if let Some(reach @ 2..) = reach {
        // Cells are an even number of steps away, so an odd number picks places for walls.
        let radius = 2 * rng.below(reach / 2) + 1;
        for place in steps.find_all(Some(radius)) {
            plan[place] = WALL;
        }
    }
}

fn is_one_room(plan: &Grid) -> bool {
    let steps = plan.distances(&[(0, 0)], WALL);
    let floor = plan.find_all(OPEN);
    floor.into_iter().all(|place| steps[place].is_some())
}

fn wall_sum(plan: &Grid, (y, x): Cell) -> u8 {
    let sides = [(y, x - 1), (y - 1, x), (y, x + 1), (y + 1, x)];
    let weight = |(side, weight)| if plan[side] == WALL { weight } else { 0 };
    sides.into_iter().zip([1, 2, 4, 8]).map(weight).sum()
}
