//! Tables with one result in each row: forerun's own, RETECS's, COLEMAN's, RTPTorrent's and RT-CI's.

use std::path::Path;

use forerun_wording::quoted;

use super::builder::HistoryBuilder;
use super::columns::Columns;
use super::verdicts::check_rivals;
use crate::decimals::{DecimalMark, MarkEvidence};
use crate::error::{InFile, Problem, Result, invalid};
use crate::features::is_named;
use crate::table::{Row, Table, Unit};

/// Durations, which wait until the table has shown its decimal mark.
struct Durations {
    unit: Unit,
    evidence: MarkEvidence,
    /// A build, a position in it, and the duration under either mark.
    waiting: Vec<(usize, usize, [Option<f64>; 2])>,
    negative: usize,
}

impl Durations {
    fn new(unit: Unit) -> Self {
        Self {
            unit,
            evidence: MarkEvidence::default(),
            waiting: Vec::new(),
            negative: 0,
        }
    }

    fn add(
        &mut self,
        text: &str,
        build: usize,
        position: usize,
        builder: &mut HistoryBuilder,
    ) -> Result<(), Problem> {
        if let Some(value) = self.evidence.proven().and_then(|mark| mark.read(text)) {
            builder.set_seconds(build, position, self.in_seconds(Some(value)));
            return Ok(());
        }
        match [DecimalMark::Point, DecimalMark::Comma].map(|mark| mark.read(text)) {
            [None, None] if text.is_empty() => return Ok(()),
            [None, None] => {
                return Err(invalid!(
                    "the duration {} is not a number: write one without a unit",
                    quoted(text)
                ));
            }
            [point, comma] if point == comma => {
                builder.set_seconds(build, position, self.in_seconds(point))
            }
            readings => self.waiting.push((build, position, readings)),
        }
        self.evidence.see(text);
        Ok(())
    }

    /// Some runners write a negative time for a test that they did not time.
    fn in_seconds(&mut self, value: Option<f64>) -> Option<f64> {
        self.negative += usize::from(value? < 0.0);
        let value = value.filter(|value| *value >= 0.0)?;
        Some(self.unit.in_seconds(value))
    }

    fn finish(&mut self, trusts_point: bool, builder: &mut HistoryBuilder) -> Result<(), Problem> {
        let mark = self.evidence.mark(trusts_point)?;
        for (build, position, [point, comma]) in std::mem::take(&mut self.waiting) {
            let seconds = self.in_seconds(if mark == DecimalMark::Point {
                point
            } else {
                comma
            });
            builder.set_seconds(build, position, seconds);
        }
        Ok(())
    }
}

/// Returns what was set aside. The `known` tests, if there are any, decide which columns name a test.
pub fn read(
    table: Table,
    columns: &Columns,
    known: &[String],
    features: &[String],
    builder: &mut HistoryBuilder,
) -> Result<Vec<String>> {
    let path = Path::to_owned(table.path());
    let header = table.top().clone();
    let trusts_point = table.separator == b',';
    let mut used = columns.needed();
    let mut durations = Durations::new(columns.duration.map_or(Unit::SECOND, |(_, unit)| unit));
    let rivals = columns.verdict.rivals(&header);
    let mut test = Vec::new();
    let mut set_aside = table.for_each_row(true, |row| {
        row.check_columns(&used, &header)?;
        let build = builder.build(row.cell(columns.build))?;
        date_build(row, columns, build, builder);
        columns.test.identify(row, &mut test);
        let verdict = columns.verdict.verdict(row)?;
        check_rivals(verdict, &rivals, row, &header)?;
        let position = builder.add(build, &test, verdict, None)?;
        match position.zip(columns.duration) {
            Some((position, (column, _))) => {
                durations.add(&row.text(column), build, position, builder)
            }
            None => Ok(()),
        }
    })?;
    durations.finish(trusts_point, builder).in_file(&path)?;
    let names = columns.test.names(&builder.tests(), known);
    builder.rename_tests(&names.in_file(&path)?);
    let optional = [columns.date, columns.time_of_day, columns.label];
    used.extend(optional.into_iter().flatten());
    used.extend((0..header.width()).filter(|&column| is_named(header.cell(column), features)));
    set_aside.extend(header.describe_other_columns(&used));
    if durations.negative > 0 {
        set_aside.push(format!("{} durations below zero", durations.negative));
    }
    Ok(set_aside)
}

fn date_build(row: &Row, columns: &Columns, build: usize, builder: &mut HistoryBuilder) {
    if let Some(label) = columns.label {
        builder.chronology.add_label(build, &row.text(label));
    }
    if let Some(date) = columns.date {
        let mut date = row.text(date);
        if let Some(time) = columns.time_of_day {
            date = format!("{date} {}", row.text(time)).into();
        }
        builder.chronology.add_date(build, date.trim());
    }
}
