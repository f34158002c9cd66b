//! `cargo bench` runs every benchmark, and `cargo bench -- NAME…` those named. Each prints ratios
//! that were measured side by side. `--java FOLDER` gives the programs that references race.

mod class;
mod cluster;
mod overhead;
mod references;
mod stress;
mod support;

use std::env;

fn main() {
    let benchmarks: [(&str, fn()); 8] = [
        ("spawn", overhead::spawn),
        ("output", overhead::output),
        ("startup", overhead::startup),
        ("accuracy", overhead::accuracy),
        ("references", references::run),
        ("stress", stress::run),
        ("class", class::run),
        ("cluster", cluster::run),
    ];
    let is_named = |name: &str| env::args().any(|word| word == name);
    let all = !benchmarks.iter().any(|(name, _)| is_named(name));
    for (name, run) in benchmarks.into_iter().filter(|(name, _)| all || is_named(name)) {
        println!("\n== {name}");
        run();
    }
}
