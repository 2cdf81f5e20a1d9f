//! What each of many subsets covers.

use crate::covered::Covered;
use crate::suite::{Suite, Test};

/// How many original elements each subset covers. The neighbours on a front have most tests in
/// common, so on a sparse suite only the tests that come or go are read.
pub fn covered_by_each(suite: &Suite, subsets: &[&[Test]]) -> Vec<u64> {
    if suite.dense_bits().is_some() {
        let covered = |subset: &&[Test]| suite.elements() - Covered::by(suite, subset).missing();
        return subsets.iter().map(covered).collect();
    }
    let weight = |element: u32| u64::from(suite.weights()[element as usize]);
    let mut holders = vec![0_u32; suite.weights().len()];
    // The number, from 1, of the latest subset that has each test, or 0 once it has gone.
    let mut latest = vec![0; suite.len()];
    let (mut previous, mut covered, mut totals) = (&[][..], 0, Vec::new());
    for (number, &subset) in (1_usize..).zip(subsets) {
        for &test in subset {
            if std::mem::replace(&mut latest[test], number) == 0 {
                for &element in suite.row(test) {
                    covered += weight(element) * u64::from(holders[element as usize] == 0);
                    holders[element as usize] += 1;
                }
            }
        }
        for &test in previous {
            if latest[test] == number - 1 {
                latest[test] = 0;
                for &element in suite.row(test) {
                    holders[element as usize] -= 1;
                    covered -= weight(element) * u64::from(holders[element as usize] == 0);
                }
            }
        }
        totals.push(covered);
        previous = subset;
    }
    totals
}
