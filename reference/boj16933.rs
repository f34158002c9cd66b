//! BOJ 16933, Breaking walls 3: the shortest route across a map that breaks at most K walls, and
//! those only by day.
//!
//! Breadth-first search, one move at a time. A route that is early can always wait, so coming back
//! to a cell is worthwhile only with fewer walls broken than on any earlier visit, whatever the
//! time of day. Waiting is worthwhile only at night, beside a wall.
//!
//! Time O(rows × cols × K); memory O(rows × cols).

use std::io;

const WALL: u8 = b'1';
const BORDER: u8 = b'#';

/// The map, row after row, inside a border that saves checking coordinates.
struct Map {
    rows: usize,
    cols: usize,
    max_breaks: u8,
    cells: Vec<u8>,
}

impl Map {
    fn parse(input: &str) -> Self {
        let mut tokens = input.split_ascii_whitespace();
        let mut number = || tokens.next().and_then(|token| token.parse::<usize>().ok());
        let (rows, cols) = (number().expect("N"), number().expect("M"));
        let max_breaks = number().expect("K") as u8;
        // One border column does for both sides: it ends a row and precedes the next.
        let mut cells = vec![BORDER; (rows + 2) * (cols + 1)];
        for (row, line) in cells.chunks_mut(cols + 1).skip(1).zip(tokens) {
            row[..cols].copy_from_slice(line.as_bytes());
        }
        Map { rows, cols, max_breaks, cells }
    }

    fn index(&self, row: usize, col: usize) -> usize {
        (row + 1) * (self.cols + 1) + col
    }

    fn neighbours(&self, cell: usize) -> [usize; 4] {
        let stride = self.cols + 1;
        [cell - stride, cell - 1, cell + 1, cell + stride]
    }
}

/// One more than the fewest moves, waits included.
fn shortest_route(map: &Map) -> Option<usize> {
    let (start, goal) = (map.index(0, 0), map.index(map.rows - 1, map.cols - 1));
    // No route beats a record of zero walls, so none enters the border.
    let first_record = |&cell| {
        if cell == BORDER { 0 } else { map.max_breaks + 1 }
    };
    let mut fewest_broken: Vec<u8> = map.cells.iter().map(first_record).collect();
    fewest_broken[start] = 0;

    let (mut frontier, mut next_frontier) = (vec![(start, 0)], Vec::new());
    let mut length = 1;
    while !frontier.is_empty() {
        let is_night = length % 2 == 0;
        for (cell, broken) in frontier.drain(..) {
            if cell == goal {
                return Some(length);
            }
            let mut waits = false;
            for next in map.neighbours(cell) {
                let is_wall = map.cells[next] == WALL;
                let broken = broken + u8::from(is_wall);
                if broken >= fewest_broken[next] {
                    continue;
                }
                if is_wall && is_night {
                    waits = true;
                } else {
                    fewest_broken[next] = broken;
                    next_frontier.push((next, broken));
                }
            }
            if waits {
                next_frontier.push((cell, broken));
            }
        }
        std::mem::swap(&mut frontier, &mut next_frontier);
        length += 1;
    }
    None
}

fn main() -> io::Result<()> {
    let map = Map::parse(&io::read_to_string(io::stdin())?);
    match shortest_route(&map) {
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
        shortest_route(&Map::parse(input))
    }

    /// Breadth-first search over every (row, column, walls broken, time of day).
    fn naive(map: &[Vec<u8>], max_breaks: usize) -> Option<usize> {
        let mut seen = HashSet::new();
        let mut queue = VecDeque::from([(0_usize, 0_usize, 0, 1)]);
        while let Some((row, col, broken, length)) = queue.pop_front() {
            let is_day = length % 2 == 1;
            if broken > max_breaks || !seen.insert((row, col, broken, is_day)) {
                continue;
            }
            if (row + 1, col + 1) == (map.len(), map[0].len()) {
                return Some(length);
            }
            queue.push_back((row, col, broken, length + 1));
            let (up, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
            for (row, col) in [(up, col), (row + 1, col), (row, left), (row, col + 1)] {
                match map.get(row).and_then(|line| line.get(col)) {
                    Some(b'0') => queue.push_back((row, col, broken, length + 1)),
                    Some(_) if is_day => queue.push_back((row, col, broken + 1, length + 1)),
                    _ => {}
                }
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
        assert_eq!(solve("1 4 1\n0010\n"), Some(5));
        assert_eq!(solve("1 4 1\n0100\n"), Some(4));
    }

    #[test]
    fn agrees_with_the_naive_search() {
        let mut below = random(16933);
        for _ in 0..1000 {
            let (rows, cols, walls) = (1 + below(12), 1 + below(12), 25 + below(55));
            let max_breaks = [1, 2, 1 + below(10)][below(3)];
            let mut digit = || b'0' + u8::from(below(100) < walls);
            let mut map: Vec<Vec<u8>> = Vec::new();
            map.resize_with(rows, || (0..cols).map(|_| digit()).collect());
            (map[0][0], map[rows - 1][cols - 1]) = (b'0', b'0');
            let lines = String::from_utf8(map.join(&b'\n')).unwrap();
            let input = format!("{rows} {cols} {max_breaks}\n{lines}\n");
            assert_eq!(solve(&input), naive(&map, max_breaks), "\n{input}");
        }
    }
}
