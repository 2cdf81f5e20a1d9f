//! `forerun record`: results from any runner, or from other workers.

use std::path::{Path, PathBuf};

use forerun_formats::{Log, Report, counted, test_results};
use forerun_model::Verdict;

use crate::error::{Error, StateError};
use crate::evidence::Evidence;
use crate::project::Project;
use crate::state::{FOLDER, Measured, Memory, RunFacts, StateFolder, now};

/// Remembers all JUnit XML among `paths` as one build, and takes in what each `.forerun/` among
/// them remembers. Returns a line for each thing that it did.
pub fn record(project: &Project, paths: &[PathBuf], log: &mut Log) -> Result<Vec<String>, Error> {
    let (mut workers, mut reports) = (Vec::new(), Vec::new());
    for path in paths {
        match state_folder(path) {
            Some(folder) => workers.push((
                folder.read::<Memory>()?,
                folder.read::<Measured>()?,
                folder.path,
            )),
            None => reports.push(path.clone()),
        }
    }
    let mut done = Vec::new();
    if !reports.is_empty() {
        done.push(record_reports(project, &reports, log)?);
    }
    for (other, measured, path) in workers {
        let mut added = 0;
        project
            .state
            .update(|memory: &mut Memory| added = memory.merge(other))?;
        if !measured.is_empty() {
            project.remember_coverage(measured)?;
        }
        done.push(format!(
            "Took in {} from {}.",
            counted(added, "run"),
            path.display()
        ));
    }
    Ok(done)
}

/// A worker's `.forerun/` may have been given another name, or lie in the folder that is named.
fn state_folder(path: &Path) -> Option<StateFolder> {
    let found = [path.to_owned(), path.join(FOLDER)]
        .into_iter()
        .find(|folder| folder.join("format").is_file());
    found.map(|path| StateFolder { path })
}

fn record_reports(project: &Project, paths: &[PathBuf], log: &mut Log) -> Result<String, Error> {
    if let Err(damaged @ StateError::Damaged(_)) = project.state.read::<Memory>() {
        log.note(
            &project.state.path,
            format!("starts afresh, since {damaged}"),
        );
    }
    let evidence = Evidence::gather(project, None);
    let results = test_results(&Report::read(paths, log)?, evidence.memory.tests())?;
    let [failed, skipped] = [Verdict::Failed, Verdict::Skipped].map(|verdict| {
        results
            .iter()
            .filter(|result| result.verdict == verdict)
            .count()
    });
    let changed_files = evidence
        .change
        .files
        .into_iter()
        .map(|file| file.path)
        .collect();
    let facts = RunFacts {
        time: now(),
        commit: project.head(),
        part: None,
        changed_files,
    };
    project.state.update(|memory: &mut Memory| {
        if failed == 0 {
            memory.green_commit = facts.commit.clone();
        }
        memory.add(facts, &results);
    })?;
    Ok(format!(
        "Remembered a build of {}: {failed} failed, and {skipped} did not run.",
        counted(results.len(), "test")
    ))
}
