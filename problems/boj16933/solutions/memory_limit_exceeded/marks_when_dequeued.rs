//! Searches over (row, column, walls broken, time of day) but marks a state when it leaves the
//! queue, not when it joins, so it is queued once for every shortest route to it, each time with a
//! copy of that route.

/// Stops the queue near 1 GiB, so that running this without a judge is harmless.
const MAX_STORED_CELLS: usize = 60_000_000;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = input.split_whitespace();
    let rows: usize = tokens.next().unwrap().parse().unwrap();
    let cols: usize = tokens.next().unwrap().parse().unwrap();
    let max_breaks: usize = tokens.next().unwrap().parse().unwrap();
    let map: Vec<&[u8]> = tokens.map(str::as_bytes).collect();

    let mut seen = vec![0_u32; rows * cols];
    let mut queue = vec![(0, vec![(0, 0)])];
    let (mut head, mut stored) = (0, 0);
    while head < queue.len() {
        let (broken, length) = (queue[head].0, queue[head].1.len());
        let (row, col) = queue[head].1[length - 1];
        if (row, col) == (rows - 1, cols - 1) {
            println!("{length}");
            return;
        }
        seen[row * cols + col] |= 1 << (2 * broken + length % 2);
        let here = (row, col);
        for (row, col) in neighbours(row, col, rows, cols).chain([here]) {
            let breaks = (row, col) != here && map[row][col] == b'1';
            if breaks && length % 2 == 0 {
                continue;
            }
            let broken = broken + usize::from(breaks);
            let bit = 1 << (2 * broken + (length + 1) % 2);
            if broken <= max_breaks && seen[row * cols + col] & bit == 0 {
                stored += length + 1;
                assert!(stored < MAX_STORED_CELLS);
                queue.push((broken, [&queue[head].1[..], &[(row, col)]].concat()));
            }
        }
        head += 1;
    }
    println!("-1");
}

fn neighbours(row: usize, col: usize, rows: usize, cols: usize) -> impl Iterator<Item = (usize, usize)> {
    let (up, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
    [(row + 1, col), (row, col + 1), (up, col), (row, left)]
        .into_iter()
        .filter(move |&(row, col)| row < rows && col < cols)
}
