//! BOJ 14442, Breaking walls 2: the shortest route across a map that breaks at most K walls.
//!
//! Call a step up or left a *retreat*. Each must be made good by a step down or right, so a route
//! with `r` retreats has `rows + cols - 1 + 2r` cells, and the shortest has the fewest retreats.
//! Round `r` of the search therefore floods down and right from wherever `r` retreats lead. This
//! is A* with the Manhattan distance, and on open maps it sees only a sliver of the cells.
//!
//! Coming back to a cell is worthwhile only with fewer walls broken than on any earlier visit.
//! Each round takes the routes with the fewest walls first, so it enters a cell at most once.
//!
//! Time O(rows × cols × K); memory one byte a cell, and the lists of cells still to visit.

use std::io::{self, BufRead};

/// What the search knows of a cell, packed into a byte so that the whole map stays in cache.
///
/// The low bit marks a wall. The rest is the *record*: only a route that has broken fewer walls
/// than that, before stepping in, may enter.
#[derive(Clone, Copy)]
struct Cell(u8);

impl Cell {
    /// No route beats a record of zero.
    const BORDER: Cell = Cell(0);

    fn new(is_wall: bool, record: u8) -> Self {
        Cell(record << 1 | u8::from(is_wall))
    }

    fn is_wall(self) -> bool {
        self.0 & 1 == 1
    }

    fn admits(self, broken: u8) -> bool {
        broken < self.0 >> 1
    }
}

/// The map, row after row, inside a border that saves checking coordinates.
struct Map {
    rows: usize,
    cols: usize,
    max_breaks: u8,
    cells: Vec<Cell>,
}

impl Map {
    fn read(mut input: impl BufRead) -> io::Result<Self> {
        let mut line = String::new();
        input.read_line(&mut line)?;
        let mut header = line.split_whitespace().map(str::parse::<usize>);
        let mut number = || header.next().and_then(Result::ok).expect("N M K");
        let (rows, cols, max_breaks) = (number(), number(), number() as u8);

        // One border column does for both sides: it ends a row and precedes the next.
        let stride = cols + 1;
        let mut cells = vec![Cell::BORDER; (rows + 2) * stride];
        for row in cells.chunks_mut(stride).skip(1).take(rows) {
            line.clear();
            input.read_line(&mut line)?;
            for (cell, digit) in row[..cols].iter_mut().zip(line.bytes()) {
                // Stepping into a wall needs a break in hand.
                let is_wall = digit == b'1';
                *cell = Cell::new(is_wall, max_breaks + u8::from(!is_wall));
            }
        }
        Ok(Map { rows, cols, max_breaks, cells })
    }
}

/// The cells that a round has entered but not yet left.
#[derive(Default)]
struct Flood {
    /// Those reached with the number of broken walls that is being explored.
    current: Vec<u32>,
    /// Walls just broken, which wait for the next number.
    breached: Vec<u32>,
}

impl Flood {
    /// Steps into `cells[index]`, if `broken` walls beats its record.
    #[inline(always)]
    fn enter(&mut self, cells: &mut [Cell], index: usize, broken: u8) {
        let cell = cells[index];
        if cell.admits(broken) {
            cells[index] = Cell::new(cell.is_wall(), broken);
            if cell.is_wall() {
                self.breached.push(index as u32);
            } else {
                self.current.push(index as u32);
            }
        }
    }
}

/// The number of cells on a shortest route, both ends counted.
fn shortest_route(mut map: Map) -> Option<usize> {
    let stride = map.cols + 1;
    let (start, goal) = (stride, map.rows * stride + map.cols - 1);
    let cells = &mut map.cells[..];

    // For each number of broken walls, the cells where the next round begins.
    let mut retreats = vec![Vec::new(); usize::from(map.max_breaks) + 1];
    retreats[0].push(start as u32);
    let mut flood = Flood::default();
    let mut length = map.rows + map.cols - 1;

    while retreats.iter().any(|targets| !targets.is_empty()) {
        for (broken, targets) in (0..).zip(&mut retreats) {
            std::mem::swap(&mut flood.current, &mut flood.breached);
            for target in targets.drain(..) {
                flood.enter(cells, target as usize, broken);
            }
            // Newest first: the flood dives for the goal, and doesn't spread evenly.
            while let Some(index) = flood.current.pop() {
                let index = index as usize;
                if index == goal {
                    return Some(length);
                }
                flood.enter(cells, index + stride, broken);
                flood.enter(cells, index + 1, broken);
                for behind in [index - stride, index - 1] {
                    if cells[behind].admits(broken) {
                        targets.push(behind as u32);
                    }
                }
            }
        }
        length += 2;
    }
    None
}

fn main() -> io::Result<()> {
    let input = io::BufReader::with_capacity(1 << 16, io::stdin());
    match shortest_route(Map::read(input)?) {
        Some(length) => println!("{length}"),
        None => println!("-1"),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::{HashSet, VecDeque};

    fn solve(input: &str) -> Option<usize> {
        shortest_route(Map::read(input.as_bytes()).unwrap())
    }

    /// Breadth-first search over every (row, column, walls broken).
    fn naive(map: &[Vec<u8>], max_breaks: usize) -> Option<usize> {
        let mut seen = HashSet::new();
        let mut queue = VecDeque::from([(0_usize, 0_usize, 0, 1)]);
        while let Some((row, col, broken, length)) = queue.pop_front() {
            let Some(&digit) = map.get(row).and_then(|line| line.get(col)) else {
                continue;
            };
            let broken = broken + usize::from(digit == b'1');
            if broken > max_breaks || !seen.insert((row, col, broken)) {
                continue;
            }
            if (row + 1, col + 1) == (map.len(), map[0].len()) {
                return Some(length);
            }
            let (up, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
            for (row, col) in [(up, col), (row + 1, col), (row, left), (row, col + 1)] {
                queue.push_back((row, col, broken, length + 1));
            }
        }
        None
    }

    /// A seeded source of numbers below a bound.
    fn random(mut state: u64) -> impl FnMut(usize) -> usize {
        move |bound| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
            (state >> 33) as usize % bound
        }
    }

    #[test]
    fn samples() {
        let map = "0100\n1110\n1000\n0000\n0111\n0000\n";
        assert_eq!(solve(&format!("6 4 1\n{map}")), Some(15));
        assert_eq!(solve(&format!("6 4 2\n{map}")), Some(9));
        assert_eq!(solve("4 4 3\n0111\n1111\n1111\n1110\n"), None);
    }

    #[test]
    fn agrees_with_the_naive_search() {
        let mut below = random(14442);
        let mut detours = 0;
        for _ in 0..2000 {
            let (rows, cols, walls) = (1 + below(16), 1 + below(16), 25 + below(25));
            let max_breaks = [1, 2, 1 + below(10)][below(3)];
            let mut digit = || b'0' + u8::from(below(100) < walls);
            let mut map: Vec<Vec<u8>> = Vec::new();
            map.resize_with(rows, || (0..cols).map(|_| digit()).collect());
            (map[0][0], map[rows - 1][cols - 1]) = (b'0', b'0');
            let lines = String::from_utf8(map.join(&b'\n')).unwrap();
            let input = format!("{rows} {cols} {max_breaks}\n{lines}\n");

            let expected = naive(&map, max_breaks);
            assert_eq!(solve(&input), expected, "\n{input}");
            detours += usize::from(expected > Some(rows + cols - 1));
        }
        assert!(detours > 30, "only {detours} maps needed a retreat");
    }
}
