//! coverage.py's SQLite database, from `pytest --cov --cov-context=test`.

use std::path::Path;

use foldhash::{HashMap, HashSet};
use forerun_model::ones;
use rusqlite::{Connection, OpenFlags};

use super::collector::{Collector, Criterion};
use crate::error::{ReadError, Result};

/// From this many tests on, sharing no line is a sign of lost data.
const SUSPICIOUSLY_DISJOINT: usize = 5;

/// Where a test is among the collected, by the id of each of its contexts.
type Tests = HashMap<i64, usize>;

enum Problem {
    Database(rusqlite::Error),
    Other(String),
}

impl From<rusqlite::Error> for Problem {
    fn from(error: rusqlite::Error) -> Self {
        Self::Database(error)
    }
}

impl From<String> for Problem {
    fn from(message: String) -> Self {
        Self::Other(message)
    }
}

pub fn read(path: &Path, collector: &mut Collector) -> Result<()> {
    let criterion = collector.criterion(path)?;
    read_database(path, criterion, collector).map_err(|problem| match problem {
        Problem::Database(error) => ReadError::of(
            path,
            format!(
                "is truncated, damaged or not coverage.py's database ({error}): run the tests again"
            ),
        ),
        Problem::Other(message) => ReadError::of(path, message),
    })
}

fn read_database(
    path: &Path,
    criterion: Criterion,
    collector: &mut Collector,
) -> Result<(), Problem> {
    if criterion == Criterion::Function {
        return Err(
            "has no function data: choose the criterion `statement` or `decision`"
                .to_owned()
                .into(),
        );
    }
    let database = Connection::open_with_flags(
        path,
        OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX,
    )?;
    // SQLite reads a last page that is cut short as if zeros followed.
    let size: i64 = database.query_row(
        "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()",
        [],
        |row| row.get(0),
    )?;
    if path
        .metadata()
        .is_ok_and(|metadata| metadata.len() < size as u64)
    {
        return Err("is truncated: run the tests again".to_owned().into());
    }
    let tests = tests(&database, collector)?;
    let files: HashMap<i64, String> = database
        .prepare("SELECT id, path FROM file")?
        .query_map([], |row| row.try_into())?
        .collect::<Result<_, _>>()?;
    let branching = if criterion == Criterion::Decision {
        branching_lines(&database)?
    } else {
        HashSet::default()
    };

    let mut elements: HashMap<(i64, i64, i64), u32> = HashMap::default();
    let mut first_tests: HashMap<(i64, i64), usize> = HashMap::default();
    let mut shares_a_line = false;
    let mut step = |test: usize, file: i64, from: i64, to: i64| -> Result<(), String> {
        let lines = [from, to].map(|line| (line > 0).then_some((file, line, 0)));
        if !shares_a_line {
            shares_a_line = lines
                .iter()
                .flatten()
                .any(|&(file, line, _)| *first_tests.entry((file, line)).or_insert(test) != test);
        }
        let is_decision = branching.contains(&(file, from));
        let found = if criterion == Criterion::Decision {
            [is_decision.then_some((file, from, to)), None]
        } else {
            lines
        };
        for key @ (file, line, target) in found.into_iter().flatten() {
            let element = match elements.get(&key) {
                Some(&element) => element,
                None => {
                    let file = files.get(&file).ok_or("is damaged: run the tests again")?;
                    let name = if is_decision {
                        format!("{file}:{line},{target}")
                    } else {
                        format!("{file}:{line}")
                    };
                    *elements
                        .entry(key)
                        .or_insert(collector.element(name.as_bytes())?)
                }
            };
            collector.cover(test, &[element])?;
        }
        Ok(())
    };

    let mut line_bits = database.prepare("SELECT context_id, file_id, numbits FROM line_bits")?;
    let mut rows = line_bits.query([])?;
    while let Some(row) = rows.next()? {
        let (context, file, bits): (i64, i64, Vec<u8>) = row.try_into()?;
        let Some(&test) = tests.get(&context) else {
            continue;
        };
        for (index, &byte) in bits.iter().enumerate() {
            ones(0, byte.into())
                .try_for_each(|bit| step(test, file, 0, (8 * index + bit) as i64))?;
        }
    }
    let mut arcs = database.prepare("SELECT context_id, file_id, fromno, tono FROM arc")?;
    let mut rows = arcs.query([])?;
    while let Some(row) = rows.next()? {
        if let Some(&test) = tests.get(&row.get(0)?) {
            step(test, row.get(1)?, row.get(2)?, row.get(3)?)?;
        }
    }

    let covering = first_tests.values().collect::<HashSet<_>>().len();
    if !shares_a_line && covering >= SUSPICIOUSLY_DISJOINT && !collector.options.allow_disjoint {
        return Err(Problem::Other(format!(
            "no two of its {covering} tests share a line, as when Python's sysmon core credits each line to its first test only: \
             run the tests again with COVERAGE_CORE=ctrace, or pass --allow-disjoint if they really share none"
        )));
    }
    Ok(())
}

fn tests(database: &Connection, collector: &mut Collector) -> Result<Tests, Problem> {
    let mut tests = Tests::default();
    for context in database
        .prepare("SELECT id, context FROM context ORDER BY id")?
        .query_map([], |row| <(i64, String)>::try_from(row))?
    {
        let (id, context) = context?;
        if let Some(name) = test_id(&context) {
            tests.insert(id, collector.test(name.as_bytes())?);
        }
    }
    if tests.is_empty() {
        return Err(
            "has no per-test data: run `pytest --cov --cov-context=test`"
                .to_owned()
                .into(),
        );
    }
    Ok(tests)
}

/// The id in `[static context|]id|phase`. Any other context is not a test.
fn test_id(context: &str) -> Option<&str> {
    let (id, _) = context
        .rsplit_once('|')
        .filter(|(_, phase)| ["setup", "run", "teardown"].contains(phase))?;
    let file = &id[..id.find("::").unwrap_or(0)];
    Some(&id[file.rfind('|').map_or(0, |bar| bar + 1)..])
}

/// The lines that have more than one successor, at import time or in any test.
fn branching_lines(database: &Connection) -> Result<HashSet<(i64, i64)>, Problem> {
    let (mut successors, mut branching) = (HashMap::default(), HashSet::default());
    for arc in database
        .prepare("SELECT file_id, fromno, tono FROM arc WHERE fromno > 0")?
        .query_map([], |row| <(i64, i64, i64)>::try_from(row))?
    {
        let (file, from, to) = arc?;
        if *successors.entry((file, from)).or_insert(to) != to {
            branching.insert((file, from));
        }
    }
    if successors.is_empty() {
        return Err("has no decision data: run pytest with --cov-branch too"
            .to_owned()
            .into());
    }
    Ok(branching)
}
