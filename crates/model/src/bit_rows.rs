//! Which test covers which element, as bit sets.

use crate::matrix::{Matrix, SPARE_CELLS};

/// The rows of a matrix as bit sets of equal length.
#[derive(Clone, Debug)]
pub struct BitRows {
    height: usize,
    width: usize,
    words: usize,
    bits: Vec<u64>,
}

impl BitRows {
    /// `None` where bit sets would take far more memory than the sparse rows do.
    pub fn of(matrix: &Matrix) -> Option<Self> {
        const ALWAYS_AFFORDABLE_WORDS: usize = 1 << 21;
        let words = matrix.width().div_ceil(64);
        if words * matrix.height() > ALWAYS_AFFORDABLE_WORDS.max(matrix.points()) {
            return None;
        }
        let mut bits = vec![0; words * matrix.height()];
        let mut flags = Vec::new();
        for (row, set) in matrix.rows().zip(bits.chunks_mut(words.max(1))) {
            if row.len() > 8 * words {
                set_many(row, set, &mut flags);
            } else {
                for &column in row {
                    set[column as usize / 64] |= 1 << (column % 64);
                }
            }
        }
        Some(Self {
            height: matrix.height(),
            width: matrix.width(),
            words,
            bits,
        })
    }

    /// These rows, in this order.
    pub fn select(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        let mut selected = Self {
            height: 0,
            bits: Vec::new(),
            ..*self
        };
        for row in rows {
            selected.bits.extend_from_slice(self.row(row));
            selected.height += 1;
        }
        selected
    }

    /// The rows and columns exchanged.
    pub fn transposed(&self) -> Self {
        let words = self.height.div_ceil(64);
        let mut bits = vec![0; words * self.width];
        for first_row in (0..self.height).step_by(64) {
            for word in 0..self.words {
                let mut square = [0; 64];
                for (bits, row) in square.iter_mut().zip(first_row..self.height) {
                    *bits = self.bits[row * self.words + word];
                }
                transpose(&mut square);
                for (&rows, column) in square.iter().zip(64 * word..self.width) {
                    bits[column * words + first_row / 64] = rows;
                }
            }
        }
        Self {
            height: self.width,
            width: self.height,
            words,
            bits,
        }
    }

    /// The same as sparse rows.
    pub fn to_matrix(&self) -> Matrix {
        let mut matrix = Matrix::new(self.width);
        matrix.reserve(count(&self.bits) + SPARE_CELLS);
        for row in 0..self.height {
            matrix.push_bits(self.row(row));
        }
        matrix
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

    /// How many cells of a row are set.
    pub fn count(&self, row: usize) -> usize {
        count(self.row(row))
    }

    /// Whether a cell is set.
    #[inline]
    pub fn holds(&self, row: usize, column: usize) -> bool {
        self.bits[row * self.words + column / 64] >> (column % 64) & 1 == 1
    }
}

/// Writes a byte for each column and then packs those, so that no write waits for the one before.
fn set_many(columns: &[u32], set: &mut [u64], flags: &mut Vec<[[u8; 8]; 8]>) {
    /// A product with this has the lowest bit of each byte in its highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    flags.clear();
    flags.resize(set.len(), [[0; 8]; 8]);
    let by_column = flags.as_flattened_mut().as_flattened_mut();
    for &column in columns {
        by_column[column as usize] = 1;
    }
    let pack = |eight| (u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56) as u8;
    for (word, flags) in set.iter_mut().zip(flags) {
        *word = u64::from_le_bytes(flags.map(pack));
    }
}

/// Exchanges the upper right and lower left quarters of a square of bits, then those of each
/// quarter, and so on.
fn transpose(square: &mut [u64; 64]) {
    exchange_quarters::<32>(square);
    exchange_quarters::<16>(square);
    exchange_quarters::<8>(square);
    exchange_quarters::<4>(square);
    exchange_quarters::<2>(square);
    exchange_quarters::<1>(square);
}

fn exchange_quarters<const SIDE: usize>(square: &mut [u64; 64]) {
    let low_halves = u64::MAX / ((1 << SIDE) + 1);
    for rows in square.chunks_exact_mut(2 * SIDE) {
        let (upper, lower) = rows.split_at_mut(SIDE);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            let differing = (*upper >> SIDE ^ *lower) & low_halves;
            *upper ^= differing << SIDE;
            *lower ^= differing;
        }
    }
}

/// The size of a bit set.
pub(crate) fn count(set: &[u64]) -> usize {
    set.iter().map(|word| word.count_ones() as usize).sum()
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
