//! BOJ 2234, The castle: its rooms, the largest, and the largest after removing one wall.
//!
//! Label the rooms by flooding. Removing a wall joins the rooms on its two sides, so the last
//! answer is the largest sum over neighbouring cells in different rooms.
//!
//! Time and memory O(width × height).

use std::io;

const WEST: u8 = 1;
const NORTH: u8 = 2;
const EAST: u8 = 4;
const SOUTH: u8 = 8;

/// The walls of each cell, row after row.
struct Castle {
    width: usize,
    walls: Vec<u8>,
}

impl Castle {
    fn parse(input: &str) -> Self {
        let number = |token: &str| token.parse::<u8>().expect("a number");
        let mut numbers = input.split_whitespace().map(number);
        let width = usize::from(numbers.next().expect("a width"));
        let height = usize::from(numbers.next().expect("a height"));
        let walls = numbers.take(width * height).collect();
        Castle { width, walls }
    }

    /// The cells one step from `cell`. The outer wall keeps them inside the castle.
    fn exits(&self, cell: usize) -> impl Iterator<Item = usize> + '_ {
        let row = self.width as isize;
        [(WEST, -1), (NORTH, -row), (EAST, 1), (SOUTH, row)]
            .into_iter()
            .filter(move |&(side, _)| self.walls[cell] & side == 0)
            .map(move |(_, offset)| cell.wrapping_add_signed(offset))
    }

    /// The room of each cell, and the size of each room.
    fn rooms(&self) -> (Vec<usize>, Vec<usize>) {
        const UNSEEN: usize = usize::MAX;
        let mut room_of = vec![UNSEEN; self.walls.len()];
        let mut sizes = Vec::new();
        for origin in 0..self.walls.len() {
            let (mut stack, mut size) = (vec![origin], 0);
            while let Some(cell) = stack.pop() {
                if room_of[cell] == UNSEEN {
                    room_of[cell] = sizes.len();
                    size += 1;
                    stack.extend(self.exits(cell));
                }
            }
            if size > 0 {
                sizes.push(size);
            }
        }
        (room_of, sizes)
    }
}

/// The number of rooms, the size of the largest, and the largest size after removing one wall.
fn survey(castle: &Castle) -> [usize; 3] {
    let (room_of, sizes) = castle.rooms();
    let across = room_of.chunks(castle.width).flat_map(|row| row.iter().zip(&row[1..]));
    let down = room_of.iter().zip(&room_of[castle.width..]);
    let joined =
        across.chain(down).filter(|(room, other)| room != other).map(|(&room, &other)| sizes[room] + sizes[other]);
    let largest = sizes.iter().copied().max().expect("a room");
    [sizes.len(), largest, joined.max().expect("two rooms")]
}

fn main() -> io::Result<()> {
    let castle = Castle::parse(&io::read_to_string(io::stdin())?);
    let [rooms, largest, joined] = survey(&castle);
    println!("{rooms}\n{largest}\n{joined}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The size of each room, where `doors` are the pairs of cells with no wall between them.
    fn naive_sizes(cells: usize, doors: &[(usize, usize)]) -> Vec<usize> {
        let mut labels: Vec<usize> = (0..cells).collect();
        for &(cell, other) in doors {
            let (old, new) = (labels[cell], labels[other]);
            for label in labels.iter_mut().filter(|label| **label == old) {
                *label = new;
            }
        }
        let size = |room| labels.iter().filter(|&&label| label == room).count();
        (0..cells).map(size).filter(|&size| size > 0).collect()
    }

    /// A seeded source of numbers below a bound.
    fn random(mut state: u64) -> impl FnMut(usize) -> usize {
        move |bound| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
            (state >> 33) as usize % bound
        }
    }

    #[test]
    fn sample() {
        let input = "7 4
            11 6 11 6 3 10 6
            7 9 6 13 5 15 5
            1 10 12 7 13 7 5
            13 11 10 8 10 12 13";
        assert_eq!(survey(&Castle::parse(input)), [5, 9, 16]);
    }

    #[test]
    fn agrees_with_removing_each_wall_in_turn() {
        let mut below = random(2234);
        for _ in 0..500 {
            let (width, height, openness) = (1 + below(5), 1 + below(5), below(80));
            let cells = width * height;
            let mut walls = vec![WEST | NORTH | EAST | SOUTH; cells];
            let (mut pairs, mut doors) = (Vec::new(), Vec::new());
            for cell in 0..cells {
                let east = (cell % width + 1 < width).then_some((cell + 1, EAST, WEST));
                let south = (cell + width < cells).then_some((cell + width, SOUTH, NORTH));
                for (other, side, opposite) in east.into_iter().chain(south) {
                    pairs.push((cell, other));
                    if below(100) < openness {
                        doors.push((cell, other));
                        walls[cell] -= side;
                        walls[other] -= opposite;
                    }
                }
            }
            let sizes = naive_sizes(cells, &doors);
            if sizes.len() < 2 {
                continue;
            }
            let after_removing = |pair| naive_sizes(cells, &[&doors[..], &[pair]].concat());
            let joined = pairs.into_iter().flat_map(after_removing).max().unwrap();
            let expected = [sizes.len(), *sizes.iter().max().unwrap(), joined];
            let castle = Castle { width, walls };
            assert_eq!(survey(&castle), expected, "{width}: {:?}", castle.walls);
        }
    }
}
