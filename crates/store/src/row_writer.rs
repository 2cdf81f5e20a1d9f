//! Turns rows into the text of the stored files.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use forerun_model::Task;
use forerun_questions::Example;
use serde_json::{Map, Value, json};

use crate::csv_text::CsvText;
use crate::design::{Design, SeriesKey};
use crate::dimension::{Dimension, KEY_COLUMNS};
use crate::error::{At, Result};
use crate::files::{self, CURVES, FRONTS, LANDSCAPE, ORDERS, RUNS, SUBJECTS, TIMINGS};
use crate::plan::{Plan, RowId};
use crate::record::{Climb, Record, Run, SavedSolution, SubjectSize};

/// How much text is gathered before it goes to its file.
const BUFFER: usize = 1 << 16;

pub struct RowWriter<'a> {
    plan: &'a Plan<'a>,
    factors: Vec<&'a str>,
    has_bounds: bool,
    folder: PathBuf,
    files: BTreeMap<&'static str, (BufWriter<File>, CsvText)>,
}

/// The files that hold a design's rows.
pub fn names(design: &Design, saves_orders: bool) -> Vec<&'static str> {
    let is_wanted = |&name: &&str| match name {
        LANDSCAPE => design.landscape.is_some(),
        FRONTS => design.task == Task::Front,
        ORDERS => saves_orders,
        _ => true,
    };
    files::ROWS.into_iter().filter(is_wanted).collect()
}

impl<'a> RowWriter<'a> {
    /// Starts each file with its header, and with all else that no run makes.
    pub fn new(
        folder: &Path,
        plan: &'a Plan,
        sizes: &[SubjectSize],
        saves_orders: bool,
    ) -> Result<Self> {
        let design = plan.design;
        let mut writer = Self {
            plan,
            factors: design.factor_columns(),
            has_bounds: design.has_bounds(),
            folder: folder.to_owned(),
            files: BTreeMap::new(),
        };
        for name in names(design, saves_orders) {
            let (path, mut csv) = (folder.join(name), CsvText::default());
            if name != ORDERS {
                csv.texts(design.columns(name)).end_row();
            }
            let file = BufWriter::new(File::create(&path).at(&path)?);
            writer.files.insert(name, (file, csv));
        }
        for size in sizes {
            let row = writer.csv(SUBJECTS).texts([&size.subject, &size.criterion]);
            row.count(size.tests)
                .count(size.elements)
                .count(size.covered)
                .end_row();
        }
        for example in &design.questions.examples {
            writer.write_example(example);
        }
        Ok(writer)
    }

    fn csv(&mut self, name: &str) -> &mut CsvText {
        &mut self
            .files
            .get_mut(name)
            .expect("the design has this file")
            .1
    }

    pub fn write(&mut self, row: RowId, record: &Record) -> Result<()> {
        match record {
            Record::Run(run) => self.write_run(row, run)?,
            Record::Climbs(climbs) => self.write_climbs(row, climbs),
        }
        self.flush(BUFFER)
    }

    fn write_run(&mut self, row: RowId, run: &Run) -> Result<()> {
        let key = self.plan.key(row);
        let cell = key.cell;
        self.write_keys(TIMINGS, row)
            .count(run.tests)
            .number(run.seconds)
            .count(run.evaluations)
            .end_row();
        self.write_keys(RUNS, row).count(run.tests);
        self.write_scores(key, run);
        let has_size = self.plan.design.front_keys() == KEY_COLUMNS.len();
        for point in &run.front {
            let csv = self.write_keys(FRONTS, row);
            if has_size {
                csv.count(run.tests);
            }
            for &share in point {
                csv.number(share);
            }
            csv.end_row();
        }

        let algorithm = &key.algorithm.name;
        let curve_keys = [&cell.subject, &cell.suites, key.criterion, algorithm];
        if self.plan.is_first_run(row) {
            self.write_curve(files::COVERAGE_CURVE, curve_keys, &run.coverage);
        }
        if let Some(points) = &run.convergence
            && self.plan.is_traced(row)
        {
            // An empty curve gets an empty row. A reader would otherwise take the next run's curve.
            let blank = vec![(f64::NAN, f64::NAN)];
            let points = if points.is_empty() { &blank } else { points };
            self.write_curve(files::CONVERGENCE_CURVE, curve_keys, points);
        }
        let saved = run.saved.as_ref();
        saved.map_or(Ok(()), |saved| self.write_solution(row, key, saved))
    }

