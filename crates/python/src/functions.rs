//! A user's algorithms and metrics, as the engine calls them. Their adapters are in `forerun/_functions.py`.

use std::sync::Arc;
use std::time::Duration;

use forerun_algorithms::Failure;
use forerun_experiment::{Function, HostAlgorithm, HostMetric, HostSuite, PreviousResult};
use forerun_model::Test;
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{Names, rows_out};
use crate::caller::Caller;
use crate::errors::Raised;

/// An adapter of an algorithm, with the attributes that are read before the study starts.
#[derive(FromPyObject)]
pub struct AlgorithmAdapter {
    calls: Py<PyAny>,
    code: String,
    learns: bool,
}

/// The same for a metric.
#[derive(FromPyObject)]
pub struct MetricAdapter {
    score: Py<PyAny>,
    code: String,
    lower_is_better: bool,
    reuse: bool,
}

impl AlgorithmAdapter {
    pub fn through(self, caller: Caller) -> HostAlgorithm {
        let calls = Arc::new(self.calls);
        HostAlgorithm {
            function: Arc::new(PythonFunction { calls, caller }),
            code: self.code,
            learns: self.learns,
        }
    }
}

impl MetricAdapter {
    pub fn through(self, caller: Caller) -> HostMetric {
        let function = Arc::new(self.score);
        let score = move |suite, tests: Vec<Test>| {
            let function = function.clone();
            let positions = Vec::from_iter(tests.into_iter().map(|test| test as i64));
            caller.call(move |py| {
                let arguments = (suite_out(py, suite)?, positions.into_pyarray(py));
                function.bind(py).call1(arguments)?.extract()
            })
        };
        HostMetric {
            score: Arc::new(score),
            code: self.code,
            is_more_better: !self.lower_is_better,
            reuse: self.reuse,
        }
    }
}

struct PythonFunction {
    calls: Arc<Py<PyAny>>,
    caller: Caller,
}

impl Function for PythonFunction {
    fn solve(&self, suite: HostSuite) -> Result<(String, Duration), Failure> {
        let calls = self.calls.clone();
        let (answer, nanoseconds) = self.caller.call(move |py| {
            calls
                .bind(py)
                .call_method1("solve", (suite_out(py, suite)?,))?
                .extract()
        })?;
        Ok((answer, Duration::from_nanos(nanoseconds)))
    }

    fn fresh(&self) -> Result<Box<dyn Function>, Failure> {
        let calls = self.calls.clone();
        let copy = self
            .caller
            .call(move |py| calls.call_method0(py, "fresh"))?;
        Ok(Box::new(Self {
            calls: Arc::new(copy),
            caller: self.caller.clone(),
        }))
    }

    fn learn(&self, results: Vec<PreviousResult>) -> Result<(), Failure> {
        let calls = self.calls.clone();
        let rows = Vec::from_iter(
            results
                .into_iter()
                .map(|it| (it.test, it.failed, it.duration)),
        );
        let learned = self
            .caller
            .call(move |py| calls.call_method1(py, "learn", (rows,)).map(drop));
        learned.map_err(|mut failure| {
            if let Some(raised) = failure.downcast_mut::<Raised>() {
                raised.text += " (in `learn`, with the results of the build that it ordered last)";
            }
            failure
        })
    }
}

/// The arguments of a `forerun.Suite`.
fn suite_out(py: Python<'_>, suite: HostSuite) -> PyResult<Bound<'_, PyDict>> {
    let parts = PyDict::new(py);
    parts.set_item("request", suite.request)?;
    parts.set_item("tests", Names(suite.tests))?;
    parts.set_item("coverage", rows_out(py, suite.coverage))?;
    parts.set_item("elements", Names(suite.elements))?;
    parts.set_item("costs", suite.costs.into_pyarray(py))?;
    parts.set_item("budget", suite.budget)?;
    let columns = suite
        .features
        .into_iter()
        .flat_map(|features| features.columns);
    let columns = columns.map(|(name, values)| (name, values.into_pyarray(py)));
    parts.set_item("features", Vec::from_iter(columns))?;
    parts.set_item("faults", suite.faults.map(|faults| rows_out(py, faults)))?;
    Ok(parts)
}
