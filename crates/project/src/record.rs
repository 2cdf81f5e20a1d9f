//! `forerun record`: results from any runner, or from other workers.

use std::path::{Path, PathBuf};

use forerun_formats::{Log, Report, one_per_test, test_results};
use forerun_model::{TestId, Verdict, is_source_file};
use forerun_wording::counted;

use crate::error::{Error, StateError};
use crate::knowledge::{Knowledge, Lines};
use crate::project::Project;
use crate::state::{FOLDER, Memory, StateFolder, StoredCoverage, Traces};

/// Remembers all JUnit XML among `paths` as one build, and takes in what each `.forerun/` among
/// them remembers. Returns a line for each thing that it did.
pub fn record(project: &Project, paths: &[PathBuf], log: &mut Log) -> Result<Vec<String>, Error> {
    let (mut workers, mut reports) = (Vec::new(), Vec::new());
    for path in paths {
        match state_folder(project, path) {
            Some(folder) => workers.push((
                folder.read::<Memory>()?,
                folder.read::<StoredCoverage>()?,
                folder.read::<Traces>()?,
                folder.path,
            )),
            None => reports.push(path.clone()),
        }
    }
    let mut done = Vec::new();
    if !reports.is_empty() {
        done.push(record_reports(project, &reports, log)?);
    }
    for (other, measured, traces, path) in workers {
        let mut added = 0;
        project
            .state
            .update(|memory: &mut Memory| added = memory.merge(other))?;
        if measured.names().next().is_some() {
            project.remember_from_worker(measured, traces)?;
        }
        let runs = counted(added, "run");
        done.push(format!("Took in {runs} from {}.", path.display()));
    }
    Ok(done)
}

/// A worker's `.forerun/` may have been given another name, or lie in the folder that is named.
fn state_folder(project: &Project, path: &Path) -> Option<StateFolder> {
    let path = [path.to_owned(), path.join(FOLDER)]
        .into_iter()
        .find(|folder| folder.join("format").is_file())?;
    let root = project.root.clone();
    Some(StateFolder { path, root })
}

fn record_reports(project: &Project, paths: &[PathBuf], log: &mut Log) -> Result<String, Error> {
    let report = Report::read(paths, log)?;
    for what in &report.set_aside {
        log.note(&paths[0], format!("set aside {what}"));
    }
    // With the lock from the start, a large memory is read only once.
    let lock = project.state.lock()?;
    let memory = match project.state.read() {
        Err(damaged @ StateError::Damaged(_)) => {
            log.note(
                &project.state.path,
                format!("starts afresh, since {damaged}"),
            );
            Memory::default()
        }
        other => other?,
    };
    let mut knowledge = Knowledge::around(Ok(memory), project, None, Lines::OfUsedFiles);
    // From here on, the knowledge has an empty memory, and is asked only about the change.
    let mut memory = std::mem::take(&mut knowledge.memory);
    // A report names its files from the current folder, and the memory from the root.
    let prefix = project.prefix();
    let as_reported = |test: &String| test.strip_prefix(&prefix).unwrap_or(test).to_owned();
    let mut results = match prefix.is_empty() {
        true => test_results(&report, memory.tests())?,
        false => test_results(
            &report,
            &Vec::from_iter(memory.tests().iter().map(as_reported)),
        )?,
    };
    drop(report);
    for result in &mut results {
        result
            .name
            .truncate(TestId(&result.name).without_parameters().len());
        let path = TestId(&result.name).path();
        if !prefix.is_empty() && is_source_file(path) && project.folder.join(path).is_file() {
            result.name.insert_str(0, &prefix);
        }
    }
    let count = |verdict| results.iter().filter(|it| it.verdict == verdict).count();
    let (failed, skipped) = (count(Verdict::Failed), count(Verdict::Skipped));
    let tests = counted(results.len(), "test");
    let results = one_per_test(results);
    project.check_room(&results)?;
    knowledge.add_run(&mut memory, results, None, failed == 0);
    project.state.write(&memory, lock)?;
    Ok(format!(
        "Remembered a build of {tests}: {failed} failed, and {skipped} did not run."
    ))
}