    /// Starts a row with the keys that name a run.
    fn write_keys(&mut self, name: &str, row: RowId) -> &mut CsvText {
        let SeriesKey {
            cell,
            criterion,
            algorithm,
        } = self.plan.key(row);
        self.csv(name)
            .texts([&cell.subject, &cell.group, &cell.suites])
            .count(cell.suite_number(row.suite))
            .count(row.repetition + 1)
            .texts([criterion, &algorithm.name])
    }

    fn write_scores(&mut self, key: SeriesKey, run: &Run) {
        let factors: Vec<&str> = self
            .factors
            .iter()
            .map(|factor| key.value(Dimension::Factor(factor)).unwrap_or_default())
            .collect();
        let has_bounds = self.has_bounds;
        let csv = self.csv(RUNS);
        for &score in &run.scores {
            csv.number(score);
        }
        csv.texts(factors);
        if has_bounds {
            csv.number(run.bound.and_then(|bound| bound.score));
            csv.text(
                run.bound
                    .map_or("", |bound| files::PROOFS[usize::from(bound.is_proven)]),
            );
        }
        csv.end_row();
    }

    fn write_solution(&mut self, row: RowId, key: SeriesKey, saved: &SavedSolution) -> Result<()> {
        let Some((file, _)) = self.files.get_mut(ORDERS) else {
            return Ok(());
        };
        let values = [
            json!(key.cell.subject),
            json!(key.cell.group),
            json!(key.cell.suites),
            json!(key.cell.suite_number(row.suite)),
            json!(row.repetition + 1),
            json!(key.criterion),
            json!(key.algorithm.name),
            json!(saved.members.len()),
        ];
        let mut line: Map<_, _> = KEY_COLUMNS
            .map(String::from)
            .into_iter()
            .zip(values)
            .collect();
        if let Value::Object(saved) = json!(saved) {
            line.extend(saved);
        }
        writeln!(file, "{}", Value::from(line)).at(&self.folder.join(ORDERS))
    }

    fn write_curve(&mut self, kind: &str, keys: [&str; 4], points: &[(f64, f64)]) {
        for &(x, y) in points {
            self.csv(CURVES)
                .text(kind)
                .texts(keys)
                .number(x)
                .number(y)
                .end_row();
        }
    }

    fn write_example(&mut self, example: &Example) {
        for (names, curve) in example.orders.iter().zip(example.curves()) {
            self.write_curve(
                files::EXAMPLE_CURVE,
                [&example.name, "", "", &names.join(" ")],
                &curve,
            );
        }
    }

    fn write_climbs(&mut self, row: RowId, climbs: &[Climb]) {
        let cell = &self.plan.design.cells[row.cell];
        let keys: [&str; 3] = [&cell.subject, &cell.suites, &cell.criteria[row.criterion]];
        for (climb, number) in climbs.iter().zip(1..) {
            self.csv(LANDSCAPE)
                .texts(keys)
                .count(number)
                .number(climb.score)
                .count(climb.optimum)
                .end_row();
        }
    }

    /// Writes out each text of at least this size.
    fn flush(&mut self, least_size: usize) -> Result<()> {
        for (name, (file, csv)) in &mut self.files {
            if csv.size() >= least_size {
                let bytes = std::mem::take(csv).into_bytes();
                file.write_all(&bytes).at(&self.folder.join(name))?;
            }
        }
        Ok(())
    }

    /// Returns the files' names.
    pub fn finish(mut self) -> Result<Vec<&'static str>> {
        self.flush(0)?;
        for (name, (file, _)) in &mut self.files {
            file.flush()
                .and_then(|()| file.get_ref().sync_all())
                .at(&self.folder.join(name))?;
        }
        Ok(self.files.into_keys().collect())
    }
}
