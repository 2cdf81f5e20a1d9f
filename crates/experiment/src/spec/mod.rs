//! Reads a spec and checks all of it, so that every mistake is found before any work starts.

mod algorithms;
mod document;
mod questions;
mod subjects;
mod suites;
mod sweep;

use std::path::{Path, PathBuf};

use forerun_algorithms::Registry;
use forerun_formats::ReadError;
use forerun_model::{Metric, Objective, limits};
use forerun_store::design::{self, Design, Example};
use forerun_store::questions::{Claim, Figure, Variant};
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::pool::{Pool, sha256};
use crate::{Error, Experiment};
use algorithms::Builder;
pub use algorithms::{Contestant, Tuned};
pub use document::SpecError;
use document::{At, Document};
use subjects::Subject;
use suites::Family;
pub use suites::Source;

type Table = Map<String, Value>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    title: Option<String>,
    description: String,
    seed: Option<u64>,
    metrics: Option<Vec<Metric>>,
    timing: bool,
    criteria: Vec<String>,
    subject: Vec<Table>,
    suites: IndexMap<String, Table>,
    algorithm: Vec<Table>,
    landscape: Option<Table>,
    example: Vec<Example>,
    claim: Vec<Claim>,
    variant: Vec<Variant>,
    figure: Vec<Figure>,
}

pub fn load(path: &Path, registry: &Registry, allows_commands: bool) -> Result<Experiment, Error> {
    let document = Document::read(path)?;
    let root = document.root();
    let written: Written = root.parse()?;
    let name = path
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    distinct_names(&root.get("metrics"))?;
    let metrics = written.metrics.unwrap_or(vec![Metric::Apxc]);

    let families: Vec<Family> = root
        .get("suites")
        .entries()
        .map(|(name, at)| Family::read(name, at))
        .collect::<Result<_, _>>()?;
    let subject = |at| Subject::read(at, &root, &families, &metrics);
    let subjects: Vec<Subject> = root
        .get("subject")
        .items()
        .into_iter()
        .map(subject)
        .collect::<Result<_, _>>()?;
    let mut synthetic = Vec::new();
    for family in families
        .iter()
        .filter(|family| family.written().method.is_synthetic())
    {
        synthetic.extend(family.synthetic_cells()?);
        limits::SWEEP
            .check(synthetic.len())
            .map_err(|error| family.at.error(error))?;
    }
    let (synthetic_cells, synthetic_sources): (Vec<_>, Vec<_>) = synthetic.into_iter().unzip();
    let mut names: IndexSet<&String> = synthetic_cells.iter().map(|cell| &cell.subject).collect();
    subjects.iter().try_for_each(|subject| {
        subject.at.get("name").ensure(
            names.insert(&subject.name),
            "another subject or a generator has this name",
        )
    })?;
    root.ensure(
        !names.is_empty(),
        "the spec has nothing to order: add a [[subject]], or [suites.*] with a generator",
    )?;

    let mut design = Design {
        title: written.title.unwrap_or_else(|| name.clone()),
        description: written.description,
        seed: written.seed.unwrap_or(1),
        metrics: metrics.clone(),
        timing: written.timing,
        subjects: subjects
            .iter()
            .map(|subject| design::Subject {
                name: subject.name.clone(),
                note: subject.note.clone(),
                written: subject.at.value.clone(),
            })
            .collect(),
        suites: written
            .suites
            .into_iter()
            .map(|(name, table)| (name, table.into()))
            .collect(),
        cells: subjects
            .iter()
            .flat_map(Subject::cells)
            .chain(synthetic_cells)
            .collect(),
        algorithms: Vec::new(),
        landscape: None,
        notes: Vec::new(),
        examples: written.example,
        claims: written.claim,
        variants: written.variant,
        figures: written.figure,
    };
    let groups = design.cells.iter().map(|cell| cell.group.clone()).collect();
    let mut builder = Builder {
        registry,
        groups,
        metrics: &metrics,
        allows_commands,
        scripts: Vec::new(),
    };
    let algorithms = read_algorithms(&root, &mut builder, &mut design)?;
    let climber;
    (design.landscape, climber) = written
        .landscape
        .map(|_| builder.landscape(&root.get("landscape")))
        .transpose()?
        .unzip();
    let check_size = |design: &Design| {
        limits::RUNS
            .check(design.rows())
            .map_err(|error| largest_count(&root).error(error))
    };
    check_size(&design)?;
    questions::check(&root, &design)?;

    let pools: Vec<Result<Pool, ReadError>> = subjects
        .par_iter()
        .map(|subject| Pool::load(&subject.files))
        .collect();
    let pools: Vec<Pool> = pools.into_iter().collect::<Result<_, _>>()?;
    let (mut sources, mut files) = (Vec::new(), builder.scripts);
    for (index, (subject, pool)) in subjects.iter().zip(&pools).enumerate() {
        check_costs(subject, pool, &design, &algorithms)?;
        files.extend(pool.log.hashes().into_iter().map(|(path, _)| path));
        for family in &subject.families {
            let (source, file) = subject.source(family, index, pool)?;
            if let Source::Listed { suites, .. } = &source {
                design.cells[sources.len()].count = suites.len();
            }
            files.extend(file);
            sources.push(source);
        }
    }
    sources.extend(synthetic_sources);
    check_size(&design)?;
    for note in pools.iter().flat_map(|pool| pool.log.notes()) {
        let path = note.path.strip_prefix(root.folder()).unwrap_or(&note.path);
        design
            .notes
            .push(format!("{}: {}", path.display(), note.text));
    }
    Ok(Experiment {
        name,
        design,
        inputs: hashes(files, root.folder())?,
        pools,
        sources,
        algorithms,
        climber,
    })
}

