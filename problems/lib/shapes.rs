//! Floor plans for grid problems. Needs `args.rs`, `grid.rs` and `rng.rs` as sibling modules.
//!
//! Random walls alone make short, nearly straight routes and miss many mistakes, so mix shapes.
//!
//! ```ignore
//! let args = Args::parse(&shapes::KEYS);
//! let mut rng = Rng::new(args.seed);
//! let (rows, cols) = shapes::dimensions(&args, &mut rng, 1..=1000);
//! print!("{rows} {cols}\n{}", shapes::plan(&args, &mut rng, rows, cols));
//! ```

// Each program uses only a part of this module.
#![allow(dead_code)]

use super::args::Args;
use super::grid::{Cell, Grid};
use super::rng::Rng;
use std::ops::RangeInclusive;

pub const OPEN: u8 = b'.';
pub const WALL: u8 = b'#';

/// The keys that [`dimensions`] and [`plan`] read.
///
/// | Key | Value |
/// |---|---|
/// | `rows`, `cols` | The dimensions. |
/// | `shape` | A name from [`Shape::NAMED`]. |
/// | `walls` | For `sparse` and `dense`, the percentage of walls. |
/// | `thickness` | For `serpentine`, that of its walls. |
/// | `transpose` | 1 mirrors the shape in its diagonal, so that rows become columns; 0 doesn't. |
pub const KEYS: [&str; 6] = ["rows", "cols", "shape", "walls", "thickness", "transpose"];

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// No walls.
    Empty,
    /// Only walls.
    Solid,
    /// 5% to 30% walls, at random.
    Sparse,
    /// 30% to 70% walls, at random.
    Dense,
    /// Long straight walls with a few doors each.
    Corridors,
    /// Winding passages with exactly one way between any two cells.
    Maze,
    /// A maze with some walls knocked through, so that there are routes to choose from.
    Loops,
    /// One passage that sweeps from side to side.
    Serpentine,
    /// A serpentine along the diagonals. It covers two cells in three: the longest route of all.
    Staircase,
    /// One passage that winds from the top left corner to the centre.
    Spiral,
    /// No two open cells touch: the most regions.
    Checkerboard,
}

