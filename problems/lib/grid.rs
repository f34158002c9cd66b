//! A rectangle of characters, and reachability within it. Stands alone; `shapes.rs` draws them.
//!
//! ```ignore
//! let grid = Grid::from_rows(&[b"S.#", b"#.E"]);
//! let steps = grid.distances(&[(0, 0)], b'#');
//! assert_eq!(steps[(1, 2)], Some(3));
//! ```

// Each program uses only a part of this module.
#![allow(dead_code)]

use std::collections::VecDeque;
use std::fmt::{self, Display};
use std::ops::{Index, IndexMut};

/// A row and a column, both counted from 0.
pub type Cell = (usize, usize);

#[derive(Clone)]
pub struct Grid<T = u8> {
    pub rows: usize,
    pub cols: usize,
    values: Vec<T>,
}

impl<T: Copy> Grid<T> {
    pub fn filled(rows: usize, cols: usize, value: T) -> Self {
        let values = vec![value; rows * cols];
        Self { rows, cols, values }
    }

    /// Asks `value_at` for every cell, in reading order.
    pub fn from_fn(rows: usize, cols: usize, value_at: impl FnMut(Cell) -> T) -> Self {
        let values = cells(rows, cols).map(value_at).collect();
        Self { rows, cols, values }
    }

    /// From rows of equal length.
    pub fn from_rows(rows: &[impl AsRef<[T]>]) -> Self {
        let cols = rows.first().map_or(0, |row| row.as_ref().len());
        Self::from_fn(rows.len(), cols, |(row, col)| rows[row].as_ref()[col])
    }

    /// Every cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        cells(self.rows, self.cols)
    }

    /// The cells that hold `value`, in reading order.
    pub fn find_all(&self, value: T) -> Vec<Cell>
    where
        T: PartialEq,
    {
        self.cells().filter(|&cell| self[cell] == value).collect()
    }

    /// The up to four cells that share a side with this one.
    pub fn neighbours(&self, (row, col): Cell) -> impl Iterator<Item = Cell> + '_ {
        let (above, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
        [(above, col), (row, left), (row, col + 1), (row + 1, col)]
            .into_iter()
            .filter(|&(row, col)| row < self.rows && col < self.cols)
    }

    pub fn is_on_edge(&self, (row, col): Cell) -> bool {
        row == 0 || col == 0 || row + 1 == self.rows || col + 1 == self.cols
    }

    pub fn is_corner(&self, (row, col): Cell) -> bool {
        (row == 0 || row + 1 == self.rows) && (col == 0 || col + 1 == self.cols)
    }

    pub fn map<U: Copy>(&self, mut change: impl FnMut(T) -> U) -> Grid<U> {
        Grid::from_fn(self.rows, self.cols, |cell| change(self[cell]))
    }

    pub fn transposed(&self) -> Self {
        Self::from_fn(self.cols, self.rows, |(row, col)| self[(col, row)])
    }

    /// This grid inside a border one cell thick.
    pub fn framed(&self, border: T) -> Self {
        let mut framed = Self::filled(self.rows + 2, self.cols + 2, border);
        for (row, col) in self.cells() {
            framed[(row + 1, col + 1)] = self[(row, col)];
        }
        framed
    }

    /// The fewest steps to each cell from the nearest of `starts`, never entering a `wall`;
    /// `None` where there is no way.
    pub fn distances(&self, starts: &[Cell], wall: T) -> Grid<Option<usize>>
    where
        T: PartialEq,
    {
        let mut steps = Grid::filled(self.rows, self.cols, None);
        let mut queue = VecDeque::new();
        for &start in starts {
            steps[start] = Some(0);
            queue.push_back((start, 0));
        }
        while let Some((cell, distance)) = queue.pop_front() {
            for next in self.neighbours(cell) {
                if self[next] != wall && steps[next].is_none() {
                    steps[next] = Some(distance + 1);
                    queue.push_back((next, distance + 1));
                }
            }
        }
        steps
    }
}

fn cells(rows: usize, cols: usize) -> impl Iterator<Item = Cell> {
    (0..rows).flat_map(move |row| (0..cols).map(move |col| (row, col)))
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, (row, col): Cell) -> &T {
        assert!(col < self.cols, "column {col} is outside the grid");
        &self.values[row * self.cols + col]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, (row, col): Cell) -> &mut T {
        assert!(col < self.cols, "column {col} is outside the grid");
        &mut self.values[row * self.cols + col]
    }
}

/// One row a line, each ending in a line break.
impl Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Standard output flushes at each line break that it is handed, so hand it all at once.
        let mut text = String::new();
        for row in self.values.chunks(self.cols.max(1)) {
            text.push_str(&String::from_utf8_lossy(row));
            text.push('\n');
        }
        f.write_str(&text)
    }
}
