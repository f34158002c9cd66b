use std::collections::VecDeque;

const INFINITY: usize = 1_000_000;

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

    let (mut here, mut left, mut total) = (start, items, 0);
    while let Some(&nearest) = left
        .iter()
        .min_by_key(|&&item| distance(&house, here, item))
    {
        total += distance(&house, here, nearest);
        left.retain(|&item| item != nearest);
        here = nearest;
    }
    println!("{}", total + distance(&house, here, exit));
}

fn distance(house: &[&[u8]], from: (usize, usize), to: (usize, usize)) -> usize {
    let (rows, cols) = (house.len(), house[0].len());
    let mut seen = vec![vec![false; cols]; rows];
    seen[from.0][from.1] = true;
    let mut queue = VecDeque::from([(from, 0)]);
    while let Some((here, steps)) = queue.pop_front() {
        if here == to {
            return steps;
        }
        for (row, col) in neighbours(here.0, here.1, rows, cols) {
            if house[row][col] != b'#' && !seen[row][col] {
                seen[row][col] = true;
                queue.push_back(((row, col), steps + 1));
            }
        }
    }
    INFINITY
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
