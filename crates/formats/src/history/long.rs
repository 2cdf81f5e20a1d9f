//! Tables with one result in each row: forerun's own, RETECS's, COLEMAN's and RTPTorrent's.

use std::path::Path;

use forerun_model::Verdict;

use super::builder::{BuildOrder, HistoryBuilder};
use super::verdicts::verdict;
use crate::decimals::{DecimalMark, MarkEvidence};
use crate::error::{InFile, Problem, Result, ambiguous, invalid};
use crate::numbers::{is_above_zero, is_bit, whole};
use crate::table::headings::Role;
use crate::table::{Row, Table};
use crate::wording::quoted;

/// Of several in one table, the earliest here is the build.
pub const BUILD_HEADINGS: [&str; 10] = [
    "build",
    "buildid",
    "buildnumber",
    "buildno",
    "travisjobid",
    "trbuildid",
    "trjobid",
    "jobid",
    "cycle",
    "runid",
];

pub struct Columns {
    build: usize,
    test: usize,
    verdict: VerdictColumns,
    duration: Option<usize>,
}

enum VerdictColumns {
    Words(usize),
    /// The verdict that a 1 stands for.
    Bits(usize, Verdict),
    /// RTPTorrent counts the methods of a class.
    Counts {
        count: usize,
        failures: usize,
        errors: usize,
        skipped: usize,
    },
}

impl Columns {
    /// `None` if the header is not that of such a table.
    pub fn of(header: &Row) -> Result<Option<Self>, Problem> {
        let column = |heading: &str| header.column(&[heading]);
        let is_retecs = column("name").is_some() && header.column(&["cycle", "buildid"]).is_some();
        let verdict = match ["count", "failures", "errors", "skipped"].map(column) {
            [Some(count), Some(failures), Some(errors), Some(skipped)] => {
                Some(VerdictColumns::Counts {
                    count,
                    failures,
                    errors,
                    skipped,
                })
            }
            _ => column("verdict")
                .filter(|_| is_retecs)
                .or_else(|| header.column(&["failed", "fail", "isfailed"]))
                .map(|column| VerdictColumns::Bits(column, Verdict::Failed))
                .or_else(|| {
                    header
                        .column(&["passed", "pass", "ispassed"])
                        .map(|column| VerdictColumns::Bits(column, Verdict::Passed))
                })
                .or_else(|| {
                    header
                        .column(&["verdict", "status", "result", "outcome"])
                        .map(VerdictColumns::Words)
                }),
        };
        let (Some(build), Some(test), Some(verdict)) = (
            header.column(&BUILD_HEADINGS),
            header.test_column(),
            verdict,
        ) else {
            return Ok(None);
        };
        let roles = header.roles();
        let times: Vec<usize> = (0..roles.len())
            .filter(|&column| roles[column] == Role::Time)
            .collect();
        let duration = match (column("duration"), &times[..]) {
            (None, [one, other, ..]) => {
                let (one, other) = (quoted(header.cell(*one)), quoted(header.cell(*other)));
                return Err(ambiguous!(
                    "both {one} and {other} may be the duration: head one `duration`"
                ));
            }
            (duration, _) => duration.or(times.first().copied()),
        };
        Ok(Some(Self {
            build,
            test,
            verdict,
            duration,
        }))
    }

    fn used(&self) -> Vec<usize> {
        let verdict = match self.verdict {
            VerdictColumns::Words(column) | VerdictColumns::Bits(column, _) => vec![column],
            VerdictColumns::Counts {
                count,
                failures,
                errors,
                skipped,
            } => vec![count, failures, errors, skipped],
        };
        [self.build, self.test]
            .into_iter()
            .chain(self.duration)
            .chain(verdict)
            .collect()
    }

    pub fn build_order(&self) -> BuildOrder {
        match self.verdict {
            VerdictColumns::Counts { .. } => BuildOrder::ById,
            _ => BuildOrder::UnlessFalling,
        }
    }

