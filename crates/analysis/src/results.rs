//! One experiment's stored runs, in two data frames: one of its series, and one of their runs.

use std::collections::{HashMap, HashSet};

use forerun_model::{Goal, Point};
use forerun_questions::Filter;
use forerun_store::design::{Design, SeriesKey};
use forerun_store::dimension::Dimension;
use forerun_store::plan::{Plan, RowId};
use forerun_store::record::{Climb, Points, Record, SubjectSize};
use forerun_store::{StoreError, Stored};
use polars::prelude::*;

use crate::quantity::Quantity;
use crate::reference_front::standings;
use crate::series::{POPULATION, Series};

/// Why no operation on the frames can fail.
pub const OWN_FRAME: &str = "the frames have the columns that the design declares";

pub struct Results<'a> {
    pub design: &'a Design,
    pub series: Vec<Series<'a>>,
    /// A row for each series, and a column for each dimension.
    pub catalogue: DataFrame,
    /// A row for each run, and a column for each quantity.
    runs: DataFrame,
    /// By subject.
    sizes: HashMap<String, Vec<SubjectSize>>,
    /// By the indices of the cell and the criterion.
    climbs: HashMap<(usize, usize), Vec<Climb>>,
}

impl<'a> Results<'a> {
    pub fn load(stored: &'a Stored, kept: &Filter) -> Result<Self, StoreError> {
        let (design, plan) = (&stored.manifest.spec, stored.plan());
        let mut series = kept_series(&plan, kept);
        let positions: HashMap<usize, usize> = series
            .iter()
            .map(|series| plan.series_of(series.first))
            .zip(0..)
            .collect();
        let height = series.last().map_or(0, |last| last.rows.end);
        let mut values: Vec<_> = Quantity::all(design)
            .into_iter()
            .map(|quantity| (quantity, vec![None; height]))
            .collect();
        let mut climbs = HashMap::new();
        stored.for_each_row(false, |row, record| {
            match (record, positions.get(&plan.series_of(row))) {
                (Record::Climbs(own), _) => _ = climbs.insert((row.cell, row.criterion), own),
                (Record::Run(run), Some(&position)) => {
                    let series = &mut series[position];
                    let index = series.rows.start
                        + row.suite * series.key.cell.repetitions
                        + row.repetition;
                    for (quantity, column) in &mut values {
                        column[index] = quantity.of(&run, design);
                    }
                    series.coverage.extend(run.coverage);
                    series.convergence.extend(run.convergence);
                    if !design.objectives.is_empty() {
                        let point = |shares: Vec<f64>| {
                            let senses = design.objectives.iter().map(Goal::is_more_better);
                            Point::new(shares.into_iter().zip(senses))
                        };
                        series.fronts.resize(series.rows.len(), Vec::new());
                        series.fronts[index - series.rows.start] =
                            run.front.into_iter().map(point).collect();
                    }
                }
                (Record::Run(_), None) => {}
            }
            Ok(())
        })?;
        let standings = standings(&series);
        for (quantity, column) in &mut values {
            match quantity {
                Quantity::Igd => *column = standings.iter().map(|run| run.igd).collect(),
                Quantity::NonDominated => {
                    *column = standings.iter().map(|run| run.non_dominated).collect();
                }
                _ => {}
            }
        }
        let column =
            |(quantity, values): (Quantity, _)| Column::new(quantity.name().into(), values);
        let runs =
            DataFrame::new(height, values.into_iter().map(column).collect()).expect(OWN_FRAME);
        let mut sizes: HashMap<String, Vec<SubjectSize>> = HashMap::new();
        for size in stored.sizes()? {
            sizes.entry(size.subject.clone()).or_default().push(size);
        }
        Ok(Self {
            design,
            catalogue: catalogue(design, &series),
            series,
            runs,
            sizes,
            climbs,
        })
    }

    /// A series' values, by suite and then repetition.
    pub fn column(&self, series: &Series, quantity: Quantity) -> Float64Chunked {
        let column = self.runs.column(quantity.name()).and_then(Column::f64);
        column
            .expect(OWN_FRAME)
            .slice(series.rows.start as i64, series.rows.len())
    }

    pub fn size(&self, subject: &str, criterion: &str) -> Option<&SubjectSize> {
        self.sizes
            .get(subject)?
            .iter()
            .find(|size| size.criterion == criterion)
    }

    /// The climbs on the first suite of a series.
    pub fn climbs(&self, series: &Series) -> &[Climb] {
        self.climbs
            .get(&(series.first.cell, series.first.criterion))
            .map_or(&[], Vec::as_slice)
    }
}

fn kept_series<'a>(plan: &Plan<'a>, kept: &Filter) -> Vec<Series<'a>> {
    let keys: Vec<(SeriesKey, RowId)> = plan
        .series()
        .into_iter()
        .filter(|&first| !plan.is_landscape(first))
        .map(|first| (plan.key(first), first))
        .filter(|(key, _)| key.passes(kept) && key.algorithm.takes_part(&key.cell.group))
        .collect();
    let mut members: HashMap<&str, HashSet<&str>> = HashMap::new();
    for (key, _) in &keys {
        members
            .entry(&key.cell.group)
            .or_default()
            .insert(&key.cell.subject);
    }
    let of_the_rest = if members.values().any(|subjects| subjects.len() > 1) {
        "others"
    } else {
        "all"
    };
    let mut series = Vec::new();
    let mut end = 0;
    for (key, first) in keys {
        let group = key.cell.group.as_str();
        let population = if members[group].len() > 1 {
            group
        } else {
            of_the_rest
        };
        let rows = end..end + key.cell.count * key.cell.repetitions;
        end = rows.end;
        series.push(Series {
            key,
            population,
            rows,
            coverage: Points::new(),
            convergence: Vec::new(),
            fronts: Vec::new(),
            first,
        });
    }
    series
}

fn catalogue(design: &Design, series: &[Series]) -> DataFrame {
    let mut dimensions = Dimension::NAMED.to_vec();
    dimensions.extend([
        Dimension::SuitesFamily,
        Dimension::AlgorithmFamily,
        POPULATION,
    ]);
    dimensions.extend(design.factors().into_iter().map(Dimension::Factor));
    let column = |dimension: Dimension| {
        let values = Vec::from_iter(series.iter().map(|series| series.value(dimension)));
        Column::new(dimension.name().into(), values)
    };
    let columns = dimensions.into_iter().map(column).collect();
    DataFrame::new(series.len(), columns).expect(OWN_FRAME)
}
