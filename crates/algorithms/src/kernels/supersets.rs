//! Finds the tests that cover all of some elements.

use forerun_model::{BitRows, Matrix, Suite, Test, ones};

/// How many words of tests are narrowed down together.
const WORDS: usize = 16;

/// Tests are known by their positions among `tests`.
pub struct Supersets<'a> {
    suite: &'a Suite,
    tests: &'a [Test],
    holders: &'a Matrix,
    /// The holders as bit sets, where the suite is dense.
    columns: Option<BitRows>,
    /// The [`signature`] of each test's row.
    signatures: Vec<u64>,
}

impl<'a> Supersets<'a> {
    pub fn new(suite: &'a Suite, tests: &'a [Test], holders: &'a Matrix) -> Self {
        let is_dense = |bits: &&BitRows| bits.words() * tests.len() < holders.points();
        let rows = suite.bits().filter(is_dense);
        let elements = |test| suite.row(test).iter().map(|&at| at as usize);
        Self {
            suite,
            tests,
            holders,
            columns: rows.map(|rows| rows.select(tests.iter().copied()).transposed()),
            signatures: tests
                .iter()
                .map(|&test| signature(elements(test)))
                .collect(),
        }
    }

    /// Whether some test covers all the `elements` and `is_wanted`. The rarest should come first,
    /// since it rules out most tests at once.
    pub fn any(&self, elements: &[usize], is_wanted: impl Fn(usize) -> bool) -> bool {
        let holders = self.holders.row(elements[0]);
        if let Some(columns) = &self.columns
            && holders.len() > columns.words()
        {
            return any_in_columns(columns, elements, is_wanted);
        }
        let wanted = signature(elements.iter().copied());
        holders.iter().map(|&at| at as usize).any(|holder| {
            let covers = |&element: &usize| self.suite.covers(self.tests[holder], element);
            self.signatures[holder] & wanted == wanted
                && is_wanted(holder)
                && elements.iter().all(covers)
        })
    }
}

fn any_in_columns(
    columns: &BitRows,
    elements: &[usize],
    is_wanted: impl Fn(usize) -> bool,
) -> bool {
    (0..columns.words()).step_by(WORDS).any(|first| {
        let tests = &mut [u64::MAX; WORDS][..WORDS.min(columns.words() - first)];
        for &element in elements {
            let mut left = 0;
            for (tests, holders) in tests.iter_mut().zip(&columns.row(element)[first..]) {
                *tests &= holders;
                left |= *tests;
            }
            if left == 0 {
                return false;
            }
        }
        let mut words = (first..).zip(tests);
        words.any(|(index, word)| ones(index, *word).any(&is_wanted))
    })
}

/// A set folded into 64 bits. A subset has no bit that its superset lacks.
fn signature(elements: impl Iterator<Item = usize>) -> u64 {
    elements.fold(0, |bits, element| bits | 1 << (element % 64))
}
