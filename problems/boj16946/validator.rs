//! Accepts `N M` and a map of that size.

#[path = "../lib/reader.rs"]
mod reader;

fn main() -> std::process::ExitCode {
    reader::validate(|input| {
        let [rows, cols] = input.integers([("N", 1..=1000), ("M", 1..=1000)])?;
        (0..rows).try_for_each(|_| input.row(cols, "01").map(drop))
    })
}
