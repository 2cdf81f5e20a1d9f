//! Runs that are analysed together.

use forerun_questions::Filter;
use forerun_store::design::{AlgorithmEntry, Cell, CellKind, Design};
use forerun_store::dimension::Dimension;
use forerun_wording::{joined, plural};
use indexmap::{IndexMap, IndexSet};

use crate::quantity::Quantity;
use crate::results::Results;
use crate::series::{POPULATION, Series};
use crate::stats::{deviation, mean};

/// Some series of the results. It is never empty, unless it comes from [`Self::filtered`].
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

    pub fn algorithm(&self) -> &'a AlgorithmEntry {
        self.first().key.algorithm
    }

    /// The series with one of the wanted values in each of the filter's dimensions.
    pub fn filtered(&self, filter: &Filter) -> Self {
        let passes = |&member: &u32| self.results.series[member as usize].key.passes(filter);
        self.with(self.members.iter().copied().filter(passes).collect())
    }

    /// The parts that differ in these dimensions, in the design's order.
    pub fn split(&self, dimensions: &[Dimension]) -> Vec<Self> {
        let mut parts: IndexMap<Vec<&str>, Vec<u32>> = IndexMap::new();
        for (series, &member) in self.series().zip(&self.members) {
            let values = dimensions.iter().map(|&dimension| series.value(dimension));
            parts.entry(values.collect()).or_default().push(member);
        }
        parts.into_values().map(|part| self.with(part)).collect()
    }

    pub fn algorithms(&self) -> Vec<Self> {
        self.split(&[Dimension::Algorithm])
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
        let title = |&dimension| dimension_value(self.first(), dimension);
        joined(&Vec::from_iter(dimensions.iter().map(title)), ", ")
    }

    /// What people call a quantity here.
    pub fn label(&self, quantity: Quantity) -> &'static str {
        quantity.label((!self.varies_in(Dimension::Criterion)).then(|| self.first().key.criterion))
    }

    /// The label, followed by the quantity's unit and a `remark` in brackets.
    pub fn label_with_unit(&self, quantity: Quantity, remark: &str) -> String {
        match joined(&[quantity.unit().1, remark], ", ").as_str() {
            "" => self.label(quantity).into(),
            remarks => format!("{} ({remarks})", self.label(quantity)),
        }
    }

    /// The value of each run, if it has one.
    pub fn column(&self, quantity: Quantity) -> impl Iterator<Item = Option<f64>> {
        self.series()
            .flat_map(move |series| self.results.column(series, quantity))
            .copied()
    }

    /// The values of the runs that have one.
    pub fn runs(&self, quantity: Quantity) -> Vec<f64> {
        self.column(quantity).flatten().collect()
    }

    /// The mean of its runs.
    pub fn mean(&self, quantity: Quantity) -> Option<f64> {
        mean(self.column(quantity).flatten())
    }

    /// The sample standard deviation of its runs.
    pub fn deviation(&self, quantity: Quantity) -> Option<f64> {
        deviation(&self.runs(quantity))
    }

    /// For each suite of a series, the mean of its repetitions.
    pub fn by_suite(&self, series: &Series, quantity: Quantity) -> Vec<Option<f64>> {
        self.results
            .column(series, quantity)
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

    pub fn suite_count(&self) -> usize {
        self.cells().iter().map(|cell| cell.count).sum()
    }

    /// Its cells, each once.
    pub fn cells(&self) -> Vec<&'a Cell> {
        let mut cells: Vec<&Cell> = self.series().map(|series| series.key.cell).collect();
        cells.dedup_by(|one, other| std::ptr::eq(*one, *other));
        cells
    }

    /// The scores of the climbs on the first suite, and the best score of any climb or run there.
    /// Its series must share a cell and a criterion.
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
            let scores = self.results.column(series, Quantity::Score(metric));
            let on_first_suite = scores.iter().copied().take(self.cell().repetitions);
            best = on_first_suite.flatten().fold(best, f64::max);
        }
        Some((climbs, best))
    }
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
        // This gives "all subjects" or "other subjects".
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
