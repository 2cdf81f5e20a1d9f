//! forerun's errors as the package's exceptions, with the messages that the command gives.

use std::fmt::{self, Display};

use forerun::embedded::excerpt;
use forerun_lab::{Error, ExperimentError};
use pyo3::prelude::*;

pyo3::import_exception!(forerun.errors, InputError);
pyo3::import_exception!(forerun.errors, SpecError);
pyo3::import_exception!(forerun.errors, FolderError);
pyo3::import_exception!(forerun.errors, AlgorithmError);

pub fn bad_input(message: impl Display) -> PyErr {
    InputError::new_err(message.to_string())
}

/// An exception on its way through the engine. Its text is made beforehand, since only a thread
/// that holds the interpreter can make it.
#[derive(Debug)]
pub struct Raised {
    pub text: String,
    pub exception: PyErr,
}

impl Display for Raised {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl std::error::Error for Raised {}

pub fn of_ordering(error: forerun_ordering::Error) -> PyErr {
    use forerun_ordering::Error;
    match error {
        Error::Read(error) => bad_input(error),
        Error::Setting(invalid) => bad_input(invalid),
        Error::Lacks(kind, need) => {
            bad_input(format!("`{kind}` needs {}, and is given none", need.name()))
        }
        Error::Algorithm(..) => AlgorithmError::new_err(error.to_string()),
    }
}

pub fn of_lab(py: Python, error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Experiment(ExperimentError::Spec(error)) => {
            SpecError::new_err(format!("{message}\n{}", excerpt(*error).trim_end()))
        }
        Error::Experiment(
            ExperimentError::Algorithm { cause, .. } | ExperimentError::Metric { cause, .. },
        ) => {
            let error = AlgorithmError::new_err(message);
            error.set_cause(
                py,
                cause
                    .downcast::<Raised>()
                    .ok()
                    .map(|raised| raised.exception),
            );
            error
        }
        Error::Experiment(ExperimentError::Read(_)) | Error::Unknown(_) | Error::Fetch(..) => {
            bad_input(message)
        }
        Error::Experiment(ExperimentError::Store(_)) | Error::Store(_) | Error::Io(..) => {
            FolderError::new_err(message)
        }
        Error::Experiment(ExperimentError::Stopped) | Error::Threads(_) => {
            pyo3::exceptions::PyRuntimeError::new_err(message)
        }
    }
}
