use std::path::{Path, PathBuf};

use clap::Args;
use forerun_analysis::Subset;
use forerun_store::design::Design;
use forerun_store::{Folder, Stored, rows};

use crate::failure::{Failure, Result};
use crate::publish;

/// Make the tables, figures and report again from stored runs, or merge shards
#[derive(Args)]
#[command(after_help = "Examples:
  forerun report results/tse
  forerun report results/tse --algorithms additional,genetic --subjects space --out space-only
  forerun report shards/* --out results/tse")]
pub struct Report {
    /// One run's folder, or the folder of each of its shards
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Where the results go [default: DIR itself, or results/<name> for shards]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Report only on these algorithms. The stored runs stay whole
    #[arg(long, alias = "algorithm", value_name = "NAMES")]
    algorithms: Vec<String>,
    /// Report only on these subjects
    #[arg(long, alias = "subject", value_name = "NAMES")]
    subjects: Vec<String>,
}

impl Report {
    pub fn execute(self) -> Result {
        forerun_experiment::use_threads(None).map_err(Failure::System)?;
        let (mut manifest, shards) = match Stored::open(&self.folders)? {
            Stored::Whole(manifest) => (manifest, Vec::new()),
            Stored::Shards(manifest, records) => (manifest, records),
        };
        let subset = Subset {
            algorithms: known_names(&self.algorithms, "algorithm", &manifest.spec)?,
            subjects: known_names(&self.subjects, "subject", &manifest.spec)?,
        };
        let source = &self.folders[0];
        let default = if shards.is_empty() {
            source.clone()
        } else {
            Path::new("results").join(&manifest.experiment)
        };
        let out = self.out.unwrap_or(default);
        let folder = Folder::claim(&out, &manifest.experiment, None)?;
        let mut stage = folder.stage()?;
        let mut runs = stage.path().to_owned();
        manifest
            .files
            .retain(|name| rows::RAW.contains(&name.as_str()) && source.join(name).exists());
        if !shards.is_empty() {
            stage.assemble(
                &shards.iter().map(PathBuf::as_path).collect::<Vec<_>>(),
                false,
            )?;
        } else if out.canonicalize().ok() == source.canonicalize().ok() {
            runs.clone_from(source);
        } else {
            manifest
                .files
                .drain(..)
                .try_for_each(|name| stage.copy(&name, source))?;
            runs.clone_from(source);
        }
        publish::print_verdicts(
            &publish::report(&folder, stage, manifest, &runs, &subset)?,
            &out,
        )
    }
}

/// Splits each argument at its commas, unless it is a name as it stands.
fn known_names(arguments: &[String], dimension: &str, design: &Design) -> Result<Vec<String>> {
    let is_known = |name: &str| design.places().any(|place| place.has(dimension, name));
    let split = |argument: &String| match is_known(argument) {
        true => vec![argument.clone()],
        false => argument
            .split(',')
            .map(|name| name.trim().to_owned())
            .collect(),
    };
    let names: Vec<String> = arguments.iter().flat_map(split).collect();
    let Some(unknown) = names.iter().find(|name| !is_known(name)) else {
        return Ok(names);
    };
    let known: std::collections::BTreeSet<&str> = design
        .places()
        .filter_map(|place| place.value(dimension))
        .collect();
    let known = known.into_iter().collect::<Vec<_>>().join("`, `");
    Err(Failure::Usage(format!(
        "these runs have no {dimension} `{unknown}`, only `{known}`"
    )))
}
