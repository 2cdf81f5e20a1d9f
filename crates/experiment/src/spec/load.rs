//! From a spec's file to an experiment with its data.

use std::path::Path;

use forerun_algorithms::Registry;
use forerun_formats::Log;
use indexmap::IndexMap;
use rayon::prelude::*;

use super::checked::{CheckedSpec, check, check_size};
use super::needs::Available;
use super::stamp::Stamp;
use super::subjects::SubjectTable;
use crate::error::Error;
use crate::experiment::Experiment;
use crate::host::Host;
use crate::loaded_subject::LoadedSubject;
use crate::privacy::shown_path;

/// Reads a spec and its data. Unless `allows_commands`, one that starts commands is refused.
pub fn load(
    path: &Path,
    registry: &Registry,
    host: &Host,
    allows_commands: bool,
) -> Result<Experiment, Error> {
    check(path, registry, host, allows_commands, |spec| {
        read_data(spec, host)
    })
}

fn read_data(mut spec: CheckedSpec, host: &Host) -> Result<Experiment, Error> {
    // It lists the files first, so that one which appears during the reading counts as new.
    let stamp = Stamp::of(&spec, host);
    let (root, mut design) = (spec.root, spec.design);
    let load = |subject: &SubjectTable| {
        LoadedSubject::load(&subject.files, subject.table.get("text").is_given())
    };
    let loaded: Vec<_> = spec.subjects.par_iter().map(load).collect();
    let mut log = Log::hashing();
    let (mut subjects, mut samplings) = (Vec::new(), Vec::new());
    for (written, loaded) in spec.subjects.iter().zip(loaded) {
        let (subject, own_log) = loaded?;
        log.append(own_log);
        for family in &written.families {
            let cell = &mut design.cells[samplings.len()];
            let sampling = family.sampling(cell, subjects.len(), &subject, &mut log)?;
            let available = Available {
                cell: &design.cells[samplings.len()],
                sampling: &sampling,
                subject: Some(&subject),
                unit_costs: written.unit_costs,
            };
            available.check(&written.table, &design, &spec.configurations)?;
            samplings.push(sampling);
        }
        subjects.push(subject);
    }
    for (cell, sampling) in spec.generated {
        let table = root.get("suites").get(&cell.family);
        Available {
            cell: &cell,
            sampling: &sampling,
            subject: None,
            unit_costs: true,
        }
        .check(&table, &design, &spec.configurations)?;
        samplings.push(sampling);
    }
    check_size(&root, &design)?;

    let shown = |path: &Path| shown_path(path, root.folder());
    let stamp = stamp.filter(|_| !log.has_looked_around());
    let stamp = stamp.and_then(|stamp| stamp.digest(&log.hashes().into_iter().collect()));
    spec.log.append(log);
    for note in spec.log.notes() {
        let note = format!("{}: {}", shown(&note.path), note.text);
        design.notes.push(note);
    }
    let mut inputs = IndexMap::new();
    for (path, digest) in spec.scripts.into_iter().chain(spec.log.hashes()) {
        let mut name = shown(&path);
        // Two files may have the same shortened path.
        if inputs.get(&name).is_some_and(|other| *other != digest) {
            name = format!("{name} ({})", inputs.len());
        }
        inputs.insert(name, digest);
    }
    Ok(Experiment {
        name: spec.name,
        design,
        inputs,
        stamp,
        subjects,
        samplings,
        algorithms: spec.configurations,
        host: host.clone(),
    })
}
