//! Jest, through a reporter and a filter. A test is a whole file.

use crate::error::Obstacle;
use crate::hooks::{hook_node, write_node_files};
use crate::invocation::option;
use crate::runner::{Listed, ListedSuite, Purpose, Ran, RunRequest, Runner, Setting};
use crate::{alone, journal};

pub struct Jest;

impl Runner for Jest {
    fn name(&self) -> &'static str {
        "Jest"
    }

    fn list(&self, setting: &Setting) -> Result<ListedSuite, Obstacle> {
        start(setting, RunRequest::LIST).map(journal::listing)
    }

    fn run(&self, setting: &Setting, request: RunRequest) -> Result<Ran, Obstacle> {
        Ok(start(setting, request)?.0)
    }

    fn coverage_needs(&self) -> &'static str {
        "Jest must be able to instrument the project's files"
    }

    fn test_files(&self) -> Option<fn(&str) -> bool> {
        Some(is_test_file)
    }
}

/// As Jest and Vitest name their files by default.
pub fn is_test_file(path: &str) -> bool {
    let marks = [".test.", ".spec.", "__tests__/"];
    forerun_model::is_source_file(path) && marks.iter().any(|mark| path.contains(mark))
}

fn start(setting: &Setting, request: RunRequest) -> Result<(Ran, Vec<Listed>), Obstacle> {
    let folder = setting.new_folder()?;
    write_node_files(&folder)?;
    let mut invocation = hook_node(&setting.invocation, &folder.join("jest.cjs"));
    if !request.only_listens() {
        invocation.refuse(&["--filter", "--skipFilter", "--skip-filter", "--init"])?;
        invocation = invocation.with([option("--filter", folder.join("jest-filter.cjs"))]);
    }
    let (mut ran, listed) = journal::run(setting, request, &folder, &invocation)?;
    if request.purpose == Purpose::Measure {
        alone::settle(&mut ran, &[setting.root], &folder.join("job.json"));
    }
    Ok((ran, listed))
}
