//! Turns rows into the text of the stored files.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use forerun_questions::Example;
use serde_json::json;

use crate::cells::CsvText;
use crate::design::{Design, SeriesKey};
use crate::dimension::{Dimension, KEY_COLUMNS};
use crate::error::{At, Result};
use crate::files::{self, CURVES, LANDSCAPE, ORDERS, RUNS, SUBJECTS, TIMINGS};
use crate::plan::{Plan, RowId};
use crate::record::{Climb, Record, Run, SavedOrder, Size};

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
    let is_wanted = |name: &&str| {
        (*name != LANDSCAPE || design.landscape.is_some()) && (*name != ORDERS || saves_orders)
    };
    files::ROWS.into_iter().filter(is_wanted).collect()
}

impl<'a> RowWriter<'a> {
    /// Starts each file with its header, and with all else that no run makes.
    pub fn new(folder: &Path, plan: &'a Plan, sizes: &[Size], saves_orders: bool) -> Result<Self> {
        let design = plan.design;
        let mut writer = Self {
            plan,
            factors: design.factor_columns(),
            has_bounds: design.has_bounds(),
            folder: folder.to_owned(),
            files: BTreeMap::new(),
        };
        for name in names(design, saves_orders) {
            let path = folder.join(name);
            writer.files.insert(
                name,
                (
                    BufWriter::new(File::create(&path).at(&path)?),
                    CsvText::default(),
                ),
            );
        }
        writer.csv(RUNS).texts(design.run_columns()).end_row();
        writer
            .csv(TIMINGS)
            .texts(Design::timing_columns())
            .end_row();
        writer.csv(CURVES).texts(files::CURVE_COLUMNS).end_row();
        writer.csv(SUBJECTS).texts(files::SUBJECT_COLUMNS).end_row();
        if design.landscape.is_some() {
            writer
                .csv(LANDSCAPE)
                .texts(files::LANDSCAPE_COLUMNS)
                .end_row();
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
        let cell = &self.plan.design.cells[row.cell];
        let key = SeriesKey {
            cell,
            criterion: &cell.criteria[row.criterion],
            algorithm: &self.plan.design.algorithms[row.slot],
        };
        for name in [RUNS, TIMINGS] {
            let csv = self
                .csv(name)
                .texts([&cell.subject, &cell.group, &cell.suites]);
            csv.count(cell.suite_number(row.suite))
                .count(row.repetition + 1);
            csv.texts([key.criterion, &key.algorithm.name])
                .count(run.tests);
        }
        self.csv(TIMINGS)
            .number(run.seconds)
            .count(run.evaluations)
            .end_row();
        self.write_scores(key, run);

        let curve_keys = [
            &cell.subject,
            &cell.suites,
            key.criterion,
            &key.algorithm.name,
        ];
        if self.plan.is_first_run(row) {
            self.write_curve(files::COVERAGE_CURVE, curve_keys, &run.coverage);
        }
        match run
            .convergence
            .as_ref()
            .filter(|_| self.plan.is_traced(row))
        {
            // A row without a point keeps the next run's curve from passing for this one's.
            Some(points) if points.is_empty() => self.write_curve(
                files::CONVERGENCE_CURVE,
                curve_keys,
                &[(f64::NAN, f64::NAN)],
            ),
            Some(points) => self.write_curve(files::CONVERGENCE_CURVE, curve_keys, points),
            None => {}
        }
        run.order
            .as_ref()
            .map_or(Ok(()), |order| self.write_order(row, key, order))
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

    fn write_order(&mut self, row: RowId, key: SeriesKey, saved: &SavedOrder) -> Result<()> {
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
        let order = [
            ("members", json!(saved.members)),
            ("order", json!(saved.order)),
        ];
        let line: serde_json::Value = KEY_COLUMNS.into_iter().zip(values).chain(order).collect();
        writeln!(file, "{line}").at(&self.folder.join(ORDERS))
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
        for (climb, number) in climbs.iter().zip(1..) {
            let csv = self.csv(LANDSCAPE).texts([
                &cell.subject,
                &cell.suites,
                &cell.criteria[row.criterion],
            ]);
            csv.count(number)
                .number(climb.score)
                .count(climb.optimum)
                .end_row();
        }
    }

    /// Writes out each text of at least this size.
    fn flush(&mut self, least_size: usize) -> Result<()> {
        for (name, (file, csv)) in self
            .files
            .iter_mut()
            .filter(|(_, (_, csv))| csv.size() >= least_size)
        {
            file.write_all(&std::mem::take(csv).into_bytes())
                .at(&self.folder.join(name))?;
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
