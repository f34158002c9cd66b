//! Prints a map. Besides the keys of `lib/shapes.rs`, it takes `k`, and `gate` for the thickness
//! of a wall round the goal.

#[path = "../lib/args.rs"]
mod args;
#[path = "../lib/grid.rs"]
mod grid;
#[path = "../lib/rng.rs"]
mod rng;
#[path = "../lib/shapes.rs"]
mod shapes;
#[path = "../lib/wall_maps.rs"]
mod wall_maps;

fn main() {
    wall_maps::print_with_break_limit();
}
