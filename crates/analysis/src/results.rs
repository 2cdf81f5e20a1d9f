//! One experiment's stored runs: its series, and a column of values for each quantity.

use std::collections::{HashMap, HashSet};

use forerun_model::{Goal, Point};
use forerun_questions::Filter;
use forerun_store::design::{Design, SeriesKey};
use forerun_store::plan::{Plan, RowId};
use forerun_store::record::{Climb, Points, Record, SubjectSize};
use forerun_store::{StoreError, Stored};

use crate::quantity::Quantity;
use crate::reference_front::standings;
use crate::series::Series;

pub struct Results<'a> {
    pub design: &'a Design,
    pub series: Vec<Series<'a>>,
    /// For each quantity, the value of each run that has one.
    columns: Vec<(Quantity, Vec<Option<f64>>)>,
    /// By subject.
    sizes: HashMap<String, Vec<SubjectSize>>,
    /// By the indices of the cell and the criterion.
    climbs: HashMap<(usize, usize), Vec<Climb>>,
}

impl<'a> Results<'a> {
    pub fn load(stored: &'a Stored) -> Result<Self, StoreError> {
        let (design, plan) = (&stored.manifest.spec, stored.plan());
        let mut series = kept_series(&plan, &stored.manifest.kept);
        let positions: HashMap<usize, usize> = series
            .iter()
            .map(|series| plan.series_of(series.first))
            .zip(0..)
            .collect();
        let height = series.last().map_or(0, |last| last.rows.end);
        let mut columns: Vec<_> = Quantity::all(design)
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
                    for (quantity, column) in &mut columns {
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
        for (quantity, column) in &mut columns {
            match quantity {
                Quantity::Igd => *column = standings.iter().map(|run| run.igd).collect(),
                Quantity::NonDominated => {
                    *column = standings.iter().map(|run| run.non_dominated).collect();
                }
                _ => {}
            }
        }
        let mut sizes: HashMap<String, Vec<SubjectSize>> = HashMap::new();
        for size in stored.sizes()? {
            sizes.entry(size.subject.clone()).or_default().push(size);
        }
        Ok(Self {
            design,
            series,
            columns,
            sizes,
            climbs,
        })
    }

    /// A series' values, by suite and then repetition.
    pub fn column(&self, series: &Series, quantity: Quantity) -> &[Option<f64>] {
        let column = self.columns.iter().find(|(own, _)| *own == quantity);
        let (_, values) = column.expect("the design has the quantity");
        &values[series.rows.clone()]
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
