//! How a table says that a test passed or failed.

use forerun_model::Verdict;
use forerun_wording::quoted;

use crate::error::{Problem, ambiguous, invalid};
use crate::numbers::{Count, is_above_zero, is_bit};
use crate::table::Row;
use crate::table::headings::is_one_of;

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

/// Refuses a row in which one of the `rivals` has another verdict than the one that was `read`.
pub fn check_rivals(
    read: Verdict,
    rivals: &[usize],
    row: &Row,
    header: &Row,
) -> Result<(), Problem> {
    let differs = |&&column: &&usize| verdict(row.cell(column)).is_ok_and(|other| other != read);
    match rivals.iter().find(differs) {
        None => Ok(()),
        Some(&column) => Err(ambiguous!(
            "{} has {}, and another column has another verdict: keep only the test's own",
            header.describe_column(column),
            quoted(row.cell(column))
        )),
    }
}

const WORD_HEADINGS: [&str; 4] = ["verdict", "status", "result", "outcome"];
/// These are plainly the test's, where `status` may be the build's.
const OWN_WORD_HEADINGS: [&str; 4] = ["testverdict", "teststatus", "testresult", "testoutcome"];
const ERROR_HEADINGS: [&str; 4] = ["error", "errors", "errored", "iserror"];
const SKIPPED_HEADINGS: [&str; 4] = ["skipped", "skip", "skips", "isskipped"];

pub enum VerdictColumns {
    Words(usize),
    /// A column for each verdict, in which a 1 stands for it. The first must be filled in.
    Bits(Vec<(usize, Verdict)>),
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
                skipped: header
                    .column(&SKIPPED_HEADINGS)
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
        let bits = [
            (failed, Verdict::Failed),
            (passed, Verdict::Passed),
            (header.column(&ERROR_HEADINGS), Verdict::Failed),
            (header.column(&SKIPPED_HEADINGS), Verdict::Skipped),
        ];
        let bits = bits
            .into_iter()
            .filter_map(|(column, of_one)| Some((column?, of_one)));
        match header.column(&OWN_WORD_HEADINGS) {
            _ if is_rtptorrent => counts,
            _ if failed.or(passed).is_some() => Some(Self::Bits(bits.collect())),
            own => own
                .or(header.column(&WORD_HEADINGS))
                .map(Self::Words)
                .or(counts),
        }
    }

    /// The other columns that may as well hold the tests' verdicts.
    pub fn rivals(&self, header: &Row) -> Vec<usize> {
        let used = self.columns();
        let headings = match self {
            Self::Counts { .. } => &[][..],
            _ if header.column(&OWN_WORD_HEADINGS).is_some() => &OWN_WORD_HEADINGS,
            _ => &WORD_HEADINGS,
        };
        let is_rival =
            |column: &usize| !used.contains(column) && is_one_of(header.cell(*column), headings);
        (0..header.width()).filter(is_rival).collect()
    }

    pub fn columns(&self) -> Vec<usize> {
        match *self {
            Self::Words(column) => vec![column],
            Self::Bits(ref bits) => bits.iter().map(|(column, _)| *column).collect(),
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
            Self::Bits(ref bits) => {
                let (first, of_one) = bits[0];
                if !is_bit(row.cell(first)) || row.cell(first).is_empty() {
                    return verdict(row.cell(first));
                }
                let set = bits
                    .iter()
                    .find(|(column, _)| is_above_zero(row.cell(*column)) == Some(true));
                Ok(
                    set.map_or(failed_if(of_one == Verdict::Passed), |(_, verdict)| {
                        *verdict
                    }),
                )
            }
            Self::Words(column) => verdict(row.cell(column)),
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
