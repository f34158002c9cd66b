//! Accepts a legal input. Check every promise that the statement makes.

#[path = "../../../../problems/lib/reader.rs"]
mod reader;

fn main() -> std::process::ExitCode {
    reader::validate(|input| {
        let [count] = input.integers([("N", 1..=1000)])?;
        input.integer_list("a number", count, -1_000_000_000..=1_000_000_000)?;
        Ok(())
    })
}
