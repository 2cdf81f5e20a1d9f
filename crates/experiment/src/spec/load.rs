//! From a spec's file to an experiment with its data.

use std::path::Path;

use forerun_algorithms::{Need, Registry};
use forerun_formats::{Log, ReadError};
use forerun_model::limits;
use forerun_store::design::{self, Cell, Design};
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use serde_json::Value;

use super::building::Builder;
use super::document::{Document, Node, Result};
use super::evidence::Available;
use super::subjects::Subject;
use super::suites::Family;
use super::written::Written;
use super::{algorithms, each, published, questions, sources};
use crate::contestant::Contestant;
use crate::drawing::Drawing;
use crate::error::Error;
use crate::experiment::Experiment;
use crate::pool::Pool;
use crate::privacy::shown_path;

/// Reads a spec and its data. Unless `allows_commands`, one that starts commands is refused.
pub fn load(
    path: &Path,
    registry: &Registry,
    allows_commands: bool,
) -> std::result::Result<Experiment, Error> {
    let document = Document::read(path)?;
    let root = document.root();
    let written = Written::read(&root)?;
    sources::check_fetched(&root, path)?;
    let name = path
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();

    let mut families = Vec::new();
    for (name, table) in root.get("suites").entries() {
        families.push(Family::read(name, table, written.budget())?);
    }
    let mut notes = Vec::new();
    let mut tables: Vec<(Node, Value)> = Vec::new();
    for table in root.get("subject").items() {
        tables.extend(
            each::expand(&table, &mut notes)?
                .into_iter()
                .map(|value| (table.clone(), value)),
        );
    }
    let mut subjects = Vec::new();
    for (table, value) in &tables {
        subjects.push(Subject::read(table.with_value(value), &root, &families)?);
    }
    let generated = generated_cells(&families)?;
    check_names(&root, &subjects, &generated)?;

    let mut design = outline(&written, &name, &subjects);
    design
        .cells
        .extend(generated.iter().map(|(cell, _)| cell.clone()));
    let groups: Vec<String> = design.cells.iter().map(|cell| cell.group.clone()).collect();
    let metrics = design.metrics.clone();
    let mut builder = Builder {
        registry,
        groups: groups.iter().map(String::as_str).collect(),
        metrics: &metrics,
        allows_commands,
        scripts: IndexMap::new(),
    };
    let contestants = build_algorithms(&root, &mut builder, &mut design)?;
    check_size(&root, &design)?;
    questions::check(&root, &design)?;
    design.questions.published = published::read(&root, &design)?;
    for subject in &mut subjects {
        find_needed_files(subject, &design, &contestants)?;
    }

    let pools: Vec<std::result::Result<Pool, ReadError>> = subjects
        .par_iter()
        .map(|subject| Pool::load(&subject.files))
        .collect();
    let mut pools: Vec<Pool> = pools.into_iter().collect::<std::result::Result<_, _>>()?;
    let mut log = Log::hashing();
    let mut drawings = Vec::new();
    for (index, (subject, pool)) in subjects.iter().zip(&mut pools).enumerate() {
        log.append(std::mem::take(&mut pool.log));
        for family in &subject.families {
            let drawing =
                family.drawing(&mut design.cells[drawings.len()], index, pool, &mut log)?;
            let cell = &design.cells[drawings.len()];
            Available {
                cell,
                method: &drawing.method,
                pool: Some(pool),
                unit_costs: subject.files.unit_costs,
            }
            .check(&subject.table, &design, &contestants)?;
            drawings.push(drawing);
        }
    }
    for (cell, drawing) in generated {
        let table = root.get("suites").get(&cell.family);
        Available {
            cell: &cell,
            method: &drawing.method,
            pool: None,
            unit_costs: true,
        }
        .check(&table, &design, &contestants)?;
        drawings.push(drawing);
    }
    check_size(&root, &design)?;

    let shown = |path: &Path| shown_path(path, root.folder());
    notes.extend(
        log.notes()
            .iter()
            .map(|note| format!("{}: {}", shown(&note.path), note.text)),
    );
    design.notes = notes;
    let mut inputs = IndexMap::new();
    for (path, digest) in builder.scripts.into_iter().chain(log.hashes()) {
        // Shortened paths can be alike.
        let is_taken = inputs
            .get(&shown(&path))
            .is_some_and(|other| *other != digest);
        inputs.insert(
            if is_taken {
                format!("{} ({})", shown(&path), inputs.len())
            } else {
                shown(&path)
            },
            digest,
        );
    }
    Ok(Experiment {
        name,
        design,
        inputs,
        pools,
        drawings,
        contestants,
    })
}

fn generated_cells(families: &[Family]) -> Result<Vec<(Cell, Drawing)>> {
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

fn check_names(root: &Node, subjects: &[Subject], generated: &[(Cell, Drawing)]) -> Result<()> {
    let mut names: IndexSet<&String> = generated.iter().map(|(cell, _)| &cell.subject).collect();
    for Subject { name, table, .. } in subjects {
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
fn outline(written: &Written, name: &str, subjects: &[Subject]) -> Design {
    let mut design = Design {
        questions: written.questions(name),
        seed: written.seed(),
        metrics: written.metrics(),
        budget: Some(written.budget()),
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
    for Subject {
        name,
        group,
        note,
        criteria,
        table,
        families,
        ..
    } in subjects
    {
        design.subjects.push(design::Subject {
            name: name.clone(),
            note: note.clone(),
            written: table.value.clone(),
        });
        design.cells.extend(
            families
                .iter()
                .map(|family| family.cell(name, group, criteria)),
        );
    }
    design
}

fn build_algorithms(
    root: &Node,
    builder: &mut Builder,
    design: &mut Design,
) -> Result<Vec<Contestant>> {
    let mut contestants = Vec::new();
    for (mut entry, table) in algorithms::read(root)? {
        contestants.push(builder.build(&mut entry, &table)?);
        design.algorithms.push(entry);
    }
    root.ensure(
        !contestants.is_empty(),
        "the spec has no algorithm: add [[algorithm]] with a `kind`",
    )?;
    if root.get("landscape").is_given() {
        let (landscape, climber) = builder.landscape(&root.get("landscape"))?;
        design.landscape = Some(landscape);
        contestants.push(climber);
    }
    Ok(contestants)
}

/// Faults and text are read only where something needs them.
fn find_needed_files(
    subject: &mut Subject,
    design: &Design,
    contestants: &[Contestant],
) -> Result<()> {
    for metric in design.metrics.iter().filter(|metric| metric.needs_faults()) {
        subject.find_faults(metric.name())?;
    }
    for (entry, contestant) in design.algorithms.iter().zip(contestants) {
        let needs = contestant.for_group(&subject.group).algorithm.needs();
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
fn check_size(root: &Node, design: &Design) -> Result<()> {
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
