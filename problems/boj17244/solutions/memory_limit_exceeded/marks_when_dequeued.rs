//! Marks a state when it leaves the queue, not when it joins, so it is queued once for every
//! shortest route to it, each time with a copy of that route.

/// Stops the queue near 1 GiB, so that running this without a judge is harmless.
const MAX_STORED_CELLS: usize = 60_000_000;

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
    let mut queue = vec![(start, 0_usize, Vec::new())];
    let (mut head, mut stored) = (0, 0);
    while let Some(&(here, held, _)) = queue.get(head) {
        seen[here.0][here.1][held] = true;
        if here == exit && held == everything {
            println!("{}", queue[head].2.len());
            return;
        }
        for (row, col) in neighbours(here.0, here.1, rows, cols) {
            let item = items.iter().position(|&item| item == (row, col));
            let held = item.map_or(held, |index| held | (1 << index));
            if house[row][col] != b'#' && !seen[row][col][held] {
                let route = [&queue[head].2[..], &[(row, col)]].concat();
                stored += route.len();
                assert!(stored < MAX_STORED_CELLS);
                queue.push(((row, col), held, route));
            }
        }
        head += 1;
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
