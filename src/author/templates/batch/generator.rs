//! Prints an input: `generator SEED [SIZE] [KEY=VALUE...]`.
//!
//! A recipe may give `n`, `bound` (the largest magnitude) and `signs`. Whatever it leaves out is
//! drawn from the seed, so that `judge stress` and `judge harden` meet every shape.

#[path = "../../../../problems/lib/args.rs"]
mod args;
#[path = "../../../../problems/lib/rng.rs"]
mod rng;

use args::Args;
use rng::Rng;

/// The signs of the lowest and the highest number.
const SIGNS: [(&str, (i64, i64)); 3] = [("mixed", (-1, 1)), ("positive", (0, 1)), ("negative", (-1, 0))];

fn main() {
    let args = Args::parse(&["n", "bound", "signs"]);
    let mut rng = Rng::new(args.seed);
    let count = args.number("n", 1..=1000).unwrap_or(rng.edgy(args.scaled(1..=1000)));
    let bound = args.number("bound", 1..=1_000_000_000).unwrap_or(rng.pick(&[3, 20, 1000, 1_000_000_000])) as i64;
    let (low, high) = args.choice("signs", &SIGNS).unwrap_or(rng.pick(&SIGNS).1);
    let numbers: Vec<String> = (0..count).map(|_| rng.integer(low * bound..=high * bound).to_string()).collect();
    println!("{count}\n{}", numbers.join(" "));
}
