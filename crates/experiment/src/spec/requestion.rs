//! New questions for rows that are stored. No data is read, and no algorithm is built.

use std::path::Path;

use forerun_store::design::Design;
use serde_json::Value;

use super::algorithms::{self, ORACLE_MARK};
use super::document::{Document, Node, Result};
use super::written::Written;
use super::{published, questions};
use crate::error::Error;
use crate::privacy::hide_in;

const CURE: &str = "`forerun run` computes the rows that are missing";

/// The `stored` design with the questions, labels and notes of the spec at `path`.
pub fn read_questions(path: &Path, stored: &Design) -> std::result::Result<Design, Error> {
    let document = Document::read(path)?;
    let root = document.root();
    let written = Written::read(&root)?;
    let mut design = stored.clone();
    design.questions = written.questions(&path.file_stem().unwrap_or_default().to_string_lossy());

    let differs = format!("the stored rows were made with another setting here: {CURE}");
    root.get("seed").ensure(
        written.seed.is_none_or(|seed| seed == stored.seed),
        &differs,
    )?;
    root.get("timing")
        .ensure(stored.timing || !written.timing, &differs)?;
    root.get("metrics").ensure(
        written
            .metrics
            .iter()
            .flatten()
            .all(|metric| stored.metrics.contains(metric)),
        &differs,
    )?;
    for (name, table) in root.get("suites").entries() {
        table.ensure(
            stored
                .suites
                .get(name)
                .is_some_and(|stored| is_same(table.value, stored)),
            &differs,
        )?;
    }
    take_labels(&root, &mut design, &differs)?;
    take_notes(&root, &mut design)?;
    questions::check(&root, &design)?;
    design.questions.published = published::read(&root, &design)?;
    Ok(design)
}

fn is_same(written: &Value, stored: &Value) -> bool {
    let mut hidden = written.clone();
    hide_in(&mut hidden);
    written == stored || hidden == *stored
}

fn take_labels(root: &Node, design: &mut Design, differs: &str) -> Result<()> {
    for (entry, table) in algorithms::read(root)? {
        let stored = design
            .algorithms
            .iter_mut()
            .find(|stored| stored.name == entry.name);
        let stored = stored.ok_or_else(|| {
            table.error(format!(
                "the stored rows have no algorithm `{}`: {CURE}",
                entry.name
            ))
        })?;
        let settings = |entry: &forerun_store::design::Entry| {
            serde_json::json!([entry.kind, entry.settings, entry.groups])
        };
        table.ensure(is_same(&settings(&entry), &settings(stored)), differs)?;
        stored.label = entry.label + if stored.is_oracle { ORACLE_MARK } else { "" };
    }
    Ok(())
}

fn take_notes(root: &Node, design: &mut Design) -> Result<()> {
    for table in root
        .get("subject")
        .items()
        .iter()
        .filter(|table| !table.get("each").is_given())
    {
        let name = table.get("name").name_or("")?;
        let stored = design
            .subjects
            .iter_mut()
            .find(|stored| stored.name == name);
        let stored = stored.ok_or_else(|| {
            table.error(format!("the stored rows have no subject `{name}`: {CURE}"))
        })?;
        stored.note = table
            .get("note")
            .parse::<Option<String>>()?
            .unwrap_or_default();
        let group = table.get("group").name_or(&name)?;
        let has_group = design
            .cells
            .iter()
            .all(|cell| cell.subject != name || cell.group == group);
        table.get("group").ensure(has_group, "the stored rows have another group here: `forerun run` regroups them, and computes none again")?;
    }
    Ok(())
}
