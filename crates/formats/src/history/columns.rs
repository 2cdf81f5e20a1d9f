//! What each column holds in a table with one result in each row.

use forerun_wording::quoted;

use super::verdicts::VerdictColumns;
use crate::dates::{is_date, is_time_of_day};
use crate::error::{Problem, ambiguous};
use crate::table::headings::{is_one_of, words_of};
use crate::table::{DurationHeading, Row, Table, TestColumns, Unit};

/// If a table has several of these headings, the one that is listed first here names the build.
pub const BUILD_HEADINGS: [&str; 13] = [
    "build",
    "buildid",
    "buildnumber",
    "buildno",
    "travisjobid",
    "trbuildid",
    "trjobid",
    "cycle",
    "runid",
    "cycleid",
    "runnumber",
    "pipelineid",
    "jobid",
];
/// These order builds that have no date, and whose ids do not.
const LABEL_HEADINGS: [&str; 6] = [
    "buildnumber",
    "buildno",
    "runnumber",
    "commitdate",
    "committimestamp",
    "committedat",
];
const DATE_WORDS: &str = "date datetime timestamp at";
/// With any other word, as in `last_failure_date`, a heading is not about when the build ran.
const OTHER_WORDS_OF_DATES: &str = "time stamp day when start started end ended finish finished \
    created completed executed execution ran run build job cycle pipeline test ci on of utc ms \
    updated recorded triggered workflow gh";

pub struct Columns {
    pub build: usize,
    pub test: TestColumns,
    pub verdict: VerdictColumns,
    pub duration: Option<(usize, Unit)>,
    pub date: Option<usize>,
    pub time_of_day: Option<usize>,
    pub label: Option<usize>,
}

impl Columns {
    /// `None` if the header is not that of such a table.
    pub fn of(table: &Table) -> Result<Option<Self>, Problem> {
        let header = table.top();
        let (Some(build), Some(test), Some(verdict)) = (
            header.column(&BUILD_HEADINGS),
            TestColumns::of(header, None),
            VerdictColumns::of(header),
        ) else {
            return Ok(None);
        };
        let date = date_column(table, build);
        let duration = duration_column(table)?;
        if let Some((_, unit)) = duration {
            unit.check_against(table)?;
        }
        let time_of_day = header.column(&["time", "starttime"]).filter(|&column| {
            date.is_some_and(|date| {
                !table
                    .body()
                    .iter()
                    .any(|row| row.cell(date).contains(&b':'))
            }) && duration.is_none_or(|(duration, _)| duration != column)
                && holds_only(table, column, is_time_of_day)
        });
        let mut labels = LABEL_HEADINGS.iter().filter_map(|it| header.column(&[it]));
        Ok(Some(Self {
            build,
            test,
            verdict,
            duration,
            date,
            time_of_day,
            label: labels.find(|&label| label != build),
        }))
    }

    /// Those that every row must have.
    pub fn needed(&self) -> Vec<usize> {
        let mut columns = self.verdict.columns();
        columns.push(self.build);
        columns.extend(self.test.columns());
        columns.extend(self.duration.map(|(column, _)| column));
        columns
    }
}

/// Whether the first rows have such values in the column, and no others.
fn holds_only(table: &Table, column: usize, is_such: fn(&str) -> bool) -> bool {
    let is_value = |row: &&Row| !row.cell(column).is_empty() && !row.has_cells_of(table.top());
    let mut rows = table.body().iter().filter(is_value).peekable();
    rows.peek().is_some() && rows.all(|row| is_such(&row.text(column)))
}

fn date_column(table: &Table, build: usize) -> Option<usize> {
    let is_in = |list: &str, word: &String| list.split_whitespace().any(|known| known == word);
    let mut unread = None;
    for column in (0..table.top().width()).filter(|&column| column != build) {
        let words = words_of(table.top().cell(column));
        let fits = |word| is_in(DATE_WORDS, word) || is_in(OTHER_WORDS_OF_DATES, word);
        let is_id = is_one_of(table.top().cell(column), &["test", "job", "run", "cycle"]);
        if words.is_empty() || is_id || !words.iter().all(fits) {
            continue;
        }
        if holds_only(table, column, is_date) {
            return Some(column);
        }
        if words.iter().any(|word| is_in(DATE_WORDS, word)) {
            unread = unread.or(Some(column));
        }
    }
    unread
}

/// Of several columns of times, it prefers the test's own, then `duration`, then that with a unit.
fn duration_column(table: &Table) -> Result<Option<(usize, Unit)>, Problem> {
    let header = table.top();
    let mut candidates = Vec::new();
    for column in 0..header.width() {
        let Some(heading) = DurationHeading::of(header.cell(column)) else {
            continue;
        };
        let words = Vec::from_iter(heading.words.iter().map(String::as_str));
        let rank = match words[..] {
            ["test", "duration"] => 0,
            _ if is_one_of(header.cell(column), &["duration"]) => 1,
            ["duration"] => 2,
            ["build" | "job" | "pipeline" | "workflow", ..] => continue,
            _ if heading.unit == Unit::SECOND && holds_only(table, column, is_date) => continue,
            ["test", "time"] => 0,
            _ => 3,
        };
        candidates.push((rank, column, heading));
    }
    candidates.sort_by_key(|&(rank, ..)| rank);
    match candidates[..] {
        [(rank, one, _), (next_rank, other, _), ..] if rank == next_rank => Err(ambiguous!(
            "both {} and {} may be the duration: head one `duration`, and remove the other",
            quoted(header.cell(one)),
            quoted(header.cell(other))
        )),
        [(_, column, ref heading), ..] => {
            heading.check_unit().map(|()| Some((column, heading.unit)))
        }
        [] => Ok(None),
    }
}
