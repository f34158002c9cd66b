use std::collections::VecDeque;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = input.split_whitespace();
    let cols: usize = tokens.next().unwrap().parse().unwrap();
    let rows: usize = tokens.next().unwrap().parse().unwrap();
    let house: Vec<&[u8]> = tokens.map(str::as_bytes).collect();
    let find_all = |mark: u8| -> Vec<(usize, usize)> {
        let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
        cells
            .filter(|&(row, col)| house[row][col] == mark)
            .collect()
    };
    let (start, exit, items) = (find_all(b'S')[0], find_all(b'E')[0], find_all(b'X'));
    let everything = (1 << items.len()) - 1;

    let mut seen = vec![vec![[false; 32]; cols]; rows];
    seen[start.0][start.1][0] = true;
    let mut queue = VecDeque::from([(start, 0_usize, 0_u32)]);
    while let Some((here, held, steps)) = queue.pop_front() {
        if here == exit && held == everything {
            println!("{steps}");
            return;
        }
        for (row, col) in neighbours(here.0, here.1, rows, cols) {
            let item = items.iter().position(|&item| item == (row, col));
            let held = item.map_or(held, |index| held | (1 << index));
            if house[row][col] != b'#' && !seen[row][col][held] {
                seen[row][col][held] = true;
                queue.push_back(((row, col), held, steps + 1));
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
