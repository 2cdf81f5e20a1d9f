//! coverage.py's SQLite database, with a context for each test.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use foldhash::{HashMap, HashSet};
use forerun_model::{Matrix, limits, ones};
use indexmap::IndexSet;
use rusqlite::{Connection, MAIN_DB};

use super::collector::Collector;
use super::options::Criterion;
use super::sysmon;
use crate::error::{InFile, Problem, Result, invalid};

const SIGNATURE: &[u8; 15] = b"SQLite format 3";

/// An arc from line to line. A line alone is an arc from 0, and an exit goes to a negative line.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Step {
    file: i64,
    from: i64,
    to: i64,
}

/// The steps that the tests took.
#[derive(Default)]
struct Trace {
    steps: IndexSet<Step, foldhash::fast::RandomState>,
    /// For each of the database's tests.
    rows: Vec<Vec<u32>>,
    points: usize,
}

impl From<rusqlite::Error> for Problem {
    fn from(error: rusqlite::Error) -> Self {
        invalid!(
            "is truncated, damaged or not coverage.py's database ({error}): run the tests again"
        )
    }
}

pub fn is_database(path: &Path) -> bool {
    let mut start = [0; SIGNATURE.len()];
    path.is_file()
        && File::open(path)
            .and_then(|mut file| file.read_exact(&mut start))
            .is_ok()
        && start == *SIGNATURE
}

pub fn read(path: &Path, collector: &mut Collector) -> Result<()> {
    let criterion = collector.criterion(path)?;
    let database = open(collector.log.read_bytes(path)?).in_file(path)?;
    read_database(&database, criterion, collector).in_file(path)
}

fn open(bytes: Vec<u8>) -> Result<Connection, Problem> {
    let mut database = Connection::open_in_memory()?;
    database.deserialize_read_exact(MAIN_DB, &bytes[..], bytes.len(), true)?;
    // SQLite reads a last page that is cut short as if zeros followed.
    let query = "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()";
    let size: i64 = database.query_row(query, [], |row| row.get(0))?;
    if (bytes.len() as i64) < size {
        return Err(invalid!("is truncated: run the tests again"));
    }
    Ok(database)
}

fn read_database(
    database: &Connection,
    criterion: Criterion,
    collector: &mut Collector,
) -> Result<(), Problem> {
    let branching = match criterion {
        Criterion::Statement => None,
        Criterion::Decision => Some(branching_lines(database)?),
        Criterion::Function => {
            return Err(invalid!(
                "has no function data: choose the criterion `statement` or `decision`"
            ));
        }
    };
    let (names, tests_by_context) = tests(database)?;
    let Trace { steps, rows, .. } = Trace::read(database, &tests_by_context, names.len())?;
    let taken = Matrix::from_rows(steps.len(), rows);
    if !collector.options.allow_disjoint {
        sysmon::check(&taken)?;
        collector.may_have_lost_tests = names.len() < sysmon::FEW_TESTS;
    }

    let mut query = database.prepare("SELECT id, path FROM file")?;
    let files: HashMap<i64, String> = query
        .query_map([], |row| row.try_into())?
        .collect::<Result<_, _>>()?;
    let mut elements_of_steps = Matrix::new(u32::MAX as usize);
    for Step { file, from, to } in steps {
        let path = files
            .get(&file)
            .ok_or_else(|| invalid!("is damaged: run the tests again"))?;
        let names = match &branching {
            Some(branching) if branching.contains(&(file, from)) => {
                vec![format!("{path}:{from},{to}")]
            }
            Some(_) => Vec::new(),
            None => [from, to]
                .iter()
                .filter(|&&line| line > 0)
                .map(|line| format!("{path}:{line}"))
                .collect(),
        };
        let elements: Result<Vec<u32>, _> = names
            .iter()
            .map(|name| collector.element(name.as_bytes()))
            .collect();
        elements_of_steps.push(elements?);
    }
    for (name, steps) in names.iter().zip(taken.rows()) {
        let test = collector.test(name.as_bytes())?;
        for &step in steps {
            collector.cover(test, elements_of_steps.row(step as usize))?;
        }
    }
    Ok(())
}

