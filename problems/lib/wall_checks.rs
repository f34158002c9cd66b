//! Checks the 0/1 maps of the "Breaking walls" problems. Needs `reader.rs` as a sibling module.

use super::reader::{Reader, Result};

/// Reads a map whose top left and bottom right cells must be open.
pub fn crossing(input: &mut Reader, rows: usize, cols: usize) -> Result<()> {
    for number in 1..=rows {
        let row = input.row(cols, "01")?;
        if number == 1 && row.starts_with(b"1") {
            return Err(input.error("the top left cell must be open"));
        }
        if number == rows && row.ends_with(b"1") {
            return Err(input.error("the bottom right cell must be open"));
        }
    }
    Ok(())
}
