//! A command's tests. What is remembered saves most listings, or most of their time.

use std::collections::{BTreeSet, HashSet};
use std::time::Instant;

use forerun_model::TestId;
use forerun_project::Measurements;
use forerun_runners::{Listed, Obstacle};

use crate::job::Job;

#[derive(Default)]
pub struct Listing {
    /// Where measurements count, each of the `empty_files` is among them, as if it were a test.
    pub tests: Vec<Listed>,
    /// The files that the runner loads although they have no test today.
    pub empty_files: HashSet<String>,
    pub is_sharded: bool,
    /// The time of each start of the runner.
    pub seconds: Vec<f64>,
}

impl Listing {
    fn of(job: &Job, tests: Vec<Listed>) -> Self {
        Self {
            tests,
            is_sharded: job.was_sharded(),
            ..Self::default()
        }
    }

    /// All tests, from the runner.
    pub fn whole(job: &Job) -> Result<Self, Obstacle> {
        Self::of(job, Vec::new()).with_others(job, &[])
    }

    /// The runner lists only the tests that cannot be known otherwise.
    pub fn quickest(job: &Job, measurements: &Measurements) -> Result<Self, Obstacle> {
        let options = job.context.options;
        if options.divides() {
            return Self::whole(job);
        }
        if !options.compares() {
            return of_last_runs(job)
                .map_or_else(|| Self::whole(job), |tests| Ok(Self::of(job, tests)));
        }
        let Some(files) = measurements.test_files else {
            return Self::whole(job);
        };
        let measured = |file: &String| measurements.by_name.get(file.as_str());
        // The user's command finds the new tests itself if nothing is left out, or if their file runs whole.
        let runs_all = !options.collects
            && files
                .iter()
                .all(|file| measured(file).is_none_or(|it| it.cause.is_some()));
        let listed = HashSet::<&String>::from_iter(files);
        let runs_whole = |file: &String| {
            !options.collects
                && listed.contains(file)
                && job.context.project.root.join(file).exists()
                && !job.runner.configures_other_tests(file)
        };
        let listing = if measurements.restructured.iter().all(runs_whole) || runs_all {
            Self::of(job, of_measured_files(job, files, measurements))
        } else {
            let mut unedited = files.to_vec();
            unedited.retain(|file| measured(file).is_some_and(|it| !it.is_edited));
            Self::of(job, of_measured_files(job, &unedited, measurements))
                .with_others(job, &unedited)?
        };
        match listing.is_plain() {
            true => Ok(listing),
            false => Self {
                tests: Vec::new(),
                ..listing
            }
            .with_others(job, &[]),
        }
    }

    /// Adds what the runner finds outside the `known_files`.
    fn with_others(mut self, job: &Job, known_files: &[String]) -> Result<Self, Obstacle> {
        let started = Instant::now();
        let found = job.runner.list(&job.launch, known_files)?;
        self.seconds.push(started.elapsed().as_secs_f64());
        self.is_sharded |= found.is_sharded;
        self.tests.extend(found.tests);
        if job.context.options.compares() {
            self.empty_files.extend(found.empty_files.iter().cloned());
            self.tests
                .extend(found.empty_files.into_iter().map(Listed::named));
        }
        Ok(self)
    }

    /// A list of files has no ties, and does not show which tests a plugin drops. So it can stand
    /// only for a listing with neither.
    fn is_plain(&self) -> bool {
        !self.is_sharded && self.tests.iter().all(|it| it.tie.is_none())
    }

    /// The files of its tests, if later jobs can take them in place of a listing.
    pub fn files(&self, job: &Job) -> Option<BTreeSet<String>> {
        job.runner.test_file_pattern().filter(|_| self.is_plain())?;
        Some(
            self.tests
                .iter()
                .map(|it| TestId(&it.test).path().into())
                .collect(),
        )
    }
}

/// The tests of the last runs and the new files of tests, in place of a listing. It may name
/// too many, since the runner never runs a test that the command excludes.
fn of_last_runs(job: &Job) -> Option<Vec<Listed>> {
    let (is_test_file, suite) = (job.runner.test_file_pattern()?, job.suite.as_ref()?);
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
fn of_measured_files(job: &Job, files: &[String], measurements: &Measurements) -> Vec<Listed> {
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
