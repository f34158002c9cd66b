//! Removes all the walls of one cell, not just one wall.

/// West, north, east and south: the wall's value and the step across it.
const SIDES: [(u8, isize, isize); 4] = [(1, 0, -1), (2, -1, 0), (4, 0, 1), (8, 1, 0)];

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = input.split_whitespace();
    let cols: usize = tokens.next().unwrap().parse().unwrap();
    let rows: usize = tokens.next().unwrap().parse().unwrap();
    let mut read_row = || tokens.by_ref().take(cols).map(|token| token.parse().unwrap()).collect();
    let walls: Vec<Vec<u8>> = (0..rows).map(|_| read_row()).collect();
    let cells = || (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));

    let mut room_of = vec![vec![usize::MAX; cols]; rows];
    let mut sizes: Vec<usize> = Vec::new();
    for origin in cells() {
        if room_of[origin.0][origin.1] != usize::MAX {
            continue;
        }
        let room = sizes.len();
        sizes.push(0);
        room_of[origin.0][origin.1] = room;
        let mut stack = vec![origin];
        while let Some(here) = stack.pop() {
            sizes[room] += 1;
            for (wall, down, right) in SIDES {
                let (row, col) = (here.0.wrapping_add_signed(down), here.1.wrapping_add_signed(right));
                let is_open = walls[here.0][here.1] & wall == 0 && row < rows && col < cols;
                if is_open && room_of[row][col] == usize::MAX {
                    room_of[row][col] = room;
                    stack.push((row, col));
                }
            }
        }
    }
    let largest = *sizes.iter().max().unwrap();

    let mut joined = 0;
    for (row, col) in cells() {
        let mut rooms = vec![room_of[row][col]];
        for (_, down, right) in SIDES {
            let line = room_of.get(row.wrapping_add_signed(down));
            rooms.extend(line.and_then(|line| line.get(col.wrapping_add_signed(right))));
        }
        rooms.sort_unstable();
        rooms.dedup();
        joined = joined.max(rooms.iter().map(|&room| sizes[room]).sum());
    }
    println!("{}\n{largest}\n{joined}", sizes.len());
}
