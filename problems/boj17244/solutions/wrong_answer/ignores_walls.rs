//! Measures each leg by Manhattan distance, as if there were no walls.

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

    let length = |order: &[usize]| {
        let (mut here, mut total) = (start, 0);
        for &index in order {
            total += distance(here, items[index]);
            here = items[index];
        }
        total + distance(here, exit)
    };
    let mut order: Vec<usize> = (0..items.len()).collect();
    let mut best = INFINITY;
    loop {
        best = best.min(length(&order));
        if !next_permutation(&mut order) {
            break;
        }
    }
    println!("{best}");
}

fn next_permutation(order: &mut [usize]) -> bool {
    let Some(pivot) = order.windows(2).rposition(|pair| pair[0] < pair[1]) else {
        return false;
    };
    let successor = order
        .iter()
        .rposition(|&value| value > order[pivot])
        .unwrap();
    order.swap(pivot, successor);
    order[pivot + 1..].reverse();
    true
}

fn distance(from: (usize, usize), to: (usize, usize)) -> usize {
    from.0.abs_diff(to.0) + from.1.abs_diff(to.1)
}
