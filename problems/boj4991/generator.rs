//! Prints rooms to clean. Besides the keys of `lib/shapes.rs`, it takes:
//!
//! - `rooms`: how many. What no key settles is drawn afresh for each.
//! - `dirt`: the dirty cells in each, if they fit.
//! - `spread`: where they lie; see `lib/targets.rs`.
//! - `robot`: `anywhere`, or `corner` for the top left.
//! - `sealed`: the percentage of rooms in which furniture surrounds a dirty cell or the robot.
//! - `tangle`: the percentage of rooms that are [`TANGLE`] instead.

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
use grid::Grid;
use rng::Rng;
use shapes::{OPEN, WALL};
use targets::Spread;

const KEYS: [&str; 6] = ["rooms", "dirt", "spread", "robot", "sealed", "tangle"];

/// A room whose best route has 409 moves, more than it has cells. No shape comes near that; this
/// was found by simulated annealing.
const TANGLE: [&str; 20] = [
    "...x*....xox.......x",
    ".x..x.xx.x.x.x*xxx..",
    ".*x.x.x..x.x..x...x.",
    ".x..x.x.x...x...x*x.",
    ".x.x*.x.x.x..xxx*x..",
    ".x..xx..x.*x.x.....x",
    ".xx....x..x....xxx..",
    "...xxxx..x..xxx...x.",
    "x.xx....x..xx...x.x.",
    "..x..xxx..x...xx..x.",
    ".x..x...x.x*xx...x..",
    "...x..x.x..x...xx..x",
    ".x.x.x..xx.x.x.xxx..",
    "x..x.x.xx..x..x...x.",
    "..x..x....x*x...x...",
    ".x..x.xxxx..xxx.xxx.",
    ".x.x.......x...x...x",
    ".x...xxxxxx..x...x..",
    "..xxx...xxx.x*xxxxx.",
    "......x.....x.......",
];

fn main() {
    let args = Args::parse(&[&shapes::KEYS[..], &KEYS].concat());
    let rng = &mut Rng::new(args.seed);
    let any_count = rng.range(args.scaled(1..=10));
    let rooms = args.number("rooms", 1..=1000);
    // A recipe that leaves this key out must get the rooms that its other keys describe.
    let is_unconstrained = args.size == 100 && !args.has_keys();
    let tangles = args.number("tangle", 0..=100);
    let tangles = tangles.unwrap_or(if is_unconstrained { 3 } else { 0 });
    for _ in 0..rooms.unwrap_or(rng.pick(&[1, any_count])) {
        let room = if tangles > 0 && rng.chance(tangles) {
            Grid::from_rows(&TANGLE)
        } else {
            room(&args, rng).map(|cell| if cell == WALL { b'x' } else { cell })
        };
        print!("{} {}\n{room}", room.cols, room.rows);
    }
    println!("0 0");
}

fn room(args: &Args, rng: &mut Rng) -> Grid {
    let (rows, cols) = shapes::dimensions_of_two_cells(args, rng, 20);
    let dirt = args.number("dirt", 1..=10).unwrap_or(rng.edgy(1..=10));
    let spread = args.choice("spread", &Spread::NAMED);
    let spread = spread.unwrap_or_else(|| Spread::any(rng));
    let in_corner = args.choice("robot", &[("anywhere", false), ("corner", true)]);
    let in_corner = in_corner.unwrap_or_else(|| rng.chance(10));

    let mut room = shapes::plan(args, rng, rows, cols);
    let floor = room.find_all(OPEN);
    let robot = if in_corner || floor.is_empty() { (0, 0) } else { rng.pick(&floor) };
    room[robot] = b'o';
    targets::place(&mut room, robot, b'*', dirt, spread, rng);
    if rng.chance(args.number("sealed", 0..=100).unwrap_or(15)) {
        let victim = rng.pick(&[room.find_all(b'*'), vec![robot]].concat());
        // Sealing the victim's whole clump spares the other marks, so the room stays legal.
        let marks = room.map(|cell| cell == b'*' || cell == b'o');
        let clump = marks.distances(&[victim], false);
        for cell in room.find_all(OPEN) {
            if clump.neighbours(cell).any(|next| clump[next].is_some()) {
                room[cell] = WALL;
            }
        }
    }
    room
}
