//! Dense coverage as a bit for each element and row, to count for 256 rows at once how many of
//! some elements each one has.

use fearless_simd::dispatch;
use forerun_model::Matrix;

use super::vector::Vectors;

const ROWS: usize = 256;
/// The binary digits of a count.
const DIGITS: usize = 9;
const MOST_AT_ONCE: usize = (1 << DIGITS) - 4;

/// One bit for each of 256 rows.
type Block = [u64; 4];

pub struct Columns {
    /// One more than there are elements, so that a blank column can fill up a group.
    width: usize,
    /// For each 256 rows, a block for each element.
    blocks: Vec<Block>,
    vectors: Vectors,
}

impl Columns {
    /// `None` where going through each element's list of rows is faster.
    pub fn of(rows_by_element: &Matrix) -> Option<Self> {
        let (rows, width) = (rows_by_element.width(), rows_by_element.height() + 1);
        if rows < 8 * ROWS || 16 * rows_by_element.points() < rows * width {
            return None;
        }
        let mut blocks = vec![[0; 4]; rows.div_ceil(ROWS) * width];
        for (element, holders) in rows_by_element.rows().enumerate() {
            for row in holders.iter().map(|&row| row as usize) {
                blocks[row / ROWS * width + element][row % ROWS / 64] |= 1 << (row % 64);
            }
        }
        Some(Self {
            width,
            blocks,
            vectors: Vectors::widest(),
        })
    }

    /// Lowers each row's gain by the number of these `elements` that it has.
    pub fn subtract(&self, mut elements: Vec<usize>, gains: &mut [i32]) {
        elements.resize(elements.len().next_multiple_of(4), self.width - 1);
        dispatch!(self.vectors.0, _simd => {
            for elements in elements.chunks(MOST_AT_ONCE) {
                for (blocks, gains) in self.blocks.chunks_exact(self.width).zip(gains.chunks_mut(ROWS)) {
                    let digits = count(blocks, elements);
                    subtract(&digits[..=elements.len().ilog2() as usize], gains);
                }
            }
        });
    }
}

/// Adds two bits to `digit`, and returns the carry.
#[inline(always)]
fn add(digit: &mut Block, one: Block, other: Block) -> Block {
    let carry = std::array::from_fn(|word| {
        (one[word] & other[word]) | (digit[word] & (one[word] ^ other[word]))
    });
    *digit = std::array::from_fn(|word| digit[word] ^ one[word] ^ other[word]);
    carry
}

/// Each row's count, a binary digit at a time.
#[inline(always)]
fn count(blocks: &[Block], elements: &[usize]) -> [Block; DIGITS] {
    let mut digits = [[0; 4]; DIGITS];
    for four in elements.chunks_exact(4) {
        let first = add(&mut digits[0], blocks[four[0]], blocks[four[1]]);
        let second = add(&mut digits[0], blocks[four[2]], blocks[four[3]]);
        let mut carry = add(&mut digits[1], first, second);
        for digit in &mut digits[2..] {
            carry = add(digit, carry, [0; 4]);
        }
    }
    digits
}

#[inline(always)]
fn subtract(digits: &[Block], gains: &mut [i32]) {
    for (part, gains) in gains.chunks_mut(32).enumerate() {
        let mut counts = [0; 32];
        for digit in digits.iter().rev() {
            let bits = (digit[part / 2] >> (part % 2 * 32)) as u32;
            for (row, count) in counts.iter_mut().enumerate() {
                *count = 2 * *count + (bits >> row & 1) as i32;
            }
        }
        for (gain, count) in gains.iter_mut().zip(counts) {
            *gain -= count;
        }
    }
}
