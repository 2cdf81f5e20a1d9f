//! Reads the stored files back into rows, and checks them against the plan.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader, Lines};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use csv::StringRecord;
use forerun_model::Task;

use crate::csv_text;
use crate::dimension::KEY_COLUMNS;
use crate::error::{At, Result, StoreError};
use crate::files::{self, CURVES, FRONTS, LANDSCAPE, ORDERS, RUNS, SUBJECTS, TIMINGS};
use crate::plan::{Plan, RowId};
use crate::record::{Bound, Climb, Points, Record, Run, SubjectSize};

/// A CSV file with one row in view.
struct Cursor {
    path: PathBuf,
    reader: csv::Reader<File>,
    /// Empty at the end.
    row: StringRecord,
}

impl Cursor {
    fn open(path: PathBuf, columns: &[&str]) -> Result<Self> {
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .from_reader(File::open(&path).at(&path)?);
        let mut cursor = Self {
            path,
            reader,
            row: StringRecord::new(),
        };
        cursor.advance()?;
        if !cursor.starts_with(columns) || cursor.row.len() != columns.len() {
            return Err(cursor.damaged(format!("its header is not `{}`", columns.join(","))));
        }
        cursor.advance()?;
        Ok(cursor)
    }

    fn advance(&mut self) -> Result<()> {
        match self.reader.read_record(&mut self.row) {
            Ok(true) => {}
            Ok(false) => self.row.clear(),
            Err(error) => return Err(self.damaged(error)),
        }
        Ok(())
    }

    fn damaged(&self, cause: impl Display) -> StoreError {
        StoreError::damaged(&self.path, cause)
    }

    fn wrong(&self, what: &str) -> StoreError {
        self.damaged(format!(
            "line {} has {what}",
            self.row.position().map_or(0, csv::Position::line)
        ))
    }

    fn starts_with(&self, names: &[&str]) -> bool {
        self.row.len() >= names.len()
            && self
                .row
                .iter()
                .zip(names)
                .all(|(cell, name)| csv_text::name(cell) == *name)
    }

    fn parse<T: FromStr>(&self, column: usize) -> Result<T> {
        self.row[column]
            .parse()
            .map_err(|_| self.wrong("a cell that is no number"))
    }

    fn finite(&self, column: usize) -> Result<f64> {
        let number = Some(self.parse(column)?).filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| self.wrong("a cell that is no number"))
    }

    fn score(&self, column: usize) -> Result<Option<f64>> {
        if self.row[column].is_empty() {
            return Ok(None);
        }
        let score: f64 = self.parse(column)?;
        // A file that is cut short may end in `0.`, which parses as a number.
        if !(0.0..=1.0).contains(&score) || self.row[column].ends_with('.') {
            return Err(self.wrong("a score that is not between 0 and 1"));
        }
        Ok(Some(score))
    }

    fn expect(&self, names: &[&str]) -> Result<()> {
        if self.starts_with(names) {
            return Ok(());
        }
        Err(self.damaged(format!(
            "the row of {} is missing or out of place",
            names.join(", ")
        )))
    }
}

pub fn read_sizes(folder: &Path) -> Result<Vec<SubjectSize>> {
    let mut cursor = Cursor::open(folder.join(SUBJECTS), &files::SUBJECT_COLUMNS)?;
    let mut sizes = Vec::new();
    while !cursor.row.is_empty() {
        let [subject, criterion] =
            [0, 1].map(|column| csv_text::name(&cursor.row[column]).to_owned());
        sizes.push(SubjectSize {
            subject,
            criterion,
            tests: cursor.parse(2)?,
            elements: cursor.parse(3)?,
            covered: cursor.parse(4)?,
        });
        cursor.advance()?;
    }
    Ok(sizes)
}

pub struct RowReader<'a> {
    plan: &'a Plan<'a>,
    has_bounds: bool,
    runs: Cursor,
    timings: Cursor,
    curves: Cursor,
    landscape: Option<Cursor>,
    fronts: Option<Cursor>,
    orders: Option<(PathBuf, Lines<BufReader<File>>)>,
}

impl<'a> RowReader<'a> {
    pub fn open(folder: &Path, plan: &'a Plan, reads_orders: bool) -> Result<Self> {
        let design = plan.design;
        let open = |name: &str| Cursor::open(folder.join(name), &design.columns(name));
        let mut curves = open(CURVES)?;
        while curves.starts_with(&[files::EXAMPLE_CURVE]) {
            curves.advance()?;
        }
        let (path, has_climbs) = (folder.join(ORDERS), design.landscape.is_some());
        let orders = reads_orders
            .then(|| File::open(&path).at(&path))
            .transpose()?;
        Ok(Self {
            plan,
            has_bounds: design.has_bounds(),
            runs: open(RUNS)?,
            timings: open(TIMINGS)?,
            curves,
            landscape: has_climbs.then(|| open(LANDSCAPE)).transpose()?,
            fronts: (design.task == Task::Front)
                .then(|| open(FRONTS))
                .transpose()?,
            orders: orders.map(|file| (path, BufReader::new(file).lines())),
        })
    }

    /// The rows must be asked for in the plan's order.
    pub fn read(&mut self, row: RowId) -> Result<Record> {
        if self.plan.is_landscape(row) {
            self.read_climbs(row).map(Record::Climbs)
        } else {
            self.read_run(row).map(Record::Run)
        }
    }

