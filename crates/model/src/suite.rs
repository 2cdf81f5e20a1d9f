//! A test suite as algorithms see it.

use foldhash::HashMap;

use crate::bit_rows::BitRows;
use crate::matrix::Matrix;
use crate::{costs, equal_columns};

/// A test's position in its suite, from 0.
pub type Test = usize;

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
    by_severity: Option<Box<Suite>>,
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

    /// As [`Self::new`], for faults that each have a severity.
    pub fn with_severities(faults: &Matrix, severities: &[f64], costs: Option<&[f64]>) -> Self {
        let weights = costs::weights(severities);
        let weight = |fault: &u32| weights[*fault as usize];
        let weighty_rows = faults
            .rows()
            .map(|row| row.iter().copied().filter(|fault| weight(fault) > 0));
        let weighty = Matrix::from_rows(faults.width(), weighty_rows);
        let sizes = weighty
            .rows()
            .map(|row| row.iter().map(weight).sum())
            .collect();
        let ticks = match costs {
            Some(costs) => costs::ticks(costs, weights.iter().sum::<u32>() as usize),
            None => vec![1; faults.height()],
        };
        Self {
            by_severity: Some(Box::new(Self::merged(
                weighty.rows(),
                &weights,
                sizes,
                ticks,
            ))),
            ..Self::new(faults, costs)
        }
    }

    /// The same suite with each fault weighted by its severity, if the faults have any.
    pub fn by_severity(&self) -> &Self {
        self.by_severity.as_deref().unwrap_or(self)
    }

    /// The same tests and costs, with other coverage of at most as many elements.
    pub fn with_coverage(&self, coverage: &Matrix) -> Self {
        Self::with_ticks(coverage, self.costs.clone())
    }

    fn with_ticks(coverage: &Matrix, ticks: Vec<u64>) -> Self {
        assert_eq!(ticks.len(), coverage.height(), "a cost for each test");
        let sizes = coverage.rows().map(|row| row.len() as u32).collect();
        let weights = vec![1; coverage.width()];
        if is_dense(coverage)
            && let Some(bits) = BitRows::of(coverage)
        {
            return Self::merged_as_bits(&bits, &weights, sizes, ticks);
        }
        Self::merged(coverage.rows(), &weights, sizes, ticks)
    }

    /// The same suite without bit sets. Tests use it to reach the code for very large, sparse suites.
    pub fn sparse(self) -> Self {
        Self { bits: None, ..self }
    }

    /// The suite of these tests, in this order.
    pub fn subset(&self, members: &[Test]) -> Self {
        let by_severity = self.by_severity.as_ref();
        Self {
            by_severity: by_severity.map(|whole| Box::new(whole.merged_subset(members))),
            ..self.merged_subset(members)
        }
    }

    fn merged_subset(&self, members: &[Test]) -> Self {
        let (sizes, costs) = members
            .iter()
            .map(|&test| (self.sizes[test], self.costs[test]))
            .unzip();
        if let Some(bits) = self.dense_bits() {
            return Self::merged_as_bits(
                &bits.select(members.iter().copied()),
                &self.weights,
                sizes,
                costs,
            );
        }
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
        // The first of equal columns stands for them, which keeps the rows ascending.
        let mut element_of_column = equal_columns::numbers(rows.clone(), weights.len());
        let mut merged_weights = Vec::new();
        for (element, &weight) in element_of_column.iter_mut().zip(weights) {
            if *element as usize == merged_weights.len() {
                merged_weights.push(weight);
            } else if *element != Matrix::DROPPED {
                merged_weights[*element as usize] += weight;
                *element = Matrix::DROPPED;
            }
        }
        let merged = Matrix::renumbered(rows, &element_of_column, merged_weights.len());
        let bits = BitRows::of(&merged);
        Self::of_merged(merged, bits, merged_weights, sizes, costs)
    }

    /// As [`Self::merged`], and several times faster on a dense suite.
    fn merged_as_bits(rows: &BitRows, weights: &[u32], sizes: Vec<u32>, costs: Vec<u64>) -> Self {
        let columns = rows.transposed();
        let mut element_of_column = HashMap::default();
        let (mut kept, mut merged_weights) = (Vec::new(), Vec::new());
        for (column, &weight) in weights.iter().enumerate() {
            if columns.row(column).iter().all(|&word| word == 0) {
                continue;
            }
            let element = *element_of_column
                .entry(columns.row(column))
                .or_insert(kept.len());
            if element == kept.len() {
                kept.push(column);
                merged_weights.push(0);
            }
            merged_weights[element] += weight;
        }
        let bits = columns.select(kept).transposed();
        Self::of_merged(bits.to_matrix(), Some(bits), merged_weights, sizes, costs)
    }

    fn of_merged(
        rows: Matrix,
        bits: Option<BitRows>,
        weights: Vec<u32>,
        sizes: Vec<u32>,
        costs: Vec<u64>,
    ) -> Self {
        Self {
            elements: weights.iter().copied().map(u64::from).sum(),
            rows,
            bits,
            weights,
            sizes,
            costs,
            by_severity: None,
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
        self.holders_among(&Vec::from_iter(0..self.len()))
    }

    /// For each merged element, the positions among `tests` of those that cover it.
    pub fn holders_among(&self, tests: &[Test]) -> Matrix {
        match self.dense_bits() {
            Some(bits) => bits.select(tests.iter().copied()).transposed().to_matrix(),
            None => {
                Matrix::columns_of(self.weights.len(), tests.iter().map(|&test| self.row(test)))
            }
        }
    }

    /// The rows as bit sets, where those are much shorter than the sparse rows.
    #[inline]
    pub fn dense_bits(&self) -> Option<&BitRows> {
        self.bits().filter(|_| is_dense(&self.rows))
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

    /// What these tests cost together.
    pub fn cost_of(&self, tests: &[Test]) -> u64 {
        tests.iter().map(|&test| self.costs[test]).sum()
    }

    /// What all tests cost together.
    pub fn duration(&self) -> u64 {
        self.costs.iter().sum()
    }
}

/// Whether bit sets are much shorter than the sparse rows.
#[inline]
fn is_dense(rows: &Matrix) -> bool {
    8 * rows.width().div_ceil(64) * rows.height() < rows.points()
}
