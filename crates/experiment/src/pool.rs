//! A subject's data, loaded once for all its suites.

use std::collections::HashMap;
use std::path::PathBuf;

use forerun_formats::{
    Checkout, Coverage, Format, Log, Options, Problem, ReadError, Texts, match_change,
    read_build_changes, read_costs, read_coverage, read_fault_changes, read_faults, read_history,
};
use forerun_model::{Change, History, Matrix, SourceMap, Suite, Test};
use indexmap::IndexMap;
use rayon::prelude::*;
use serde_json::json;

use crate::fingerprint::{self, Digest};

/// The criterion of a subject without coverage.
pub const NO_CRITERION: &str = "none";

/// Where a subject's data is, and how it is read.
#[derive(Default)]
pub struct Files {
    /// By criterion. The first gives the tests their order.
    pub coverage: IndexMap<String, Vec<PathBuf>>,
    pub costs: Vec<PathBuf>,
    pub faults: Option<PathBuf>,
    pub text: Option<PathBuf>,
    /// What brings each fault.
    pub fault_changes: Option<PathBuf>,
    pub history: Vec<PathBuf>,
    pub build_changes: Vec<PathBuf>,
    pub format: Option<Format>,
    pub faults_format: Option<Format>,
    pub roots: Vec<String>,
    pub allow_disjoint: bool,
    /// Whether every test costs 1, if no costs are known.
    pub unit_costs: bool,
    /// Whether the text is for all algorithms, and not only for those that need it.
    pub shares_text: bool,
}

/// The coverage under one criterion, or the faults.
pub struct Measured {
    pub suite: Suite,
    /// Those that no test covers included.
    pub elements: usize,
    /// The unmerged coverage and its lines, where changes or builds need them.
    pub lines: Option<(Matrix, SourceMap)>,
    pub digest: Digest,
}

/// A change, and the tests that fail with it.
pub struct Regression {
    pub change: Change,
    pub failing: Vec<Test>,
}

pub struct Pool {
    pub tests: Vec<String>,
    pub criteria: IndexMap<String, Measured>,
    pub faults: Option<Measured>,
    pub texts: Option<Vec<String>>,
    pub regressions: Vec<Regression>,
    pub history: History,
    /// For each test of the history, its position in the pool.
    history_tests: Vec<Option<Test>>,
    pub has_costs: bool,
    pub has_names: bool,
    pub shares_text: bool,
    pub digests: Digests,
    pub log: Log,
    checkout: Checkout,
}

/// Hashes of what was parsed.
#[derive(Default)]
pub struct Digests {
    /// The names and costs of the tests, and how files were read.
    pub tests: Digest,
    pub text: Digest,
    pub regressions: Digest,
    pub history: Digest,
}

impl Files {
    fn options(&self) -> Options<'_> {
        Options {
            format: self.format,
            allow_disjoint: self.allow_disjoint,
            roots: &self.roots,
            ..Options::default()
        }
    }
}

/// Gives `read` a log of its own, and returns its value with a digest of the bytes that it parsed.
fn digested<T>(
    paths: &[PathBuf],
    log: &mut Log,
    read: impl FnOnce(&mut Log) -> Result<T, ReadError>,
) -> Result<(T, Digest), ReadError> {
    let mut own = log.branch();
    let value = read(&mut own)?;
    let digest = fingerprint::of_files(paths, &own);
    log.append(own);
    Ok((value, digest))
}

impl Pool {
    pub fn load(files: &Files) -> Result<Self, ReadError> {
        let mut log = Log::hashing();
        let mut digests = Digests::default();
        let mut coverages = read_criteria(files, &mut log)?;
        let mut texts = None;
        if let Some(path) = &files.text {
            (texts, digests.text) = digested(std::slice::from_ref(path), &mut log, |log| {
                Texts::read(path, log).map(Some)
            })?;
        }
        let (mut first, first_digest) = match &texts {
            _ if !coverages.is_empty() => coverages.remove(0),
            Some(texts) => (texts.tests(), Digest::default()),
            None => (Coverage::of_names(Vec::new(), false), Digest::default()),
        };
        for ((other, _), paths) in coverages.iter().zip(files.coverage.values().skip(1)) {
            unite_tests(&mut first, other).map_err(|problem| problem.of(&paths[0]))?;
        }
        read_costs(&files.costs, &mut first, &mut log)?;
        let reading = format!(
            "{:?}",
            (
                files.format,
                files.faults_format,
                &files.roots,
                first.are_tests_numbered()
            )
        );
        digests.tests = fingerprint::of(&json!([first.tests, first.costs, reading]));
        let texts = texts
            .zip(files.text.as_ref())
            .map(|(texts, path)| texts.joined(&first, path, &mut log));

        let mut pool = Self {
            tests: Vec::new(),
            criteria: IndexMap::new(),
            faults: None,
            texts: texts.transpose()?,
            regressions: Vec::new(),
            history: History::default(),
            history_tests: Vec::new(),
            has_costs: first.costs.is_some() || files.unit_costs,
            has_names: !first.are_tests_numbered(),
            shares_text: files.shares_text,
            digests,
            log,
            checkout: Checkout::new(None, &files.roots),
        };
        pool.load_faults(files, &first)?;
        pool.load_history(files, &first)?;

        let keeps_lines = files.fault_changes.is_some() || !files.history.is_empty();
        let measure = |coverage: &Coverage, matrix: &Matrix, digest: &Digest| Measured {
            suite: Suite::new(matrix, first.costs.as_deref()),
            elements: matrix.width(),
            lines: keeps_lines.then(|| (matrix.clone(), coverage.source_map())),
            digest: digest.clone(),
        };
        let measure_other = |(other, digest): (Coverage, Digest)| {
            measure(&other, &other.rows_of(&first.tests), &digest)
        };
        let (own, others): (Measured, Vec<Measured>) = rayon::join(
            || measure(&first, &first.matrix, &first_digest),
            || coverages.into_par_iter().map(measure_other).collect(),
        );
        let criteria = files.coverage.keys().cloned().chain([NO_CRITERION.into()]);
        pool.criteria = criteria.zip([own].into_iter().chain(others)).collect();
        pool.tests = first.tests;
        Ok(pool)
    }

