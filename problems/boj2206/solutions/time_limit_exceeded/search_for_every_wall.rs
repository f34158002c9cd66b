//! Opens each wall in turn and searches the whole map again.

use std::collections::VecDeque;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = input.split_whitespace();
    let rows: usize = tokens.next().unwrap().parse().unwrap();
    let cols: usize = tokens.next().unwrap().parse().unwrap();
    let map: Vec<&[u8]> = tokens.map(str::as_bytes).collect();

    let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
    let walls = cells.filter(|&(row, col)| map[row][col] == b'1');
    let shortest = walls.chain([(0, 0)]).filter_map(|opened| search(&map, opened)).min();
    println!("{}", shortest.unwrap_or(-1));
}

fn search(map: &[&[u8]], opened: (usize, usize)) -> Option<i32> {
    let (rows, cols) = (map.len(), map[0].len());
    let mut seen = vec![vec![false; cols]; rows];
    let mut queue = VecDeque::from([(0, 0, 1)]);
    while let Some((row, col, length)) = queue.pop_front() {
        if (row, col) == (rows - 1, cols - 1) {
            return Some(length);
        }
        for (row, col) in neighbours(row, col, rows, cols) {
            if (map[row][col] == b'0' || (row, col) == opened) && !seen[row][col] {
                seen[row][col] = true;
                queue.push_back((row, col, length + 1));
            }
        }
    }
    None
}

fn neighbours(row: usize, col: usize, rows: usize, cols: usize) -> impl Iterator<Item = (usize, usize)> {
    let (up, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
    [(row + 1, col), (row, col + 1), (up, col), (row, left)]
        .into_iter()
        .filter(move |&(row, col)| row < rows && col < cols)
}
