//! The tests of one worker among several.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use crate::group::Group;

/// One of several workers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Split {
    /// From 1.
    pub part: u32,
    /// How many workers there are.
    pub of: u32,
}

impl Split {
    /// Whether each group is this worker's. That follows from the listing and the `plan` of each
    /// test's seconds alone, so all workers agree, whatever each remembers.
    pub(crate) fn owns(self, groups: &[Group], plan: &HashMap<String, f64>) -> Vec<bool> {
        let mut times: Vec<f64> = plan.values().copied().collect();
        times.sort_by(f64::total_cmp);
        let usual = times.get(times.len() / 2).copied().unwrap_or(1.0);
        // Whole numbers add up to the same in any order.
        let mut microseconds: BTreeMap<&str, u128> = BTreeMap::new();
        for group in groups {
            for test in &group.tests {
                let seconds = plan.get(test).unwrap_or(&usual).min(1e9);
                *microseconds.entry(&group.unit).or_default() += 1 + (1e6 * seconds) as u128;
            }
        }
        let mut units = Vec::from_iter(microseconds);
        units.sort_by_key(|&(_, time)| std::cmp::Reverse(time));

        // The longest unit that is left goes to the worker that has least so far.
        let mut loads = vec![0; units.len().min(self.of as usize)];
        let mut parts = HashMap::new();
        for (unit, time) in units {
            let worker = (0..loads.len())
                .min_by_key(|&worker| loads[worker])
                .unwrap_or_default();
            loads[worker] += time;
            parts.insert(unit, worker as u32 + 1);
        }
        groups
            .iter()
            .map(|group| parts[group.unit.as_str()] == self.part)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use forerun_model::{Rng, TestId};

    use super::*;

    fn group(tests: &[String]) -> Group {
        Group {
            unit: TestId(&tests[0]).path().into(),
            tests: tests.to_vec(),
            ..Group::default()
        }
    }

    #[test]
    fn every_test_is_in_one_part_however_each_worker_groups_and_ranks_them() {
        let mut rng = Rng::named(1, &["split"]);
        for _ in 0..300 {
            let (files, of) = (1 + rng.below(8), 1 + rng.below(6) as u32);
            let mut names = Vec::from_iter(
                (0..rng.below(30)).map(|test| format!("f{}::{test}", rng.below(files))),
            );
            names.sort();
            let mut plan = HashMap::new();
            for name in &names {
                plan.extend(
                    rng.chance(0.5)
                        .then(|| (name.clone(), rng.below(4) as f64 / 3.0)),
                );
            }
            let mut all = Vec::new();
            for part in 1..=of {
                let mut groups = Vec::new();
                for file in names.chunk_by(|a, b| TestId(a).path() == TestId(b).path()) {
                    groups.extend(
                        file.chunks(if rng.chance(0.5) { 1 } else { file.len() })
                            .map(group),
                    );
                }
                rng.shuffle(&mut groups);
                let owned = Split { part, of }.owns(&groups, &plan);
                let own = groups.into_iter().zip(owned).filter(|(_, is_own)| *is_own);
                all.extend(own.flat_map(|(group, _)| group.tests));
            }
            all.sort();
            assert_eq!(all, names);
        }
    }

    #[test]
    fn a_plan_balances_time() {
        let names = ["a", "b", "c", "d"].map(String::from);
        let groups = Vec::from_iter(names.chunks(1).map(group));
        let plan = names.into_iter().zip([1.0, 1.0, 5.0, 2.0]).collect();
        assert_eq!(
            Split { part: 1, of: 2 }.owns(&groups, &plan),
            [false, false, true, false]
        );
    }
}
