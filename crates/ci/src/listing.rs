//! A command's tests from what is remembered, which saves the time of a listing.

use std::collections::HashSet;

use forerun_model::TestId;
use forerun_project::Measurements;
use forerun_runners::Listed;

use crate::job::Job;

/// The tests of the last runs and the new files of tests, in place of a listing. It may name
/// too many, since the runner never runs a test that the command excludes.
pub fn of_last_runs(job: &Job) -> Option<Vec<Listed>> {
    let (is_test_file, suite) = (job.runner.test_files()?, job.suite.as_ref()?);
    let project = job.context.project;
    let (prefix, exists) = (project.prefix(), |file: &str| {
        project.root.join(file).exists()
    });
    let mut files: HashSet<&str> = suite.tests.iter().map(|test| TestId(test).path()).collect();
    files.retain(|file| exists(file));
    let mut tests = suite.tests.clone();
    tests.retain(|test| files.contains(TestId(test).path()));
    for file in &job.knowledge.change.files {
        let path = file.path.as_str();
        let is_new = path.starts_with(&prefix) && is_test_file(path) && !files.contains(path);
        if is_new && exists(path) {
            tests.push(path.into());
        }
    }
    Some(tests.into_iter().map(Listed::named).collect())
}

/// The tests of those `files` that still exist, as they were measured. A file stands for its tests
/// where they are not known.
pub fn of_measured_files(job: &Job, files: &[String], measurements: &Measurements) -> Vec<Listed> {
    let mut tests = Vec::new();
    for file in files
        .iter()
        .filter(|file| job.context.project.root.join(file).exists())
    {
        let measured = measurements.by_name.get(file.as_str());
        match measured.filter(|it| !it.tests.is_empty()) {
            Some(measured) => tests.extend_from_slice(measured.tests),
            None => tests.push(file.clone()),
        }
    }
    tests.into_iter().map(Listed::named).collect()
}
