use std::collections::VecDeque;

const INFINITY: usize = 1_000_000;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = input.split_whitespace();
    loop {
        let cols: usize = tokens.next().unwrap().parse().unwrap();
        let rows: usize = tokens.next().unwrap().parse().unwrap();
        if cols == 0 {
            break;
        }
        let room: Vec<&[u8]> = tokens.by_ref().take(rows).map(str::as_bytes).collect();
        let mut stops = Vec::new();
        for mark in [b'o', b'*'] {
            let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
            stops.extend(cells.filter(|&(row, col)| room[row][col] == mark));
        }
        let legs_from = |&from| {
            stops
                .iter()
                .map(|&to| distance(&room, from, to).unwrap())
                .collect()
        };
        let legs: Vec<Vec<usize>> = stops.iter().map(legs_from).collect();
        println!("{}", route_length(&legs));
    }
}

fn route_length(legs: &[Vec<usize>]) -> usize {
    let count = legs.len();
    let mut best = vec![vec![INFINITY; count]; 1 << count];
    best[1][0] = 0;
    for visited in 1..1 << count {
        for last in 0..count {
            for next in (0..count).filter(|next| visited & (1 << next) == 0) {
                let moves = best[visited][last] + legs[last][next];
                let record = &mut best[visited | (1 << next)][next];
                *record = moves.min(*record);
            }
        }
    }
    *best[(1 << count) - 1].iter().min().unwrap()
}

fn distance(room: &[&[u8]], from: (usize, usize), to: (usize, usize)) -> Option<usize> {
    let (rows, cols) = (room.len(), room[0].len());
    let mut seen = vec![vec![false; cols]; rows];
    seen[from.0][from.1] = true;
    let mut queue = VecDeque::from([(from, 0)]);
    while let Some((here, moves)) = queue.pop_front() {
        if here == to {
            return Some(moves);
        }
        for (row, col) in neighbours(here.0, here.1, rows, cols) {
            if room[row][col] != b'x' && !seen[row][col] {
                seen[row][col] = true;
                queue.push_back(((row, col), moves + 1));
            }
        }
    }
    None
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
