//! Runs that are analysed together, and the samples that they give.

use std::collections::HashSet;
use std::hash::Hash;

use forerun_store::design::{Cell, Entry, Place};
use indexmap::IndexMap;

use crate::results::Series;
use crate::stats::{Anova, mean, settled};
use crate::words;

/// A dimension of the report's own: a `suites` value without its swept factors.
pub const FAMILY: &str = "suites family";

pub fn value_of<'a>(place: Place<'a>, dimension: &str) -> &'a str {
    if dimension == FAMILY {
        &place.cell.family
    } else {
        place.value(dimension).unwrap_or_default()
    }
}

/// Never empty, unless it is all that a filter left.
#[derive(Clone)]
pub struct Scope<'a>(pub Vec<&'a Series<'a>>);

impl<'a> Scope<'a> {
    pub fn place(&self) -> Place<'a> {
        self.0[0].place
    }

    pub fn cell(&self) -> &'a Cell {
        self.place().cell
    }

    pub fn algorithm(&self) -> &'a Entry {
        self.place().algorithm
    }

    pub fn filtered(&self, keeps: impl Fn(Place) -> bool) -> Self {
        Self(
            self.0
                .iter()
                .copied()
                .filter(|series| keeps(series.place))
                .collect(),
        )
    }

    /// The parts that differ in `key`, in the design's order.
    pub fn split_by<K: Hash + Eq>(&self, key: impl Fn(Place<'a>) -> K) -> Vec<Self> {
        let mut parts: IndexMap<K, Self> = IndexMap::new();
        self.0.iter().for_each(|series| {
            parts
                .entry(key(series.place))
                .or_insert(Self(Vec::new()))
                .0
                .push(series)
        });
        parts.into_values().collect()
    }

    pub fn split(&self, dimensions: &[&str]) -> Vec<Self> {
        self.split_by(|place| {
            dimensions
                .iter()
                .map(|dimension| value_of(place, dimension))
                .collect::<Vec<_>>()
        })
    }

    pub fn algorithms(&self) -> Vec<Self> {
        self.split(&["algorithm"])
    }

    pub fn varies_in(&self, dimension: &str) -> bool {
        self.0
            .iter()
            .any(|series| value_of(series.place, dimension) != value_of(self.place(), dimension))
    }

    /// The dimensions that tell its `suites` values apart, with the group first.
    pub fn cell_dimensions(&self) -> Vec<&'a str> {
        let factors = self
            .0
            .iter()
            .flat_map(|series| series.place.cell.factors.keys().map(String::as_str));
        ["group", FAMILY]
            .into_iter()
            .chain(factors)
            .collect::<indexmap::IndexSet<_>>()
            .into_iter()
            .collect()
    }

    /// Its values in these dimensions, for people.
    pub fn title(&self, dimensions: &[&str]) -> String {
        let titles = dimensions
            .iter()
            .map(|dimension| words::dimension_value(self.place(), dimension));
        titles
            .filter(|title| !title.is_empty())
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// What people call `value` here.
    pub fn label(&self, value: &str) -> &'static str {
        words::value_label(
            value,
            (!self.varies_in("criterion")).then(|| self.place().criterion),
        )
    }

    /// A value for each run that has one.
    pub fn runs(&self, value: &str) -> Vec<f64> {
        self.0
            .iter()
            .flat_map(|series| series.column(value))
            .flatten()
            .copied()
            .collect()
    }

    /// A value for each suite and criterion, as the pooled tests count them.
    pub fn observations(&self, value: &str) -> Vec<f64> {
        self.0
            .iter()
            .flat_map(|series| series.by_suite(value))
            .flatten()
            .collect()
    }

    /// One algorithm's value on each suite, averaged over criteria and repetitions.
    pub fn suites(&self, value: &str) -> Vec<Option<f64>> {
        let of_cell = |cell: Self| {
            let criteria: Vec<Vec<_>> = cell
                .0
                .iter()
                .map(|series| series.by_suite(value).collect())
                .collect();
            (0..cell.cell().count)
                .map(move |suite| mean(criteria.iter().filter_map(|values| *values.get(suite)?)))
        };
        self.split(&["subject", "suites"])
            .into_iter()
            .flat_map(of_cell)
            .collect()
    }

    /// A sample for each algorithm, on the suites that all have a value for. `None` unless there
    /// are two algorithms and two suites.
    pub fn paired(&self, value: &str) -> Option<Vec<Vec<f64>>> {
        let samples: Vec<_> = self
            .algorithms()
            .iter()
            .map(|algorithm| algorithm.suites(value))
            .collect();
        let lacking = samples
            .iter()
            .flat_map(|sample| (0..sample.len()).filter(|&suite| sample[suite].is_none()));
        let lacking: HashSet<usize> = lacking.collect();
        let complete = |sample: &Vec<Option<f64>>| -> Vec<f64> {
            let kept = sample
                .iter()
                .enumerate()
                .filter(|(suite, _)| !lacking.contains(suite));
            kept.filter_map(|(_, value)| value.map(settled)).collect()
        };
        let samples: Vec<Vec<f64>> = samples.iter().map(complete).collect();
        let suites = samples.first()?.len();
        (samples.len() > 1 && suites > 1 && samples.iter().all(|sample| sample.len() == suites))
            .then_some(samples)
    }

    /// `None` for a single suite, whose criteria and repetitions are no sample of suites.
    pub fn anova(&self, value: &str) -> Option<Anova> {
        let algorithms = self.algorithms();
        algorithms.first()?.suites(value).iter().flatten().nth(1)?;
        Anova::of(
            &algorithms
                .iter()
                .map(|algorithm| algorithm.observations(value))
                .collect::<Vec<_>>(),
        )
    }
}

/// Each pair of positions below `count`, once.
pub fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)))
}
