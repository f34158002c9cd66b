use std::collections::VecDeque;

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
        println!("{}", fewest_moves(&room, stops[0], &stops[1..]));
    }
}

fn fewest_moves(room: &[&[u8]], robot: (usize, usize), dirt: &[(usize, usize)]) -> i32 {
    let (rows, cols) = (room.len(), room[0].len());
    let mut dirt_bit = vec![vec![0_usize; cols]; rows];
    for (index, &(row, col)) in dirt.iter().enumerate() {
        dirt_bit[row][col] = 1 << index;
    }
    let mut seen = vec![[[false; 20]; 20]; 1 << 10];
    let mut queue = VecDeque::from([(robot, 0_usize, 0)]);
    while let Some((here, cleaned, moves)) = queue.pop_front() {
        if cleaned + 1 == 1 << dirt.len() {
            return moves;
        }
        for (row, col) in neighbours(here.0, here.1, rows, cols) {
            let cleaned = cleaned | dirt_bit[row][col];
            if room[row][col] != b'x' && !seen[cleaned][row][col] {
                seen[cleaned][row][col] = true;
                queue.push_back(((row, col), cleaned, moves + 1));
            }
        }
    }
    -1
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
