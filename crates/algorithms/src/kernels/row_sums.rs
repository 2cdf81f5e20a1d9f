//! For each test, the sum of a value over the elements that it covers.

use forerun_model::Suite;

/// From this many tests on, the tables take less time to fill than they save.
const TESTS_FOR_TABLES: usize = 512;

pub fn row_sums(suite: &Suite, values: &[i64]) -> Vec<i64> {
    let mut sums = vec![0; suite.len()];
    let Some(bits) = suite
        .dense_bits()
        .filter(|_| suite.len() >= TESTS_FOR_TABLES)
    else {
        for (test, sum) in sums.iter_mut().enumerate() {
            *sum = suite
                .row(test)
                .iter()
                .map(|&element| values[element as usize])
                .sum();
        }
        return sums;
    };
    // For each byte of a word of bits, the sum that each of its patterns stands for.
    let mut tables = [[0; 256]; 8];
    for (word, values) in values.chunks(64).enumerate() {
        for (table, values) in tables.iter_mut().zip(values.chunks(8)) {
            for (bit, value) in values.iter().enumerate() {
                let (without, with) = table.split_at_mut(1 << bit);
                for (with, without) in with.iter_mut().zip(without) {
                    *with = *without + value;
                }
            }
        }
        for (test, sum) in sums.iter_mut().enumerate() {
            for (table, byte) in tables.iter().zip(bits.row(test)[word].to_le_bytes()) {
                *sum += table[usize::from(byte)];
            }
        }
    }
    sums
}
