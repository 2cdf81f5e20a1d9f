//! The tests of one worker, and those that fit a budget.

use std::collections::HashMap;

use crate::arranging::Listing;

/// One of several workers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Split {
    /// From 1.
    pub part: u32,
    /// How many workers there are.
    pub of: u32,
}

impl Split {
    /// This worker's tests, in the listing's order. They follow from the tests' names and the
    /// `plan` alone, so all workers agree, whatever each remembers and however it ordered them.
    pub(crate) fn select(self, listing: &Listing, plan: &HashMap<String, f64>) -> Vec<usize> {
        let mut units = listing.units(|_| true);
        if units.len() < self.of as usize {
            units = listing.units(|_| false);
        }
        let mut times: Vec<f64> = plan.values().copied().collect();
        times.sort_by(f64::total_cmp);
        let usual = times.get(times.len() / 2).copied().unwrap_or(1.0);
        // Whole numbers add up to the same in any order.
        let time = |&test: &usize| {
            1 + (1e6 * plan.get(&listing.tests[test]).unwrap_or(&usual).min(1e9)) as u128
        };
        let weigh = |unit: Vec<usize>| {
            (
                unit.iter().map(time).sum::<u128>(),
                unit.iter().map(|&test| &listing.tests[test]).min(),
                unit,
            )
        };
        let mut weighed: Vec<_> = units.into_iter().map(weigh).collect();
        weighed.sort_by(|a, b| b.0.cmp(&a.0).then(a.1.cmp(&b.1)));

        // The longest unit that is left goes to the worker that has least so far.
        let mut loads = vec![0; weighed.len().min(self.of as usize)];
        let mut own = Vec::new();
        for (time, _, unit) in weighed {
            let worker = (0..loads.len())
                .min_by_key(|&worker| loads[worker])
                .unwrap_or_default();
            loads[worker] += time;
            if worker + 1 == self.part as usize {
                own.extend(unit);
            }
        }
        own.sort_unstable();
        own
    }
}

/// From the front, the `units` that fit in `budget` seconds.
pub fn within(budget: f64, units: Vec<Vec<usize>>, seconds: impl Fn(usize) -> f64) -> Vec<usize> {
    let time = |unit: &Vec<usize>| unit.iter().map(|&test| seconds(test)).sum::<f64>();
    let (mut left, mut fitting) = (budget, Vec::new());
    for unit in &units {
        if time(unit) <= left {
            left -= time(unit);
            fitting.extend(unit);
        }
    }
    // A run of nothing would be green whatever the code does.
    if fitting.is_empty() {
        fitting.extend(units.into_iter().next().unwrap_or_default());
    }
    fitting.sort_unstable();
    fitting
}

#[cfg(test)]
mod tests {
    use forerun_model::{Rng, file_of};

    use super::*;

    #[test]
    fn every_test_is_in_one_part_however_each_worker_ordered_them() {
        let mut rng = Rng::named(1, &["split"]);
        for _ in 0..300 {
            let files = 1 + rng.below(8);
            let mut names: Vec<String> = (0..rng.below(30))
                .map(|test| format!("f{}::{test}", rng.below(files)))
                .collect();
            let mut plan = Vec::new();
            for name in &names {
                if rng.chance(0.5) {
                    plan.push((name.clone(), rng.below(4) as f64 / 3.0));
                }
            }
            let plan = plan.into_iter().collect();
            let of = 1 + rng.below(6) as u32;
            let mut all = Vec::new();
            for part in 1..=of {
                rng.shuffle(&mut names);
                let own = Split { part, of }.select(&Listing::of(names.clone(), file_of), &plan);
                all.extend(own.into_iter().map(|test| names[test].clone()));
            }
            all.sort();
            names.sort();
            assert_eq!(all, names);
        }
    }

    #[test]
    fn a_plan_balances_time() {
        let listing = Listing::of(["a", "b", "c", "d"].map(String::from).into(), file_of);
        let plan = listing
            .tests
            .iter()
            .cloned()
            .zip([1.0, 1.0, 5.0, 2.0])
            .collect();
        assert_eq!(
            [1, 2].map(|part| Split { part, of: 2 }.select(&listing, &plan)),
            [vec![2], vec![0, 1, 3]]
        );
    }

    #[test]
    fn a_budget_skips_what_does_not_fit_and_never_leaves_nothing() {
        let (units, seconds) = (vec![vec![0], vec![1, 2], vec![3]], |test: usize| {
            [2.0, 2.0, 2.0, 1.0][test]
        });
        assert_eq!(within(4.0, units.clone(), seconds), [0, 3]);
        assert_eq!(within(0.5, units, seconds), [0]);
    }
}
