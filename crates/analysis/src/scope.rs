//! Runs that are analysed together. polars filters them, groups them and pairs them by key.

use std::collections::HashMap;

use forerun_questions::Filter;
use forerun_store::design::{Cell, CellKind, Design, Entry};
use forerun_store::dimension::Dimension;
use forerun_wording::plural;
use indexmap::IndexSet;
use polars::prelude::{
    BooleanChunked, ChunkCompareEq, ChunkFull, Column, DataFrame, GroupsIndicator, IdxCa,
};

use crate::quantity::Quantity;
use crate::results::{OWN_FRAME, POPULATION, Results, SERIES, Series};
use crate::stats::mean;

/// Some series of the results. Only a filter can leave none.
#[derive(Clone)]
pub struct Scope<'a> {
    pub results: &'a Results<'a>,
    /// Positions among the results' series, in the design's order.
    members: Vec<u32>,
}

impl<'a> Scope<'a> {
    pub fn of(results: &'a Results<'a>) -> Self {
        Self {
            results,
            members: (0..results.series.len() as u32).collect(),
        }
    }

    fn with(&self, members: Vec<u32>) -> Self {
        Self {
            results: self.results,
            members,
        }
    }

    pub fn design(&self) -> &'a Design {
        self.results.design
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Its series' positions among those of the results.
    pub fn members(&self) -> &[u32] {
        &self.members
    }

    pub fn series(&self) -> impl Iterator<Item = &'a Series<'a>> + use<'a, '_> {
        self.members
            .iter()
            .map(|&member| &self.results.series[member as usize])
    }

    pub fn first(&self) -> &'a Series<'a> {
        &self.results.series[self.members[0] as usize]
    }

    pub fn cell(&self) -> &'a Cell {
        self.first().key.cell
    }

    pub fn algorithm(&self) -> &'a Entry {
        self.first().key.algorithm
    }

    /// The series with one of the wanted values in each of the filter's dimensions.
    pub fn filtered(&self, filter: &Filter) -> Self {
        let mut scope = self.clone();
        for (name, wanted) in filter {
            let dimensions = Dimension::named(name).with_family();
            let frame = scope.catalogue(&dimensions);
            let mut is_wanted = BooleanChunked::full("".into(), false, frame.height());
            for dimension in dimensions {
                let values = frame
                    .column(dimension.name())
                    .and_then(Column::str)
                    .expect(OWN_FRAME);
                for wanted in &wanted.0 {
                    is_wanted = is_wanted | values.equal(wanted.as_str());
                }
            }
            scope = self.with(numbers(&frame.filter(&is_wanted).expect(OWN_FRAME), SERIES));
        }
        scope
    }

    /// The parts that differ in these dimensions, in the design's order.
    pub fn split(&self, dimensions: &[Dimension]) -> Vec<Self> {
        let mut varying: IndexSet<Dimension> = dimensions.iter().copied().collect();
        varying.retain(|&dimension| self.varies_in(dimension));
        let varying = Vec::from_iter(varying);
        if varying.is_empty() {
            return Vec::from_iter((!self.is_empty()).then(|| self.clone()));
        }
        let keys: Vec<&str> = varying.iter().map(|dimension| dimension.name()).collect();
        let part =
            |rows: Vec<usize>| self.with(rows.into_iter().map(|row| self.members[row]).collect());
        groups(&self.catalogue(&varying), &keys)
            .into_iter()
            .map(part)
            .collect()
    }

    pub fn algorithms(&self) -> Vec<Self> {
        self.split(&[Dimension::Algorithm])
    }

    /// Its rows of the catalogue, with these columns.
    fn catalogue(&self, dimensions: &[Dimension]) -> DataFrame {
        let names = dimensions
            .iter()
            .map(|dimension| dimension.name())
            .chain([SERIES]);
        take(&self.results.catalogue, names, self.members.clone())
    }

    /// Pairs the runs of these `algorithms` by the column `key`. For each algorithm, it gives its
    /// mean under each key, in order of the keys that have a value for all. Each run's value first
    /// goes through `transform`, with its algorithm's position.
    pub fn paired(
        &self,
        algorithms: &[Self],
        key: &str,
        quantity: Quantity,
        transform: impl Fn(usize, f64) -> f64,
    ) -> Vec<Vec<f64>> {
        let mut owners = HashMap::new();
        for (owner, algorithm) in algorithms.iter().enumerate() {
            owners.extend(algorithm.members.iter().map(|&member| (member, owner)));
        }
        let rows = self
            .series()
            .flat_map(|series| series.rows.clone())
            .map(|row| row as u32);
        let frame = take(
            &self.results.runs,
            [key, SERIES, quantity.name()],
            rows.collect(),
        );
        let series = numbers(&frame, SERIES);
        let values: Vec<Option<f64>> = frame
            .column(quantity.name())
            .and_then(Column::f64)
            .expect(OWN_FRAME)
            .iter()
            .collect();

        let mut samples = vec![Vec::new(); algorithms.len()];
        let mut by_owner = vec![Vec::new(); algorithms.len()];
        for rows in groups(&frame, &[key]) {
            for row in rows {
                let owner = owners[&series[row]];
                by_owner[owner].extend(values[row].map(|value| transform(owner, value)));
            }
            let is_complete = by_owner.iter().all(|values| !values.is_empty());
            for (sample, values) in samples.iter_mut().zip(&mut by_owner) {
                sample.extend(mean(values.drain(..)).filter(|_| is_complete));
            }
        }
        samples
    }

    pub fn varies_in(&self, dimension: Dimension) -> bool {
        self.series()
            .any(|series| series.value(dimension) != self.first().value(dimension))
    }

    /// The dimensions that tell its `suites` values apart.
    pub fn suites_dimensions(&self) -> Vec<Dimension<'a>> {
        let factors = self
            .series()
            .flat_map(|series| series.key.cell.factors.keys())
            .map(|factor| Dimension::Factor(factor));
        Vec::from_iter(
            [Dimension::SuitesFamily]
                .into_iter()
                .chain(factors)
                .collect::<IndexSet<_>>(),
        )
    }

    /// Its values in these dimensions, for people.
    pub fn title(&self, dimensions: &[Dimension]) -> String {
        let titles = dimensions
            .iter()
            .map(|&dimension| dimension_value(self.first(), dimension));
        titles
            .filter(|title| !title.is_empty())
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// What people call a quantity here.
    pub fn label(&self, quantity: Quantity) -> &'static str {
        quantity.label((!self.varies_in(Dimension::Criterion)).then(|| self.first().key.criterion))
    }

    /// A value for each run, or `None` where it has none.
    pub fn column(&self, quantity: Quantity) -> Vec<Option<f64>> {
        self.series()
            .flat_map(|series| self.results.values(series, quantity))
            .collect()
    }

    /// A value for each run that has one.
    pub fn runs(&self, quantity: Quantity) -> Vec<f64> {
        self.column(quantity).into_iter().flatten().collect()
    }

    /// A value for each suite of a series: the mean of its repetitions, which are no further samples.
    pub fn by_suite(&self, series: &Series, quantity: Quantity) -> Vec<Option<f64>> {
        let values: Vec<Option<f64>> = self.results.values(series, quantity).collect();
        values
            .chunks(series.key.cell.repetitions)
            .map(|runs| mean(runs.iter().flatten().copied()))
            .collect()
    }

    /// A value for each suite and criterion, as the pooled tests count them.
    pub fn observations(&self, quantity: Quantity) -> Vec<f64> {
        self.series()
            .flat_map(|series| self.by_suite(series, quantity))
            .flatten()
            .collect()
    }

    /// Its cells, each once.
    pub fn cells(&self) -> Vec<&'a Cell> {
        let mut cells: Vec<&Cell> = self.series().map(|series| series.key.cell).collect();
        cells.dedup_by(|one, other| std::ptr::eq(*one, *other));
        cells
    }

    /// Where its series share a cell and a criterion: the scores of the climbs on the first suite,
    /// and the best score that any climb or run has there.
    pub fn landscape(&self) -> Option<(Vec<f64>, f64)> {
        let metric = self.design().landscape.as_ref()?.objective.into();
        let climbs: Vec<f64> = self
            .results
            .climbs(self.first())
            .iter()
            .filter_map(|climb| climb.score)
            .collect();
        let mut best = climbs.iter().copied().reduce(f64::max)?;
        for series in self
            .series()
            .filter(|_| self.design().metrics.contains(&metric))
        {
            let on_first_suite = self
                .results
                .values(series, Quantity::Score(metric))
                .take(self.cell().repetitions);
            best = on_first_suite.flatten().fold(best, f64::max);
        }
        Some((climbs, best))
    }
}

