//! New questions for rows that are stored. No data is read, and no algorithm is built.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use forerun_model::{Criterion, Metric, Task};
use forerun_store::design::{Design, SubjectEntry};
use serde_json::{Map, Value};

use super::algorithms::{self, ORACLE_MARK};
use super::document::{Document, Node, Result};
use super::written::WrittenSpec;
use super::{each, published, questions};
use crate::error::Error;
use crate::privacy::hide_in;

const CURE: &str = "`forerun run` computes the rows that are missing";

/// The `stored` design with the questions, labels and notes of the spec at `path`.
pub fn read_questions(path: &Path, stored: &Design) -> std::result::Result<Design, Error> {
    let document = Document::read(path)?;
    let root = document.root();
    let mut written = WrittenSpec::read(&root)?;
    if !must_match(&root, "task") {
        written.task = stored.task;
    }
    let mut own_metrics = stored.metrics.clone();
    own_metrics.retain(|metric| metric.is_own());
    written.read_metrics(&root, own_metrics)?;
    let mut design = stored.clone();
    design.questions = written.questions(&path.file_stem().unwrap_or_default().to_string_lossy());

    let differs = format!("the stored rows were made with another setting here: {CURE}");
    check_settings(&root, &written, stored)?;
    for subject in &stored.subjects {
        check_subject(&root, subject, stored)?;
    }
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

/// In a spec with suites, a missing key means its default. A spec of questions alone takes the
/// stored value.
fn must_match(root: &Node, key: &str) -> bool {
    root.get(key).is_given() || root.get("suites").is_given()
}

fn check_settings(root: &Node, written: &WrittenSpec, stored: &Design) -> Result<()> {
    let metrics = written.metrics();
    // A claim without a `value` is about the first metric.
    let has_metrics = metrics.first() == stored.metrics.first()
        && metrics.iter().all(|metric| stored.metrics.contains(metric));
    let uses_budget = stored.task == Task::Subset || stored.metrics.contains(&Metric::Napfd);
    let shares = |budget: &Option<Value>| match budget {
        Some(Value::Array(shares)) => shares.iter().map(Value::as_f64).collect(),
        one => vec![one.as_ref().and_then(Value::as_f64)],
    };
    // Formats 1 and 2 did not store NAPFD's budget.
    let has_budget = shares(&stored.budget) == shares(&written.budget())
        || (stored.task == Task::Order && stored.budget.is_none());
    for (key, fits) in [
        ("seed", written.seed() == stored.seed),
        ("timing", stored.timing || !written.timing),
        ("task", written.task == stored.task),
        ("objectives", written.objectives() == stored.objectives),
        ("metrics", has_metrics),
        ("budget", has_budget || !uses_budget),
        (
            "budget_of",
            written.budget_of == stored.budget_of || !uses_budget,
        ),
    ] {
        root.get(key).ensure(
            fits || !must_match(root, key),
            format!("the stored rows were made with another setting of `{key}`: {CURE}"),
        )?;
    }
    Ok(())
}

fn check_subject(root: &Node, subject: &SubjectEntry, stored: &Design) -> Result<()> {
    let mut tables = root.get("subject").items();
    tables.retain(|table| stands_for(table, subject));
    if tables.is_empty() && subject.written.get("criteria").is_none() {
        return check_criteria(root, root, subject, stored);
    }
    // Absolute paths are stored by their last name alone, so several tables may seem to stand for
    // one subject. It is enough that one of them fits.
    let checks = tables.iter().map(|table| {
        check_criteria(root, table, subject, stored)?;
        check_other_keys(root, table, subject)
    });
    checks.reduce(Result::or).unwrap_or(Ok(()))
}

fn check_criteria(
    root: &Node,
    table: &Node,
    subject: &SubjectEntry,
    stored: &Design,
) -> Result<()> {
    let cell = stored
        .cells
        .iter()
        .find(|cell| cell.subject == subject.name);
    let Some(cell) = cell.filter(|cell| cell.criteria != [Criterion::None]) else {
        return Ok(());
    };
    let own = Some(table.get("criteria")).filter(Node::is_given);
    if own.is_none() && !must_match(root, "criteria") {
        return Ok(());
    }
    let named = own.unwrap_or_else(|| root.get("criteria"));
    let mut criteria = BTreeSet::from_iter(named.distinct_names()?.into_keys());
    if criteria.is_empty() {
        criteria.insert(Criterion::USUAL.into());
    }
    let stored = Vec::from_iter(cell.criteria.iter().map(Criterion::to_string));
    let message = format!(
        "{} ({}): {CURE}",
        other_setting(subject, "criteria"),
        stored.join(", ")
    );
    named.ensure(criteria == BTreeSet::from_iter(stored), message)
}

/// Compares the subject's files, and how they are read, as they are written.
fn check_other_keys(root: &Node, table: &Node, subject: &SubjectEntry) -> Result<()> {
    let mut versions = vec![table.value.clone()];
    if let Some(found) = match_of(subject).filter(|_| table.get("each").is_given()) {
        // The data may be gone, so the match may have been a folder or a file.
        let names = each::names(Path::new(found));
        versions = names
            .map(|name| each::for_match(table, found, &name))
            .into();
    }
    let tables = [table.value, &subject.written].into_iter();
    for key in tables.filter_map(Value::as_object).flat_map(Map::keys) {
        let counts = !["note", "criteria"].contains(&key.as_str())
            && (table.get(key).is_given() || root.get("suites").is_given());
        let fits = |version: &Value| is_same(&version[key], &subject.written[key]);
        let message = format!("{}: {CURE}", other_setting(subject, key));
        table
            .get(key)
            .ensure(!counts || versions.iter().any(fits), message)?;
    }
    Ok(())
}

fn other_setting(SubjectEntry { name, .. }: &SubjectEntry, key: &str) -> String {
    format!("the stored rows of `{name}` were made with another setting of `{key}`")
}

/// The path at which `each` found the subject. Of an absolute one, only `/` and its last name remain.
fn match_of(subject: &SubjectEntry) -> Option<&str> {
    Some(subject.written["each"].as_str()?.trim_start_matches('…'))
}

/// Whether the table names the stored subject, or has a pattern that found it.
fn stands_for(table: &Node, subject: &SubjectEntry) -> bool {
    let Some(found) = match_of(subject).filter(|_| table.get("each").is_given()) else {
        return *table.get("name").value == *subject.name;
    };
    table.get("each").items().iter().any(|pattern| {
        let pattern = pattern
            .value
            .as_str()
            .unwrap_or_default()
            .replace('\\', "/");
        let is_absolute = Path::new(&pattern).has_root();
        let [pattern, found] = [&*pattern, found].map(|path| {
            let mut parts = Path::new(path)
                .components()
                .filter(|&part| part != Component::CurDir);
            if is_absolute {
                PathBuf::from_iter(parts.next_back())
            } else {
                parts.collect()
            }
        });
        glob::Pattern::new(&pattern.to_string_lossy()).is_ok_and(|it| it.matches_path(&found))
    })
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
        let settings = |entry: &forerun_store::design::AlgorithmEntry| {
            serde_json::json!([entry.kind, entry.settings, entry.groups])
        };
        table.ensure(is_same(&settings(&entry), &settings(stored)), differs)?;
        stored.label = entry.label + if stored.is_oracle { ORACLE_MARK } else { "" };
    }
    Ok(())
}

fn take_notes(root: &Node, design: &mut Design) -> Result<()> {
    for table in root.get("subject").items() {
        let mut subjects = design.subjects.iter_mut();
        let Some(stored) = subjects.find(|stored| stands_for(&table, stored)) else {
            return Err(table.error(format!("the stored rows have no such subject: {CURE}")));
        };
        if !table.get("each").is_given() {
            let note: Option<String> = table.get("note").parse()?;
            stored.note = note.unwrap_or_default();
        }
    }
    Ok(())
}
