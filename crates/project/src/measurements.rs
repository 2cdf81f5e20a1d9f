//! What is known from measuring each test, and whether that still holds.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use forerun_model::{Alone, Survey, TestId};
use indexmap::IndexSet;
use rayon::prelude::*;

use crate::comparison::{Cause, ChangedFiles, Comparison};
use crate::knowledge::Knowledge;
use crate::project::Project;
use crate::state::code_hash;
use crate::tree::Tree;

/// What is known from measuring a test, or what the tests of a file share.
#[derive(Clone, Debug)]
pub struct Measurement<'a> {
    /// How it fared alone.
    pub alone: Alone,
    /// Whether its own file has been edited, so that it may have come to need other tests.
    pub is_edited: bool,
    /// For a file of several tests, their ids.
    pub tests: &'a [String],
    /// Why it no longer holds, once it has been compared with today's project.
    pub cause: Option<Cause>,
}

/// All measurements of a project.
#[derive(Default)]
pub struct Measurements<'a> {
    /// By the names of tests and of files of tests.
    pub by_name: HashMap<&'a str, Measurement<'a>>,
    /// The files of tests that the command found when it was measured, if that is known.
    pub test_files: Option<&'a [String]>,
    /// The files whose change may make it find other tests.
    pub restructured: Vec<String>,
}

impl Knowledge {
    /// The measurements, as they were made.
    pub fn measurements(&self, project: &Project) -> Measurements<'_> {
        let names = self.traces.by_name.keys();
        let own_files =
            IndexSet::<&str, RandomState>::from_iter(names.map(|name| TestId(name).path()));
        let hash = |path: &&str| code_hash(&project.root, path);
        let hashes: Vec<_> = Vec::from_iter(&own_files)
            .into_par_iter()
            .map(hash)
            .collect();
        let mut measurements = Measurements::default();
        measurements.by_name.reserve(self.traces.by_name.len());
        for (name, trace) in &self.traces.by_name {
            let own_file = own_files.get_index_of(TestId(name).path());
            let measurement = Measurement {
                alone: trace.alone,
                is_edited: own_file.is_none_or(|file| hashes[file] != trace.own_code),
                tests: &trace.tests,
                cause: None,
            };
            measurements.by_name.insert(name, measurement);
        }
        measurements
    }

    /// The files that differ from when the tests were measured.
    pub fn changed_files<'a>(&'a self, tree: &'a Tree) -> ChangedFiles<'a> {
        ChangedFiles::of(&self.traces, tree)
    }

    /// The measurements, each with what has changed for it since.
    pub fn compared_measurements(
        &self,
        project: &Project,
        changed: ChangedFiles,
        survey: &Survey,
    ) -> Measurements<'_> {
        let mut measurements = self.measurements(project);
        let comparison = Comparison::of(changed, &|path| !survey.broken.contains(path));
        for (name, cause) in self
            .traces
            .by_name
            .keys()
            .zip(comparison.causes(Some(survey)))
        {
            if let Some(measurement) = measurements.by_name.get_mut(name.as_str()) {
                measurement.cause = cause;
            }
        }
        let listing = self
            .traces
            .listings
            .iter()
            .find(|(setup, _)| *setup == survey.setup);
        measurements.test_files = listing.map(|(_, files)| &files[..]);
        measurements.restructured = comparison.restructured;
        measurements
    }
}
