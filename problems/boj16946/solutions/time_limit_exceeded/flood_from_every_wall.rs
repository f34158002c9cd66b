//! Floods the region afresh from every wall.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = input.split_whitespace();
    let rows: usize = tokens.next().unwrap().parse().unwrap();
    let cols: usize = tokens.next().unwrap().parse().unwrap();
    let map: Vec<&[u8]> = tokens.map(str::as_bytes).collect();
    let mut flooded_from = vec![vec![None; cols]; rows];

    let mut output = String::new();
    for (row, line) in map.iter().enumerate() {
        for (col, &cell) in line.iter().enumerate() {
            let mut size = 0;
            if cell == b'1' {
                let wall = Some((row, col));
                let mut stack = vec![(row, col)];
                while let Some((row, col)) = stack.pop() {
                    size += 1;
                    for (row, col) in neighbours(row, col, rows, cols) {
                        if map[row][col] == b'0' && flooded_from[row][col] != wall {
                            flooded_from[row][col] = wall;
                            stack.push((row, col));
                        }
                    }
                }
            }
            output.push(char::from(b'0' + (size % 10) as u8));
        }
        output.push('\n');
    }
    print!("{output}");
}

fn neighbours(row: usize, col: usize, rows: usize, cols: usize) -> impl Iterator<Item = (usize, usize)> {
    let (up, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
    [(row + 1, col), (row, col + 1), (up, col), (row, left)]
        .into_iter()
        .filter(move |&(row, col)| row < rows && col < cols)
}
