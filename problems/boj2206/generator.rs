//! Prints a map. Besides the keys of `lib/shapes.rs`, it takes `gate` for the thickness of a wall
//! round the goal.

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
    let args = args::Args::parse(&[&shapes::KEYS[..], &[wall_maps::GATE_KEY]].concat());
    let map = wall_maps::crossing(&args, &mut rng::Rng::new(args.seed), 1);
    print!("{} {}\n{map}", map.rows, map.cols);
}
