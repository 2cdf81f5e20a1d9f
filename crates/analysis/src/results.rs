//! One experiment's stored runs, in two data frames: one of its series, and one of their runs.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use forerun_store::design::{Design, SeriesKey};
use forerun_store::dimension::{Dimension, REPETITION, SUITE};
use forerun_store::plan::{Plan, RowId};
use forerun_store::record::{Climb, Points, Record, Size};
use forerun_store::{StoreError, Stored};
use polars::prelude::*;

use crate::quantity::Quantity;

/// A dimension of the report's own: the subjects that are compared as a sample of programs.
/// It is the group, but subjects that are alone in theirs stand together.
pub const POPULATION: Dimension = Dimension::Factor("population of subjects");
/// The column of both frames that holds a position in [`Results::series`].
pub const SERIES: &str = "series position";
/// Why no operation on the frames can fail.
pub const OWN_FRAME: &str = "the frames have the columns that the design declares";

/// The algorithms and subjects to report on. An empty list keeps all.
#[derive(Default)]
pub struct Subset {
    /// Names of algorithms or of their sweeps.
    pub algorithms: Vec<String>,
    /// Names of subjects.
    pub subjects: Vec<String>,
}

impl Subset {
    fn keeps(&self, key: SeriesKey) -> bool {
        let keeps = |names: &[String], dimension| {
            names.is_empty() || names.iter().any(|name| key.has(dimension, name))
        };
        keeps(&self.algorithms, Dimension::Algorithm) && keeps(&self.subjects, Dimension::Subject)
    }
}

/// The runs of one algorithm, under one criterion, on one cell.
pub struct Series<'a> {
    pub key: SeriesKey<'a>,
    pub population: &'a str,
    /// Its rows in [`Results::runs`], by suite and then repetition.
    pub rows: Range<usize>,
    /// The curve of its first run.
    pub coverage: Points,
    /// The curves of a search's first runs.
    pub convergence: Vec<Points>,
    /// The row at which the plan starts it.
    first: RowId,
}

impl<'a> Series<'a> {
    /// Its value in a dimension, which is empty for another series' factor.
    pub fn value(&self, dimension: Dimension) -> &'a str {
        if dimension == POPULATION {
            self.population
        } else {
            self.key.value(dimension).unwrap_or_default()
        }
    }
}

pub struct Results<'a> {
    pub design: &'a Design,
    pub series: Vec<Series<'a>>,
    /// A row for each series, and a column for each dimension.
    pub catalogue: DataFrame,
    /// A row for each run, with numbers for its subject, suite and repetition, and each quantity.
    pub runs: DataFrame,
    /// By subject.
    sizes: HashMap<String, Vec<Size>>,
    /// By the indices of the cell and the criterion.
    climbs: HashMap<(usize, usize), Vec<Climb>>,
}

impl<'a> Results<'a> {
    pub fn load(stored: &'a Stored, subset: &Subset) -> Result<Self, StoreError> {
        let (design, plan) = (&stored.manifest.spec, stored.plan());
        let mut series = kept_series(design, &plan, subset);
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
                }
                (Record::Run(_), None) => {}
            }
            Ok(())
        })?;
        let mut columns = key_columns(&series);
        columns.extend(
            values
                .into_iter()
                .map(|(quantity, values)| Column::new(quantity.name().into(), values)),
        );
        let mut sizes: HashMap<String, Vec<Size>> = HashMap::new();
        for size in stored.sizes()? {
            sizes.entry(size.subject.clone()).or_default().push(size);
        }
        let runs = DataFrame::new(height, columns).expect(OWN_FRAME);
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
    pub fn values(
        &self,
        series: &Series,
        quantity: Quantity,
    ) -> impl Iterator<Item = Option<f64>> + use<'_> {
        let column = self
            .runs
            .column(quantity.name())
            .and_then(Column::f64)
            .expect(OWN_FRAME)
            .downcast_as_array();
        series
            .rows
            .clone()
            .map(move |row| polars::prelude::StaticArray::get(column, row))
    }

    pub fn size(&self, subject: &str, criterion: &str) -> Option<&Size> {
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

fn kept_series<'a>(design: &'a Design, plan: &Plan, subset: &Subset) -> Vec<Series<'a>> {
    let firsts = plan
        .series()
        .into_iter()
        .filter(|&first| !plan.is_landscape(first));
    let kept: Vec<(SeriesKey, RowId)> = design
        .series()
        .into_iter()
        .zip(firsts)
        .filter(|(key, _)| subset.keeps(*key))
        .collect();
    let mut members: HashMap<&str, HashSet<&str>> = HashMap::new();
    for (key, _) in &kept {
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
    for (key, first) in kept {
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
    let mut columns = vec![Column::new(
        SERIES.into(),
        Vec::from_iter(0..series.len() as u32),
    )];
    for dimension in dimensions {
        let values: Vec<&str> = series
            .iter()
            .map(|series| series.value(dimension))
            .collect();
        columns.push(Column::new(dimension.name().into(), values));
    }
    DataFrame::new(series.len(), columns).expect(OWN_FRAME)
}

/// The keys by which runs are paired. A suite's number is unique over all cells.
fn key_columns(all: &[Series]) -> Vec<Column> {
    let [mut positions, mut subjects, mut suites, mut repetitions] =
        [const { Vec::<u32>::new() }; 4];
    let (mut subject_numbers, mut first_suites, mut all_suites) =
        (HashMap::new(), HashMap::new(), 0);
    for (series, position) in all.iter().zip(0..) {
        let cell = series.key.cell;
        let next_subject = subject_numbers.len() as u32;
        let subject = *subject_numbers.entry(&cell.subject).or_insert(next_subject);
        let first_suite = *first_suites.entry(series.first.cell).or_insert_with(|| {
            all_suites += cell.count;
            all_suites - cell.count
        });
        for run in 0..series.rows.len() {
            positions.push(position);
            subjects.push(subject);
            suites.push((first_suite + run / cell.repetitions) as u32);
            repetitions.push((run % cell.repetitions) as u32);
        }
    }
    let columns = [
        (SERIES, positions),
        (Dimension::Subject.name(), subjects),
        (SUITE, suites),
        (REPETITION, repetitions),
    ];
    columns
        .map(|(name, keys)| Column::new(name.into(), keys))
        .into()
}
