//! A test suite as algorithms see it.

use crate::costs;
use crate::matrix::{BitRows, Matrix};

/// A test's position in its suite, from 0.
pub type Test = usize;

/// Whether `order` holds each of a suite's `tests` once.
pub fn is_permutation(order: &[Test], tests: usize) -> bool {
    let mut is_listed = vec![false; tests];
    order.len() == tests
        && order
            .iter()
            .all(|&test| test < tests && !std::mem::replace(&mut is_listed[test], true))
}

/// Tests, the elements they cover and their costs.
///
/// Elements that exactly the same tests cover are merged into one, whose weight is their number,
/// and elements that no test covers are dropped. Neither changes a score.
#[derive(Clone, Debug)]
pub struct Suite {
    rows: Matrix,
    bits: Option<BitRows>,
    weights: Vec<u32>,
    sizes: Vec<u32>,
    costs: Vec<u64>,
    elements: u64,
}

impl Suite {
    /// A suite with a test for each row. Without `costs`, every test costs the same.
    pub fn new(coverage: &Matrix, costs: Option<&[f64]>) -> Self {
        let ticks = match costs {
            Some(costs) => costs::ticks(costs, coverage.width()),
            None => vec![1; coverage.height()],
        };
        Self::with_ticks(coverage, ticks)
    }

    /// As [`Self::new`], with costs that are rounded in binary. That is much faster, but decimals
    /// no longer keep their exact proportions.
    pub fn with_rounded_costs(coverage: &Matrix, costs: &[f64]) -> Self {
        Self::with_ticks(coverage, costs::rounded_ticks(costs, coverage.width()))
    }

    /// The same tests and costs, with other coverage of at most as many elements.
    pub fn with_coverage(&self, coverage: &Matrix) -> Self {
        Self::with_ticks(coverage, self.costs.clone())
    }

    fn with_ticks(coverage: &Matrix, ticks: Vec<u64>) -> Self {
        assert_eq!(ticks.len(), coverage.height(), "a cost for each test");
        let sizes = coverage.rows().map(|row| row.len() as u32).collect();
        Self::merged(coverage.rows(), &vec![1; coverage.width()], sizes, ticks)
    }

    /// The same suite without bit sets, as one that is too large and sparse for them is held.
    pub fn sparse(self) -> Self {
        Self { bits: None, ..self }
    }

    /// The suite of these tests, in this order.
    pub fn subset(&self, members: &[Test]) -> Self {
        let (sizes, costs) = members
            .iter()
            .map(|&test| (self.sizes[test], self.costs[test]))
            .unzip();
        Self::merged(
            members.iter().map(|&test| self.row(test)),
            &self.weights,
            sizes,
            costs,
        )
    }

    fn merged<'a>(
        rows: impl Iterator<Item = &'a [u32]> + Clone,
        weights: &[u32],
        sizes: Vec<u32>,
        costs: Vec<u64>,
    ) -> Self {
        const NONE: u32 = Matrix::DROPPED;
        let classes = equal_columns(rows.clone(), weights.len());
        let mut element_of_class =
            vec![NONE; classes.iter().max().map_or(0, |&most| most as usize + 1)];
        // The first column of each class stands for it, which keeps the rows ascending.
        let mut element_of_column = vec![NONE; weights.len()];
        let mut merged_weights = Vec::new();
        for (column, &class) in classes
            .iter()
            .enumerate()
            .filter(|&(_, &class)| class != UNCOVERED)
        {
            let element = &mut element_of_class[class as usize];
            if *element == NONE {
                *element = merged_weights.len() as u32;
                element_of_column[column] = *element;
                merged_weights.push(0);
            }
            merged_weights[*element as usize] += weights[column];
        }
        let merged = Matrix::renumbered(rows, &element_of_column, merged_weights.len());
        Self {
            bits: BitRows::of(&merged),
            rows: merged,
            elements: merged_weights.iter().copied().map(u64::from).sum(),
            weights: merged_weights,
            sizes,
            costs,
        }
    }

    /// The number of tests.
    pub fn len(&self) -> usize {
        self.costs.len()
    }

    /// Whether it has no tests.
    pub fn is_empty(&self) -> bool {
        self.costs.is_empty()
    }

    /// The merged elements that `test` covers, ascending.
    #[inline]
    pub fn row(&self, test: Test) -> &[u32] {
        self.rows.row(test)
    }

    /// For each merged element, the tests that cover it.
    pub fn tests_by_element(&self) -> Matrix {
        self.rows.transposed()
    }

    /// The rows as bit sets, where the suite is small or dense enough to afford them.
    #[inline]
    pub fn bits(&self) -> Option<&BitRows> {
        self.bits.as_ref()
    }

    /// Whether `test` covers a merged element.
    #[inline]
    pub fn covers(&self, test: Test, element: usize) -> bool {
        match &self.bits {
            Some(bits) => bits.holds(test, element),
            None => self.row(test).binary_search(&(element as u32)).is_ok(),
        }
    }

    /// How many original elements each merged element stands for.
    #[inline]
    pub fn weights(&self) -> &[u32] {
        &self.weights
    }

    /// How many original elements `test` covers.
    #[inline]
    pub fn size(&self, test: Test) -> u32 {
        self.sizes[test]
    }

    /// How many original elements the suite covers.
    pub fn elements(&self) -> u64 {
        self.elements
    }

    /// Each test's cost, in whole ticks.
    pub fn costs(&self) -> &[u64] {
        &self.costs
    }
}

const UNCOVERED: u32 = 0;

/// A class for each column, equal where the columns are. Each row splits the classes it touches.
fn equal_columns<'a>(rows: impl Iterator<Item = &'a [u32]>, columns: usize) -> Vec<u32> {
    #[derive(Clone, Copy, Default)]
    struct Class {
        size: u32,
        touched: u32,
        part: u32,
    }
    let mut class_of = vec![UNCOVERED; columns];
    // One member more than it has keeps a row from ever taking the uncovered class whole.
    let mut classes = vec![Class {
        size: columns as u32 + 1,
        ..Class::default()
    }];
    for row in rows {
        for &column in row.iter() {
            classes[class_of[column as usize] as usize].touched += 1;
        }
        for &column in row {
            let old = class_of[column as usize] as usize;
            let Class { size, touched, .. } = classes[old];
            if touched == size {
                classes[old] = Class {
                    size,
                    touched: 0,
                    part: old as u32,
                };
            } else if touched > 0 {
                classes[old] = Class {
                    size: size - touched,
                    touched: 0,
                    part: classes.len() as u32,
                };
                classes.push(Class {
                    size: touched,
                    ..Class::default()
                });
            }
            class_of[column as usize] = classes[old].part;
        }
    }
    class_of
}
