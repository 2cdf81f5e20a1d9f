//! A subject's tests, loaded and merged once for all its suites.

use std::fs::File;
use std::path::{Path, PathBuf};

use forerun_formats::{Coverage, ExtraTests, Format, Options, ReadError};
use forerun_model::{Matrix, Suite};
use indexmap::IndexMap;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

/// Where a subject's data is.
pub struct Files {
    /// By criterion. The first gives the tests their order.
    pub coverage: IndexMap<String, Vec<PathBuf>>,
    pub costs: Option<(PathBuf, ExtraTests)>,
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
    pub files: Vec<PathBuf>,
    pub notes: Vec<String>,
}

impl Pool {
    pub fn load(files: &Files) -> Result<Self, ReadError> {
        let wanted: Vec<(&String, &Vec<PathBuf>)> = files.coverage.iter().collect();
        let read = |&(criterion, paths): &(&String, &Vec<PathBuf>)| {
            Coverage::read(
                paths,
                Options {
                    criterion,
                    format: files.format,
                    allow_disjoint: files.allow_disjoint,
                },
            )
        };
        let mut others: Vec<Coverage> = wanted
            .par_iter()
            .map(read)
            .collect::<Vec<_>>()
            .into_iter()
            .collect::<Result<_, _>>()?;
        for (at, (coverage, (criterion, paths))) in others.iter().zip(&wanted).enumerate() {
            if let Some((twin, _)) = wanted[..at]
                .iter()
                .find(|(_, earlier)| earlier == paths)
                .filter(|_| !coverage.has_criteria)
            {
                let cure = format!(
                    "give each its own, as in path = {{ {twin} = \"…\", {criterion} = \"…\" }}"
                );
                return Err(ReadError::of(
                    &paths[0],
                    format!(
                        "holds one criterion, so it cannot be both `{twin}` and `{criterion}`: {cure}"
                    ),
                ));
            }
        }
        let mut first = others.remove(0);
        for other in &mut others {
            unite_tests(&mut first, other)?;
        }
        if let Some((path, extra_tests)) = &files.costs {
            first.read_costs(path, *extra_tests)?;
        }
        let faults = files
            .faults
            .as_ref()
            .map(|path| first.read_faults(path))
            .transpose()?;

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
            files: first.files,
            notes: first.notes,
        })
    }
}

/// Criteria must have the same tests, unless a format leaves out those that cover nothing.
fn unite_tests(first: &mut Coverage, other: &mut Coverage) -> Result<(), ReadError> {
    let lacking = |one: &Coverage, tests: &[String]| -> Vec<String> {
        tests
            .iter()
            .zip(one.positions_of(tests))
            .filter(|(_, position)| position.is_none())
            .map(|(test, _)| test.clone())
            .collect()
    };
    for (one, full) in [(&*first, &*other), (other, first)] {
        if let Some(test) = lacking(one, &full.tests)
            .first()
            .filter(|_| one.names_every_test())
        {
            return Err(ReadError::of(
                &one.files[0],
                format!(
                    "lacks the test `{test}`, which {} has: every criterion needs the same tests",
                    full.files[0].display()
                ),
            ));
        }
    }
    for test in lacking(first, &other.tests) {
        first.tests.push(test);
        first.matrix.push([]);
    }
    first.files.append(&mut other.files);
    first.notes.append(&mut other.notes);
    Ok(())
}

pub fn sha256(path: &Path) -> Result<String, ReadError> {
    let mut hasher = Sha256::new();
    File::open(path)
        .and_then(|mut file| std::io::copy(&mut file, &mut hasher))
        .map_err(|error| ReadError::of(path, format!("cannot be read: {error}")))?;
    Ok(format!("{:x}", hasher.finalize()))
}