impl Shape {
    pub const NAMED: [(&'static str, Shape); 11] = [
        ("empty", Shape::Empty),
        ("solid", Shape::Solid),
        ("sparse", Shape::Sparse),
        ("dense", Shape::Dense),
        ("corridors", Shape::Corridors),
        ("maze", Shape::Maze),
        ("loops", Shape::Loops),
        ("serpentine", Shape::Serpentine),
        ("staircase", Shape::Staircase),
        ("spiral", Shape::Spiral),
        ("checkerboard", Shape::Checkerboard),
    ];

    /// Any shape, but more often one that differs from seed to seed.
    pub fn any(rng: &mut Rng) -> Self {
        if rng.chance(40) { rng.pick(&[Shape::Sparse, Shape::Dense, Shape::Loops]) } else { rng.pick(&Self::NAMED).1 }
    }
}

/// Rows and columns within `bounds`. Unless keys settle them, they suit the size, and are at times
/// the largest square, a single line or a narrow strip.
pub fn dimensions(args: &Args, rng: &mut Rng, bounds: RangeInclusive<usize>) -> (usize, usize) {
    let (low, high) = args.scaled(bounds.clone()).into_inner();
    let (mut rows, mut cols) = match rng.below(8) {
        0 => (low, rng.edgy(low..=high)),
        1 => (rng.range(low..=high.min(low + 4)), high),
        2..=4 => (high, high),
        _ => (rng.range(low..=high), rng.edgy(low..=high)),
    };
    if rng.chance(50) {
        (rows, cols) = (cols, rows);
    }
    let rows = args.number("rows", bounds.clone()).unwrap_or(rows);
    let cols = args.number("cols", bounds).unwrap_or(cols);
    (rows, cols)
}

/// Like [`dimensions`] from 1 to `max`, but never one by one.
pub fn dimensions_of_two_cells(args: &Args, rng: &mut Rng, max: usize) -> (usize, usize) {
    let drawn = dimensions(args, rng, 1..=max);
    if drawn != (1, 1) {
        return drawn;
    }
    match (args.number("rows", 1..=max), args.number("cols", 1..=max)) {
        (None, None) => rng.pick(&[(1, 2), (2, 1)]),
        (Some(_), None) => (1, 2),
        (None, Some(_)) => (2, 1),
        (Some(_), Some(_)) => super::args::refuse("the grid needs at least two cells"),
    }
}

/// A plan of [`OPEN`] and [`WALL`] cells, in the shape that the keys or else the seed choose.
pub fn plan(args: &Args, rng: &mut Rng, rows: usize, cols: usize) -> Grid {
    let shape = args.choice("shape", &Shape::NAMED);
    let shape = shape.unwrap_or_else(|| Shape::any(rng));
    let walls = args.number("walls", 0..=100);
    let thickness = args.number("thickness", 1..=1000);
    let transpose = args.number("transpose", 0..=1);
    let transpose = transpose.unwrap_or_else(|| rng.below(2)) == 1;
    let (rows, cols) = if transpose { (cols, rows) } else { (rows, cols) };
    let plan = match shape {
        Shape::Empty => Grid::filled(rows, cols, OPEN),
        Shape::Solid => Grid::filled(rows, cols, WALL),
        Shape::Sparse => scatter(rows, cols, walls.unwrap_or(rng.range(5..=30)), rng),
        Shape::Dense => scatter(rows, cols, walls.unwrap_or(rng.range(30..=70)), rng),
        Shape::Corridors => corridors(rows, cols, rng),
        Shape::Maze => maze(rows, cols, rng),
        Shape::Loops => knock_through(&maze(rows, cols, rng), 12, rng),
        Shape::Serpentine => serpentine(rows, cols, thickness.unwrap_or(rng.range(1..=3))),
        Shape::Staircase => staircase(rows, cols),
        Shape::Spiral => spiral(rows, cols),
        Shape::Checkerboard => walls_where(rows, cols, |(row, col)| (row + col) % 2 == 1),
    };
    if transpose {
        return plan.transposed();
    }
    plan
}

/// Makes each cell a wall with a chance of `percent`.
pub fn scatter(rows: usize, cols: usize, percent: usize, rng: &mut Rng) -> Grid {
    walls_where(rows, cols, |_| rng.chance(percent))
}

/// Opens each wall with a chance of `percent`.
pub fn knock_through(plan: &Grid, percent: usize, rng: &mut Rng) -> Grid {
    plan.map(|value| if rng.chance(percent) { OPEN } else { value })
}

/// See [`Shape::Corridors`].
pub fn corridors(rows: usize, cols: usize, rng: &mut Rng) -> Grid {
    let mut plan = Grid::filled(rows, cols, OPEN);
    let mut row = rng.range(1..=2);
    while row + 1 < rows {
        (0..cols).for_each(|col| plan[(row, col)] = WALL);
        for _ in 0..rng.range(1..=2) {
            plan[(row, rng.below(cols))] = OPEN;
        }
        row += rng.range(2..=4);
    }
    plan
}

/// See [`Shape::Maze`]. The junctions are the cells whose row and column are both even.
pub fn maze(rows: usize, cols: usize, rng: &mut Rng) -> Grid {
    let mut plan = Grid::filled(rows, cols, WALL);
    let mut dug = Grid::filled(rows.div_ceil(2), cols.div_ceil(2), false);
    let mut trail = vec![(rng.below(dug.rows), rng.below(dug.cols))];
    let mut fresh = Vec::new();
    while let Some(&(row, col)) = trail.last() {
        dug[(row, col)] = true;
        plan[(2 * row, 2 * col)] = OPEN;
        fresh.clear();
        fresh.extend(dug.neighbours((row, col)).filter(|&next| !dug[next]));
        if fresh.is_empty() {
            trail.pop();
        } else {
            let next = rng.pick(&fresh);
            plan[(row + next.0, col + next.1)] = OPEN;
            trail.push(next);
        }
    }
    // With even dimensions the bottom right corner is no junction; join it to the nearest.
    plan[(rows - 1, cols - 1)] = OPEN;
    plan[(rows - 1, 2 * (dug.cols - 1))] = OPEN;
    plan
}

/// See [`Shape::Serpentine`]. The last row is always open.
pub fn serpentine(rows: usize, cols: usize, thickness: usize) -> Grid {
    walls_where(rows, cols, |(row, col)| {
        let (sweep, depth) = (row / (thickness + 1), row % (thickness + 1));
        let turn = [cols - 1, 0][sweep % 2];
        depth > 0 && col != turn && row + 1 < rows
    })
}

/// See [`Shape::Staircase`].
pub fn staircase(rows: usize, cols: usize) -> Grid {
    walls_where(rows, cols, |(row, col)| {
        let diagonal = row + col;
        let ends = [row == 0 || col + 1 == cols, col == 0 || row + 1 == rows];
        diagonal % 3 == 2 && !ends[diagonal / 3 % 2]
    })
}

/// See [`Shape::Spiral`].
pub fn spiral(rows: usize, cols: usize) -> Grid {
    walls_where(rows, cols, |(row, col)| {
        let ring = row.min(col).min(rows - 1 - row).min(cols - 1 - col);
        // Rings alternate; inverting one cell below each ring's corner joins them into a spiral.
        let inverted = (row, col) == (ring + 1, ring);
        (ring % 2 == 1) != inverted
    })
}

fn walls_where(rows: usize, cols: usize, mut is_wall: impl FnMut(Cell) -> bool) -> Grid {
    Grid::from_fn(rows, cols, |cell| if is_wall(cell) { WALL } else { OPEN })
}
