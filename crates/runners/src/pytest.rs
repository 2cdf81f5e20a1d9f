//! pytest, through a plugin. A test is a function with all its parameters.

use std::path::Path;

use forerun_model::{Setup, Survey};

use crate::error::Obstacle;
use crate::hooks::hook_python;
use crate::invocation::is_among;
use crate::journal::{self, Journal};
use crate::runner::{Launch, ListedSuite, Purpose, Ran, RunRequest, Runner};
use crate::setup::{Fingerprint, Harmless};

const HARMLESS: Harmless = Harmless {
    flags: "-x --exitfirst -q --quiet -v --verbose -l --showlocals --no-header --no-summary \
        --disable-warnings --cov --cov-branch --no-cov",
    with_values: "--maxfail -r --tb --color --durations --junitxml --junit-xml -n --numprocesses \
        --dist --cov-report",
};
const VARIABLES: &str = "PYTEST_ADDOPTS PYTEST_PLUGINS PYTEST_DISABLE_PLUGIN_AUTOLOAD PYTHONPATH \
    PYTHONWARNINGS PYTHONOPTIMIZE PYTHONDEVMODE PYTHONUTF8";
const SETTINGS: &str =
    "pytest.ini .pytest.ini pytest.toml .pytest.toml tox.ini setup.cfg pyproject.toml";

pub struct Pytest;

impl Runner for Pytest {
    fn name(&self) -> &'static str {
        "pytest"
    }

    fn list(&self, launch: &Launch, known_files: &[String]) -> Result<ListedSuite, Obstacle> {
        let request = RunRequest::without_tests(Purpose::List, known_files);
        Ok(start(launch, request)?.listed)
    }

    fn survey(&self, launch: &Launch, edited: &[String]) -> Result<Survey, Obstacle> {
        let found = start(launch, RunRequest::without_tests(Purpose::Survey, edited))?.survey;
        let mut tools = Fingerprint::default();
        found.tools.iter().for_each(|line| tools.add(line));
        let setup = Setup {
            command: HARMLESS.command(launch),
            tools: tools.finish(),
            settings: settings(launch),
        };
        Ok(Survey {
            setup,
            broken: found.broken,
        })
    }

    fn run(&self, launch: &Launch, request: RunRequest) -> Result<Ran, Obstacle> {
        Ok(start(launch, request)?.ran)
    }

    fn coverage_needs(&self) -> &'static str {
        "the tests must import the code from this project, or from an unchanged copy of it"
    }

    fn configures_other_tests(&self, path: &str) -> bool {
        path.ends_with("conftest.py")
    }

    fn test_file_pattern(&self) -> Option<fn(&str) -> bool> {
        Some(|path| {
            let name = path.rsplit('/').next().unwrap_or(path);
            name.ends_with("_test.py") || (name.starts_with("test_") && name.ends_with(".py"))
        })
    }
}

fn start(launch: &Launch, request: RunRequest) -> Result<Journal, Obstacle> {
    let folder = launch.new_folder()?;
    let mut invocation = hook_python(&launch.invocation, &folder)?;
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
    journal::run(launch, request, &folder, &invocation)
}

/// pytest reads its settings before any plugin can see which.
fn settings(launch: &Launch) -> u32 {
    let mut settings = Fingerprint::of_variables(launch, VARIABLES);
    let mut files = launch.files_named(|name| is_among(name, SETTINGS));
    files.extend(
        launch
            .invocation
            .value(&["-c", "--config-file"])
            .map(Into::into),
    );
    let words = launch
        .invocation
        .arguments
        .iter()
        .filter_map(|word| word.to_str());
    files.extend(
        words
            .filter_map(|word| word.strip_prefix('@'))
            .map(Into::into),
    );
    for file in files {
        match pytest_table(&file) {
            Some(table) => settings.add(table),
            None => settings.add_file(&file),
        }
    }
    settings.finish()
}

/// pytest's part of a `pyproject.toml`. A plugin or a test that reads the rest is traced.
fn pytest_table(file: &Path) -> Option<String> {
    file.ends_with("pyproject.toml").then_some(())?;
    let project: serde_json::Value = toml::from_str(&std::fs::read_to_string(file).ok()?).ok()?;
    Some(project["tool"]["pytest"].to_string())
}
