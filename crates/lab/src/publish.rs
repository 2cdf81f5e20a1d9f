//! The last step of `run` and `report`: analyse the staged rows, and put the results in place.

use std::path::{Path, PathBuf};

use forerun_analysis::{ClaimVerdict, StudyReport};
use forerun_store::plan::Plan;
use forerun_store::{FORMAT, Folder, Manifest, Stage, Stored};

use crate::error::Error;
use crate::observer::{Event, Observer};
use crate::reuse::StoredRows;

/// Results that are in place.
pub struct Finished {
    /// Their folder.
    pub folder: PathBuf,
    /// One for each claim. A shard has none.
    pub verdicts: Vec<ClaimVerdict>,
    /// How many runs had to be computed.
    pub computed: u64,
}

pub fn publish(
    folder: &Folder,
    mut stage: Stage,
    manifest: Manifest,
    observe: Observer,
) -> Result<Vec<ClaimVerdict>, Error> {
    let staged = Stored {
        path: stage.path().to_owned(),
        manifest: Manifest {
            format: FORMAT,
            ..manifest
        },
    };
    let mut verdicts = Vec::new();
    if staged.manifest.shard.is_none() {
        observe(Event::Step("Making the report"));
        let report = StudyReport::of(&staged)?;
        for warning in &report.warnings {
            observe(Event::Note(warning));
        }
        for (name, parts) in report.files {
            stage.write(&name, &parts)?;
        }
        verdicts = report.verdicts;
    }
    folder.publish(stage, &staged.manifest)?;
    Ok(verdicts)
}

/// Publishes the rows of one run, or of all its shards, with a new report.
pub fn publish_stored(
    folder: &Folder,
    all: &[Stored],
    manifest: Manifest,
    observe: Observer,
) -> Result<Vec<ClaimVerdict>, Error> {
    // A journal sorts the rows of all shards by rank. It knows each series by its position
    // here, since rows of format 1 have no fingerprints.
    let plan = Plan::new(&manifest.spec, None);
    let names: Vec<String> = (0..plan.series().len())
        .map(|position| position.to_string())
        .collect();
    let mut stage = folder.stage()?;
    let journal = stage.journal(&plan, &names)?;
    for stored in all {
        let rows = StoredRows {
            stored,
            series: plan.series().into_iter().map(Some).collect(),
            with_orders: true,
        };
        rows.copy(&journal, |_, _| true)?;
    }
    stage.write_rows(&journal, &all[0].sizes()?, all[0].has_orders())?;
    drop(journal);
    publish(folder, stage, manifest.clone(), observe)
}

/// Where results go unless the user says otherwise.
pub fn usual_folder(name: &str) -> PathBuf {
    Path::new("results").join(name)
}
