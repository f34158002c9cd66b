//! Joins searches from both ends without checking that the one from the goal got there.

use std::collections::VecDeque;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = input.split_whitespace();
    let rows: usize = tokens.next().unwrap().parse().unwrap();
    let cols: usize = tokens.next().unwrap().parse().unwrap();
    let map: Vec<&[u8]> = tokens.map(str::as_bytes).collect();

    let (from_start, from_goal) = (lengths(&map, (0, 0)), lengths(&map, (rows - 1, cols - 1)));
    let shortest = (0..rows)
        .flat_map(|row| (0..cols).map(move |col| (row, col)))
        .filter(|&(row, col)| from_start[row][col] > 0)
        .map(|(row, col)| from_start[row][col] + from_goal[row][col] - 1)
        .min();
    println!("{}", shortest.unwrap_or(-1));
}

/// The cells on a shortest route from `origin` to each cell. A route may end in a wall.
fn lengths(map: &[&[u8]], origin: (usize, usize)) -> Vec<Vec<i32>> {
    let (rows, cols) = (map.len(), map[0].len());
    let mut lengths = vec![vec![0; cols]; rows];
    lengths[origin.0][origin.1] = 1;
    let mut queue = VecDeque::from([origin]);
    while let Some(here) = queue.pop_front() {
        for (row, col) in neighbours(here.0, here.1, rows, cols) {
            if lengths[row][col] == 0 {
                lengths[row][col] = lengths[here.0][here.1] + 1;
                if map[row][col] == b'0' {
                    queue.push_back((row, col));
                }
            }
        }
    }
    lengths
}

fn neighbours(row: usize, col: usize, rows: usize, cols: usize) -> impl Iterator<Item = (usize, usize)> {
    let (up, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
    [(row + 1, col), (row, col + 1), (up, col), (row, left)]
        .into_iter()
        .filter(move |&(row, col)| row < rows && col < cols)
}
