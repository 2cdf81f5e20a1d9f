//! pytest, through a plugin. A test is a function with all its parameters.

use crate::error::Obstacle;
use crate::hooks::hook_python;
use crate::journal;
use crate::runner::{Listed, ListedSuite, Purpose, Ran, RunRequest, Runner, Setting};

pub struct Pytest;

impl Runner for Pytest {
    fn name(&self) -> &'static str {
        "pytest"
    }

    fn list(&self, setting: &Setting) -> Result<ListedSuite, Obstacle> {
        start(setting, RunRequest::LIST).map(journal::listing)
    }

    fn run(&self, setting: &Setting, request: RunRequest) -> Result<Ran, Obstacle> {
        Ok(start(setting, request)?.0)
    }

    fn coverage_needs(&self) -> &'static str {
        "the tests must import the code from this project, or from an unchanged copy of it"
    }

    fn test_files(&self) -> Option<fn(&str) -> bool> {
        Some(|path| {
            let name = path.rsplit('/').next().unwrap_or(path);
            name.ends_with("_test.py") || (name.starts_with("test_") && name.ends_with(".py"))
        })
    }
}

fn start(setting: &Setting, request: RunRequest) -> Result<(Ran, Vec<Listed>), Obstacle> {
    let folder = setting.new_folder()?;
    let mut invocation = hook_python(&setting.invocation, &folder)?;
    if !request.only_listens() {
        // Where the plugin cannot be loaded, this makes pytest fail and not run every test.
        invocation = invocation.with_first(["-p", "forerun_pytest"]);
    }
    if request.purpose == Purpose::List {
        // Rewriting the assertions is most of the time of a cold collection.
        invocation = invocation.with(["--assert=plain"]);
    }
    if !matches!(request.purpose, Purpose::Deciding | Purpose::Full) {
        invocation = invocation.with_variable("COVERAGE_FILE", folder.join("unused"));
    }
    journal::run(setting, request, &folder, &invocation)
}