    fn load_faults(&mut self, files: &Files, tests: &Coverage) -> Result<(), ReadError> {
        let Some(path) = &files.faults else {
            return Ok(());
        };
        let options = Options {
            format: files.faults_format,
            ..files.options()
        };
        let (faults, digest) = digested(std::slice::from_ref(path), &mut self.log, |log| {
            read_faults(path, tests, options, files.format, log)
        })?;
        if let Some(path) = &files.fault_changes {
            let changes;
            (changes, self.digests.regressions) =
                digested(std::slice::from_ref(path), &mut self.log, |log| {
                    read_fault_changes(path, &faults, log)
                })?;
            let tests_by_fault = faults.matrix.transposed();
            for (fault, change) in changes {
                let failing = tests_by_fault
                    .row(fault as usize)
                    .iter()
                    .map(|&test| test as Test);
                self.regressions.push(Regression {
                    change,
                    failing: failing.collect(),
                });
            }
        }
        let suite = Suite::new(&faults.matrix, tests.costs.as_deref());
        self.faults = Some(Measured {
            suite,
            elements: faults.matrix.width(),
            lines: None,
            digest,
        });
        Ok(())
    }

    fn load_history(&mut self, files: &Files, tests: &Coverage) -> Result<(), ReadError> {
        if files.history.is_empty() {
            return Ok(());
        }
        let paths = [&files.history[..], &files.build_changes].concat();
        let (history, bytes) = digested(&paths, &mut self.log, |log| {
            let mut history = read_history(&files.history, &tests.tests, log)?;
            if !files.build_changes.is_empty() {
                read_build_changes(&files.build_changes, &mut history, log)?;
            }
            Ok(history)
        })?;
        // The names of its files can decide the order of the builds.
        let ids: Vec<&String> = history.builds.iter().map(|build| &build.id).collect();
        self.digests.history = fingerprint::of(&json!([bytes, ids]));
        self.history_tests = tests.positions_of(&history.tests);
        if !tests.tests.is_empty() && self.history_tests.iter().all(Option::is_none) {
            let problem = Problem::Mismatch(
                "has none of this subject's tests: give both the same names".into(),
            );
            return Err(problem.of(&files.history[0]));
        }
        self.history = history;
        Ok(())
    }

    /// The pool's position of each of these tests of its history.
    pub fn members(&self, names: &[String]) -> Vec<Option<Test>> {
        let positions = self.history_tests.iter().copied();
        let by_name: HashMap<&String, _> = self.history.tests.iter().zip(positions).collect();
        names.iter().map(|name| by_name[name]).collect()
    }

    /// The change, with its files found among those that were measured under `criterion`.
    pub fn matched(&self, change: &Change, criterion: &str) -> Change {
        let mut change = change.clone();
        if let Some((_, sources)) = &self.criteria[criterion].lines {
            match_change(&mut change, sources, &self.checkout);
        }
        change
    }
}

fn read_criteria(files: &Files, log: &mut Log) -> Result<Vec<(Coverage, Digest)>, ReadError> {
    let wanted: Vec<(&String, &Vec<PathBuf>)> = files.coverage.iter().collect();
    let read = |&(criterion, paths): &(&String, &Vec<PathBuf>)| {
        let mut own = log.branch();
        let coverage = read_coverage(
            paths,
            Options {
                criterion,
                ..files.options()
            },
            &mut own,
        )?;
        Ok((coverage, own))
    };
    let readings: Vec<Result<(Coverage, Log), ReadError>> = wanted.par_iter().map(read).collect();
    let mut coverages = Vec::new();
    for (reading, &(criterion, paths)) in readings.into_iter().zip(&wanted) {
        let (coverage, own) = reading?;
        let twin = wanted[..coverages.len()]
            .iter()
            .find(|(_, earlier)| *earlier == paths);
        if let Some((twin, _)) = twin.filter(|_| !coverage.has_criteria) {
            let message = format!(
                "holds one criterion, so it cannot be both `{twin}` and `{criterion}`: \
                 give each its own, as in path = {{ {twin} = \"…\", {criterion} = \"…\" }}"
            );
            return Err(Problem::Invalid(message).of(&paths[0]));
        }
        coverages.push((coverage, fingerprint::of_files(paths, &own)));
        log.append(own);
    }
    Ok(coverages)
}

/// Criteria must have the same tests, unless a format leaves out those that cover nothing.
fn unite_tests(first: &mut Coverage, other: &Coverage) -> Result<(), Problem> {
    for (one, full) in [(&*first, other), (other, &*first)] {
        if let Some(test) = lacking(one, full)
            .first()
            .filter(|_| one.names_every_test())
        {
            return Err(Problem::Mismatch(format!(
                "one criterion lacks the test `{test}`: every criterion needs the same tests"
            )));
        }
    }
    for test in lacking(first, other) {
        first.add_idle_test(test);
    }
    Ok(())
}

fn lacking(one: &Coverage, full: &Coverage) -> Vec<String> {
    let positions = full.tests.iter().zip(one.positions_of(&full.tests));
    positions
        .filter(|(_, position)| position.is_none())
        .map(|(test, _)| test.clone())
        .collect()
}
