//! Keeps a build's own verdicts and durations from being its features.

use forerun_model::{FeatureTable, History, TestRun};
use forerun_wording::quoted;

use crate::error::{Problem, invalid};
use crate::history::{Columns, VerdictColumns};
use crate::table::headings::Role;
use crate::table::{DurationHeading, Row};

/// With fewer changes of a test's result, a column may follow the results by chance.
const CONVINCING_CHANGES: usize = 3;
/// A column is more likely to have just the durations' order by chance, so that takes more.
const CONVINCING_CHANGES_IN_ORDER: usize = 20;

/// Refuses one of the `chosen` columns whose heading says that it holds results. `history` is
/// given if the table is one.
pub fn check_headings(
    header: &Row,
    chosen: &[usize],
    history: Option<&Columns>,
) -> Result<(), Problem> {
    let mut results = Vec::from_iter(history.and_then(|columns| Some(columns.duration?.0)));
    if let Some(verdict) = VerdictColumns::of(header) {
        results.extend(verdict.columns());
        results.extend(verdict.rivals(header));
    }
    // A further word, as in `mean_duration`, may say that it is about earlier builds.
    let is_plain = |word: &String| matches!(Role::of(word.as_bytes()), Role::Time | Role::Test);
    let is_duration = |column| {
        DurationHeading::of(header.cell(column)).is_some_and(|it| it.words.iter().all(is_plain))
    };
    match chosen
        .iter()
        .find(|&&column| results.contains(&column) || is_duration(column))
    {
        None => Ok(()),
        Some(&column) => Err(invalid!(
            "{} holds a build's own verdicts or durations, which can never be features: leave it out, \
             or rename it if it is about earlier builds",
            header.describe_column(column)
        )),
    }
}

/// Refuses a feature that follows the builds' own results, whatever its heading.
pub fn check_values(table: &FeatureTable, history: &History) -> Result<(), Problem> {
    let rows = Vec::from_iter(table.rows_of_results(history));
    for (column, name) in table.names.iter().enumerate() {
        let cells = rows
            .iter()
            .map(|&(row, run)| (row.map_or(f64::NAN, |row| row[column]), run));
        // A join with a table of failures leaves a value just where a test fails.
        let presence = cells
            .clone()
            .map(|(value, run)| (f64::from(!value.is_nan()), run));
        let cells = cells.filter(|(value, _)| !value.is_nan());
        let what =
            if follows_verdicts(cells.clone(), history) || follows_verdicts(presence, history) {
                "verdicts"
            } else if follows_durations(cells.clone(), history)
                || follows_order_of_durations(cells, history)
            {
                "durations"
            } else {
                continue;
            };
        return Err(invalid!(
            "the column {} follows each build's own {what}, which can never be features: leave it out, \
             or take its values from the build before",
            quoted(name)
        ));
    }
    Ok(())
}

/// Whether the values are above a floor just where a test fails, or just where it passes. The floor
/// is 0 or the least value, since verdicts may be coded as 1 and 2.
fn follows_verdicts<'a>(
    cells: impl Iterator<Item = (f64, &'a TestRun)> + Clone,
    history: &History,
) -> bool {
    let parts_verdicts = |floor: f64| {
        let mut agreements = cells
            .clone()
            .map(|(value, run)| (value > floor) == run.has_failed);
        let first = agreements.next();
        agreements.all(|agrees| Some(agrees) == first)
    };
    let least = cells
        .clone()
        .map(|(value, _)| value)
        .fold(f64::INFINITY, f64::min);
    (parts_verdicts(0.0) || parts_verdicts(least))
        && changes(cells.map(|(_, run)| (run.test, run.has_failed)), history) >= CONVINCING_CHANGES
}

/// Whether the values are the durations in some unit. Zeros are passed over, since a history
/// takes them for very short times.
fn follows_durations<'a>(
    cells: impl Iterator<Item = (f64, &'a TestRun)> + Clone,
    history: &History,
) -> bool {
    let timed = cells.filter_map(|(value, run)| Some((value, run.test, run.seconds()?)));
    let timed = timed.filter(|&(value, ..)| value != 0.0);
    let mut ratios = timed.clone().map(|(value, _, seconds)| value / seconds);
    let unit = ratios.next().unwrap_or(1.0);
    ratios.all(|ratio| (ratio / unit - 1.0).abs() < 1e-6)
        && changes(timed.map(|(_, test, seconds)| (test, seconds)), history) >= CONVINCING_CHANGES
}

/// Whether the values only rise or only fall with the durations, as their logarithms do.
fn follows_order_of_durations<'a>(
    cells: impl Iterator<Item = (f64, &'a TestRun)>,
    history: &History,
) -> bool {
    let mut timed =
        Vec::from_iter(cells.filter_map(|(value, run)| Some((run.seconds()?, value, run.test))));
    if changes(timed.iter().map(|&(_, value, test)| (test, value)), history)
        < CONVINCING_CHANGES_IN_ORDER
    {
        return false;
    }
    timed.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
    let (mut rises, mut falls) = (false, false);
    for pair in timed.windows(2) {
        let ((shorter, before, _), (longer, after, _)) = (pair[0], pair[1]);
        if shorter == longer && before != after {
            return false;
        }
        rises |= after > before;
        falls |= after < before;
    }
    rises != falls
}

/// How often a test's result differs from its last one. Results that never change are also those
/// of the build before, and so give nothing away.
fn changes<T: Copy + PartialEq>(
    results: impl Iterator<Item = (u32, T)>,
    history: &History,
) -> usize {
    let (mut last, mut changes) = (vec![None; history.tests.len()], 0);
    for (test, result) in results {
        let earlier = last[test as usize].replace(result);
        changes += usize::from(earlier.is_some_and(|earlier| earlier != result));
    }
    changes
}
