//! A history as JUnit XML: a file or a folder for each build.

use std::collections::HashSet;
use std::path::PathBuf;

use forerun_wording::quoted;

use super::builder::HistoryBuilder;
use super::chronology::with_padded_numbers;
use crate::error::{InFile, Result};
use crate::folders::{self, files_below, is_xml};
use crate::junit::{NamesFrom, Report, Tests};
use crate::log::Log;

/// Returns what was set aside. The `known` tests, if there are any, decide how cases are named.
pub fn read(
    entries: &[PathBuf],
    known: &[String],
    builder: &mut HistoryBuilder,
    log: &mut Log,
) -> Result<Vec<String>> {
    let (mut reports, mut set_aside) = (Vec::new(), Vec::new());
    for path in entries {
        let has_reports = if path.is_dir() {
            files_below(path)?.iter().any(|file| is_xml(file))
        } else {
            is_xml(path) || entries.len() == 1
        };
        if !has_reports {
            set_aside.push(format!("{} (no JUnit XML)", quoted(folders::name(path))));
            continue;
        }
        let mut report = Report::read(std::slice::from_ref(path), log)?;
        set_aside.append(&mut report.set_aside);
        reports.push(report);
    }
    reports.sort_by_cached_key(|report| with_padded_numbers(&report.path.to_string_lossy()));
    let are_all_dated = reports.iter().all(|report| report.start.is_some());
    let known = with_namesakes(known, &reports)?;
    let ids = ids(&reports);
    for (report, id) in reports.into_iter().zip(ids) {
        let build = builder.build(id.as_bytes()).in_file(&report.path)?;
        if let Some(start) = report.start.filter(|_| are_all_dated) {
            builder.chronology.add_date(build, &start.to_string());
        }
        for test in Tests::of(&report, &known, NamesFrom::Coverage)?.results {
            builder
                .add(build, test.name.as_bytes(), test.verdict, test.seconds)
                .in_file(&report.path)?;
        }
    }
    Ok(set_aside)
}

/// A test that needs a longer name in one build has it in all.
fn with_namesakes(known: &[String], reports: &[Report]) -> Result<Vec<String>> {
    let mut names: HashSet<String> = known.iter().cloned().collect();
    for report in reports.iter().filter(|report| report.repeats_a_name()) {
        names.extend(Tests::of(report, known, NamesFrom::Coverage)?.namesakes);
    }
    let mut names = Vec::from_iter(names);
    names.sort();
    Ok(names)
}

fn ids(reports: &[Report]) -> Vec<String> {
    let short_id = |report: &Report| {
        if report.path.is_dir() {
            folders::name(&report.path)
        } else {
            folders::stem(&report.path)
        }
    };
    let ids: Vec<String> = reports.iter().map(short_id).collect();
    if HashSet::<&String>::from_iter(&ids).len() == ids.len() {
        return ids;
    }
    // Reports in several folders may all be called `junit.xml`.
    let whole_path = |report: &Report| report.path.display().to_string();
    reports.iter().map(whole_path).collect()
}
