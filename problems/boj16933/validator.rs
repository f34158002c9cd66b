//! Accepts `N M K` and a map of that size whose top left and bottom right cells are open.

#[path = "../lib/reader.rs"]
mod reader;
#[path = "../lib/wall_checks.rs"]
mod wall_checks;

fn main() -> std::process::ExitCode {
    reader::validate(|input| {
        let [rows, cols, _] = input.integers([("N", 1..=1000), ("M", 1..=1000), ("K", 1..=10)])?;
        wall_checks::crossing(input, rows, cols)
    })
}
