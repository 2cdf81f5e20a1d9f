//! All that a project's git state and memory say about its next run.

use forerun_formats::TestResult;
use forerun_model::{Change, CoverageMatrix, Criterion, History, SourceMap, Subject, limits};
use forerun_wording::counted;
use indexmap::IndexSet;

use crate::error::{GitError, StateError};
use crate::project::Project;
use crate::state::{
    CommandRun, Followed, Memory, RunFacts, Snapshot, StoredCoverage, Traces, UsedFile, now,
};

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
    history: History,
    measured: StoredCoverage,
    followed: Followed,
    /// Where the measured lines are today.
    sources: SourceMap,
    /// The changed files that tests load or read.
    used_files: Vec<UsedFile>,
    commit: Option<String>,
    version: Option<u32>,
}

impl Knowledge {
    /// The change is that since `base`, or else since the usual base. Whatever cannot be had is
    /// left out, with a note.
    pub fn gather(project: &Project, base: Option<&str>) -> Self {
        let mut knowledge = Self::default();
        knowledge.read_state(project);
        let repository = project.repository.as_ref().ok();
        knowledge.commit = repository.and_then(|repository| repository.commit("HEAD"));
        let ((followed, version), from_git) = rayon::join(
            || {
                let version = || repository?.version(knowledge.commit.as_ref()?);
                (project.follow(&knowledge.measured), version())
            },
            || knowledge.change_from_git(project, base),
        );
        (knowledge.followed, knowledge.version) = (followed, version);
        knowledge.take_change(from_git);
        if !knowledge.memory.is_empty() {
            let runs = counted(knowledge.history.builds.len(), "earlier run");
            knowledge.evidence.push(runs);
        }
        if !knowledge.measured.is_empty() {
            knowledge.place_coverage();
        }
        knowledge
    }

    fn read_state(&mut self, project: &Project) {
        match project.state.read::<Memory>() {
            Ok(memory) if memory.is_empty() => {
                self.notes.push("no earlier run is remembered yet".into());
            }
            Ok(memory) => self.memory = memory,
            Err(error) => {
                let note = format!("nothing that is remembered is used, since {error}");
                return self.notes.push(note);
            }
        }
        self.history = self.memory.history();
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
    ) -> Result<(Change, String), GitError> {
        let repository = project.repository.as_ref().map_err(GitError::clone)?;
        match base {
            Some(base) => Ok((repository.change_since(base)?, base.into())),
            None => {
                let green_commit = self.memory.green_commit.as_deref();
                repository.usual_change(&project.pull_request_base, green_commit)
            }
        }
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
            history: (!self.memory.is_empty()).then(|| self.history.clone()),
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

    /// The measured files that have been edited since, as they are today.
    fn edited_files(&self) -> Snapshot {
        self.followed.edited(&self.measured.files)
    }
}

impl Project {
    /// What is known of every remembered test, with notes on what is missing or old. The change is
    /// that since `base`, or else since the usual base.
    pub fn subject(&self, base: Option<&str>) -> Result<(Subject, Vec<String>), StateError> {
        self.memory()?;
        let knowledge = Knowledge::gather(self, base);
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
        results: &[TestResult],
        command: Option<CommandRun>,
        is_green: bool,
    ) -> Result<(), StateError> {
        limits::TESTS
            .check(results.len())
            .map_err(|limit| StateError::Full(self.state.path.clone(), limit))?;
        let changed = knowledge.change.files.iter();
        let facts = RunFacts {
            time: now(),
            commit: knowledge.commit.clone(),
            version: knowledge.version,
            changed_files: changed.map(|file| file.path.clone()).collect(),
            part: command.as_ref().and_then(|command| command.part),
        };
        self.state.update(|memory: &mut Memory| {
            if is_green {
                memory.green_commit = facts.commit.clone();
                memory.green_files = knowledge.edited_files();
            }
            memory.add(facts, results, command);
        })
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
