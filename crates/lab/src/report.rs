//! `report`: tables, figures and verdicts from stored rows, which may be in shards.

use std::path::PathBuf;

use forerun_questions::{Filter, Values};
use forerun_store::design::Design;
use forerun_store::dimension::Dimension;
use forerun_store::{Folder, Manifest, open_all};
use forerun_wording::UnknownName;

use crate::error::Error;
use crate::observer::{Event, Observer};
use crate::publish::{Finished, publish_stored, usual_folder};
use crate::threads::on_threads;

/// What to report on, and where.
#[derive(Clone, Debug, Default)]
pub struct ReportOptions {
    /// The results' folder, if not that of the rows, or `results/` and the spec's stem for shards.
    pub out: Option<PathBuf>,
    /// A spec whose questions replace the stored ones.
    pub spec: Option<PathBuf>,
    /// The only algorithms to report on. One item may hold several names between commas.
    pub algorithms: Vec<String>,
    /// The only subjects to report on.
    pub subjects: Vec<String>,
}

/// Reports on one run's folder, or on the folders of all its shards. `folders` is not empty.
pub fn report(
    folders: &[PathBuf],
    options: &ReportOptions,
    observe: Observer,
) -> Result<Finished, Error> {
    on_threads(None, || {
        observe(Event::Step("Reading the rows"));
        let all = open_all(folders)?;
        let first = &all[0];
        let mut manifest = Manifest {
            shard: None,
            ..first.manifest.clone()
        };
        if let Some(spec) = &options.spec {
            manifest.spec = forerun_experiment::read_questions(spec, &manifest.spec)?;
        }
        let mut kept = Filter::new();
        for (dimension, names) in [
            (Dimension::Subject, &options.subjects),
            (Dimension::Algorithm, &options.algorithms),
        ] {
            if !names.is_empty() {
                let names = known_names(names, dimension, &manifest.spec)?;
                kept.insert(dimension.name().into(), Values(names));
            }
        }
        let usual = if first.manifest.shard.is_some() {
            usual_folder(&manifest.experiment)
        } else {
            first.path.clone()
        };
        let out = options.out.clone().unwrap_or(usual);
        let folder = Folder::lock(&out)?;
        manifest.location = manifest
            .location
            .and_then(|location| location.seen_from(&first.path, &out));
        folder.check_owner(&manifest)?;

        manifest.kept = kept;
        let verdicts = publish_stored(&folder, &all, manifest, observe)?;
        Ok(Finished {
            folder: out,
            verdicts,
            computed: 0,
        })
    })
}

/// Splits each argument at its commas, unless it is a name as it stands.
fn known_names(
    arguments: &[String],
    dimension: Dimension,
    design: &Design,
) -> Result<Vec<String>, UnknownName> {
    let series = design.series();
    let is_known = |name: &str| series.iter().any(|key| key.has(dimension, name));
    let mut names = Vec::new();
    for argument in arguments {
        if is_known(argument) {
            names.push(argument.clone());
        } else {
            names.extend(argument.split(',').map(|name| name.trim().to_owned()));
        }
    }
    let Some(unknown) = names.iter().find(|name| !is_known(name)) else {
        return Ok(names);
    };
    let known: std::collections::BTreeSet<&str> = series
        .iter()
        .filter_map(|key| key.value(dimension))
        .collect();
    Err(UnknownName::new(dimension.name(), unknown, known))
}
