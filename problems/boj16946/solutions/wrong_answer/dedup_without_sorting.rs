//! Removes only adjacent duplicates from the four labels, so a region on opposite sides counts
//! twice.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = input.split_whitespace();
    let rows: usize = tokens.next().unwrap().parse().unwrap();
    let cols: usize = tokens.next().unwrap().parse().unwrap();
    let map: Vec<&[u8]> = tokens.map(str::as_bytes).collect();

    // Walls keep label 0, of size 0.
    let mut labels = vec![vec![0_u32; cols]; rows];
    let mut sizes = vec![0];
    let mut seen = vec![vec![false; cols]; rows];
    for origin in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
        if map[origin.0][origin.1] == b'1' || seen[origin.0][origin.1] {
            continue;
        }
        seen[origin.0][origin.1] = true;
        let (mut stack, mut size) = (vec![origin], 0);
        while let Some((row, col)) = stack.pop() {
            labels[row][col] = sizes.len() as u32;
            size += 1;
            for (row, col) in neighbours(row, col, rows, cols) {
                if map[row][col] == b'0' && !seen[row][col] {
                    seen[row][col] = true;
                    stack.push((row, col));
                }
            }
        }
        sizes.push(size);
    }

    let mut output = String::new();
    for (row, line) in map.iter().enumerate() {
        for (col, &cell) in line.iter().enumerate() {
            let mut size = 0;
            if cell == b'1' {
                let mut touching: Vec<usize> =
                    neighbours(row, col, rows, cols).map(|(row, col)| labels[row][col] as usize).collect();
                touching.dedup();
                size = 1 + touching.iter().map(|&label| sizes[label]).sum::<usize>();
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