fn take<'a>(
    frame: &DataFrame,
    columns: impl IntoIterator<Item = &'a str>,
    rows: Vec<u32>,
) -> DataFrame {
    frame
        .select(columns)
        .and_then(|frame| frame.take(&IdxCa::from_vec("".into(), rows)))
        .expect(OWN_FRAME)
}

fn numbers(frame: &DataFrame, column: &str) -> Vec<u32> {
    frame
        .column(column)
        .and_then(Column::u32)
        .expect(OWN_FRAME)
        .into_no_null_iter()
        .collect()
}

/// The rows of each group, in order of the groups' first rows.
fn groups(frame: &DataFrame, keys: &[&str]) -> Vec<Vec<usize>> {
    if frame.height() == 0 {
        return Vec::new();
    }
    let rows = |group: GroupsIndicator| match group {
        GroupsIndicator::Idx((_, rows)) => rows.iter().map(|&row| row as usize).collect(),
        GroupsIndicator::Slice([first, length]) => {
            (first as usize..(first + length) as usize).collect()
        }
    };
    frame
        .group_by_stable(keys.iter().copied())
        .expect(OWN_FRAME)
        .get_groups()
        .iter()
        .map(rows)
        .collect()
}

/// What people call a dimension.
pub fn dimension_name(dimension: Dimension<'_>) -> &str {
    match dimension.name() {
        "requirement_factor" => "Fr",
        "coverage_factor" => "Fc",
        other => other,
    }
}

/// A series' value in a dimension, as people read it.
fn dimension_value(series: &Series, dimension: Dimension) -> String {
    let (value, cell) = (series.value(dimension), series.key.cell);
    match dimension {
        _ if value.is_empty() => String::new(),
        POPULATION if value != cell.group => format!("{} subjects", value.trim_end_matches('s')),
        Dimension::Algorithm => series.key.algorithm.label.clone(),
        Dimension::Suites | Dimension::SuitesFamily if cell.kind == CellKind::Suites => {
            format!("{value} {}", plural(cell.count, "suite"))
        }
        Dimension::Factor(factor @ ("tests" | "costs")) => format!("{value} {factor}"),
        Dimension::Factor(_) if dimension != POPULATION => {
            format!("{} {value}", dimension_name(dimension))
        }
        _ => value.into(),
    }
}
