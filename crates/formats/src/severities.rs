//! A table `fault,severity`, by which APFDc weighs the faults.

use std::collections::HashMap;
use std::path::Path;

use forerun_model::limits;
use forerun_wording::{counted, quoted, some_of};

use crate::coverage::Coverage;
use crate::decimals::MarkEvidence;
use crate::error::{InFile, Result, invalid, mismatch};
use crate::log::Log;
use crate::spelling::respell;
use crate::table::Table;
use crate::text::Text;

const SEVERITY_HEADINGS: [&str; 2] = ["severity", "severities"];
const FAULT_HEADINGS: [&str; 8] = [
    "fault", "faultid", "bug", "bugid", "mutant", "mutantid", "id", "name",
];

/// A severity for each column of `faults`. Only a fault that no test detects may be left out.
pub fn read_severities(path: &Path, faults: &Coverage, log: &mut Log) -> Result<Vec<f64>> {
    let (mut names, rows) = read_rows(path, log)?;
    let known = faults.elements.texts();
    respell(&mut names, &known);
    let columns: HashMap<&String, usize> = known.iter().zip(0..).collect();
    let mut severities = vec![None; known.len()];
    for (name, (line, severity)) in names.iter().zip(rows) {
        let Some(&column) = columns.get(name) else {
            let problem = mismatch!(
                "names the fault {}, which the faults lack: use the same names",
                quoted(name)
            );
            return Err(problem.at(path, line));
        };
        if severities[column].replace(severity).is_some() {
            let problem = invalid!(
                "{} is a duplicate: give each fault one severity",
                quoted(name)
            );
            return Err(problem.at(path, line));
        }
    }
    let is_detected = faults.reached();
    let detected = Vec::from_iter((0..known.len()).filter(|&fault| is_detected[fault]));
    let lacking = detected
        .iter()
        .filter(|&&fault| severities[fault].is_none());
    let lacking = Vec::from_iter(lacking.map(|&fault| &known[fault]));
    if !lacking.is_empty() {
        let (count, names) = (counted(lacking.len(), "fault"), some_of(&lacking));
        return Err(mismatch!("has no severity for {count}: {names}; add a row for each").of(path));
    }
    if detected.iter().all(|&fault| severities[fault] == Some(0.0)) {
        return Err(invalid!(
            "no detected fault has a severity above zero: give one, or leave the file out"
        )
        .of(path));
    }
    Ok(severities
        .into_iter()
        .map(Option::unwrap_or_default)
        .collect())
}

/// A severity, after the number of its line.
type Severity = (u64, f64);

fn read_rows(path: &Path, log: &mut Log) -> Result<(Vec<String>, Vec<Severity>)> {
    let no_table = || invalid!("is no table of severities: head it `fault,severity`").of(path);
    let table =
        Table::with_heading(Text::open(path, log)?, &SEVERITY_HEADINGS).ok_or_else(no_table)?;
    let (header, trusts_point) = (table.top().clone(), table.has_decimal_points());
    let fault = header.column(&FAULT_HEADINGS).ok_or_else(no_table)?;
    let severity = header.column(&SEVERITY_HEADINGS).ok_or_else(no_table)?;
    let (mut names, mut cells) = (Vec::new(), Vec::new());
    let mut evidence = MarkEvidence::default();
    let mut set_aside = table.for_each_row(true, |row| {
        row.check_columns(&[fault, severity], &header)?;
        evidence.see(&row.text(severity));
        names.push(row.text(fault).into_owned());
        cells.push((row.line(), row.text(severity).into_owned()));
        Ok(limits::ELEMENTS.check(names.len())?)
    })?;
    let mark = evidence.mark(trusts_point).in_file(path)?;
    let mut rows = Vec::new();
    for (line, text) in cells {
        let Some(value) = mark
            .read(&text)
            .filter(|value| (0.0..=f64::MAX).contains(value))
        else {
            let problem = invalid!(
                "{} is no severity: write a number, zero or more",
                quoted(text)
            );
            return Err(problem.at(path, line));
        };
        // -0 would give another digest than 0.
        rows.push((line, value.abs()));
    }
    set_aside.extend(header.describe_other_columns(&[fault, severity]));
    let read = format!(
        "read as the severities of {}",
        counted(names.len(), "fault")
    );
    log.note_reading(path, read, &set_aside);
    Ok((names, rows))
}
