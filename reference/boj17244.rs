//! BOJ 17244, Oh, the umbrella: the fewest steps from `S` to `E` that pick up every `X`.
//!
//! Between one item and the next, a best route is a shortest path. So one breadth-first search
//! from each item gives every distance that matters, and five items have only 120 orders to try.
//! That is five searches of the house, where a search over (cell, items held) amounts to 32.
//!
//! Time O(items × cells + items!).

use std::io;

/// The house, row after row.
struct House {
    width: usize,
    cells: Vec<u8>,
}

impl House {
    fn parse(input: &str) -> Self {
        let mut tokens = input.split_whitespace();
        let mut number = || tokens.next().and_then(|token| token.parse().ok());
        let (width, height) = (number().expect("a width"), number().expect("a height"));
        let cells = tokens.take(height).flat_map(str::bytes).collect();
        House { width, cells }
    }

    fn find_all(&self, mark: u8) -> impl Iterator<Item = usize> + '_ {
        (0..self.cells.len()).filter(move |&cell| self.cells[cell] == mark)
    }

    /// The fewest steps from `origin` to each cell that it can reach.
    fn steps_from(&self, origin: usize) -> Vec<u32> {
        const UNSEEN: u32 = u32::MAX;
        let mut steps = vec![UNSEEN; self.cells.len()];
        steps[origin] = 0;
        let mut queue = std::collections::VecDeque::from([origin]);
        while let Some(cell) = queue.pop_front() {
            // The exit is the only gap in the outer wall, so stopping here keeps indices in range.
            if self.cells[cell] == b'E' {
                continue;
            }
            for next in [cell - self.width, cell - 1, cell + 1, cell + self.width] {
                if self.cells[next] != b'#' && steps[next] == UNSEEN {
                    steps[next] = steps[cell] + 1;
                    queue.push_back(next);
                }
            }
        }
        steps
    }
}

/// The start or an item, with its distance from every cell.
struct Stop {
    cell: usize,
    steps: Vec<u32>,
}

/// The fewest steps from `here` to `exit` through the items whose bits are not set in `held`.
fn finish(here: &Stop, items: &[Stop], held: u32, exit: usize) -> u32 {
    let missing = (0..items.len()).filter(|index| held & (1 << index) == 0);
    let by_way_of = |index: usize| {
        let item = &items[index];
        here.steps[item.cell] + finish(item, items, held | (1 << index), exit)
    };
    missing.map(by_way_of).min().unwrap_or(here.steps[exit])
}

fn fewest_steps(house: &House) -> u32 {
    let stop = |cell| {
        let steps = house.steps_from(cell);
        Stop { cell, steps }
    };
    let start = house.find_all(b'S').next().expect("a start");
    let exit = house.find_all(b'E').next().expect("an exit");
    let items: Vec<Stop> = house.find_all(b'X').map(stop).collect();
    finish(&stop(start), &items, 0, exit)
}

fn main() -> io::Result<()> {
    let house = House::parse(&io::read_to_string(io::stdin())?);
    println!("{}", fewest_steps(&house));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::{BTreeSet, VecDeque};

    fn solve(input: &str) -> u32 {
        fewest_steps(&House::parse(input))
    }

    /// Breadth-first search over every (row, column, items left). It may cross the exit.
    fn naive(rows: &[Vec<u8>], start: (usize, usize), items: Vec<(usize, usize)>) -> Option<u32> {
        let mut seen = BTreeSet::new();
        let mut queue = VecDeque::from([(start, items, 0)]);
        while let Some(((row, col), mut items, steps)) = queue.pop_front() {
            items.retain(|&item| item != (row, col));
            match rows.get(row).and_then(|line| line.get(col)) {
                None | Some(b'#') => continue,
                Some(b'E') if items.is_empty() => return Some(steps),
                Some(_) if !seen.insert((row, col, items.clone())) => continue,
                Some(_) => {}
            }
            let (up, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
            for next in [(up, col), (row + 1, col), (row, left), (row, col + 1)] {
                queue.push_back((next, items.clone(), steps + 1));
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
    fn sample() {
        let house = "7 6\n#######\n#SX..X#\n#..####\n#..X..#\n#...X.#\n#####E#\n";
        assert_eq!(solve(house), 14);
    }

    #[test]
    fn walks_back_over_its_own_trail() {
        assert_eq!(solve("5 3\n#####\nEXSX#\n#####\n"), 4);
    }

    #[test]
    fn agrees_with_the_naive_search() {
        let mut below = random(17244);
        let mut solvable = 0;
        for _ in 0..600 {
            let (width, height) = (3 + below(6), 3 + below(6));
            let mut rows = vec![vec![b'#'; width]; height];
            for line in &mut rows[1..height - 1] {
                line[1..width - 1].fill_with(|| b"...#"[below(4)]);
            }
            let item_count = below(6);
            let mut inner_cell = || (1 + below(height - 2), 1 + below(width - 2));
            let (start, (row, col)) = (inner_cell(), inner_cell());
            let mut items: Vec<_> = (0..item_count).map(|_| inner_cell()).collect();
            items.retain(|&item| item != start);
            let exit = [(0, col), (height - 1, col), (row, 0), (row, width - 1)][below(4)];
            items.iter().for_each(|&(row, col)| rows[row][col] = b'X');
            (rows[start.0][start.1], rows[exit.0][exit.1]) = (b'S', b'E');

            if let Some(expected) = naive(&rows, start, items) {
                let lines = String::from_utf8(rows.join(&b'\n')).unwrap();
                let input = format!("{width} {height}\n{lines}\n");
                assert_eq!(solve(&input), expected, "\n{input}");
                solvable += 1;
            }
        }
        assert!(solvable > 200, "only {solvable} houses were legal");
    }
}
