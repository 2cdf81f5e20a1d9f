//! Which tests a change can break. `forerun test --affected` and the algorithm `affected` both ask here.

use forerun_model::Alone;

/// One changed place, as the elements that tests may use.
#[derive(Clone, Debug, Default)]
pub struct Edit {
    /// The place itself.
    pub elements: Vec<u32>,
    /// Its surroundings, such as its file. They count if no test uses the place itself, since it
    /// may then run where nothing is measured.
    pub surroundings: Vec<u32>,
}

/// For each test, the first edit that reaches it. `uses` gives a test's elements, all below `width`.
pub fn reaching_edits<Uses: Iterator<Item = u32>>(
    tests: usize,
    width: usize,
    uses: impl Fn(usize) -> Uses,
    edits: &[Edit],
) -> Vec<Option<usize>> {
    if edits.is_empty() {
        return vec![None; tests];
    }
    let mut is_used = vec![false; width];
    for element in (0..tests).flat_map(&uses) {
        is_used[element as usize] = true;
    }
    let mut first_edits = vec![None; width];
    for (position, edit) in edits.iter().enumerate() {
        let is_reached = edit
            .elements
            .iter()
            .any(|&element| is_used[element as usize]);
        let surroundings = edit.surroundings.iter().filter(|_| !is_reached);
        for &element in edit.elements.iter().chain(surroundings) {
            first_edits[element as usize].get_or_insert(position);
        }
    }
    let first_edit = |test| {
        uses(test)
            .filter_map(|element| first_edits[element as usize])
            .min()
    };
    (0..tests).map(first_edit).collect()
}

/// What is known of a test, or of a group of tests, before a run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Standing {
    /// How it fared without the others. `None` if it has not been measured.
    pub alone: Option<Alone>,
    /// Whether something that it used has changed.
    pub is_reached: bool,
    /// Whether it failed when it last ran.
    pub failed_last: bool,
}

/// Why a test must run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grounds {
    /// Something that it used has changed.
    Reached,
    /// It is new, or has not been measured.
    Unmeasured,
    /// It failed when it last ran.
    FailedLast,
    /// It was measured among others, and the one at this position runs.
    MeasuredWith(usize),
    /// The one at this position runs, whose result depends on the others.
    NeededBy(usize),
}

/// For each test, why it must run, or `None` if its result cannot have changed.
pub fn grounds(tests: &[Standing]) -> Vec<Option<Grounds>> {
    let own_grounds = |test: &Standing| match test.alone {
        None => Some(Grounds::Unmeasured),
        Some(_) if test.is_reached => Some(Grounds::Reached),
        Some(_) => test.failed_last.then_some(Grounds::FailedLast),
    };
    let own = Vec::from_iter(tests.iter().map(own_grounds));
    let first_to_run = |alone| {
        (0..tests.len()).find(|&test| tests[test].alone == Some(alone) && own[test].is_some())
    };
    let among_others = first_to_run(Alone::Unknown).map(Grounds::MeasuredWith);
    let needing_others = first_to_run(Alone::NeedsOthers).map(Grounds::NeededBy);
    let with_others = |(test, own): (&Standing, &Option<Grounds>)| {
        own.or(among_others.filter(|_| test.alone == Some(Alone::Unknown)))
            .or(needing_others)
    };
    tests.iter().zip(&own).map(with_others).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_that_no_test_runs_reaches_its_surroundings() {
        let uses = [vec![0, 3], vec![1, 3], vec![]];
        let reached = |elements: &[u32]| {
            let edit = |&element| Edit {
                elements: vec![element],
                surroundings: vec![3],
            };
            let edits = Vec::from_iter(elements.iter().map(edit));
            reaching_edits(3, 4, |test| uses[test].iter().copied(), &edits)
        };
        assert_eq!(reached(&[1]), [None, Some(0), None]);
        assert_eq!(reached(&[1, 2]), [Some(1), Some(0), None]);
    }

    #[test]
    fn a_test_that_was_never_alone_runs_with_its_company() {
        use Grounds::{FailedLast, MeasuredWith, NeededBy, Reached, Unmeasured};
        let mut tests = [
            Alone::Passes,
            Alone::Unknown,
            Alone::Unknown,
            Alone::NeedsOthers,
        ]
        .map(|alone| Standing {
            alone: Some(alone),
            ..Standing::default()
        });
        assert_eq!(grounds(&tests), [None; 4]);
        tests[2].is_reached = true;
        assert_eq!(
            grounds(&tests),
            [None, Some(MeasuredWith(2)), Some(Reached), None]
        );
        (tests[2].alone, tests[3].failed_last) = (None, true);
        assert_eq!(
            grounds(&tests),
            [NeededBy(3), NeededBy(3), Unmeasured, FailedLast].map(Some)
        );
    }
}
