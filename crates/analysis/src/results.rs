//! One experiment's stored runs, in memory and checked against its design.

use std::collections::HashMap;
use std::path::Path;

use forerun_store::design::{Design, Place};
use forerun_store::{StoreError, rows};
use indexmap::IndexMap;

use crate::stats::mean;
use crate::stored::Frame;

type Result<T> = std::result::Result<T, StoreError>;
pub type Points = Vec<(f64, f64)>;

/// The algorithms and subjects to report on. An empty list keeps all.
#[derive(Default)]
pub struct Subset {
    pub algorithms: Vec<String>,
    pub subjects: Vec<String>,
}

impl Subset {
    fn keeps(&self, place: Place) -> bool {
        let any = |names: &[String], dimension| {
            names.is_empty() || names.iter().any(|name| place.has(dimension, name))
        };
        any(&self.algorithms, "algorithm") && any(&self.subjects, "subject")
    }
}

/// The runs of one algorithm, under one criterion, on one cell.
pub struct Series<'a> {
    pub place: Place<'a>,
    /// Each numeric column, by suite and then repetition.
    columns: HashMap<&'a str, Vec<Option<f64>>>,
}

impl Series<'_> {
    pub fn column(&self, name: &str) -> &[Option<f64>] {
        self.columns.get(name).map_or(&[], Vec::as_slice)
    }

    /// A value for each suite: the mean of its repetitions, since those are no further samples.
    pub fn by_suite(&self, name: &str) -> impl Iterator<Item = Option<f64>> {
        self.column(name)
            .chunks(self.place.cell.repetitions.max(1))
            .map(|runs| mean(runs.iter().flatten().copied()))
    }
}

/// How large a subject is under one criterion.
pub struct Size {
    pub tests: f64,
    pub elements: f64,
    pub covered: f64,
}

pub struct Results<'a> {
    pub design: &'a Design,
    pub series: Vec<Series<'a>>,
    /// By subject and criterion.
    sizes: IndexMap<Vec<String>, Size>,
    /// By kind, subject, suites, criterion and name.
    curves: IndexMap<Vec<String>, Points>,
    /// Each climb's score and the number of its optimum, by subject, suites and criterion.
    climbs: IndexMap<Vec<String>, Points>,
}

impl<'a> Results<'a> {
    pub fn load(folder: &Path, design: &'a Design, subset: &Subset) -> Result<Self> {
        let mut series: Vec<Series> = design
            .places()
            .map(|place| Series {
                place,
                columns: HashMap::new(),
            })
            .collect();
        let mut scores: Vec<&str> = design
            .metrics
            .iter()
            .map(|metric| metric.name())
            .chain(["tests"])
            .collect();
        scores.extend(design.has_bounds().then_some("bound"));
        distribute(
            &folder.join(rows::RUNS),
            &rows::run_columns(design),
            &scores,
            design,
            &mut series,
        )?;
        distribute(
            &folder.join(rows::TIMINGS),
            &rows::timing_columns(),
            &rows::TIMES,
            design,
            &mut series,
        )?;
        series.retain(|series| subset.keeps(series.place));

        let (keys, counts) = rows::SUBJECT_COLUMNS.split_at(2);
        let subjects = Frame::read(folder.join(rows::SUBJECTS), &rows::SUBJECT_COLUMNS, counts)?;
        let counts: Vec<_> = counts
            .iter()
            .map(|name| subjects.numbers(name))
            .collect::<Result<_>>()?;
        let size = |row: usize| {
            let [tests, elements, covered] =
                [0, 1, 2].map(|column| counts[column][row].unwrap_or_default());
            Size {
                tests,
                elements,
                covered,
            }
        };
        let sizes = subjects
            .groups(keys)?
            .into_iter()
            .map(|(key, members)| (key, size(members[0])))
            .collect();
        let curves = points(&folder.join(rows::CURVES), &rows::CURVE_COLUMNS, 5)?;
        let climbs = match design.landscape {
            Some(_) => points(&folder.join(rows::LANDSCAPE), &rows::LANDSCAPE_COLUMNS, 3)?,
            None => IndexMap::new(),
        };
        Ok(Self {
            design,
            series,
            sizes,
            curves,
            climbs,
        })
    }

    pub fn size(&self, subject: &str, criterion: &str) -> Option<&Size> {
        lookup(&self.sizes, &[subject, criterion])
    }

