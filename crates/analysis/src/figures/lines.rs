//! The lines that each kind of figure shows in one panel.

use std::collections::BTreeMap;

use forerun_model::{Metric, Objective};
use forerun_questions::Unit;
use forerun_store::design::CellKind;
use forerun_store::dimension::{BUDGET, Dimension};
use forerun_store::record::Points;
use indexmap::IndexSet;

use super::shapes::PlotLine;
use crate::quantity::Quantity;
use crate::samples::{Observation, paired};
use crate::scope::Scope;
use crate::stats::{deviation, mean, median, sorted};

/// One algorithm's runs, or its mean on each subject, as people read them.
pub fn in_unit(algorithm: &Scope, quantity: Quantity, unit: Unit) -> Vec<f64> {
    let values = match unit {
        Unit::Suite => algorithm.runs(quantity),
        Unit::Subject => {
            let alone = std::slice::from_ref(algorithm);
            let unchanged = |_, value| value;
            paired(algorithm, alone, Observation::Subject, quantity, unchanged).concat()
        }
    };
    values
        .into_iter()
        .map(|value| value * quantity.unit().0)
        .collect()
}

pub fn by_algorithm(scope: &Scope, points: impl Fn(&Scope) -> Points) -> Vec<PlotLine> {
    scope
        .algorithms()
        .iter()
        .map(|algorithm| PlotLine::new(&algorithm.algorithm().label, points(algorithm)))
        .collect()
}

/// A line for each algorithm. One that is swept along `x` is a single line.
pub fn means(
    scope: &Scope,
    quantity: Quantity,
    unit: Unit,
    x: Dimension,
    x_names: &IndexSet<&str>,
) -> Vec<PlotLine> {
    let factors = scope
        .series()
        .flat_map(|series| series.key.algorithm.factors.keys());
    let mut others = Vec::from_iter(IndexSet::<_>::from_iter(
        factors.map(|factor| Dimension::Factor(factor)),
    ));
    others.retain(|&factor| factor != x);
    let algorithms = scope.split(&[&[Dimension::AlgorithmFamily], &others[..]].concat());
    let mut lines = Vec::new();
    for (position, algorithm) in algorithms.iter().enumerate() {
        let entry = algorithm.algorithm();
        let of_sweep = format!("{} {}", entry.family, algorithm.title(&others));
        let mut line = PlotLine::new(
            if entry.factors.contains_key(x.name()) {
                of_sweep.trim_end()
            } else {
                &entry.label
            },
            Points::new(),
        );
        // Lines stand a little apart, so that their error bars do not hide each other.
        let aside = 0.25 * ((position as f64 + 0.5) / algorithms.len() as f64 - 0.5);
        for at_x in algorithm.split(&[x]) {
            let values = in_unit(&at_x, quantity, unit);
            if let Some((place, mean)) = x_names
                .get_index_of(at_x.first().value(x))
                .zip(mean(values.iter().copied()))
            {
                line.points.push((place as f64 + aside, mean));
                line.errors.push(deviation(&values).unwrap_or_default());
            }
        }
        lines.push(line);
    }
    lines
}

/// The mean at each budget, in percent of the suite. Runs without a budget have no point.
pub fn budgets(algorithm: &Scope, quantity: Quantity, unit: Unit) -> Points {
    let budget = Dimension::Factor(BUDGET);
    let point = |runs: &Scope| {
        let share: f64 = runs.first().value(budget).parse().ok()?;
        Some((100.0 * share, mean(in_unit(runs, quantity, unit))?))
    };
    let mut points = Points::from_iter(algorithm.split(&[budget]).iter().filter_map(point));
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    points
}

/// The mean time saved and the mean share of the faults caught, at each budget.
pub fn savings(algorithm: &Scope, unit: Unit) -> Points {
    let point = |runs: &Scope| {
        let mean_of = |metric| mean(in_unit(runs, Quantity::Score(metric), unit));
        Some((
            mean_of(Metric::TimeSaved)?,
            100.0 - mean_of(Metric::FaultLoss)?,
        ))
    };
    let budgets = algorithm.split(&[Dimension::Factor(BUDGET)]);
    let mut points = Points::from_iter(budgets.iter().filter_map(point));
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    // An algorithm that selects has the same point at every budget.
    points.dedup();
    points
}

