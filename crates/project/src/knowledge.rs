//! All that a project's git state and memory say about its next run.

use std::cell::OnceCell;
use std::collections::HashSet;

use forerun_formats::TestResult;
use forerun_model::{
    Change, ChangedFile, CoverageMatrix, Criterion, SourceMap, Subject, TestId, is_source_file,
    limits,
};
use forerun_wording::counted;
use indexmap::IndexSet;

use crate::error::{GitError, StateError};
use crate::project::Project;
use crate::state::{CommandRun, Followed, Memory, RunFacts, StoredCoverage, Traces, UsedFile, now};

/// All that a project's git state and memory say about its next run.
#[derive(Default)]
pub struct Knowledge {
    /// The earlier runs.
    pub memory: Memory,
    /// What has changed.
    pub change: Change,
    /// What an order rests on, for people.
    pub evidence: Vec<String>,
    /// What is missing or old, a line for each.
    pub notes: Vec<String>,
    pub(crate) traces: Traces,
    measured: StoredCoverage,
    followed: Followed,
    /// Where the measured lines are today.
    sources: SourceMap,
    /// The changed files that tests load or read.
    used_files: Vec<UsedFile>,
    commit: Option<String>,
    version: Option<u32>,
}

/// Which changed lines are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lines {
    All,
    /// Those that `failed-first` reads. Of any other file, the name may be all that is known.
    OfUsedFiles,
}

impl Knowledge {
    /// The change is that since `base`, or else since the usual base. Whatever cannot be had is
    /// left out, with a note.
    pub fn gather(project: &Project, base: Option<&str>) -> Self {
        Self::around(project.state.read(), project, base, Lines::OfUsedFiles)
    }

    /// The same for a memory that has been read already.
    pub(crate) fn around(
        memory: Result<Memory, StateError>,
        project: &Project,
        base: Option<&str>,
        lines: Lines,
    ) -> Self {
        let mut knowledge = Self::default();
        knowledge.read_state(memory, project);
        let repository = project.repository.as_ref().ok();
        knowledge.commit = repository.and_then(|repository| repository.commit("HEAD"));
        knowledge.followed = project.follow(&knowledge.measured);
        let from_git;
        (knowledge.version, from_git) = rayon::join(
            || repository?.version(knowledge.commit.as_ref()?),
            || knowledge.change_from_git(project, base, lines),
        );
        knowledge.take_change(from_git);
        if !knowledge.memory.is_empty() {
            let runs = counted(knowledge.memory.run_count(), "earlier run");
            knowledge.evidence.push(runs);
        }
        if !knowledge.measured.is_empty() {
            knowledge.place_coverage();
        }
        knowledge
    }

    fn read_state(&mut self, memory: Result<Memory, StateError>, project: &Project) {
        match memory {
            Ok(memory) if memory.is_empty() => {
                self.notes.push("no earlier run is remembered yet".into());
            }
            Ok(memory) => self.memory = memory,
            Err(error) => {
                let note = format!("nothing that is remembered is used, since {error}");
                return self.notes.push(note);
            }
        }
        let (footprints, traces) = rayon::join(|| project.state.read(), || project.state.read());
        match traces {
            Ok(traces) => self.traces = traces,
            Err(error) => self
                .notes
                .push(format!("no measurement is used, since {error}")),
        }
        match footprints {
            Ok(measured) => self.measured = measured,
            Err(error) => self
                .notes
                .push(format!("no coverage is used, since {error}")),
        }
    }

    /// The change, and what it is compared with.
    fn change_from_git(
        &self,
        project: &Project,
        base: Option<&str>,
        lines: Lines,
    ) -> Result<(Change, String), GitError> {
        let used = OnceCell::new();
        let needs_lines = |file: &ChangedFile| {
            // A new file of tests is known only by its name.
            let path = file.path.as_str();
            lines == Lines::All
                || (is_source_file(path) && (path.contains("test") || path.contains("spec")))
                || used.get_or_init(|| self.used_paths()).contains(path)
        };
        let repository = project.repository.as_ref().map_err(GitError::clone)?;
        match base {
            Some(base) => Ok((repository.change_since(base, &needs_lines)?, base.into())),
            None => {
                let green_commit = self.memory.green_commit.as_deref();
                repository.usual_change(&project.pull_request_base, green_commit, &needs_lines)
            }
        }
    }

    /// The files that hold tests, or that tests were seen to use.
    fn used_paths(&self) -> HashSet<&str> {
        let mut paths = HashSet::new();
        paths.extend(self.measured.files.iter().map(|(path, _)| path.as_str()));
        paths.extend(
            self.followed
                .files
                .iter()
                .flatten()
                .map(|file| file.path.as_str()),
        );
        for test in self.memory.tests() {
            paths.insert(TestId(test).path());
        }
        paths
    }

