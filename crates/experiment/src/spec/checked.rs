//! A spec that is sound as far as can be told without its data.

use std::path::{Path, PathBuf};

use forerun_algorithms::{Need, Registry};
use forerun_formats::Log;
use forerun_model::{Digest, Goal, limits};
use forerun_store::design::{self, AlgorithmEntry, Cell, Design};
use forerun_store::dimension::BUDGET;
use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::builder::Builder;
use super::document::{Document, Node, Result};
use super::subjects::SubjectTable;
use super::suites::Family;
use super::written::WrittenSpec;
use super::{algorithms, each, own_metrics, published, questions, sources, task};
use crate::configuration::Configurations;
use crate::error::Error;
use crate::function;
use crate::host::Host;
use crate::sampling::Sampling;

pub struct CheckedSpec<'a> {
    pub root: Node<'a>,
    /// The spec's stem.
    pub name: String,
    /// It lacks the counts and notes that only the data can give.
    pub design: Design,
    pub subjects: Vec<SubjectTable<'a>>,
    /// The cells of generators, which come after those of the subjects.
    pub generated: Vec<(Cell, Sampling)>,
    pub configurations: Vec<Configurations>,
    /// The hashes of the files that commands and functions name.
    pub scripts: IndexMap<PathBuf, Digest>,
    /// What was read for the algorithms.
    pub log: Log,
}

/// Checks a spec, and hands it to `then`. Unless `allows_commands`, one that starts commands is refused.
pub fn check<T>(
    path: &Path,
    registry: &Registry,
    host: &Host,
    allows_commands: bool,
    then: impl FnOnce(CheckedSpec) -> std::result::Result<T, Error>,
) -> std::result::Result<T, Error> {
    let document = Document::read(path)?;
    let root = document.root();
    let mut written = WrittenSpec::read(&root)?;
    written.read_metrics(&root, own_metrics::read(&root, host, written.task)?)?;
    task::check(&root, &written)?;
    sources::check_fetched(&root, path)?;
    let name = path
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();

    let mut families = Vec::new();
    for (name, table) in root.get("suites").entries() {
        let own = Some(table.get("budget")).filter(Node::is_given);
        let budgets = task::budgets(&own.unwrap_or_else(|| root.get("budget")), &written)?;
        families.extend(Family::read(name, table, &budgets)?);
    }
    let mut notes = Vec::new();
    let mut tables: Vec<(Node, Value)> = Vec::new();
    for table in root.get("subject").items() {
        for value in each::expand(&table, &mut notes)? {
            tables.push((table.clone(), value));
        }
    }
    let mut subject_tables = Vec::new();
    for (table, value) in &tables {
        subject_tables.push(SubjectTable::read(
            table.with_value(value),
            &root,
            &families,
        )?);
    }
    let generated = generated_cells(&families)?;
    check_names(&root, &subject_tables, &generated)?;

    let mut design = design_without_data(&written, &name, &subject_tables);
    design
        .cells
        .extend(generated.iter().map(|(cell, _)| cell.clone()));
    let groups: Vec<String> = design.cells.iter().map(|cell| cell.group.clone()).collect();
    let metrics = design.metrics.clone();
    let mut builder = Builder {
        registry,
        host,
        groups: groups.iter().map(String::as_str).collect(),
        metrics: &metrics,
        task: design.task,
        allows_commands,
        scripts: IndexMap::new(),
        log: Log::hashing(),
    };
    let configurations = build_algorithms(&root, &mut builder, &mut design)?;
    for name in host.algorithms.keys() {
        let is_called =
            |entry: &AlgorithmEntry| entry.kind == function::KIND && entry.family == *name;
        if !design.algorithms.iter().any(is_called) {
            notes.push(format!("the function `{name}` is not used: no [[algorithm]] has that name and kind = \"python\""));
        }
    }
    let has_budgets = design
        .cells
        .iter()
        .any(|cell| cell.factors.contains_key(BUDGET));
    root.get("budget").ensure(
        !has_budgets || design.algorithms.iter().all(|entry| !entry.factors.contains_key(BUDGET)),
        "an algorithm sweeps a setting `budget`, and runs.csv has one column of that name: rename it",
    )?;
    check_size(&root, &design)?;
    own_metrics::check_factors(&root, &design)?;
    questions::check(&root, &design)?;
    design.questions.published = published::read(&root, &design)?;
    for subject in &mut subject_tables {
        find_needed_files(subject, &design, &configurations)?;
    }
    design.notes = notes;
    then(CheckedSpec {
        root,
        name,
        design,
        subjects: subject_tables,
        generated,
        configurations,
        scripts: builder.scripts,
        log: builder.log,
    })
}

