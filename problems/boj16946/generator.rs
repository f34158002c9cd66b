//! Prints a map. It takes the keys of `lib/shapes.rs`.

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
    let args = args::Args::parse(&shapes::KEYS);
    let rng = &mut rng::Rng::new(args.seed);
    let (rows, cols) = shapes::dimensions(&args, rng, 1..=1000);
    let map = wall_maps::digits(&shapes::plan(&args, rng, rows, cols));
    print!("{rows} {cols}\n{map}");
}
