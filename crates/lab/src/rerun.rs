//! A run whose rows are all stored. It parses no data, and keeps a report that is up to date.

use std::path::Path;

use forerun_algorithms::Registry;
use forerun_analysis::StudyReport;
use forerun_experiment::{Host, design_if_stored};
use forerun_questions::Filter;
use forerun_store::{Folder, Manifest, SpecLocation, Stored, files};

use crate::error::Error;
use crate::observer::{Event, Observer};
use crate::publish::{Finished, publish_stored};
use crate::run::{RunOptions, count_runs};

/// `None` if the folder's rows may not be exactly those of the spec.
pub fn finish_from_stored(
    host: &Host,
    spec: &Path,
    registry: &Registry,
    options: &RunOptions,
    observe: Observer,
) -> Result<Option<Finished>, Error> {
    let out = options.folder_for(spec);
    if options.is_fresh || options.shard.is_some() || !out.join(files::MANIFEST).exists() {
        return Ok(None);
    }
    let folder = Folder::lock(&out)?;
    let Some(stored) = whole_run(&folder, &out, options) else {
        return Ok(None);
    };
    let earlier = &stored.manifest;
    let Some(design) = design_if_stored(spec, registry, host, options.allows_commands, earlier)?
    else {
        return Ok(None);
    };
    let manifest = Manifest {
        location: SpecLocation::of(spec, &out),
        kept: Filter::new(),
        spec: design,
        ..earlier.clone()
    };
    folder.check_owner(&manifest)?;

    for note in &manifest.spec.notes {
        observe(Event::Reading(note));
    }
    let all = count_runs(&stored.plan(), |_| true);
    observe(Event::Start {
        all,
        resumed: 0,
        reused: all,
    });
    let verdicts = if manifest == *earlier && stored.is_report_intact() {
        StudyReport::verdicts(&stored)?
    } else {
        publish_stored(&folder, &[stored], manifest, observe)?
    };
    Ok(Some(Finished {
        folder: out,
        verdicts,
        computed: 0,
    }))
}

/// The folder's rows, if they are complete and undamaged. An ordinary run says what is wrong.
fn whole_run(folder: &Folder, path: &Path, options: &RunOptions) -> Option<Stored> {
    let stored = Stored::verified(path, folder.manifest().ok()??).ok()?;
    let fits = stored.manifest.shard.is_none()
        && stored.has_orders() == options.saves_orders
        && !folder.has_unfinished_work();
    fits.then_some(stored)
}
