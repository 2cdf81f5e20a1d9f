//! The groups that fit in a time: those of a budget, and those of the early run.

use std::collections::HashSet;

use forerun_model::Alone;
use forerun_project::KnownSuite;

use crate::group::{Group, Groups};

/// Failures are among the first few tests, and each further file takes time to load.
const MOST_EARLY_SELECTORS: usize = 100;
const MOST_EARLY_UNITS: usize = 12;

/// The seconds that are left for more groups. A shared fixture is paid for once.
struct Allowance<'a> {
    seconds: f64,
    fixtures: HashSet<&'a str>,
}

impl<'a> Allowance<'a> {
    fn of(seconds: f64) -> Self {
        let fixtures = HashSet::new();
        Self { seconds, fixtures }
    }

    /// The cost of those tests of the group that take `seconds`.
    fn cost(&self, group: &Group, seconds: f64) -> f64 {
        let unpaid = group
            .fixtures
            .iter()
            .filter(|(name, _)| !self.fixtures.contains(name.as_str()));
        seconds + unpaid.map(|(_, seconds)| seconds).sum::<f64>()
    }

    fn spend(&mut self, group: &'a Group, seconds: f64) {
        self.seconds -= self.cost(group, seconds);
        self.fixtures
            .extend(group.fixtures.keys().map(String::as_str));
    }

    fn spend_if_it_fits(&mut self, group: &'a Group, seconds: f64) -> bool {
        let fits = self.cost(group, seconds) <= self.seconds;
        if fits {
            self.spend(group, seconds);
        }
        fits
    }
}

/// The time that these groups take together.
pub fn seconds(groups: &[Group], chosen: &[usize]) -> f64 {
    let mut allowance = Allowance::of(0.0);
    for &group in chosen {
        allowance.spend(&groups[group], groups[group].seconds);
    }
    allowance.seconds.abs()
}

/// Every known failure among the `candidates`, and from the front the others that fit in `budget`.
pub fn within_budget(groups: &[Group], candidates: &[usize], budget: f64) -> Vec<usize> {
    if seconds(groups, candidates) <= budget {
        return candidates.to_vec();
    }
    let (mut chosen, mut others): (Vec<usize>, Vec<usize>) = candidates
        .iter()
        .partition(|&&group| groups[group].has_failed);
    let mut allowance = Allowance::of(budget);
    for &failure in &chosen {
        allowance.spend(&groups[failure], groups[failure].seconds);
    }
    // What such a group needs may be among those that are left out.
    others.retain(|&group| groups[group].alone != Alone::NeedsOthers);
    for &group in &others {
        if allowance.spend_if_it_fits(&groups[group], groups[group].seconds) {
            chosen.push(group);
        }
    }
    // A run of nothing would be green whatever the code does.
    if chosen.is_empty() {
        let cost = |group: usize| allowance.cost(&groups[group], groups[group].seconds);
        let quickest = others.iter().min_by(|&&a, &&b| cost(a).total_cmp(&cost(b)));
        chosen.extend(quickest.or(candidates.first()));
    }
    chosen.sort_unstable();
    chosen
}

