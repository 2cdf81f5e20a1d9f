//! Finds the columns of a matrix that exactly the same rows hold.

use foldhash::HashMap;

use crate::matrix::Matrix;

/// The class of the columns that no row has held so far.
const UNCOVERED: u32 = 0;
/// In place of a class, for a column that is known to equal no other.
const ALONE: u32 = u32::MAX;

/// A number for each column, the same where the columns are equal. They count up from 0 as they
/// first appear. A column that no row holds has [`Matrix::DROPPED`].
pub fn numbers<'a>(rows: impl Iterator<Item = &'a [u32]>, columns: usize) -> Vec<u32> {
    let mut classes = Classes::new(columns);
    // For each column, which of the next 64 rows hold it.
    let mut patterns = vec![0_u64; columns];
    let mut touched = Vec::new();
    let mut rows = rows.peekable();
    while rows.peek().is_some() {
        let group = Vec::from_iter(rows.by_ref().take(64));
        for (bit, row) in group.iter().enumerate() {
            for &column in *row {
                patterns[column as usize] |= 1 << bit;
            }
        }
        touched.clear();
        let take = |column: u32| {
            let pattern = std::mem::take(&mut patterns[column as usize]);
            (pattern != 0).then_some((column, pattern))
        };
        if group.iter().map(|row| row.len()).sum::<usize>() > columns / 2 {
            touched.extend((0..columns as u32).filter_map(take));
        } else {
            touched.extend(group.into_iter().flatten().copied().filter_map(take));
        }
        classes.split(&touched);
    }
    classes.numbers()
}

/// Columns that are equal in all rows so far.
struct Classes {
    of_column: Vec<u32>,
    sizes: Vec<u32>,
    emptied: Vec<u32>,
    /// The new class for an old class and a pattern.
    parts: HashMap<(u32, u64), u32>,
}

impl Classes {
    fn new(columns: usize) -> Self {
        Self {
            of_column: vec![UNCOVERED; columns],
            // With two members that never leave, the uncovered class is never emptied or alone.
            sizes: vec![columns as u32 + 2],
            emptied: Vec::new(),
            parts: HashMap::default(),
        }
    }

    /// Parts the `touched` columns by their patterns.
    fn split(&mut self, touched: &[(u32, u64)]) {
        // Neighbours are often equal, and then need no look-up.
        let (mut last_part, mut new) = (None, UNCOVERED);
        for &(column, pattern) in touched {
            let old = self.of_column[column as usize];
            if old == ALONE {
                continue;
            }
            if last_part.replace((old, pattern)) != Some((old, pattern)) {
                new = self.part(old, pattern);
            }
            self.sizes[new as usize] += 1;
            self.leave(column, new);
        }
        if self.parts.is_empty() {
            return;
        }
        // A new table, since clearing one takes as long as the largest that it ever was.
        let parts = self.parts.len();
        self.parts = HashMap::with_capacity_and_hasher(parts, Default::default());
        for &(column, _) in touched {
            let class = self.of_column[column as usize];
            if class != ALONE && self.sizes[class as usize] == 1 {
                self.leave(column, ALONE);
            }
        }
    }

    /// The class for the columns of an old class that have this pattern.
    fn part(&mut self, old: u32, pattern: u64) -> u32 {
        *self.parts.entry((old, pattern)).or_insert_with(|| {
            self.emptied.pop().unwrap_or_else(|| {
                self.sizes.push(0);
                self.sizes.len() as u32 - 1
            })
        })
    }

    fn leave(&mut self, column: u32, new: u32) {
        let old = std::mem::replace(&mut self.of_column[column as usize], new);
        self.sizes[old as usize] -= 1;
        if self.sizes[old as usize] == 0 {
            self.emptied.push(old);
        }
    }

    fn numbers(self) -> Vec<u32> {
        let mut number_of_class = vec![None; self.sizes.len()];
        let mut unused = 0..;
        let mut numbers = self.of_column;
        for number in &mut numbers {
            let mut next = || unused.next().expect("the range has no end");
            *number = match *number {
                UNCOVERED => Matrix::DROPPED,
                ALONE => next(),
                class => *number_of_class[class as usize].get_or_insert_with(next),
            };
        }
        numbers
    }
}
