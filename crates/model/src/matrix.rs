//! Which test covers which element, as sparse rows.

use crate::bit_rows;

/// How far past its end a row may be written while it is made from a bit set.
pub(crate) const SPARE_CELLS: usize = 8;

/// For each byte, which of its bits are set and how many.
static SET_BITS: [([u32; 8], usize); 256] = {
    let mut table = [([0; 8], 0); 256];
    let mut at = 0;
    while at < 256 * 8 {
        let (byte, bit) = (at / 8, at % 8);
        if byte >> bit & 1 == 1 {
            table[byte].0[table[byte].1] = bit as u32;
            table[byte].1 += 1;
        }
        at += 1;
    }
    table
};

/// A matrix of zeros and ones, held as each row's ascending list of columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matrix {
    starts: Vec<usize>,
    cells: Vec<u32>,
    columns: usize,
}

impl Matrix {
    /// The number of a column that [`Self::renumbered`] leaves out.
    pub const DROPPED: u32 = u32::MAX;

    /// A matrix with no rows yet.
    pub fn new(columns: usize) -> Self {
        Self {
            starts: vec![0],
            cells: Vec::new(),
            columns,
        }
    }

    /// A matrix of these rows.
    pub fn from_rows<R: IntoIterator<Item = u32>>(
        columns: usize,
        rows: impl IntoIterator<Item = R>,
    ) -> Self {
        let mut matrix = Self::new(columns);
        for row in rows {
            matrix.push(row);
        }
        matrix
    }

    /// A matrix of this many rows, and no column.
    pub fn without_columns(rows: usize) -> Self {
        Self {
            starts: vec![0; rows + 1],
            ..Self::new(0)
        }
    }

    /// Adds a row, whose columns may come in any order and more than once.
    pub fn push(&mut self, row: impl IntoIterator<Item = u32>) {
        let start = self.cells.len();
        self.cells.extend(row);
        // A fold compares many pairs at once, where `is_sorted` would stop and look at each.
        let pairs = self.cells[start..]
            .iter()
            .zip(self.cells.get(start + 1..).unwrap_or_default());
        if !pairs.fold(true, |ascends, (one, next)| ascends & (one < next)) {
            self.sort_from(start);
        }
        let last = self.cells[start..].last();
        assert!(
            last.is_none_or(|&column| (column as usize) < self.columns),
            "no such column"
        );
        self.starts.push(self.cells.len());
    }

    /// Sorts the last cells, and drops repeats.
    fn sort_from(&mut self, start: usize) {
        let words = self.columns.div_ceil(64);
        if words > 4 * (self.cells.len() - start) {
            let mut row = self.cells.split_off(start);
            row.sort_unstable();
            row.dedup();
            self.cells.append(&mut row);
            return;
        }
        // A row that has many of the columns is sorted sooner through a bit set.
        let mut set = vec![0_u64; words];
        for column in self.cells.drain(start..) {
            set[column as usize / 64] |= 1 << (column % 64);
        }
        self.extend_with_bits(&set);
    }

    /// Adds a row that is given as a bit set.
    pub(crate) fn push_bits(&mut self, set: &[u64]) {
        self.extend_with_bits(set);
        self.starts.push(self.cells.len());
    }

    fn extend_with_bits(&mut self, set: &[u64]) {
        let mut end = self.cells.len();
        self.cells
            .resize(end + bit_rows::count(set) + SPARE_CELLS, 0);
        let cells = self.cells.as_mut_slice();
        for (index, word) in set.iter().enumerate().filter(|&(_, &word)| word != 0) {
            // Writing eight columns for every byte spares a branch for each bit.
            for (part, byte) in word.to_le_bytes().into_iter().enumerate() {
                let ((bits, how_many), first) =
                    (&SET_BITS[usize::from(byte)], (64 * index + 8 * part) as u32);
                cells[end..end + 8].copy_from_slice(&bits.map(|bit| first + bit));
                end += how_many;
            }
        }
        self.cells.truncate(end);
    }

    /// Makes room for this many more ones.
    pub fn reserve(&mut self, points: usize) {
        self.cells.reserve_exact(points);
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.starts.len() - 1
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.columns
    }

    /// The number of ones.
    pub fn points(&self) -> usize {
        self.cells.len()
    }

    /// The columns of one row, ascending.
    #[inline]
    pub fn row(&self, row: usize) -> &[u32] {
        &self.cells[self.starts[row]..self.starts[row + 1]]
    }

    /// All rows.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        self.starts
            .windows(2)
            .map(|ends| &self.cells[ends[0]..ends[1]])
    }

    /// The matrix of these rows, in this order.
    pub fn select(&self, rows: &[usize]) -> Self {
        let mut selected = Self::new(self.columns);
        selected.reserve(rows.iter().map(|&row| self.row(row).len()).sum());
        for &row in rows {
            selected.cells.extend_from_slice(self.row(row));
            selected.starts.push(selected.cells.len());
        }
        selected
    }

    /// Where each row starts, with the end of the last, and the columns of all rows.
    pub fn into_parts(self) -> (Vec<usize>, Vec<u32>) {
        (self.starts, self.cells)
    }

    /// The rows' positions, the shortest first and the earlier among equals.
    pub fn shortest_first(&self) -> Vec<usize> {
        let mut rows = Vec::from_iter(0..self.height());
        rows.sort_by_key(|&row| self.row(row).len());
        rows
    }

    /// The `rows` with their columns renumbered in the same order, and without those numbered [`Self::DROPPED`].
    pub fn renumbered<'a>(
        rows: impl Iterator<Item = &'a [u32]>,
        numbers: &[u32],
        columns: usize,
    ) -> Self {
        let (mut matrix, mut kept) = (Self::new(columns), vec![0; columns + 1]);
        for row in rows {
            let mut count = 0;
            for &column in row {
                kept[count] = numbers[column as usize];
                count += usize::from(kept[count] != Self::DROPPED);
            }
            matrix.cells.extend_from_slice(&kept[..count]);
            matrix.starts.push(matrix.cells.len());
        }
        matrix
    }

    /// The matrix with rows and columns exchanged.
    pub fn transposed(&self) -> Self {
        Self::columns_of(self.columns, self.rows())
    }

    /// For each of `columns` columns, the positions of the `rows` that hold it.
    pub fn columns_of<'a>(
        columns: usize,
        rows: impl ExactSizeIterator<Item = &'a [u32]> + Clone,
    ) -> Self {
        let mut starts = vec![0; columns + 1];
        for row in rows.clone() {
            for &column in row {
                starts[column as usize + 1] += 1;
            }
        }
        for column in 0..columns {
            starts[column + 1] += starts[column];
        }
        let mut next = starts.clone();
        let mut cells = vec![0; starts[columns]];
        let height = rows.len();
        for (position, row) in rows.enumerate() {
            for &column in row {
                let slot = &mut next[column as usize];
                cells[*slot] = position as u32;
                *slot += 1;
            }
        }
        Self {
            starts,
            cells,
            columns: height,
        }
    }
}