/// What the runner is asked for in the early run, each with its group: from the front, what fits in
/// a `share` of the time of the `chosen` groups. A divisible file gives single tests, and if one of
/// them fails, it is the whole file that has to fail alone.
pub fn for_early_run(
    groups: &Groups,
    chosen: &[usize],
    suite: &KnownSuite,
    share: f64,
    is_safe: impl Fn(&Group) -> bool,
) -> Vec<(usize, String)> {
    let whole = share * (suite.start_seconds + suite.pace * seconds(&groups.all, chosen));
    // The second start counts too, unless the suite is so short that it alone takes the whole share.
    let start = Some(suite.start_seconds).filter(|&start| start < whole);
    let mut allowance = Allowance::of(whole - start.unwrap_or(0.0).min(whole / 2.0));
    let (mut early, mut units, mut seen) = (Vec::new(), HashSet::new(), HashSet::new());
    for test in groups
        .ranking
        .iter()
        .filter(|test| chosen.binary_search(&test.group).is_ok())
    {
        let group = &groups.all[test.group];
        // The first file runs whole if it takes less than half a start, since only a whole file's
        // failure can end the job.
        let goes_whole =
            early.is_empty() && group.seconds < suite.start_seconds / 2.0 && !group.is_flaky;
        let (selectors, seconds, is_flaky) = match group.alone {
            _ if seen.contains(&test.group) => continue,
            Alone::Divisible if !goes_whole => {
                (std::slice::from_ref(&test.id), test.seconds, test.is_flaky)
            }
            Alone::Divisible => (
                &group.selectors[..],
                group.seconds.min(allowance.seconds / 2.0),
                false,
            ),
            _ => (&group.selectors[..], group.seconds, group.is_flaky),
        };
        seen.extend((selectors == group.selectors).then_some(test.group));
        let needs_others = matches!(group.alone, Alone::NeedsOthers | Alone::NeedsImports);
        let is_reliable = is_safe(group) && !is_flaky && !needs_others;
        let has_room = units.len() < MOST_EARLY_UNITS || units.contains(&group.unit);
        if is_reliable && has_room && allowance.spend_if_it_fits(group, seconds) {
            units.insert(&group.unit);
            early.extend(
                selectors
                    .iter()
                    .map(|selector| (test.group, selector.clone())),
            );
        }
        if early.len() >= MOST_EARLY_SELECTORS {
            break;
        }
    }
    // The run may stop at its first failure, and only these groups can end the job with one.
    early.sort_by_key(|&(group, _)| !groups.all[group].alone.passes());
    early
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::group::RankedTest;

    fn groups(seconds: &[f64]) -> Vec<Group> {
        let group = |(position, &seconds): (usize, &f64)| Group {
            unit: position.to_string(),
            seconds,
            ..Group::default()
        };
        seconds.iter().enumerate().map(group).collect()
    }

    #[test]
    fn a_budget_skips_what_does_not_fit_and_never_leaves_nothing() {
        let groups = groups(&[2.0, 4.0, 1.0]);
        assert_eq!(within_budget(&groups, &[0, 1, 2], 4.0), [0, 2]);
        assert_eq!(within_budget(&groups, &[0, 1, 2], -0.5), [2]);
    }

    #[test]
    fn a_budget_keeps_a_known_failure_and_pays_for_a_shared_fixture_once() {
        let mut groups = groups(&[1.0, 1.0, 1.0, 9.0]);
        for group in &mut groups[..2] {
            group.fixtures.insert("database".into(), 3.0);
        }
        assert_eq!(within_budget(&groups, &[0, 1, 2], 5.0), [0, 1]);
        assert_eq!(within_budget(&groups, &[0, 1, 2], 3.0), [2]);
        groups[3].has_failed = true;
        assert_eq!(within_budget(&groups, &[0, 1, 2, 3], 3.0), [3]);
    }

    #[test]
    fn a_group_that_needs_others_runs_only_with_all_of_them() {
        let mut groups = groups(&[1.0, 1.0, 1.0]);
        groups[0].alone = Alone::NeedsOthers;
        assert_eq!(within_budget(&groups, &[0, 1, 2], 2.0), [1, 2]);
        assert_eq!(within_budget(&groups, &[0, 1, 2], 3.0), [0, 1, 2]);
    }

    #[test]
    fn an_early_run_has_its_share_of_the_time_that_passes_and_no_flaky_group() {
        let mut groups = Groups {
            all: groups(&[1.0, 90.0, 3.0, 1.0, 5.0]),
            ..Groups::default()
        };
        groups.all[0].is_flaky = true;
        for (group, own) in groups.all.iter_mut().enumerate() {
            own.selectors = vec![own.unit.clone()];
            let (id, seconds, is_flaky) = (own.unit.clone(), own.seconds, own.is_flaky);
            groups.ranking.push(RankedTest {
                id,
                group,
                seconds,
                is_flaky,
            });
        }
        let early = |start_seconds, pace| {
            let suite = KnownSuite {
                start_seconds,
                pace,
                ..KnownSuite::default()
            };
            let early = for_early_run(&groups, &[0, 1, 2, 3, 4], &suite, 0.05, |_| true);
            Vec::from_iter(early.into_iter().map(|(group, _)| group))
        };
        assert_eq!(early(0.0, 1.0), [2, 3]);
        assert_eq!(early(2.0, 1.0), [2]);
        assert_eq!(early(0.0, 0.25), [3]);
    }
}
