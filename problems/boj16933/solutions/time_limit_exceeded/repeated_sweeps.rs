//! Sweeps the whole table until nothing improves (Bellman-Ford), which takes a sweep for each step
//! up or left.

const UNREACHED: u32 = u32::MAX / 2;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = input.split_whitespace();
    let rows: usize = tokens.next().unwrap().parse().unwrap();
    let cols: usize = tokens.next().unwrap().parse().unwrap();
    let max_breaks: usize = tokens.next().unwrap().parse().unwrap();
    let map: Vec<&[u8]> = tokens.map(str::as_bytes).collect();

    let mut shortest = vec![vec![vec![UNREACHED; cols]; rows]; max_breaks + 1];
    shortest[0][0][0] = 1;
    let mut changed = true;
    while changed {
        changed = false;
        for broken in 0..=max_breaks {
            for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
                let length = shortest[broken][row][col] + 1;
                for (row, col) in neighbours(row, col, rows, cols) {
                    let broken = broken + usize::from(map[row][col] == b'1');
                    let length = length + u32::from(map[row][col] == b'1' && length % 2 == 1);
                    if broken <= max_breaks && length < shortest[broken][row][col] {
                        shortest[broken][row][col] = length;
                        changed = true;
                    }
                }
            }
        }
    }
    match shortest.iter().map(|layer| layer[rows - 1][cols - 1]).min() {
        Some(length) if length < UNREACHED => println!("{length}"),
        _ => println!("-1"),
    }
}

fn neighbours(row: usize, col: usize, rows: usize, cols: usize) -> impl Iterator<Item = (usize, usize)> {
    let (up, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
    [(row + 1, col), (row, col + 1), (up, col), (row, left)]
        .into_iter()
        .filter(move |&(row, col)| row < rows && col < cols)
}