/// For each subject, the medians of runs whose sizes lie within a factor of two.
pub fn time_by_size(scope: &Scope, quantity: Quantity) -> Vec<PlotLine> {
    let line = |subject: Scope| {
        let mut bins: BTreeMap<i32, (Vec<f64>, Vec<f64>)> = BTreeMap::new();
        let [tests, values] = [Quantity::Tests, quantity].map(|one| subject.column(one));
        let runs = tests.zip(values);
        for (tests, value) in runs.filter_map(|(tests, value)| tests.zip(value)) {
            bins.entry(tests.log2().floor() as i32)
                .or_default()
                .extend([(tests, value * quantity.unit().0)]);
        }
        let point = |(tests, values)| median(&sorted(tests)).zip(median(&sorted(values)));
        PlotLine::new(
            &subject.cell().subject,
            bins.into_values().filter_map(point).collect(),
        )
    };
    scope
        .split(&[Dimension::Subject])
        .into_iter()
        .map(line)
        .collect()
}

pub fn landscape(scope: &Scope) -> Vec<PlotLine> {
    let line = |criterion: Scope| {
        let (climbs, best) = criterion.landscape()?;
        let distances = sorted(climbs.iter().map(|score| 100.0 * (best - score)).collect());
        let points =
            (0..=100).map(|share| (share as f64, distances[share * (distances.len() - 1) / 100]));
        Some(PlotLine::new(
            criterion.first().key.criterion,
            points.collect(),
        ))
    };
    scope
        .split(&[Dimension::Criterion])
        .into_iter()
        .filter_map(line)
        .collect()
}

/// The share of runs that have failed against the share of their time, as steps.
pub fn failures(algorithm: &Scope) -> Points {
    const MOST_STEPS: usize = 200;
    /// A logarithmic axis starts here, in percent.
    const EARLIEST: f64 = 0.01;
    let times = sorted(in_unit(
        algorithm,
        Quantity::Score(Metric::FirstFailure),
        Unit::Suite,
    ));
    let share = |count: usize| 100.0 * count as f64 / times.len() as f64;
    let (mut points, mut failed) = (Points::new(), 0);
    for step in times.chunks(times.len().div_ceil(MOST_STEPS).max(1)) {
        let time = step[step.len() - 1].max(EARLIEST);
        points.extend([(time, share(failed)), (time, share(failed + step.len()))]);
        failed += step.len();
    }
    points.extend((failed > 0).then_some((100.0, 100.0)));
    points
}

/// The mean of each twentieth of a history's scored builds, against their mean position.
pub fn history(algorithm: &Scope, quantity: Quantity) -> Points {
    const STRETCHES: usize = 20;
    let CellKind::Builds { scored, .. } = &algorithm.cell().kind else {
        return Points::new();
    };
    let by_criterion: Vec<Vec<Option<f64>>> = algorithm
        .series()
        .map(|series| algorithm.by_suite(series, quantity))
        .collect();
    let point = |stretch: usize| {
        let builds = stretch * scored.len() / STRETCHES..(stretch + 1) * scored.len() / STRETCHES;
        let values = by_criterion
            .iter()
            .flat_map(|values| values[builds.clone()].iter().flatten().copied());
        Some((
            mean(scored[builds.clone()].iter().map(|&number| number as f64))?,
            quantity.unit().0 * mean(values)?,
        ))
    };
    (0..STRETCHES).filter_map(point).collect()
}

pub fn coverage(algorithm: &Scope) -> Points {
    algorithm
        .first()
        .coverage
        .iter()
        .map(|&(x, y)| (100.0 * x, 100.0 * y))
        .collect()
}

/// The mean of several runs' best scores so far, in percent. A run that has ended keeps its last.
/// A search's curve is of its own objective, so a search for another has none.
pub fn convergence(algorithm: &Scope, quantity: Quantity) -> Points {
    let (entry, runs) = (algorithm.algorithm(), &algorithm.first().convergence);
    let mut settings = entry
        .groups
        .get(&algorithm.cell().group)
        .into_iter()
        .chain([&entry.settings]);
    let objective = settings.find_map(|settings| {
        serde_json::from_value::<Objective>(settings["objective"].clone()).ok()
    });
    if Quantity::Score(objective.unwrap_or_default().into()) != quantity {
        return Points::new();
    }
    let longest = runs
        .iter()
        .max_by_key(|run| run.last().map(|last| last.0 as u64));
    let best = |mark: f64| {
        mean(
            runs.iter()
                .filter_map(|run| Some(run.iter().rfind(|point| point.0 <= mark)?.1)),
        )
    };
    longest
        .into_iter()
        .flatten()
        .filter_map(|&(mark, _)| Some((mark, 100.0 * best(mark)?)))
        .collect()
}
