use std::collections::VecDeque;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = input.split_whitespace();
    let rows: usize = tokens.next().unwrap().parse().unwrap();
    let cols: usize = tokens.next().unwrap().parse().unwrap();
    let max_breaks: usize = tokens.next().unwrap().parse().unwrap();
    let map: Vec<&[u8]> = tokens.map(str::as_bytes).collect();

    let mut seen = vec![vec![false; cols]; rows];
    seen[0][0] = true;
    let mut queue = VecDeque::from([(0, 0, 0_u8, 1_u32)]);
    while let Some((row, col, broken, length)) = queue.pop_front() {
        if (row, col) == (rows - 1, cols - 1) {
            println!("{length}");
            return;
        }
        for (row, col) in neighbours(row, col, rows, cols) {
            let broken = broken + u8::from(map[row][col] == b'1');
            if usize::from(broken) <= max_breaks && !seen[row][col] {
                seen[row][col] = true;
                queue.push_back((row, col, broken, length + 1));
            }
        }
    }
    println!("-1");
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
