//! Gets forerun's code into Python and Node, through a folder and a variable.

use std::ffi::OsString;
use std::path::Path;
use std::{env, fs, io};

use serde_json::json;

use crate::invocation::Invocation;

macro_rules! embedded {
    ($folder:literal: $($name:literal),*) => {
        [$(($name, include_str!(concat!("plugins/", $folder, "/", $name)))),*]
    };
}

pub fn write_node_files(folder: &Path) -> io::Result<()> {
    let files = embedded!("node": "job.cjs", "handover.cjs", "jest.cjs", "jest-filter.cjs",
        "vitest.cjs", "vitest-coverage.cjs", "uses.cjs", "jest-uses.cjs", "vitest-uses.cjs");
    files
        .iter()
        .try_for_each(|(name, text)| fs::write(folder.join(name), text))
}

/// Makes every Node of the command start by loading `file`.
pub fn hook_node(invocation: &Invocation, file: &Path) -> Invocation {
    let mut options = invocation.variable("NODE_OPTIONS").unwrap_or_default();
    options.push(node_option(file));
    invocation.with_variable("NODE_OPTIONS", options)
}

/// Node reads a quoted option as JSON reads a string.
pub fn node_option(file: &Path) -> String {
    format!(" --require {}", json!(file.to_string_lossy()))
}

/// Makes every Python of the command start by importing forerun's `sitecustomize` from `folder`.
pub fn hook_python(invocation: &Invocation, folder: &Path) -> io::Result<Invocation> {
    let files = embedded!("python": "sitecustomize.py", "forerun_hook.py", "forerun_job.py", "forerun_pytest.py",
        "forerun_effects.py", "forerun_measure.py", "forerun_probes.py", "forerun_uses.py",
        "forerun_tracer.py", "forerun_survey.py", "forerun_sources.py", "forerun_forks.py");
    let modules = folder.join("python");
    fs::create_dir(&modules)?;
    for (name, text) in files {
        fs::write(modules.join(name), text)?;
    }
    // coverage.py does not measure what is in a virtual environment.
    fs::write(folder.join("pyvenv.cfg"), "")?;
    let path = first_in_path(&modules, invocation.variable("PYTHONPATH"))?;
    Ok(invocation.with_variable("PYTHONPATH", path))
}

pub fn first_in_path(folder: &Path, path: Option<OsString>) -> io::Result<OsString> {
    let others = path
        .iter()
        .filter(|path| !path.is_empty())
        .flat_map(env::split_paths);
    env::join_paths(std::iter::once(folder.to_owned()).chain(others)).map_err(io::Error::other)
}
