//! Jest, through a reporter and a filter. A test is a whole file.

use forerun_model::{Survey, is_script_test_file};

use crate::error::Obstacle;
use crate::hooks::{hook_node, write_node_files};
use crate::invocation::option;
use crate::journal::{self, Journal};
use crate::runner::{Launch, ListedSuite, Purpose, Ran, RunRequest, Runner};
use crate::setup::Harmless;
use crate::{alone, node};

const HARMLESS: Harmless = Harmless {
    flags: "--bail -b --verbose --silent --colors --no-colors --json --coverage --no-coverage",
    with_values: "--outputFile --coverageDirectory",
};

pub struct Jest;

impl Runner for Jest {
    fn name(&self) -> &'static str {
        "Jest"
    }

    fn list(&self, launch: &Launch, known_files: &[String]) -> Result<ListedSuite, Obstacle> {
        let request = RunRequest::without_tests(Purpose::List, known_files);
        Ok(start(launch, request)?.listed)
    }

    fn survey(&self, launch: &Launch, _: &[String]) -> Result<Survey, Obstacle> {
        node::survey(launch, &HARMLESS)
    }

    fn run(&self, launch: &Launch, request: RunRequest) -> Result<Ran, Obstacle> {
        Ok(start(launch, request)?.ran)
    }

    fn coverage_needs(&self) -> &'static str {
        "Jest must be able to instrument the project's files"
    }

    fn test_file_pattern(&self) -> Option<fn(&str) -> bool> {
        Some(is_script_test_file)
    }
}

fn start(launch: &Launch, request: RunRequest) -> Result<Journal, Obstacle> {
    let folder = launch.new_folder()?;
    write_node_files(&folder)?;
    let mut invocation = hook_node(&launch.invocation, &folder.join("jest.cjs"));
    if !request.only_listens() {
        invocation.refuse(&["--filter", "--skipFilter", "--skip-filter", "--init"])?;
        invocation = invocation.with([option("--filter", folder.join("jest-filter.cjs"))]);
    }
    let mut journal = journal::run(launch, request, &folder, &invocation)?;
    if request.purpose == Purpose::Measure {
        alone::settle(&mut journal.ran, &[launch.root], &folder.join("job.json"));
    }
    Ok(journal)
}
