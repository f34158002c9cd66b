//! Searches depth first, and explores everything beyond a cell again whenever it finds a shorter
//! way there.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = input.split_whitespace();
    let rows: usize = tokens.next().unwrap().parse().unwrap();
    let cols: usize = tokens.next().unwrap().parse().unwrap();
    let max_breaks: usize = tokens.next().unwrap().parse().unwrap();
    let map: Vec<&[u8]> = tokens.map(str::as_bytes).collect();

    let mut shortest = vec![[u32::MAX; 11]; rows * cols];
    shortest[0][0] = 1;
    let mut stack = vec![(0, 0, 0, 1)];
    while let Some((row, col, broken, length)) = stack.pop() {
        for (row, col) in neighbours(row, col, rows, cols) {
            let broken = broken + usize::from(map[row][col] == b'1');
            let records = &mut shortest[row * cols + col];
            if broken <= max_breaks && records[..=broken].iter().all(|&best| length + 1 < best) {
                records[broken] = length + 1;
                stack.push((row, col, broken, length + 1));
            }
        }
    }
    match shortest[rows * cols - 1].into_iter().min() {
        Some(length) if length < u32::MAX => println!("{length}"),
        _ => println!("-1"),
    }
}

fn neighbours(
    row: usize,
    col: usize,
    rows: usize,
    cols: usize,
) -> impl Iterator<Item = (usize, usize)> {
    let (up, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
    [(row + 1, col), (row, col + 1), (up, col), (row, left)]
        .into_iter()
        .filter(move |&(row, col)| row < rows && col < cols)
}
