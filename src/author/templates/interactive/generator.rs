//! Prints an input for the interactor: `generator SEED [SIZE] [KEY=VALUE...]`.
//!
//! A recipe may give `n` and `secret`. Whatever it leaves out is drawn from the seed.

#[path = "../../../../problems/lib/args.rs"]
mod args;
#[path = "../../../../problems/lib/rng.rs"]
mod rng;

use args::Args;
use rng::Rng;

fn main() {
    let args = Args::parse(&["n", "secret"]);
    let mut rng = Rng::new(args.seed);
    let top = args.number("n", 1..=1000).unwrap_or(rng.edgy(args.scaled(1..=1000)));
    let secret = args.number("secret", 1..=top).unwrap_or(rng.edgy(1..=top));
    println!("{top} {secret}");
}
