//! A subject from files or arrays, with its orders, subsets and scores.

use std::path::PathBuf;
use std::sync::Arc;

use forerun_algorithms::Registry;
use forerun_formats::{Log, ReadError, Side, SubjectFiles, find_faults, find_table};
use forerun_model::{Budget, CoverageMatrix, Criterion, Metric, Test, check_members, limits};
use forerun_ordering::{Choice, Inputs, Scorer, prioritize, reduce};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::arrays::{Names, RowsIn, RowsOut, amounts_in, rows_in, rows_out};
use crate::caller::interruptibly;
use crate::errors::{bad_input, of_ordering};

const OF_SUBSETS: [Metric; 5] = [
    Metric::Kept,
    Metric::Reduction,
    Metric::TimeSaved,
    Metric::Coverage,
    Metric::FaultLoss,
];

/// What stands behind a `forerun.Subject`.
#[pyclass(frozen)]
pub struct Subject(Arc<forerun_model::Subject>);

/// The arguments of `forerun.read`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Files {
    coverage: Vec<PathBuf>,
    criterion: Option<String>,
    costs: Vec<PathBuf>,
    faults: Option<PathBuf>,
    severities: Option<PathBuf>,
    history: Vec<PathBuf>,
    text: Option<PathBuf>,
    changed: Option<PathBuf>,
    format: Option<String>,
    faults_format: Option<String>,
    roots: Vec<String>,
    allow_disjoint: bool,
}

#[pymethods]
impl Subject {
    #[new]
    fn new(
        tests: Vec<String>,
        are_numbered: bool,
        coverage: Option<RowsIn>,
        costs: Option<PyReadonlyArray1<f64>>,
        faults: Option<RowsIn>,
        severities: Option<PyReadonlyArray1<f64>>,
    ) -> PyResult<Self> {
        limits::TESTS.check(tests.len()).map_err(bad_input)?;
        let matrix = |what, rows: Option<RowsIn>| {
            rows.map(|rows| rows_in(what, rows, tests.len()))
                .transpose()
        };
        let coverage = matrix("coverage", coverage)?.map(|matrix| CoverageMatrix {
            criterion: Criterion::USUAL.into(),
            matrix,
            sources: Default::default(),
            names: Default::default(),
        });
        let faults = matrix("faults", faults)?;
        let costs = costs.map(|costs| amounts_in("costs", costs, "test", tests.len()));
        let severities = severities.map(|severities| match &faults {
            Some(faults) => amounts_in("severities", severities, "fault", faults.width()),
            None => Err(bad_input(
                "`severities` has no faults to weigh: give `faults` too",
            )),
        });
        Ok(Self(Arc::new(forerun_model::Subject {
            coverage: Vec::from_iter(coverage),
            costs: costs.transpose()?,
            severities: severities.transpose()?,
            faults,
            tests,
            are_numbered,
            ..Default::default()
        })))
    }

    /// The subject of these files, and the notes on how they were read.
    #[staticmethod]
    fn read(py: Python, files: Files) -> PyResult<(Self, Vec<String>)> {
        let criterion = files
            .criterion
            .as_deref()
            .unwrap_or(Criterion::USUAL)
            .into();
        let coverage = Some((criterion, files.coverage)).filter(|(_, paths)| !paths.is_empty());
        let inputs = Inputs {
            files: SubjectFiles {
                coverage: Vec::from_iter(coverage),
                costs: files.costs,
                faults: files.faults,
                severities: files.severities,
                history: files.history,
                text: files.text,
                format: files.format.map(named).transpose()?,
                faults_format: files.faults_format.map(named).transpose()?,
                roots: files.roots,
                working_folder: std::env::current_dir().ok(),
                allow_disjoint: files.allow_disjoint,
                needs_names: true,
                ..SubjectFiles::default()
            },
            names_criterion: files.criterion.is_some(),
            diff: files.changed.map(|diff| (diff, Side::Old)),
        };
        if inputs.is_empty() {
            return Err(bad_input(
                "name a file with coverage, costs, a history or text",
            ));
        }
        interruptibly(py, || read(inputs))?.map_err(bad_input)
    }

    fn tests(&self) -> &[String] {
        &self.0.tests
    }

