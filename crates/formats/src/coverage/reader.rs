//! Reads coverage, and the faults that go with it.

use std::path::{Path, PathBuf};

use forerun_wording::{counted, quoted, some_of};

use super::collector::Collector;
use super::data::Coverage;
use super::detect::FileReader;
use super::options::{Format, Options};
use super::{companions, folder};
use crate::error::{InFile, Problem, Result, mismatch};
use crate::log::Log;

/// Reads files and folders, and unites the tests of one name.
pub fn read_coverage(paths: &[PathBuf], options: Options, log: &mut Log) -> Result<Coverage> {
    read(paths, options, &[], log)
}

/// Reads which of the coverage's tests detect which faults, from any format that coverage may
/// have. `coverage_format` is the one that the user named for the coverage: it also applies to
/// faults whose own content does not settle their format.
pub fn read_faults(
    path: &Path,
    coverage: &Coverage,
    options: Options,
    coverage_format: Option<Format>,
    log: &mut Log,
) -> Result<Coverage> {
    let attempt = |format: Option<Format>| {
        let mut own_log = log.branch();
        let faults = read_and_join(path, coverage, Options { format, ..options }, &mut own_log)?;
        Ok((faults, own_log))
    };
    let mut outcome: Result<(Coverage, Log)> = attempt(options.format);
    let is_unsettled = match &outcome {
        Ok((faults, _)) => faults.format == Format::Lists && coverage_format != Some(Format::Lists),
        Err(error) => matches!(error.problem, Problem::Ambiguous(_)),
    };
    if is_unsettled && options.format.is_none() && coverage_format.is_some() {
        // Rows of 0s and 1s would also pass for lists of those two ids.
        let is_plausible = |(faults, _): &(Coverage, Log)| {
            faults.format != Format::Lists || faults.matrix.width() > 2
        };
        outcome = attempt(coverage_format)
            .ok()
            .filter(is_plausible)
            .map_or(outcome, Ok);
    }
    let (faults, own_log) = outcome.map_err(|mut error| {
        if let Problem::Ambiguous(message) = &mut error.problem {
            *message = message.replace("--format", "--faults-format");
        }
        error
    })?;
    log.append(own_log);
    Ok(faults)
}

fn read_and_join(
    path: &Path,
    coverage: &Coverage,
    options: Options,
    log: &mut Log,
) -> Result<Coverage> {
    let mut faults = read(&[path.to_owned()], options, &coverage.tests, log)?;
    let known = coverage.known();
    known.rename(&mut faults.tests, faults.are_tests_numbered, path, log)?;
    if let unknown @ [_, ..] = &known.unknown(&faults.tests)[..] {
        return Err(mismatch!(
            "names {} that the coverage lacks, so a score would miss their faults: {}; mend the \
             names, or give the coverage the same tests",
            counted(unknown.len(), "test"),
            some_of(unknown)
        )
        .of(path));
    }
    let absent = faults.known().unknown(&coverage.tests);
    if !absent.is_empty() && faults.names_every_test() {
        let tests = counted(absent.len(), "test");
        log.note(
            path,
            format!(
                "lacks {tests}, taken to detect nothing: {}",
                some_of(&absent)
            ),
        );
    }
    let matrix = faults.rows_of(&coverage.tests);
    Ok(Coverage {
        tests: coverage.tests.clone(),
        matrix,
        ..faults
    })
}

fn read(
    paths: &[PathBuf],
    options: Options,
    known_tests: &[String],
    log: &mut Log,
) -> Result<Coverage> {
    let mut reader = FileReader::new(Collector::new(options, known_tests, log));
    for path in paths {
        if path.is_dir() {
            folder::read(path, paths.len() > 1, &mut reader)?;
        } else {
            reader.read(path, None)?;
        }
    }
    let first = paths.first().map_or(Path::new(""), PathBuf::as_path);
    let only_file = reader.only_file();
    let (mut coverage, set_aside) = reader.finish()?.finish().in_file(first)?;
    if let Some(file) = &only_file {
        companions::name_tests(file, &mut coverage, log)?;
    }
    let noun = if known_tests.is_empty() {
        "element"
    } else {
        "fault"
    };
    log.note_reading(
        only_file.as_deref().unwrap_or(first),
        summary(&coverage, noun),
        &set_aside,
    );
    Ok(coverage)
}

fn summary(coverage: &Coverage, noun: &str) -> String {
    let first_element = match coverage.matrix.width() {
        0 => String::new(),
        _ => format!(" from {}", quoted(&*coverage.element(0))),
    };
    format!(
        "read as {}, with {} from {} and {}{first_element}",
        coverage.format.description(),
        counted(coverage.tests.len(), "test"),
        quoted(&coverage.tests[0]),
        counted(coverage.matrix.width(), noun),
    )
}