    fn read_run(&mut self, row: RowId) -> Result<Run> {
        let key = self.plan.key(row);
        let (cell, criterion, algorithm) = (key.cell, key.criterion, &*key.algorithm.name);
        let [suite, repetition] =
            [cell.suite_number(row.suite), row.repetition + 1].map(|number| number.to_string());
        let keys = [
            &cell.subject,
            &cell.group,
            &cell.suites,
            &suite,
            &repetition,
            criterion,
            algorithm,
        ];
        self.runs.expect(&keys)?;
        self.timings.expect(&keys)?;

        let first_value = KEY_COLUMNS.len();
        let mut run = Run {
            tests: self.runs.parse(first_value - 1)?,
            seconds: self.timings.parse(first_value)?,
            evaluations: self.timings.parse(first_value + 1)?,
            bound: self.read_bound()?,
            front: self.read_front(&keys)?,
            ..Run::default()
        };
        if !(run.seconds.is_finite() && run.seconds >= 0.0) {
            return Err(self.timings.wrong("a time below zero"));
        }
        for (metric, column) in self.plan.design.metrics.iter().zip(first_value..) {
            run.scores
                .push(if metric.is_share() || self.runs.row[column].is_empty() {
                    self.runs.score(column)?
                } else if metric.is_count() {
                    Some(self.runs.parse::<u32>(column)?.into())
                } else {
                    Some(self.runs.finite(column)?)
                });
        }
        self.runs.advance()?;
        self.timings.advance()?;

        let curve_keys =
            |kind| -> [&str; 5] { [kind, &cell.subject, &cell.suites, criterion, algorithm] };
        if self.plan.is_first_run(row) {
            run.coverage = self
                .read_curve(&curve_keys(files::COVERAGE_CURVE), false)?
                .unwrap_or_default();
        }
        if self.plan.is_traced(row) {
            run.convergence = self.read_curve(&curve_keys(files::CONVERGENCE_CURVE), true)?;
        }
        if let Some((path, lines)) = &mut self.orders {
            let line = lines.next().transpose().at(path)?.unwrap_or_default();
            run.saved = Some(
                serde_json::from_str(&line).map_err(|error| StoreError::damaged(path, error))?,
            );
        }
        Ok(run)
    }

    fn read_front(&mut self, keys: &[&str]) -> Result<Vec<Vec<f64>>> {
        let mut points = Vec::new();
        while let Some(cursor) = self
            .fronts
            .as_mut()
            .filter(|cursor| cursor.starts_with(keys))
        {
            let share = |column| {
                cursor
                    .score(column)?
                    .ok_or_else(|| cursor.wrong("an empty cell"))
            };
            let shares = (self.plan.design.front_keys()..cursor.row.len()).map(share);
            points.push(shares.collect::<Result<_>>()?);
            cursor.advance()?;
        }
        Ok(points)
    }

    fn read_bound(&self) -> Result<Option<Bound>> {
        let proof = self.runs.row.len() - 1;
        if !self.has_bounds || self.runs.row[proof].is_empty() {
            return Ok(None);
        }
        let position = files::PROOFS
            .iter()
            .position(|word| *word == &self.runs.row[proof]);
        let is_proven =
            position.ok_or_else(|| self.runs.wrong("an unknown word for a proof"))? == 1;
        Ok(Some(Bound {
            score: self.runs.score(proof - 1)?,
            is_proven,
        }))
    }

    fn read_curve(&mut self, keys: &[&str], must_rise: bool) -> Result<Option<Points>> {
        if !self.curves.starts_with(keys) {
            return Ok(None);
        }
        let (x, y) = (keys.len(), keys.len() + 1);
        if self.curves.row[x].is_empty() {
            self.curves.advance()?;
            return Ok(Some(Points::new()));
        }
        let mut points = Points::new();
        while self.curves.starts_with(keys) && !self.curves.row[x].is_empty() {
            let point: (f64, f64) = (
                self.curves.parse(x)?,
                self.curves.score(y)?.unwrap_or_default(),
            );
            if must_rise && points.last().is_some_and(|last| last.0 >= point.0) {
                break;
            }
            points.push(point);
            self.curves.advance()?;
        }
        Ok(Some(points))
    }

    fn read_climbs(&mut self, row: RowId) -> Result<Vec<Climb>> {
        let design = self.plan.design;
        let cell = &design.cells[row.cell];
        let mut climbs = Vec::new();
        if let Some((cursor, landscape)) = self.landscape.as_mut().zip(design.landscape.as_ref()) {
            for _ in 0..landscape.climbs {
                cursor.expect(&[&cell.subject, &cell.suites, &cell.criteria[row.criterion]])?;
                climbs.push(Climb {
                    score: cursor.score(4)?,
                    optimum: cursor.parse(5)?,
                });
                cursor.advance()?;
            }
        }
        Ok(climbs)
    }

    /// Refuses files that hold more than the plan.
    pub fn finish(self) -> Result<()> {
        let cursors = [&self.runs, &self.timings, &self.curves]
            .into_iter()
            .chain(&self.landscape)
            .chain(&self.fronts);
        cursors
            .into_iter()
            .find(|cursor| !cursor.row.is_empty())
            .map_or(Ok(()), |cursor| Err(cursor.wrong("a row too many")))
    }
}