    fn take_change(&mut self, from_git: Result<(Change, String), GitError>) {
        let since;
        (self.change, since) = from_git.unwrap_or_else(|error| {
            let effect = if self.measured.is_empty() {
                "the change is not known"
            } else {
                "only changes to covered files count"
            };
            self.notes.push(format!("{error}, so {effect}"));
            let (measured, green) = (&self.measured.files, &self.memory.green_files);
            (
                self.followed.change(measured, green),
                "the last green run".into(),
            )
        });
        if !self.change.files.is_empty() {
            let files = counted(self.change.files.len(), "changed file");
            self.evidence.push(format!("{files} since {since}"));
        }
    }

    fn place_coverage(&mut self) {
        let (sources, unchanged) = self
            .followed
            .sources(&self.measured.files, &self.measured.covered_lines());
        self.sources = sources;
        self.used_files =
            self.measured
                .used_files(&mut self.change, &self.followed, &mut self.sources);
        for file in &mut self.change.files {
            file.measured = self.sources.position(&file.path);
        }
        self.evidence.push("coverage".into());
        let (age, percent) = (age(self.measured.time()), (100.0 * unchanged).floor());
        self.notes.push(format!(
            "the coverage is {age} old, and {percent}% of it still applies"
        ));
    }

    /// What is known of these tests.
    pub fn about(&self, tests: Vec<String>) -> Subject {
        let mut subject = Subject {
            history: (!self.memory.is_empty()).then(|| self.memory.history()),
            change: (!self.change.files.is_empty()).then(|| self.change.clone()),
            tests,
            ..Subject::default()
        };
        if !self.measured.is_empty() {
            subject.coverage.push(CoverageMatrix {
                criterion: Criterion::USUAL.into(),
                matrix: self.measured.matrix(&subject.tests, &self.used_files),
                sources: self.sources.clone(),
                names: Default::default(),
            });
        }
        let is_skipped = |test| self.memory.skipped.contains(test);
        subject.is_dormant = subject.tests.iter().map(is_skipped).collect();
        subject.expect_earlier_durations();
        let overhead = self.memory.overhead_seconds();
        for cost in subject.costs.iter_mut().flatten() {
            *cost += overhead;
        }
        subject
    }

    /// Adds the run that this was gathered for to a `memory`.
    pub(crate) fn add_run(
        &self,
        memory: &mut Memory,
        results: Vec<TestResult>,
        command: Option<CommandRun>,
        is_green: bool,
    ) {
        let changed = self.change.files.iter();
        let facts = RunFacts {
            time: now(),
            commit: self.commit.clone(),
            version: self.version,
            changed_files: changed.map(|file| file.path.clone()).collect(),
            part: command.as_ref().and_then(|command| command.part),
        };
        if is_green {
            memory.green_commit = facts.commit.clone();
            memory.green_files = self.followed.edited(&self.measured.files);
        }
        memory.add(facts, results, command);
    }
}

impl Project {
    /// What is known of every remembered test, with notes on what is missing or old. The change is
    /// that since `base`, or else since the usual base.
    pub fn subject(&self, base: Option<&str>) -> Result<(Subject, Vec<String>), StateError> {
        let knowledge = Knowledge::around(Ok(self.memory()?), self, base, Lines::All);
        let memory = &knowledge.memory;
        let tests: IndexSet<&String> = memory.tests().iter().chain(&memory.skipped).collect();
        let mut subject = knowledge.about(tests.into_iter().cloned().collect());
        subject.may_name_removed_tests = true;
        Ok((subject, knowledge.notes))
    }

    /// Remembers the results of a run that `knowledge` was gathered for. `is_green` says that
    /// the code passed its tests, so that later changes are counted from here.
    pub fn remember_run(
        &self,
        knowledge: &Knowledge,
        results: Vec<TestResult>,
        command: Option<CommandRun>,
        is_green: bool,
    ) -> Result<(), StateError> {
        self.check_room(&results)?;
        self.state
            .update(|memory| knowledge.add_run(memory, results, command, is_green))
    }

    pub(crate) fn check_room(&self, results: &[TestResult]) -> Result<(), StateError> {
        let full = |limit| StateError::Full(self.state.path.clone(), limit);
        limits::TESTS.check(results.len()).map_err(full)
    }
}

fn age(time: u64) -> String {
    let minutes = (now().saturating_sub(time) / 60_000_000) as usize;
    match minutes {
        ..120 => counted(minutes, "minute"),
        120..2880 => counted(minutes / 60, "hour"),
        _ => counted(minutes / 1440, "day"),
    }
}