    fn verdict(&self, row: &Row) -> Result<Verdict, Problem> {
        let number = |column: usize| {
            whole(row.cell(column))
                .ok_or_else(|| invalid!("{} is not a count", quoted(row.cell(column))))
        };
        match self.verdict {
            VerdictColumns::Bits(column, of_one)
                if is_bit(row.cell(column)) && !row.cell(column).is_empty() =>
            {
                let is_failure =
                    (is_above_zero(row.cell(column)) == Some(true)) == (of_one == Verdict::Failed);
                Ok(if is_failure {
                    Verdict::Failed
                } else {
                    Verdict::Passed
                })
            }
            VerdictColumns::Words(column) | VerdictColumns::Bits(column, _) => {
                verdict(row.cell(column))
            }
            VerdictColumns::Counts {
                count,
                failures,
                errors,
                skipped,
            } => Ok(
                match (number(failures)?, number(errors)?, number(skipped)?) {
                    (0, 0, skipped) if skipped > 0 && skipped >= number(count)? => Verdict::Skipped,
                    (0, 0, _) => Verdict::Passed,
                    _ => Verdict::Failed,
                },
            ),
        }
    }
}

/// Durations, which wait until the table has shown its decimal mark.
#[derive(Default)]
struct Durations {
    evidence: MarkEvidence,
    /// A build, a position in it, and the duration under either mark.
    waiting: Vec<(usize, usize, [Option<f64>; 2])>,
    negative: usize,
}

impl Durations {
    fn add(
        &mut self,
        text: &str,
        build: usize,
        position: usize,
        builder: &mut HistoryBuilder,
    ) -> Result<(), Problem> {
        if let Some(seconds) = self.evidence.proven().and_then(|mark| mark.read(text)) {
            builder.set_seconds(build, position, self.unless_negative(Some(seconds)));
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
                builder.set_seconds(build, position, self.unless_negative(point))
            }
            readings => self.waiting.push((build, position, readings)),
        }
        self.evidence.see(text);
        Ok(())
    }

    /// Some runners write a negative time for a test that they did not time.
    fn unless_negative(&mut self, seconds: Option<f64>) -> Option<f64> {
        self.negative += usize::from(seconds.is_some_and(|seconds| seconds < 0.0));
        seconds.filter(|seconds| *seconds >= 0.0)
    }

    fn finish(&mut self, trusts_point: bool, builder: &mut HistoryBuilder) -> Result<(), Problem> {
        let mark = self.evidence.mark(trusts_point)?;
        for (build, position, [point, comma]) in std::mem::take(&mut self.waiting) {
            let seconds = self.unless_negative(if mark == DecimalMark::Point {
                point
            } else {
                comma
            });
            builder.set_seconds(build, position, seconds);
        }
        Ok(())
    }
}

/// Returns what was set aside.
pub fn read(table: Table, columns: &Columns, builder: &mut HistoryBuilder) -> Result<Vec<String>> {
    let path = Path::to_owned(table.path());
    let header = table.top().clone();
    let trusts_point = table.separator == b',';
    let used = columns.used();
    let least_width = used.iter().max().map_or(0, |last| last + 1);
    let width = header.width();
    let mut durations = Durations::default();
    let mut set_aside = table.for_each_row(true, |row| {
        row.check_width(least_width, width)?;
        let build = builder.build(row.cell(columns.build))?;
        let position = builder.add(build, row.cell(columns.test), columns.verdict(row)?, None)?;
        match position.zip(columns.duration) {
            Some((position, column)) => durations.add(&row.text(column), build, position, builder),
            None => Ok(()),
        }
    })?;
    durations.finish(trusts_point, builder).in_file(&path)?;
    for column in (0..width).filter(|column| !used.contains(column)) {
        set_aside.push(header.describe_column(column));
    }
    if durations.negative > 0 {
        set_aside.push(format!("{} durations below zero", durations.negative));
    }
    Ok(set_aside)
}