fn read_algorithms(
    root: &At,
    builder: &mut Builder,
    design: &mut Design,
) -> document::Result<Vec<Contestant>> {
    let mut contestants = Vec::new();
    for at in root.get("algorithm").items() {
        for (entry, contestant) in builder.entries(&at)? {
            let others = &design.algorithms;
            at.get("name").ensure(
                others.iter().all(|other| other.name != entry.name),
                format!(
                    "two algorithms are named `{}`: give one another `name`",
                    entry.name
                ),
            )?;
            at.get("label").ensure(
                others.iter().all(|other| other.label != entry.label),
                format!("two algorithms have the label `{}`", entry.label),
            )?;
            design.algorithms.push(entry);
            contestants.push(contestant);
        }
        limits::ALGORITHMS
            .check(contestants.len())
            .map_err(|error| at.error(error))?;
    }
    root.ensure(
        !contestants.is_empty(),
        "the spec has no algorithm: add [[algorithm]] with a `kind`",
    )?;
    Ok(contestants)
}

fn check_costs(
    subject: &Subject,
    pool: &Pool,
    design: &Design,
    algorithms: &[Contestant],
) -> document::Result<()> {
    let metrics = design
        .metrics
        .iter()
        .filter(|metric| metric.needs_costs())
        .map(|metric| metric.name());
    let tuned = design
        .algorithms
        .iter()
        .zip(algorithms)
        .map(|(entry, contestant)| (entry, &contestant.for_group(&subject.group).algorithm));
    let users = tuned
        .filter(|(_, algorithm)| algorithm.needs_costs() || algorithm.objective() == Objective::Ce)
        .map(|(entry, _)| entry.name.as_str());
    match metrics.chain(users).next().filter(|_| !pool.has_costs) {
        Some(user) => Err(subject.at.error(format!(
            "`{user}` needs costs: put costs.csv in this subject's folder, or name a file with `costs`"
        ))),
        None => Ok(()),
    }
}

/// The likeliest cause of too many runs.
fn largest_count<'a>(root: &At<'a>) -> At<'a> {
    let suites = root.get("suites");
    let counts = suites
        .entries()
        .flat_map(|(_, family)| [family.get("count"), family.get("repetitions")]);
    counts
        .max_by_key(|count| count.value.as_u64())
        .unwrap_or_else(|| root.clone())
}

fn hashes(files: Vec<PathBuf>, folder: &Path) -> Result<IndexMap<String, String>, ReadError> {
    let files: Vec<PathBuf> = files
        .into_iter()
        .collect::<IndexSet<_>>()
        .into_iter()
        .collect();
    let hash = |file: &PathBuf| {
        Ok((
            file.strip_prefix(folder)
                .unwrap_or(file)
                .to_string_lossy()
                .replace('\\', "/"),
            sha256(file)?,
        ))
    };
    Ok(files
        .par_iter()
        .map(hash)
        .collect::<Result<Vec<_>, ReadError>>()?
        .into_iter()
        .collect())
}

/// The names in a list that, if given, is not empty and repeats none.
fn distinct_names<'a>(list: &At<'a>) -> document::Result<IndexMap<String, At<'a>>> {
    list.ensure(
        !list.is_given() || !list.items().is_empty(),
        "this list is empty: name at least one",
    )?;
    let mut names = IndexMap::new();
    for item in list.items() {
        let name: String = item.parse()?;
        item.ensure_name(&name)?;
        item.ensure(
            names.insert(name.clone(), item.clone()).is_none(),
            format!("`{name}` is in this list twice"),
        )?;
    }
    Ok(names)
}
