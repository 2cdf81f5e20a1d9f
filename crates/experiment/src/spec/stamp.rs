//! Tells that a spec would give the stored rows again, without parsing its data.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use forerun_algorithms::Registry;
use forerun_model::Digest;
use forerun_questions::Questions;
use forerun_store::Manifest;
use forerun_store::design::Design;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::checked::{CheckedSpec, check};
use crate::configuration::Configurations;
use crate::error::Error;
use crate::fingerprint;
use crate::host::Host;
use crate::privacy::{hide_paths, shown_path};

/// All that a study's rows depend on, but for the program and the bytes of the data. A series'
/// fingerprint is finer, and is known only once the data is parsed.
pub struct Stamp {
    settings: Vec<Value>,
    /// Every file and folder that a reader could come upon, whether or not it reads it.
    paths: BTreeSet<PathBuf>,
    spec_folder: PathBuf,
}

impl Stamp {
    /// `None` if some rows may never be reused, or if a folder cannot be listed.
    pub fn of(spec: &CheckedSpec, host: &Host) -> Option<Self> {
        let mut settings = vec![json!(without_wording(spec.design.clone()))];
        for configuration in spec.configurations.iter().flat_map(Configurations::all) {
            if !configuration.allows_reuse {
                return None;
            }
            settings.push(configuration.identity.clone());
        }
        for (name, metric) in &host.metrics {
            if !metric.reuse {
                return None;
            }
            settings.push(json!([name, metric.code]));
        }
        let mut paths = BTreeSet::new();
        for subject in &spec.subjects {
            paths.extend(subject.files.within_reach().ok()?);
            for family in &subject.families {
                paths.extend(family.listing_file(&subject.name).ok()?);
            }
        }
        Some(Self {
            settings,
            paths,
            spec_folder: spec.root.folder().to_owned(),
        })
    }

    /// Its digest, with the hashes of the files that were `read`. `None` if it lacks one of those.
    pub fn digest(&self, read: &HashMap<PathBuf, Digest>) -> Option<Digest> {
        let file = |path: &PathBuf| {
            let from_spec = path.strip_prefix(&self.spec_folder).unwrap_or(path);
            json!([from_spec.to_string_lossy(), read.get(path)])
        };
        let files = Vec::from_iter(self.paths.iter().map(file));
        let is_complete = read.keys().all(|path| self.paths.contains(path));
        is_complete.then(|| fingerprint::of(&json!([self.settings, files])))
    }

    /// Its digest, if the same files were read as for the `stored` rows.
    fn digest_as(&self, stored: &Manifest) -> Option<Digest> {
        let inputs = &stored.provenance.inputs;
        let was_read = |path: &&PathBuf| inputs.contains_key(&shown_path(path, &self.spec_folder));
        let hashed = |path: &PathBuf| Some((path.clone(), fingerprint::of_file(path).ok()?));
        let files = self.paths.par_iter().filter(was_read);
        self.digest(&files.map(hashed).collect::<Option<_>>()?)
    }
}

/// Leaves out what only the report depends on.
fn without_wording(mut design: Design) -> Design {
    design.questions = Questions::default();
    for entry in &mut design.algorithms {
        entry.label.clear();
    }
    design
}

/// The spec's design, if its rows are exactly the `stored` ones.
pub fn design_if_stored(
    path: &Path,
    registry: &Registry,
    host: &Host,
    allows_commands: bool,
    stored: &Manifest,
) -> Result<Option<Design>, Error> {
    let provenance = &stored.provenance;
    if provenance.stamp.is_none()
        || provenance.program != fingerprint::of_program(host.library.as_deref())?
    {
        return Ok(None);
    }
    check(path, registry, host, allows_commands, |spec| {
        let stamp = Stamp::of(&spec, host).and_then(|stamp| stamp.digest_as(stored));
        if stamp != provenance.stamp || spec.name != stored.experiment {
            return Ok(None);
        }
        let mut design = spec.design;
        hide_paths(&mut design);
        design.cells.clone_from(&stored.spec.cells);
        design.notes.clone_from(&stored.spec.notes);
        Ok(Some(design))
    })
}
