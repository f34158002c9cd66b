//! Breadth-first search over (row, column, walls broken, time of day), in which waiting is a move
//! like any other.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = input.split_whitespace();
    let rows: usize = tokens.next().unwrap().parse().unwrap();
    let cols: usize = tokens.next().unwrap().parse().unwrap();
    let max_breaks: usize = tokens.next().unwrap().parse().unwrap();
    let stride = cols + 1;
    let mut map = vec![b'#'; (rows + 2) * stride];
    for (row, line) in map.chunks_mut(stride).skip(1).zip(tokens) {
        row[..cols].copy_from_slice(line.as_bytes());
    }

    // For each cell and time of day, bit `n` says that `n` walls broken is nothing new.
    let mut seen = vec![[u16::MAX << (max_breaks + 1); 2]; map.len()];
    let (mut frontier, mut next_frontier) = (vec![(stride, 0)], Vec::new());
    let mut length = 1;
    while !frontier.is_empty() {
        let is_day = length % 2 == 1;
        for (here, broken) in frontier.drain(..) {
            if here == rows * stride + cols - 1 {
                println!("{length}");
                return;
            }
            let mut visit = |cell: usize, broken: u32| {
                let seen = &mut seen[cell][length % 2];
                if *seen & (1 << broken) == 0 {
                    *seen |= u16::MAX << broken;
                    next_frontier.push((cell, broken));
                }
            };
            visit(here, broken);
            for cell in [here - stride, here - 1, here + 1, here + stride] {
                match map[cell] {
                    b'0' => visit(cell, broken),
                    b'1' if is_day => visit(cell, broken + 1),
                    _ => {}
                }
            }
        }
        std::mem::swap(&mut frontier, &mut next_frontier);
        length += 1;
    }
    println!("-1");
}
