//! A part of a suite, which either covers all that the suite covers or keeps within a budget.

use serde::{Deserialize, Serialize};

use crate::covered::Covered;
use crate::suite::{Suite, Test};

/// What a budget is a share of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BudgetOf {
    /// The suite's time. Without costs, that is its number of tests.
    #[default]
    Time,
    /// Its number of tests.
    Tests,
}

/// How much of a suite may run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    /// Above 0, and at most 1.
    pub share: f64,
    /// What it is a share of.
    pub of: BudgetOf,
}

impl Budget {
    /// How much of the budget `test` takes.
    pub fn cost(self, suite: &Suite, test: Test) -> u64 {
        match self.of {
            BudgetOf::Time => suite.costs()[test],
            BudgetOf::Tests => 1,
        }
    }

    /// The most that a subset's tests may take together.
    pub fn limit(self, suite: &Suite) -> u64 {
        // A test that ends exactly on the budget is within it, however the costs were rounded.
        const ROUNDING: f64 = 1.0 + 1e-12;
        let total: u64 = (0..suite.len()).map(|test| self.cost(suite, test)).sum();
        total.min((self.share * total as f64 * ROUNDING) as u64)
    }
}

/// The subset that an order gives: each test that still fits the budget at its turn, or without a
/// budget each that adds coverage. The order is pulled no further than that takes.
pub fn subset_of_order(
    suite: &Suite,
    budget: Option<Budget>,
    order: impl IntoIterator<Item = Test>,
) -> Vec<Test> {
    let mut order = order.into_iter();
    let mut subset = Vec::new();
    let Some(budget) = budget else {
        let mut covered = Covered::nothing(suite);
        while !covered.is_complete()
            && let Some(test) = order.next()
        {
            subset.extend((covered.add(test) > 0).then_some(test));
        }
        return subset;
    };
    let cheapest = (0..suite.len()).map(|test| budget.cost(suite, test)).min();
    let mut left = budget.limit(suite);
    while cheapest.is_some_and(|cheapest| cheapest <= left)
        && let Some(test) = order.next()
    {
        if let Some(rest) = left.checked_sub(budget.cost(suite, test)) {
            left = rest;
            subset.push(test);
        }
    }
    subset
}

/// Why some tests are no subset of the kind that was asked for.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SubsetError {
    /// A position is past the suite's last.
    #[error("its subset has the position {0}, but the suite has only {1} tests, from 0")]
    Invented(Test, usize),
    /// A position comes twice.
    #[error("its subset repeats the test at position {0}")]
    Repeated(Test),
    /// The tests take more than the limit.
    #[error("its subset passes the budget: it takes {0}, and the budget allows {1}")]
    OverBudget(u64, u64),
    /// There is no budget, and some elements are left uncovered.
    #[error("its subset is not adequate: it misses {0} of the {1} elements that the suite covers")]
    NotAdequate(u64, u64),
}

/// Refuses positions that repeat, or are not among a suite's `tests`.
pub fn check_members(subset: &[Test], tests: usize) -> Result<(), SubsetError> {
    let mut is_kept = vec![false; tests];
    for &test in subset {
        match is_kept.get_mut(test) {
            None => return Err(SubsetError::Invented(test, tests)),
            Some(true) => return Err(SubsetError::Repeated(test)),
            Some(is_kept) => *is_kept = true,
        }
    }
    Ok(())
}

/// Whether `order` holds each of a suite's `tests` once.
pub fn is_permutation(order: &[Test], tests: usize) -> bool {
    order.len() == tests && check_members(order, tests).is_ok()
}

/// Refuses a subset that passes the budget or, without one, covers less than the suite.
pub fn check_subset(
    suite: &Suite,
    budget: Option<Budget>,
    subset: &[Test],
) -> Result<(), SubsetError> {
    check_members(subset, suite.len())?;
    if let Some(budget) = budget {
        let spent = subset.iter().map(|&test| budget.cost(suite, test)).sum();
        if spent > budget.limit(suite) {
            return Err(SubsetError::OverBudget(spent, budget.limit(suite)));
        }
    } else if let missing @ 1.. = Covered::by(suite, subset).missing() {
        return Err(SubsetError::NotAdequate(missing, suite.elements()));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Matrix, Metric};

    fn suite() -> Suite {
        let rows = [vec![0, 1], vec![1], vec![2], vec![], vec![3]];
        Suite::new(&Matrix::from_rows(4, rows), Some(&[4., 3., 2., 0., 1.]))
    }

    fn budget(share: f64, of: BudgetOf) -> Option<Budget> {
        Some(Budget { share, of })
    }

    #[test]
    fn an_order_gives_the_tests_that_add_something_or_those_that_fit() {
        let subset = |budget| subset_of_order(&suite(), budget, 0..5);
        assert_eq!(subset(None), [0, 2, 4]);
        assert_eq!(subset(budget(0.6, BudgetOf::Time)), [0, 2, 3]);
        assert_eq!(subset(budget(0.01, BudgetOf::Time)), [3]);
        assert_eq!(subset(budget(0.5, BudgetOf::Tests)), [0, 1]);
        assert_eq!(subset(budget(0.1, BudgetOf::Tests)), []);
    }

    #[test]
    fn a_budget_is_the_whole_part_of_its_decimal_share() {
        let hundred = Suite::new(&Matrix::from_rows(0, [[]; 100]), None);
        for percent in 1..=100 {
            let budget = budget(percent as f64 / 100.0, BudgetOf::Tests).unwrap();
            assert_eq!(budget.limit(&hundred), percent);
        }
    }

    #[test]
    fn each_flaw_of_a_subset_is_named() {
        let half = budget(0.5, BudgetOf::Time);
        for (budget, subset, expected) in [
            (None, &[0, 2, 4][..], Ok(())),
            (half, &[], Ok(())),
            (half, &[0, 4], Ok(())),
            (None, &[0, 2], Err(SubsetError::NotAdequate(1, 4))),
            (half, &[0, 2], Err(SubsetError::OverBudget(6, 5))),
            (half, &[3, 3], Err(SubsetError::Repeated(3))),
            (None, &[5], Err(SubsetError::Invented(5, 5))),
        ] {
            assert_eq!(check_subset(&suite(), budget, subset), expected);
        }
    }

    #[test]
    fn a_subset_is_scored_in_shares_of_its_suite() {
        for (metric, score, loss) in [
            (Metric::Kept, 2.0, None),
            (Metric::Reduction, 0.6, Some(2)),
            (Metric::TimeSaved, 0.5, Some(5)),
            (Metric::Coverage, 0.75, Some(1)),
            (Metric::FaultLoss, 0.25, None),
        ] {
            assert_eq!(metric.score(&suite(), &[0, 4]), Some(score));
            assert_eq!(metric.loss(&suite(), &[0, 4]), loss);
        }
    }
}
