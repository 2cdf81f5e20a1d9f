//! All that a project's git state and memory say about its next run.

use std::collections::HashSet;

use forerun_formats::counted;
use forerun_model::{Change, History, SourceMap};
use forerun_ordering::{Known, Lines};
use indexmap::IndexSet;

use crate::error::StateError;
use crate::project::Project;
use crate::state::{Measured, Memory, Snapshot, now};

#[derive(Default)]
pub struct Evidence {
    pub memory: Memory,
    pub history: History,
    measured: Measured,
    /// Where the measured lines are today.
    sources: SourceMap,
    /// The measured files that have been edited since.
    pub edited: Snapshot,
    pub change: Change,
    /// What the order rests on, for people.
    pub grounds: Vec<String>,
    /// What is missing or old, a line for each.
    pub notes: Vec<String>,
}

impl Evidence {
    /// The tests that failed in the last remembered run.
    pub fn last_failures(&self) -> HashSet<&String> {
        let Some(build) = self.history.builds.last() else {
            return HashSet::new();
        };
        let failures = build.runs.iter().filter(|run| run.has_failed);
        failures
            .map(|run| &self.history.tests[run.test as usize])
            .collect()
    }

    /// Whatever cannot be had is left out, with a note.
    pub fn gather(project: &Project, base: Option<&str>) -> Self {
        let mut evidence = Self::default();
        match project.state.read::<Memory>() {
            Ok(memory) if memory.is_empty() => evidence
                .notes
                .push("no earlier run is remembered yet".into()),
            Ok(memory) => evidence.memory = memory,
            Err(error) => evidence
                .notes
                .push(format!("nothing that is remembered is used, since {error}")),
        }
        match project.state.read::<Measured>() {
            Ok(measured) => evidence.measured = measured,
            Err(error) if evidence.notes.is_empty() => evidence
                .notes
                .push(format!("no coverage is used, since {error}")),
            Err(_) => {}
        }
        evidence.history = evidence.memory.history();
        let (followed, from_git) = rayon::join(
            || project.follow(&evidence.measured),
            || change_from_git(project, base, &evidence.memory),
        );
        evidence.edited = followed.edited(&evidence.measured.files);
        let since = match from_git {
            Ok((change, since)) => {
                evidence.change = change;
                since
            }
            Err(lack) => {
                evidence.change =
                    followed.change(&evidence.measured.files, &evidence.memory.green_files);
                let effect = if evidence.measured.is_empty() {
                    "the change is not known"
                } else {
                    "only changes to covered files count"
                };
                evidence.notes.push(format!("{lack}, so {effect}"));
                "the last green run".into()
            }
        };
        if !evidence.change.files.is_empty() {
            evidence.grounds.push(format!(
                "{} since {since}",
                counted(evidence.change.files.len(), "changed file")
            ));
        }
        if !evidence.memory.is_empty() {
            evidence
                .grounds
                .push(counted(evidence.history.builds.len(), "earlier run"));
        }
        if !evidence.measured.is_empty() {
            let unchanged;
            (evidence.sources, unchanged) =
                followed.sources(&evidence.measured.files, &evidence.measured.covered_lines());
            evidence.grounds.push("coverage".into());
            let percent = (100.0 * unchanged).floor();
            evidence.notes.push(format!(
                "the coverage is {} old, and {percent}% of it still applies",
                age(evidence.measured.time())
            ));
        }
        for file in &mut evidence.change.files {
            file.measured = evidence.sources.position(&file.path);
        }
        evidence
    }

    /// What is known of these tests.
    pub fn about(&self, tests: Vec<String>) -> Known {
        let mut known = Known {
            history: (!self.memory.is_empty()).then(|| self.history.clone()),
            change: (!self.change.files.is_empty()).then(|| self.change.clone()),
            tests,
            ..Known::default()
        };
        if !self.measured.is_empty() {
            known.coverage = Some(self.measured.matrix(&known.tests));
            known.lines = Some(Lines {
                matrix: None,
                sources: self.sources.clone(),
            });
        }
        known.expect_earlier_durations();
        known
    }
}

impl Project {
    /// What is known of every remembered test, with notes on what is missing or old. The change is
    /// that since `base`, or else since the usual base branch.
    pub fn known(&self, base: Option<&str>) -> Result<(Known, Vec<String>), StateError> {
        self.history()?;
        let evidence = Evidence::gather(self, base);
        let tests: IndexSet<&String> = evidence
            .memory
            .tests()
            .iter()
            .chain(evidence.measured.tests())
            .chain(&evidence.memory.skipped)
            .collect();
        Ok((
            evidence.about(tests.into_iter().cloned().collect()),
            evidence.notes,
        ))
    }
}

/// What git lacks to tell the change.
#[derive(Debug, thiserror::Error)]
enum Lack {
    #[error("there is no git repository here")]
    Repository,
    #[error("git does not know the base `{0}`")]
    NamedBase(String),
    #[error("git has no base to compare with (name one with --base, or fetch more history)")]
    AnyBase,
}

/// The change, and what it is compared with.
fn change_from_git(
    project: &Project,
    base: Option<&str>,
    memory: &Memory,
) -> Result<(Change, String), Lack> {
    let repository = project.repository.as_ref().ok_or(Lack::Repository)?;
    if let Some(base) = base {
        return repository
            .change_since(base)
            .map(|change| (change, base.into()))
            .ok_or(Lack::NamedBase(base.into()));
    }
    let head = project.head();
    let green = memory
        .green_commit
        .clone()
        .filter(|green| Some(green) != head.as_ref());
    // On the base branch itself, the change is what came since the last green run, or the last commit.
    let bases = [
        repository.usual_base().map(|base| (base.clone(), base)),
        Some(("HEAD".into(), "the last commit".into())),
        green.map(|green| (green, "the last green run".into())),
        Some(("HEAD~1".into(), "the commit before".into())),
    ];
    for (base, name) in bases.into_iter().flatten() {
        if let Some(change) = repository
            .change_since(&base)
            .filter(|change| !change.files.is_empty())
        {
            return Ok((change, name));
        }
    }
    Err(Lack::AnyBase)
}

fn age(time: u64) -> String {
    let minutes = (now().saturating_sub(time) / 60_000_000) as usize;
    match minutes {
        ..120 => counted(minutes, "minute"),
        120..2880 => counted(minutes / 60, "hour"),
        _ => counted(minutes / 1440, "day"),
    }
}
