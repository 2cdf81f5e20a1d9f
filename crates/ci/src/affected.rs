//! The groups that must run, or be measured, because of what has changed since their measurement.

use forerun_algorithms::{Grounds, grounds};
use forerun_project::Cause;

use crate::group::Group;

/// For each group, why it must run, in words. `None` if its result cannot have changed.
pub fn reasons(groups: &[Group]) -> Vec<Option<String>> {
    let in_words = |(group, grounds): (&Group, Option<Grounds>)| {
        Some(match grounds? {
            Grounds::Reached => group.cause.clone().unwrap_or(Cause::Stale).to_string(),
            Grounds::Unmeasured => "it is new, or has not been measured".into(),
            Grounds::FailedLast => "it failed last time".into(),
            Grounds::MeasuredWith(other) => {
                format!(
                    "{} runs, and neither is known to pass alone",
                    groups[other].name
                )
            }
            Grounds::NeededBy(other) => {
                format!(
                    "{} runs, whose result depends on other tests",
                    groups[other].name
                )
            }
        })
    };
    let standings = Vec::from_iter(groups.iter().map(Group::standing));
    groups
        .iter()
        .zip(grounds(&standings))
        .map(in_words)
        .collect()
}

/// For each group, whether its measurement must be made again.
pub fn need_measuring(groups: &[Group]) -> Vec<bool> {
    let mut standings = Vec::from_iter(groups.iter().map(Group::standing));
    // A test that failed last time must run, but need not be measured again.
    standings.iter_mut().for_each(|it| it.failed_last = false);
    let is_stale = |grounds| !matches!(grounds, None | Some(Grounds::NeededBy(_)));
    grounds(&standings).into_iter().map(is_stale).collect()
}
