//! Prints a house. Besides the keys of `lib/shapes.rs`, where `rows` and `cols` include the outer
//! wall, it takes:
//!
//! - `items`: how many, if they fit.
//! - `spread`: where they lie; see `lib/targets.rs`.
//! - `exit`: the `top`, `bottom`, `left` or `right` wall.
//! - `start`: `anywhere`, or `door` for just inside the first door in that wall, which makes the
//!   route a round trip.

#[path = "../lib/args.rs"]
mod args;
#[path = "../lib/grid.rs"]
mod grid;
#[path = "../lib/rng.rs"]
mod rng;
#[path = "../lib/shapes.rs"]
mod shapes;
#[path = "../lib/targets.rs"]
mod targets;

use args::Args;
use grid::Cell;
use rng::Rng;
use shapes::{OPEN, WALL};
use targets::Spread;

#[derive(Clone, Copy)]
enum Side {
    Top,
    Bottom,
    Left,
    Right,
}

const SIDES: [(&str, Side); 4] =
    [("top", Side::Top), ("bottom", Side::Bottom), ("left", Side::Left), ("right", Side::Right)];

fn main() {
    let args = Args::parse(&[&shapes::KEYS[..], &["items", "spread", "exit", "start"]].concat());
    let rng = &mut Rng::new(args.seed);
    let (rows, cols) = shapes::dimensions(&args, rng, 3..=50);
    let items = args.number("items", 0..=5).unwrap_or(rng.edgy(0..=5));
    let spread = args.choice("spread", &Spread::NAMED);
    let spread = spread.unwrap_or_else(|| Spread::any(rng));
    let side = args.choice("exit", &SIDES).unwrap_or(rng.pick(&SIDES).1);
    let starts_at_door = args.choice("start", &[("anywhere", false), ("door", true)]);
    let starts_at_door = starts_at_door.unwrap_or_else(|| rng.chance(20));

    // Everything grows from the cell inside the door, so everything is reachable.
    let mut inside = shapes::plan(&args, rng, rows - 2, cols - 2);
    let doors = doors(side, rows, cols);
    let is_clear = |&(_, mat): &(Cell, Cell)| inside[mat] == OPEN;
    let clear_doors: Vec<_> = doors.iter().copied().filter(is_clear).collect();
    let (exit, mat) = match clear_doors[..] {
        [] => rng.pick(&doors),
        [first, ..] if starts_at_door => first,
        _ => rng.pick(&clear_doors),
    };
    inside[mat] = OPEN;
    if starts_at_door {
        inside[mat] = b'S';
    } else {
        targets::place(&mut inside, mat, b'S', 1, Spread::Random, rng);
    }
    let start = inside.find_all(b'S')[0];
    targets::place(&mut inside, start, b'X', items, spread, rng);

    let mut house = inside.framed(WALL);
    house[exit] = b'E';
    print!("{cols} {rows}\n{house}");
}

/// Each place for the exit on `side` of the house, with the cell of the interior that it leads to.
fn doors(side: Side, rows: usize, cols: usize) -> Vec<(Cell, Cell)> {
    let length = match side {
        Side::Top | Side::Bottom => cols - 2,
        Side::Left | Side::Right => rows - 2,
    };
    let door_at = |offset| match side {
        Side::Top => ((0, offset + 1), (0, offset)),
        Side::Bottom => ((rows - 1, offset + 1), (rows - 3, offset)),
        Side::Left => ((offset + 1, 0), (offset, 0)),
        Side::Right => ((offset + 1, cols - 1), (offset, cols - 3)),
    };
    (0..length).map(door_at).collect()
}
