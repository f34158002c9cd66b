//! BOJ 2206, Breaking walls: the shortest route across a map that breaks at most one wall.
//!
//! Breadth-first search, in which a route remembers whether it has broken its wall. A later route
//! may enter a cell again only if it still has its break and the earlier ones had not.
//!
//! Time and memory O(rows × cols).

use std::io;

const WALL: u8 = b'1';
const BORDER: u8 = b'#';

/// The map, row after row, inside a border that saves checking coordinates.
struct Map {
    rows: usize,
    cols: usize,
    cells: Vec<u8>,
}

impl Map {
    fn parse(input: &str) -> Self {
        let mut tokens = input.split_ascii_whitespace();
        let mut number = || tokens.next().and_then(|token| token.parse::<usize>().ok());
        let (rows, cols) = (number().expect("N"), number().expect("M"));
        // One border column does for both sides: it ends a row and precedes the next.
        let mut cells = vec![BORDER; (rows + 2) * (cols + 1)];
        for (row, line) in cells.chunks_mut(cols + 1).skip(1).zip(tokens) {
            row[..cols].copy_from_slice(line.as_bytes());
        }
        Map { rows, cols, cells }
    }

    fn index(&self, row: usize, col: usize) -> usize {
        (row + 1) * (self.cols + 1) + col
    }

    fn neighbours(&self, cell: usize) -> [usize; 4] {
        let stride = self.cols + 1;
        [cell - stride, cell - 1, cell + 1, cell + stride]
    }
}

/// The number of cells on a shortest route, both ends counted.
fn shortest_route(map: &Map) -> Option<usize> {
    const TOO_MANY: u8 = 2;
    let (start, goal) = (map.index(0, 0), map.index(map.rows - 1, map.cols - 1));
    let mut fewest_broken = vec![TOO_MANY; map.cells.len()];
    fewest_broken[start] = 0;

    let (mut frontier, mut next_frontier) = (vec![(start, 0)], Vec::new());
    let mut length = 1;
    while !frontier.is_empty() {
        for (cell, broken) in frontier.drain(..) {
            if cell == goal {
                return Some(length);
            }
            for next in map.neighbours(cell) {
                let broken = broken + u8::from(map.cells[next] == WALL);
                if map.cells[next] != BORDER && broken < fewest_broken[next] {
                    fewest_broken[next] = broken;
                    next_frontier.push((next, broken));
                }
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

    /// A plain search of the map with the cell `opened` cleared.
    fn search(map: &[Vec<u8>], opened: (usize, usize)) -> Option<usize> {
        let mut seen = HashSet::new();
        let mut queue = VecDeque::from([(0_usize, 0_usize, 1)]);
        while let Some((row, col, length)) = queue.pop_front() {
            let is_open = map.get(row).and_then(|line| line.get(col)) == Some(&b'0');
            if !(is_open || (row, col) == opened) || !seen.insert((row, col)) {
                continue;
            }
            if (row + 1, col + 1) == (map.len(), map[0].len()) {
                return Some(length);
            }
            let (up, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
            for (row, col) in [(up, col), (row + 1, col), (row, left), (row, col + 1)] {
                queue.push_back((row, col, length + 1));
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
        assert_eq!(solve("6 4\n0100\n1110\n1000\n0000\n0111\n0000\n"), Some(15));
        assert_eq!(solve("4 4\n0111\n1111\n1111\n1110\n"), None);
    }

    #[test]
    fn agrees_with_opening_each_cell_in_turn() {
        let mut below = random(2206);
        for _ in 0..600 {
            let (rows, cols, walls) = (1 + below(10), 1 + below(10), 25 + below(25));
            let mut digit = || b'0' + u8::from(below(100) < walls);
            let mut map: Vec<Vec<u8>> = Vec::new();
            map.resize_with(rows, || (0..cols).map(|_| digit()).collect());
            (map[0][0], map[rows - 1][cols - 1]) = (b'0', b'0');
            let lines = String::from_utf8(map.join(&b'\n')).unwrap();
            let input = format!("{rows} {cols}\n{lines}\n");
            let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
            let expected = cells.filter_map(|opened| search(&map, opened)).min();
            assert_eq!(solve(&input), expected, "\n{input}");
        }
    }
}
