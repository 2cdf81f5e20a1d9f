//! A subject's tests, loaded and merged once for all its suites.

use std::fs::File;
use std::path::{Path, PathBuf};

use forerun_formats::{
    Coverage, Format, Log, Options, Problem, ReadError, read_costs, read_coverage, read_faults,
};
use forerun_model::{Matrix, Suite};
use indexmap::IndexMap;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

/// Where a subject's data is.
pub struct Files {
    /// By criterion. The first gives the tests their order.
    pub coverage: IndexMap<String, Vec<PathBuf>>,
    pub costs: Vec<PathBuf>,
    pub faults_format: Option<Format>,
    pub roots: Vec<String>,
    pub faults: Option<PathBuf>,
    pub format: Option<Format>,
    pub allow_disjoint: bool,
}

pub struct Measured {
    pub suite: Suite,
    /// Those that no test covers included.
    pub elements: usize,
}

pub struct Pool {
    pub tests: Vec<String>,
    pub criteria: IndexMap<String, Measured>,
    pub faults: Option<Measured>,
    pub has_costs: bool,
    pub log: Log,
}

impl Pool {
    pub fn load(files: &Files) -> Result<Self, ReadError> {
        let wanted: Vec<(&String, &Vec<PathBuf>)> = files.coverage.iter().collect();
        let options = Options {
            format: files.format,
            allow_disjoint: files.allow_disjoint,
            roots: &files.roots,
            ..Options::default()
        };
        let read = |&(criterion, paths): &(&String, &Vec<PathBuf>)| {
            let mut log = Log::hashing();
            read_coverage(
                paths,
                Options {
                    criterion,
                    ..options
                },
                &mut log,
            )
            .map(|coverage| (coverage, log))
        };
        let mut log = Log::hashing();
        let mut others = Vec::new();
        for reading in wanted.par_iter().map(read).collect::<Vec<_>>() {
            let (coverage, own_log) = reading?;
            others.push(coverage);
            log.append(own_log);
        }
        for (at, (coverage, (criterion, paths))) in others.iter().zip(&wanted).enumerate() {
            if let Some((twin, _)) = wanted[..at]
                .iter()
                .find(|(_, earlier)| earlier == paths)
                .filter(|_| !coverage.has_criteria)
            {
                let cure = format!(
                    "give each its own, as in path = {{ {twin} = \"…\", {criterion} = \"…\" }}"
                );
                return Err(Problem::Invalid(format!(
                    "holds one criterion, so it cannot be both `{twin}` and `{criterion}`: {cure}"
                ))
                .of(&paths[0]));
            }
        }
        let mut first = others.remove(0);
        for (other, (_, paths)) in others.iter().zip(&wanted[1..]) {
            unite_tests(&mut first, other).map_err(|problem| problem.of(&paths[0]))?;
        }
        read_costs(&files.costs, &mut first, &mut log)?;
        let options = Options {
            format: files.faults_format,
            ..options
        };
        let faults = files
            .faults
            .as_ref()
            .map(|path| read_faults(path, &first, options, files.format, &mut log))
            .transpose()?
            .map(|faults| faults.matrix);
        let measured = |matrix: &Matrix| Measured {
            suite: Suite::new(matrix, first.costs.as_deref()),
            elements: matrix.width(),
        };
        let (own, others): (Measured, Vec<Measured>) = rayon::join(
            || measured(&first.matrix),
            || {
                others
                    .into_par_iter()
                    .map(|other| measured(&other.rows_of(&first.tests)))
                    .collect()
            },
        );
        let criteria = files
            .coverage
            .keys()
            .cloned()
            .zip([own].into_iter().chain(others))
            .collect();
        let faults = faults.as_ref().map(measured);
        Ok(Self {
            tests: first.tests,
            criteria,
            faults,
            has_costs: first.costs.is_some(),
            log,
        })
    }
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

pub fn sha256(path: &Path) -> Result<String, ReadError> {
    let mut hasher = Sha256::new();
    File::open(path)
        .and_then(|mut file| std::io::copy(&mut file, &mut hasher))
        .map_err(|error| Problem::from(error).of(path))?;
    Ok(format!("{:x}", hasher.finalize()))
}
