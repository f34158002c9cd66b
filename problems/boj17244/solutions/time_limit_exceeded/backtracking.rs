//! Searches depth first and unmarks states on the way back, so it tries every simple route.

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

    let mut search = Search {
        house: &house,
        items,
        exit,
        on_route: vec![vec![[false; 32]; cols]; rows],
        best: usize::MAX,
    };
    search.visit(start, 0, 0);
    println!("{}", search.best);
}

struct Search<'a> {
    house: &'a [&'a [u8]],
    items: Vec<(usize, usize)>,
    exit: (usize, usize),
    on_route: Vec<Vec<[bool; 32]>>,
    best: usize,
}

impl Search<'_> {
    fn visit(&mut self, (row, col): (usize, usize), held: usize, steps: usize) {
        let item = self.items.iter().position(|&item| item == (row, col));
        let held = item.map_or(held, |index| held | (1 << index));
        if self.house[row][col] == b'#' || self.on_route[row][col][held] || steps >= self.best {
            return;
        }
        if (row, col) == self.exit && held + 1 == 1 << self.items.len() {
            self.best = steps;
            return;
        }
        self.on_route[row][col][held] = true;
        for next in neighbours(row, col, self.house.len(), self.house[0].len()) {
            self.visit(next, held, steps + 1);
        }
        self.on_route[row][col][held] = false;
    }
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
