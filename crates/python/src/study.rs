//! `forerun.run`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::thread::JoinHandle;

use forerun::embedded::showing;
use forerun_algorithms::Registry;
use forerun_lab::{Error, Event, Finished, Host, RunOptions};
use pyo3::prelude::*;

use crate::caller::{Caller, attend};
use crate::errors::of_lab;
use crate::functions::{AlgorithmAdapter, MetricAdapter};

/// Interrupted studies. Each holds its folder until the runs that it had started are over.
static INTERRUPTED: Mutex<Vec<JoinHandle<Result<Finished, Error>>>> = Mutex::new(Vec::new());

/// Runs a spec, and returns the results' folder.
#[pyfunction]
#[pyo3(signature = (spec, *, library, algorithms, metrics, out, jobs, save_orders, allow_commands, fresh))]
#[expect(clippy::too_many_arguments, reason = "Python passes them by name")]
pub fn run(
    py: Python,
    spec: PathBuf,
    library: PathBuf,
    algorithms: Vec<(String, AlgorithmAdapter)>,
    metrics: Vec<(String, MetricAdapter)>,
    out: Option<PathBuf>,
    jobs: Option<NonZeroUsize>,
    save_orders: bool,
    allow_commands: bool,
    fresh: bool,
) -> PyResult<PathBuf> {
    let options = RunOptions {
        out,
        threads: jobs,
        shard: None,
        saves_orders: save_orders,
        allows_commands: allow_commands,
        is_fresh: fresh,
    };
    let mut host = Host {
        library: Some(library),
        ..Host::default()
    };
    let is_stopped = host.is_stopped.clone();
    let interrupted = std::mem::take(&mut *INTERRUPTED.lock().expect("no holder panics"));
    let work = move |caller: Caller| {
        for (name, adapter) in algorithms {
            host.algorithms
                .insert(name, adapter.through(caller.clone()));
        }
        for (name, adapter) in metrics {
            host.metrics.insert(name, adapter.through(caller.clone()));
        }
        showing(|observe| {
            observe(Event::Step(
                "Waiting for the last runs of an interrupted study",
            ));
            interrupted.into_iter().for_each(|study| _ = study.join());
            forerun_lab::run_in(&host, &spec, &Registry::default(), &options, observe)
        })
    };
    let abandon = |study| {
        is_stopped.store(true, Ordering::Relaxed);
        INTERRUPTED.lock().expect("no holder panics").push(study);
    };
    let finished = attend(py, work, abandon)?.map_err(|error| of_lab(py, error))?;
    Ok(finished.folder)
}
