//! Which test covers which element, as sparse rows or as bit sets.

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

    /// Adds a row, whose columns may come in any order and more than once.
    pub fn push(&mut self, row: impl IntoIterator<Item = u32>) {
        let start = self.cells.len();
        self.cells.extend(row);
        if !self.cells[start..].is_sorted_by(|a, b| a < b) {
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
        for (index, mut word) in set.into_iter().enumerate().filter(|&(_, word)| word != 0) {
            self.cells.extend((0..word.count_ones()).map(|_| {
                let column = 64 * index as u32 + word.trailing_zeros();
                word &= word - 1;
                column
            }));
        }
    }

    /// Makes room for this many more ones.
    pub fn reserve(&mut self, points: usize) {
        self.cells.reserve_exact(points);
    }

    /// The number of rows.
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

/// The rows of a matrix as bit sets of equal length.
#[derive(Clone, Debug)]
pub struct BitRows {
    words: usize,
    bits: Vec<u64>,
}

impl BitRows {
    /// `None` where bit sets would take far more memory than the sparse rows do.
    pub(crate) fn of(matrix: &Matrix) -> Option<Self> {
        const ALWAYS_AFFORDABLE_WORDS: usize = 1 << 21;
        let words = matrix.width().div_ceil(64);
        if words * matrix.height() > ALWAYS_AFFORDABLE_WORDS.max(matrix.points()) {
            return None;
        }
        let mut bits = vec![0; words * matrix.height()];
        for (row, set) in matrix.rows().zip(bits.chunks_mut(words.max(1))) {
            // Gathering a word in a register spares a load for every bit.
            let (mut at, mut word) = (0, 0);
            for &column in row {
                let here = column as usize / 64;
                word = if here == at { word } else { 0 } | 1 << (column % 64);
                at = here;
                set[at] = word;
            }
        }
        Some(Self { words, bits })
    }

    /// The length of each row.
    pub fn words(&self) -> usize {
        self.words
    }

    /// The words of one row.
    #[inline]
    pub fn row(&self, row: usize) -> &[u64] {
        &self.bits[row * self.words..][..self.words]
    }

    /// Whether a cell is set.
    #[inline]
    pub fn holds(&self, row: usize, column: usize) -> bool {
        self.bits[row * self.words + column / 64] >> (column % 64) & 1 == 1
    }
}

/// The columns that are set in the `index`th word of a bit set.
#[inline]
pub fn ones(index: usize, mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(index * 64 + bit)
    })
}
