//! BOJ 16946, Breaking walls 4: for each wall, the size of the region that opening it would make.
//!
//! Opening a wall joins the regions that touch it. So label every region once, and add up the sizes
//! round each wall, taking care that a region which touches it on several sides counts only once.
//!
//! Time and memory O(rows × cols).

use std::io;

const OPEN: u8 = b'0';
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

/// The regions of open cells. Label 0, of size 0, stands for walls and the border.
struct Regions {
    labels: Vec<u32>,
    sizes: Vec<usize>,
}

impl Regions {
    fn of(map: &Map) -> Self {
        let mut labels = vec![0; map.cells.len()];
        let mut sizes = vec![0];
        let mut stack = Vec::new();
        for origin in 0..map.cells.len() {
            let (label, mut size) = (sizes.len() as u32, 0);
            let mut claim = |cell: usize, stack: &mut Vec<usize>| {
                if map.cells[cell] == OPEN && labels[cell] == 0 {
                    labels[cell] = label;
                    stack.push(cell);
                }
            };
            claim(origin, &mut stack);
            while let Some(cell) = stack.pop() {
                size += 1;
                for next in map.neighbours(cell) {
                    claim(next, &mut stack);
                }
            }
            if size > 0 {
                sizes.push(size);
            }
        }
        Regions { labels, sizes }
    }

    /// The total size of the different regions that `cells` lie in.
    fn total_size(&self, cells: [usize; 4]) -> usize {
        let labels = cells.map(|cell| self.labels[cell]);
        let firsts = (0..labels.len()).filter(|&side| !labels[..side].contains(&labels[side]));
        firsts.map(|side| self.sizes[labels[side] as usize]).sum()
    }
}

fn solve(input: &str) -> String {
    let map = Map::parse(input);
    let regions = Regions::of(&map);
    let mut output = String::new();
    for row in 0..map.rows {
        for cell in (0..map.cols).map(|col| map.index(row, col)) {
            let size = match map.cells[cell] {
                WALL => 1 + regions.total_size(map.neighbours(cell)),
                _ => 0,
            };
            output.push(char::from(b'0' + (size % 10) as u8));
        }
        output.push('\n');
    }
    output
}

fn main() -> io::Result<()> {
    print!("{}", solve(&io::read_to_string(io::stdin())?));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fills the region round (row, col) with walls, and counts it.
    fn flood(map: &mut [Vec<u8>], row: usize, col: usize) -> usize {
        match map.get_mut(row).and_then(|line| line.get_mut(col)) {
            Some(cell) if *cell == OPEN => *cell = WALL,
            _ => return 0,
        }
        let (up, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
        let sides = [(up, col), (row + 1, col), (row, left), (row, col + 1)];
        1 + sides.map(|(row, col)| flood(map, row, col)).iter().sum::<usize>()
    }

    /// Opens each wall in a copy of the map, and floods from it.
    fn naive(map: &[Vec<u8>]) -> String {
        let mut output = String::new();
        for (row, line) in map.iter().enumerate() {
            for (col, &cell) in line.iter().enumerate() {
                let mut copy = map.to_vec();
                copy[row][col] = if cell == WALL { OPEN } else { WALL };
                output += &(flood(&mut copy, row, col) % 10).to_string();
            }
            output.push('\n');
        }
        output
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
        assert_eq!(solve("3 3\n101\n010\n101\n"), "303\n050\n303\n");
        let input = "4 5\n11001\n00111\n01010\n10101\n";
        assert_eq!(solve(input), "46003\n00732\n06040\n50403\n");
    }

    #[test]
    fn agrees_with_flooding_from_every_wall() {
        let mut below = random(16946);
        for _ in 0..1000 {
            let (rows, cols, walls) = (1 + below(9), 1 + below(9), below(101));
            let mut digit = || b'0' + u8::from(below(100) < walls);
            let mut map: Vec<Vec<u8>> = Vec::new();
            map.resize_with(rows, || (0..cols).map(|_| digit()).collect());
            let lines = String::from_utf8(map.join(&b'\n')).unwrap();
            let input = format!("{rows} {cols}\n{lines}\n");
            assert_eq!(solve(&input), naive(&map), "\n{input}");
        }
    }
}
