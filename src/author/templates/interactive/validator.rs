//! Accepts a legal input for the interactor: N, and the secret number.

#[path = "../../../../problems/lib/reader.rs"]
mod reader;

fn main() -> std::process::ExitCode {
    reader::validate(|input| {
        let [top, secret] = input.integers([("N", 1..=1000), ("the secret", 1..=1000)])?;
        if secret > top {
            return Err(input.error("the secret must be at most N"));
        }
        Ok(())
    })
}
