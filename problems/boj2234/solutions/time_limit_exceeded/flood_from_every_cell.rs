//! Removes each wall in turn and floods afresh from every cell.

/// West, north, east and south: the wall's value and the step across it.
const SIDES: [(u8, isize, isize); 4] = [(1, 0, -1), (2, -1, 0), (4, 0, 1), (8, 1, 0)];

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = input.split_whitespace();
    let cols: usize = tokens.next().unwrap().parse().unwrap();
    let rows: usize = tokens.next().unwrap().parse().unwrap();
    let mut read_row = || tokens.by_ref().take(cols).map(|token| token.parse().unwrap()).collect();
    let mut walls: Vec<Vec<u8>> = (0..rows).map(|_| read_row()).collect();
    let cells = || (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));

    let mut seen = [[false; 50]; 50];
    let mut sizes: Vec<usize> = cells().map(|cell| flood(&walls, &mut seen, cell)).collect();
    sizes.retain(|&size| size > 0);

    let mut joined = 0;
    for (row, col) in cells() {
        for (wall, is_inner) in [(4, col + 1 < cols), (8, row + 1 < rows)] {
            if is_inner && walls[row][col] & wall != 0 {
                walls[row][col] -= wall;
                for cell in cells() {
                    joined = joined.max(flood(&walls, &mut [[false; 50]; 50], cell));
                }
                walls[row][col] += wall;
            }
        }
    }
    println!("{}\n{}\n{joined}", sizes.len(), sizes.iter().max().unwrap());
}

/// Marks the room of `origin` as seen, and counts the cells that were not seen before.
fn flood(walls: &[Vec<u8>], seen: &mut [[bool; 50]; 50], origin: (usize, usize)) -> usize {
    if std::mem::replace(&mut seen[origin.0][origin.1], true) {
        return 0;
    }
    let mut size = 1;
    for (wall, down, right) in SIDES {
        if walls[origin.0][origin.1] & wall == 0 {
            let next = (origin.0.wrapping_add_signed(down), origin.1.wrapping_add_signed(right));
            size += flood(walls, seen, next);
        }
    }
    size
}
