//! Accepts one or more rooms, each with one robot and one to ten dirty cells, and then `0 0`.
//! Dirt need not be reachable: the answer for such a room is -1.

#[path = "../lib/reader.rs"]
mod reader;

use reader::{Reader, Result};
use std::process::ExitCode;

const MAX_DIRT: usize = 10;

fn main() -> ExitCode {
    reader::validate(check_rooms)
}

fn check_rooms(input: &mut Reader) -> Result<()> {
    loop {
        match input.integers([("the width", 0..=20), ("the height", 0..=20)])? {
            [0, 0] if input.line_number() == 1 => return Err(input.error("expected a room")),
            [0, 0] => return Ok(()),
            [0, _] | [_, 0] => return Err(input.error("a room's sides must be from 1 to 20")),
            [width, height] => check_room(input, width, height)?,
        }
    }
}

fn check_room(input: &mut Reader, width: usize, height: usize) -> Result<()> {
    let (mut robots, mut dirt) = (0, 0);
    for _ in 0..height {
        let row = input.row(width, ".*xo")?;
        robots += row.iter().filter(|&&cell| cell == b'o').count();
        dirt += row.iter().filter(|&&cell| cell == b'*').count();
        if robots > 1 {
            return Err(input.error("the room has a second robot"));
        }
        if dirt > MAX_DIRT {
            return Err(input.error(format!("the room has over {MAX_DIRT} dirty cells")));
        }
    }
    match (robots, dirt) {
        (0, _) => Err(input.error("the room that ends here has no robot")),
        (_, 0) => Err(input.error("the room that ends here has no dirt")),
        _ => Ok(()),
    }
}
