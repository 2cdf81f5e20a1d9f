//! The last step of `run` and `report`: analyse the staged rows, and put the results in place.

use std::path::{Path, PathBuf};

use forerun_analysis::{ClaimVerdict, StudyReport};
use forerun_questions::Filter;
use forerun_store::{FORMAT, Folder, Manifest, Stage, Stored};

use crate::error::Error;
use crate::observer::{Event, Observer};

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
    kept: &Filter,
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
        let report = StudyReport::of(&staged, kept)?;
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

/// Where results go unless the user says otherwise.
pub fn usual_folder(name: &str) -> PathBuf {
    Path::new("results").join(name)
}
