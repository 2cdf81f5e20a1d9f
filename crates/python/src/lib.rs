//! The native part of the Python package. It converts values, and calls the crates that the command calls.

mod arrays;
mod caller;
mod errors;
mod functions;
mod study;
mod subject;

use std::ffi::OsString;
use std::path::PathBuf;

use forerun::embedded::{Program, main_as};
use forerun_algorithms::Registry;
use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs the command, and returns its exit code.
#[pyfunction]
fn command(launcher: PathBuf, library: PathBuf, arguments: Vec<OsString>) -> u8 {
    let program = Program {
        launcher: Some(launcher),
        library: Some(library),
    };
    main_as(program, arguments, &Registry::default())
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{arrays::Names, command, study::run, subject::Subject};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
