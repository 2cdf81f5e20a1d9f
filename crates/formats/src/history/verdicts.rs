//! How a table says that a test passed or failed.

use forerun_model::Verdict;

use crate::error::{Problem, invalid};
use crate::numbers::{Count, is_above_zero, is_bit};
use crate::table::Row;
use crate::wording::quoted;

const WORDS: [(Verdict, &[&str]); 3] = [
    (
        Verdict::Passed,
        &[
            "pass",
            "passed",
            "p",
            "ok",
            "success",
            "successful",
            "succeeded",
            "xfail",
            "xfailed",
            "xpassed",
        ],
    ),
    (
        Verdict::Failed,
        &[
            "fail",
            "failed",
            "f",
            "failure",
            "error",
            "errored",
            "broken",
            "crashed",
            "timeout",
            "timed out",
        ],
    ),
    (
        Verdict::Skipped,
        &[
            "skip", "skipped", "s", "ignored", "disabled", "pending", "notrun", "not run",
        ],
    ),
];

pub fn verdict(cell: &[u8]) -> Result<Verdict, Problem> {
    let is_cell = |word: &&str| cell.eq_ignore_ascii_case(word.as_bytes());
    match WORDS.iter().find(|(_, words)| words.iter().any(is_cell)) {
        Some((verdict, _)) => Ok(*verdict),
        None => Err(invalid!(
            "{} is no known verdict: write `passed`, `failed` or `skipped`, or head a column of \
             0 and 1 `failed` or `passed`",
            quoted(cell)
        )),
    }
}

pub enum VerdictColumns {
    Words(usize),
    /// The verdict that a 1 stands for.
    Bits(usize, Verdict),
    /// RTPTorrent and RT-CI count the methods of a class.
    Counts {
        failures: usize,
        errors: Option<usize>,
        /// How many were skipped, and how many there are.
        skipped: Option<[usize; 2]>,
    },
}

impl VerdictColumns {
    pub fn of(header: &Row) -> Option<Self> {
        let column = |heading: &str| header.column(&[heading]);
        let counts = header
            .column(&["currentfailures", "failures"])
            .map(|failures| Self::Counts {
                failures,
                errors: column("errors"),
                skipped: column("skipped")
                    .zip(header.column(&["count", "tests"]))
                    .map(<[usize; 2]>::from),
            });
        let is_rtptorrent = ["count", "failures", "errors", "skipped"]
            .into_iter()
            .all(|heading| column(heading).is_some());
        let is_retecs = column("name").is_some() && header.column(&["cycle", "buildid"]).is_some();
        let failed = column("verdict")
            .filter(|_| is_retecs)
            .or_else(|| header.column(&["failed", "fail", "isfailed"]));
        let passed = header.column(&["passed", "pass", "ispassed"]);
        let words = header.column(&["verdict", "status", "result", "outcome"]);
        match (failed, passed, words) {
            _ if is_rtptorrent => counts,
            (Some(column), ..) => Some(Self::Bits(column, Verdict::Failed)),
            (_, Some(column), _) => Some(Self::Bits(column, Verdict::Passed)),
            (.., Some(column)) => Some(Self::Words(column)),
            _ => counts,
        }
    }

    pub fn columns(&self) -> Vec<usize> {
        match *self {
            Self::Words(column) | Self::Bits(column, _) => vec![column],
            Self::Counts {
                failures,
                errors,
                skipped,
            } => {
                let mut columns = vec![failures];
                columns.extend(errors);
                columns.extend(skipped.into_iter().flatten());
                columns
            }
        }
    }

    pub fn verdict(&self, row: &Row) -> Result<Verdict, Problem> {
        let count = |column: usize| match Count::read(row.cell(column)) {
            Some(Count::Whole(count)) if !row.cell(column).starts_with(b"-") => Ok(count),
            _ => Err(invalid!("{} is not a count", quoted(row.cell(column)))),
        };
        let failed_if = |has_failed| {
            if has_failed {
                Verdict::Failed
            } else {
                Verdict::Passed
            }
        };
        match *self {
            Self::Bits(column, of_one)
                if is_bit(row.cell(column)) && !row.cell(column).is_empty() =>
            {
                let is_one = is_above_zero(row.cell(column)) == Some(true);
                Ok(failed_if(is_one == (of_one == Verdict::Failed)))
            }
            Self::Words(column) | Self::Bits(column, _) => verdict(row.cell(column)),
            Self::Counts {
                failures,
                errors,
                skipped,
            } => {
                let has_failed = count(failures)?.max(errors.map_or(Ok(0), count)?) > 0;
                if let Some([skipped, all]) = skipped.filter(|_| !has_failed)
                    && count(skipped)? > 0
                    && count(skipped)? >= count(all)?
                {
                    return Ok(Verdict::Skipped);
                }
                Ok(failed_if(has_failed))
            }
        }
    }
}