    pub fn curve(
        &self,
        kind: &str,
        Place {
            cell,
            criterion,
            algorithm,
        }: Place,
    ) -> &[(f64, f64)] {
        lookup(
            &self.curves,
            &[
                kind,
                &cell.subject,
                &cell.suites,
                criterion,
                &algorithm.name,
            ],
        )
        .map_or(&[], Vec::as_slice)
    }

    pub fn example_curve(&self, example: &str, order: &[String]) -> &[(f64, f64)] {
        lookup(
            &self.curves,
            &[rows::EXAMPLE_CURVE, example, "", "", &order.join(" ")],
        )
        .map_or(&[], Vec::as_slice)
    }

    /// The climbs on the first suite of `series`, which share a cell and criterion, and the best
    /// score that any climb or run has there.
    pub fn landscape(&self, series: &[&Series]) -> Option<(&Points, f64)> {
        let (
            Place {
                cell, criterion, ..
            },
            landscape,
        ) = (series.first()?.place, self.design.landscape.as_ref()?);
        let climbs = lookup(&self.climbs, &[&cell.subject, &cell.suites, criterion])?;
        let metric = landscape.objective.metric().name();
        let runs = series.iter().flat_map(|series| {
            series
                .column(metric)
                .iter()
                .take(cell.repetitions)
                .flatten()
        });
        Some((
            climbs,
            climbs
                .iter()
                .map(|climb| &climb.0)
                .chain(runs)
                .copied()
                .reduce(f64::max)?,
        ))
    }
}

fn lookup<'a, T>(map: &'a IndexMap<Vec<String>, T>, key: &[&str]) -> Option<&'a T> {
    map.get(&key.iter().map(|&part| part.to_owned()).collect::<Vec<_>>())
}

/// Gives each series its `values` from a file that must hold each of the design's runs once.
fn distribute<'a>(
    path: &Path,
    columns: &[&str],
    values: &[&'a str],
    design: &Design,
    series: &mut [Series<'a>],
) -> Result<()> {
    let frame = Frame::read(
        path.into(),
        columns,
        &[&["suite", "repetition"], values].concat(),
    )?;
    if frame.height() as u128 != design.rows() {
        return Err(frame.damaged(format!(
            "it has {} rows, and the experiment {}",
            frame.height(),
            design.rows()
        )));
    }
    let groups: IndexMap<_, _> = frame
        .groups(&["subject", "suites", "criterion", "algorithm"])?
        .into_iter()
        .collect();
    let (suites, repetitions) = (frame.numbers("suite")?, frame.numbers("repetition")?);
    let numbers: Vec<_> = values
        .iter()
        .map(|name| frame.numbers(name))
        .collect::<Result<_>>()?;
    for series in series {
        let Place {
            cell,
            criterion,
            algorithm,
        } = series.place;
        let key = [
            cell.subject.as_str(),
            &cell.suites,
            criterion,
            &algorithm.name,
        ];
        let run = |&row: &usize| {
            [suites[row], repetitions[row]].map(|number| number.unwrap_or_default() as usize)
        };
        let mut members = lookup(&groups, &key).cloned().unwrap_or_default();
        members.sort_by_key(run);
        let planned = (1..=cell.count)
            .flat_map(|suite| (1..=cell.repetitions).map(move |again| [suite, again]));
        if !members.iter().map(run).eq(planned) {
            return Err(frame.damaged(format!(
                "runs of {} are missing or repeated",
                key.join(", ")
            )));
        }
        let picked = numbers
            .iter()
            .map(|column| members.iter().map(|&row| column[row]).collect());
        series.columns.extend(values.iter().copied().zip(picked));
    }
    Ok(())
}

/// The last two columns of a file, by its first `keys`.
fn points(path: &Path, columns: &[&str], keys: usize) -> Result<IndexMap<Vec<String>, Points>> {
    let axes = &columns[columns.len() - 2..];
    let frame = Frame::read(path.into(), columns, axes)?;
    let (xs, ys) = (frame.numbers(axes[0])?, frame.numbers(axes[1])?);
    let points = |members: Vec<usize>| {
        members
            .into_iter()
            .filter_map(|row| xs[row].zip(ys[row]))
            .collect()
    };
    Ok(frame
        .groups(&columns[..keys])?
        .into_iter()
        .map(|(key, members)| (key, points(members)))
        .collect())
}