    fn elements(&self) -> Option<Names> {
        Some(Names(self.0.coverage.first()?.names.clone()))
    }

    fn coverage<'py>(&self, py: Python<'py>) -> Option<RowsOut<'py>> {
        Some(rows_out(py, self.0.coverage.first()?.matrix.clone()))
    }

    fn costs<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray1<f64>>> {
        Some(PyArray1::from_slice(py, self.0.costs.as_ref()?))
    }

    fn faults<'py>(&self, py: Python<'py>) -> Option<RowsOut<'py>> {
        Some(rows_out(py, self.0.faults.clone()?))
    }

    fn severities<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray1<f64>>> {
        Some(PyArray1::from_slice(py, self.0.severities.as_ref()?))
    }

    fn order(
        &self,
        py: Python,
        kind: Option<String>,
        settings: &str,
        seed: u64,
        keep_files: bool,
    ) -> PyResult<Vec<Test>> {
        let choice = Choice {
            keeps_files: keep_files,
            ..choice(kind, settings, seed)?
        };
        let subject = self.0.clone();
        let ordered = interruptibly(py, move || {
            prioritize(&subject, &choice, &Registry::default())
        })?;
        Ok(ordered.map_err(of_ordering)?.order)
    }

    fn reduce(
        &self,
        py: Python,
        kind: Option<String>,
        settings: &str,
        seed: u64,
        budget: Option<f64>,
        budget_of: String,
    ) -> PyResult<Vec<Test>> {
        if budget.is_some_and(|share| !(0.0..=1.0).contains(&share)) {
            return Err(bad_input("`budget` is a share from 0 to 1, such as 0.05"));
        }
        let (subject, choice, of) = (
            self.0.clone(),
            choice(kind, settings, seed)?,
            named(budget_of)?,
        );
        let budget = budget.map(|share| Budget { share, of });
        let reduced = interruptibly(py, move || {
            reduce(&subject, budget, &choice, &Registry::default())
        })?;
        Ok(reduced.map_err(of_ordering)?.kept)
    }

    /// Tests that are left out run last, and then the listed ones are also scored as a subset.
    fn score(&self, py: Python, tests: Vec<Test>) -> PyResult<Vec<(&'static str, Option<f64>)>> {
        let all = self.0.tests.len();
        check_members(&tests, all).map_err(bad_input)?;
        let mut is_listed = vec![false; all];
        tests.iter().for_each(|&test| is_listed[test] = true);
        let left_out = (0..all).filter(|&test| !is_listed[test]);
        let order = Vec::from_iter(tests.iter().copied().chain(left_out));
        let scorer = py.detach(|| Scorer::new(&self.0));
        let mut scores = scorer.scores(&Metric::AREAS, &order);
        if tests.len() < all {
            scores.extend(scorer.scores(&OF_SUBSETS, &tests));
        }
        Ok(scores
            .into_iter()
            .map(|(metric, score)| (metric.name(), score))
            .collect())
    }
}

/// As in a spec, a subject's folder has its costs and faults too.
fn read(mut inputs: Inputs) -> Result<(Subject, Vec<String>), ReadError> {
    let files = &mut inputs.files;
    if let [(_, paths)] = &files.coverage[..]
        && let [folder] = &paths[..]
        && folder.is_dir()
    {
        if files.costs.is_empty() {
            files.costs.extend(find_table(folder, "costs")?);
        }
        if files.faults.is_none() {
            files.faults = find_faults(folder)?;
        }
    }
    let mut log = Log::default();
    let subject = Subject(Arc::new(inputs.read(&mut log)?));
    Ok((
        subject,
        log.notes().iter().map(ToString::to_string).collect(),
    ))
}

fn choice(kind: Option<String>, settings: &str, seed: u64) -> PyResult<Choice> {
    Ok(Choice {
        kind,
        settings: serde_json::from_str(settings).map_err(bad_input)?,
        seed,
        ..Choice::default()
    })
}

/// The value that has this name in specs.
fn named<T: serde::de::DeserializeOwned>(name: String) -> PyResult<T> {
    forerun_deserializer::from_value(&name.into()).map_err(|(_, mistake)| bad_input(mistake))
}