impl Trace {
    fn read(
        database: &Connection,
        tests_by_context: &HashMap<i64, usize>,
        tests: usize,
    ) -> Result<Self, Problem> {
        let mut trace = Self {
            rows: vec![Vec::new(); tests],
            ..Self::default()
        };
        let mut line_bits =
            database.prepare("SELECT context_id, file_id, numbits FROM line_bits")?;
        let mut rows = line_bits.query([])?;
        while let Some(row) = rows.next()? {
            let (context, file, bits): (i64, i64, Vec<u8>) = row.try_into()?;
            let Some(&test) = tests_by_context.get(&context) else {
                continue;
            };
            for (index, &byte) in bits.iter().enumerate() {
                for bit in ones(0, byte.into()) {
                    let to = (8 * index + bit) as i64;
                    trace.add(test, Step { file, from: 0, to })?;
                }
            }
        }
        let mut arcs = database.prepare("SELECT context_id, file_id, fromno, tono FROM arc")?;
        let mut rows = arcs.query([])?;
        while let Some(row) = rows.next()? {
            let (context, file, from, to): (i64, i64, i64, i64) = row.try_into()?;
            if let Some(&test) = tests_by_context.get(&context) {
                trace.add(test, Step { file, from, to })?;
            }
        }
        Ok(trace)
    }

    fn add(&mut self, test: usize, step: Step) -> Result<(), Problem> {
        let (number, _) = self.steps.insert_full(step);
        limits::ELEMENTS.check(self.steps.len())?;
        self.rows[test].push(number as u32);
        self.points += 1;
        Ok(limits::POINTS.check(self.points)?)
    }
}

/// The tests' names, and for each context that is a test's, its position among them.
fn tests(database: &Connection) -> Result<(IndexSet<String>, HashMap<i64, usize>), Problem> {
    let mut query = database.prepare("SELECT id, context FROM context ORDER BY id")?;
    let contexts: Vec<(i64, String)> = query
        .query_map([], |row| row.try_into())?
        .collect::<Result<_, _>>()?;
    let is_from_pytest = contexts
        .iter()
        .any(|(_, context)| pytest_id(context).is_some());
    let test_of = if is_from_pytest {
        pytest_id
    } else {
        test_function
    };
    let (mut names, mut tests_by_context) = (IndexSet::new(), HashMap::default());
    for (id, context) in &contexts {
        if let Some(name) = test_of(context) {
            tests_by_context.insert(*id, names.insert_full(name.to_owned()).0);
        }
    }
    if names.is_empty() {
        return Err(invalid!(
            "has no per-test data: run `pytest --cov --cov-context=test`, or set `dynamic_context = test_function`"
        ));
    }
    Ok((names, tests_by_context))
}

/// The id in pytest-cov's `[static context|]id|phase`.
fn pytest_id(context: &str) -> Option<&str> {
    let (id, _) = context
        .rsplit_once('|')
        .filter(|(_, phase)| ["setup", "run", "teardown"].contains(phase))?;
    let file = &id[..id.find("::").unwrap_or(0)];
    Some(&id[file.rfind('|').map_or(0, |bar| bar + 1)..])
}

/// The name in `dynamic_context`'s `[static context|]module.Class.test`.
fn test_function(context: &str) -> Option<&str> {
    let name = context.rsplit('|').next()?;
    let (_, function) = name.rsplit_once('.')?;
    (function.starts_with("test") || function == "runTest").then_some(name)
}

/// The files and lines that have more than one successor, at import time or in any test.
fn branching_lines(database: &Connection) -> Result<HashSet<(i64, i64)>, Problem> {
    let mut successors = HashMap::default();
    let mut branching = HashSet::default();
    let mut query = database.prepare("SELECT file_id, fromno, tono FROM arc WHERE fromno > 0")?;
    for arc in query.query_map([], |row| <(i64, i64, i64)>::try_from(row))? {
        let (file, from, to) = arc?;
        if *successors.entry((file, from)).or_insert(to) != to {
            branching.insert((file, from));
        }
    }
    if successors.is_empty() {
        return Err(invalid!(
            "has no decision data: run pytest with --cov-branch too"
        ));
    }
    Ok(branching)
}