fn generated_cells(families: &[Family]) -> Result<Vec<(Cell, Sampling)>> {
    let mut cells = Vec::new();
    for family in families
        .iter()
        .filter(|family| family.method().is_synthetic())
    {
        cells.extend(family.synthetic_cells()?);
        limits::SWEEP
            .check(cells.len())
            .map_err(|error| family.table.error(error))?;
    }
    Ok(cells)
}

fn check_names(
    root: &Node,
    subjects: &[SubjectTable],
    generated: &[(Cell, Sampling)],
) -> Result<()> {
    let mut names: IndexSet<&String> = generated.iter().map(|(cell, _)| &cell.subject).collect();
    for SubjectTable { name, table, .. } in subjects {
        table.get("name").ensure(
            names.insert(name),
            format!("another subject or a generator has the name `{name}`"),
        )?;
    }
    root.ensure(
        !names.is_empty(),
        "the spec has nothing to order: add a [[subject]], or [suites.*] with a generator",
    )
}

/// The design, but for its algorithms and what only the data can tell.
fn design_without_data(written: &WrittenSpec, name: &str, subjects: &[SubjectTable]) -> Design {
    let mut design = Design {
        questions: written.questions(name),
        seed: written.seed(),
        metrics: written.metrics(),
        task: written.task,
        objectives: written.objectives(),
        budget: written.budget(),
        budget_of: written.budget_of,
        timing: written.timing,
        subjects: Vec::new(),
        suites: written
            .suites
            .iter()
            .map(|(name, table)| (name.clone(), table.clone().into()))
            .collect(),
        cells: Vec::new(),
        algorithms: Vec::new(),
        landscape: None,
        notes: Vec::new(),
    };
    for subject in subjects {
        design.subjects.push(design::SubjectEntry {
            name: subject.name.clone(),
            note: subject.note.clone(),
            written: subject.table.value.clone(),
        });
        for family in &subject.families {
            let cell = family.cell(&subject.name, &subject.group, &subject.criteria);
            design.cells.push(cell);
        }
    }
    design
}

fn build_algorithms(
    root: &Node,
    builder: &mut Builder,
    design: &mut Design,
) -> Result<Vec<Configurations>> {
    let mut built = Vec::new();
    for (mut entry, table) in algorithms::read(root)? {
        built.push(builder.build(&mut entry, &table)?);
        if entry.kind == AlgorithmEntry::STORED {
            let mut cells = design.cells.iter().filter(|it| entry.takes_part(&it.group));
            table.ensure(
                cells.all(|cell| root.get("suites").get(&cell.family).get("method").value == "whole"),
                "a stored front lists tests by their positions, so it needs suites with the method `whole`",
            )?;
        }
        design.algorithms.push(entry);
    }
    root.ensure(
        !built.is_empty(),
        "the spec has no algorithm: add [[algorithm]] with a `kind`",
    )?;
    if root.get("landscape").is_given() {
        let (landscape, climber) = builder.landscape(&root.get("landscape"))?;
        design.landscape = Some(landscape);
        built.push(climber);
    }
    Ok(built)
}

/// Faults, text and the elements' names are read only where something needs them.
fn find_needed_files(
    subject: &mut SubjectTable,
    design: &Design,
    algorithms: &[Configurations],
) -> Result<()> {
    for metric in design.metrics.iter().filter(|metric| metric.needs_faults()) {
        subject.find_faults(metric.name())?;
    }
    if design.metrics.iter().any(|metric| metric.is_own()) {
        subject.find_any_faults()?;
        subject.files.needs_names = true;
    }
    if design.objectives.contains(&Goal::FailedBefore) {
        subject.find_earlier_failures()?;
    }
    for (entry, configurations) in design.algorithms.iter().zip(algorithms) {
        let configuration = configurations.for_group(&subject.group);
        subject.files.needs_names |= configuration.gets_elements();
        let needs = configuration.algorithm.needs();
        if needs.contains(&Need::Faults) {
            subject.find_faults(&entry.name)?;
        }
        if needs.contains(&Need::Text) {
            subject.find_text()?;
        }
    }
    Ok(())
}

/// Too many runs are blamed on the largest count.
pub fn check_size(root: &Node, design: &Design) -> Result<()> {
    limits::RUNS.check(design.rows()).map_err(|error| {
        let suites = root.get("suites");
        let counts = suites
            .entries()
            .flat_map(|(_, family)| [family.get("count"), family.get("repetitions")]);
        counts
            .max_by_key(|count| count.value.as_u64())
            .unwrap_or_else(|| root.clone())
            .error(error)
    })
}
