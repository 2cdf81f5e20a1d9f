//! A history as JUnit XML: a file or a folder for each build.

use std::path::PathBuf;

use chrono::{DateTime, NaiveDateTime};

use super::builder::HistoryBuilder;
use crate::error::{InFile, Result};
use crate::folders::{self, ends_in, files_below};
use crate::junit::{Report, TestResult, test_results};
use crate::log::Log;
use crate::wording::quoted;

struct ReportedBuild {
    id: String,
    path: PathBuf,
    time: Option<NaiveDateTime>,
    results: Vec<TestResult>,
}

/// Returns what was set aside. The `known` tests, if there are any, decide how cases are named.
pub fn read(
    entries: &[PathBuf],
    known: &[String],
    builder: &mut HistoryBuilder,
    log: &mut Log,
) -> Result<Vec<String>> {
    let is_xml = |file: &PathBuf| ends_in(file, &[".xml", ".xml.gz"]);
    let (mut builds, mut set_aside) = (Vec::new(), Vec::new());
    for path in entries {
        let has_reports = if path.is_dir() {
            files_below(path)?.iter().any(is_xml)
        } else {
            is_xml(path) || entries.len() == 1
        };
        if !has_reports {
            set_aside.push(format!("{} (no JUnit XML)", quoted(folders::name(path))));
            continue;
        }
        let mut report = Report::read(std::slice::from_ref(path), log)?;
        set_aside.append(&mut report.set_aside);
        builds.push(ReportedBuild {
            id: if path.is_dir() {
                folders::name(path)
            } else {
                folders::stem(path)
            },
            path: path.clone(),
            time: report.timestamp.as_deref().and_then(universal_time),
            results: test_results(&report, known)?,
        });
    }
    builds.sort_by_cached_key(|build| with_padded_numbers(&build.path.to_string_lossy()));
    if builds.iter().all(|build| build.time.is_some()) {
        builds.sort_by_key(|build| build.time);
    }
    // Reports in several folders may all be called `junit.xml`.
    let are_ids_distinct = builds
        .iter()
        .map(|build| &build.id)
        .collect::<std::collections::HashSet<_>>()
        .len()
        == builds.len();
    for ReportedBuild {
        id, path, results, ..
    } in builds
    {
        let id = if are_ids_distinct {
            id
        } else {
            path.display().to_string()
        };
        let build = builder.build(id.as_bytes()).in_file(&path)?;
        for TestResult {
            name,
            verdict,
            seconds,
        } in results
        {
            builder
                .add(build, name.as_bytes(), verdict, seconds)
                .in_file(&path)?;
        }
    }
    Ok(set_aside)
}

fn universal_time(stamp: &str) -> Option<NaiveDateTime> {
    DateTime::parse_from_rfc3339(stamp)
        .map(|time| time.naive_utc())
        .or_else(|_| stamp.parse())
        .ok()
}

/// Text that sorts with numbers as numbers.
fn with_padded_numbers(name: &str) -> Vec<u8> {
    const DIGITS: usize = 20;
    let mut padded = Vec::new();
    for part in name
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
    {
        if part[0].is_ascii_digit() {
            padded.resize(padded.len() + DIGITS.saturating_sub(part.len()), b'0');
        }
        padded.extend_from_slice(part);
    }
    padded
}
