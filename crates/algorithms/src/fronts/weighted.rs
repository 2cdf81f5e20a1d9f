//! Many objectives as two: all that is spent as a price, and all that is gained as a utility.

use forerun_model::{MOST_OBJECTIVES, Matrix, Measure, Objectives, Test};

/// How much each objective's share counts.
pub type Weights = [f64; MOST_OBJECTIVES];

/// The whole number that stands for a share of 1. Whole numbers keep sums exact.
const WHOLE: f64 = (1_u64 << 40) as f64;

/// All that some tests gain, as the elements of one matrix. An amount that a test earns is an
/// element that no other test covers.
pub struct GainMatrix<'a> {
    objectives: &'a Objectives<'a>,
    /// The suite's test in each row.
    pub tests: Vec<Test>,
    pub rows: Matrix,
    /// For each element, the rows that cover it.
    pub holders: Matrix,
    /// For each element, its objective and how much of that it stands for.
    amounts: Vec<(usize, u64)>,
}

impl<'a> GainMatrix<'a> {
    pub fn of(objectives: &'a Objectives, tests: Vec<Test>) -> Self {
        let mut rows = vec![Vec::new(); tests.len()];
        let mut amounts = Vec::new();
        for (axis, measure) in objectives.measures().iter().enumerate() {
            match measure {
                Measure::Spent(_) => {}
                Measure::Earned(earned) => {
                    for (row, &test) in rows.iter_mut().zip(&tests) {
                        if earned[test] > 0 {
                            row.push(amounts.len() as u32);
                            amounts.push((axis, earned[test]));
                        }
                    }
                }
                Measure::Covered(suite) => {
                    let (suite, first) = (suite.subset(&tests), amounts.len() as u32);
                    for (test, row) in rows.iter_mut().enumerate() {
                        row.extend(suite.row(test).iter().map(|element| first + element));
                    }
                    amounts.extend(suite.weights().iter().map(|&count| (axis, count.into())));
                }
            }
        }
        let rows = Matrix::from_rows(amounts.len(), rows);
        Self {
            objectives,
            tests,
            holders: rows.transposed(),
            rows,
            amounts,
        }
    }

    /// The problem that these weights make.
    pub fn weighted(&self, weights: Weights) -> Weighted<'_> {
        let wholes = self.objectives.wholes();
        let unit = |axis: usize| weights[axis] * WHOLE / wholes[axis].max(1) as f64;
        let mut prices = vec![0; self.tests.len()];
        for (axis, measure) in self.objectives.measures().iter().enumerate() {
            if let Measure::Spent(spent) = measure {
                for (price, &test) in prices.iter_mut().zip(&self.tests) {
                    *price += (spent[test] as f64 * unit(axis)).ceil() as u64;
                }
            }
        }
        let worth = |&(axis, amount): &(usize, u64)| amount * unit(axis).ceil() as u64;
        Weighted {
            gains: self,
            worths: self.amounts.iter().map(worth).collect(),
            prices,
        }
    }
}

/// The search for much utility at a low price.
pub struct Weighted<'a> {
    pub gains: &'a GainMatrix<'a>,
    /// The utility of each element.
    pub worths: Vec<u64>,
    /// The price of each row.
    pub prices: Vec<u64>,
}

impl Weighted<'_> {
    /// A utility for the price of a row. What is free comes before all that is not.
    #[inline]
    pub fn per_price(&self, utility: u64, row: usize) -> f64 {
        utility as f64 / (self.prices[row] as f64 + 1e-30)
    }
}
