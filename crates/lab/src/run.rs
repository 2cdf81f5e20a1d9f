//! `run`: computes the rows that a folder lacks, and reports on all.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use forerun_algorithms::Registry;
use forerun_experiment::{Host, Scheduler};
use forerun_store::design::Design;
use forerun_store::plan::{Plan, RowId, Shard};
use forerun_store::record::Record;
use forerun_store::{Folder, Journal, Manifest, SpecLocation, StoreError, Stored};

use crate::error::Error;
use crate::observer::{Event, Observer};
use crate::publish::{Finished, publish, usual_folder};
use crate::rerun::finish_from_stored;
use crate::reuse::StoredRows;
use crate::threads::on_threads;

/// How to run a spec.
#[derive(Clone, Debug, Default)]
pub struct RunOptions {
    /// The results' folder, if not `results/` and the spec's stem.
    pub out: Option<PathBuf>,
    /// How many threads to use, if not one for each core.
    pub threads: Option<NonZeroUsize>,
    /// The part to compute, if not the whole.
    pub shard: Option<Shard>,
    /// Whether every order is written too.
    pub saves_orders: bool,
    /// Whether the spec may start commands.
    pub allows_commands: bool,
    /// Whether every row is computed again.
    pub is_fresh: bool,
}

impl RunOptions {
    pub(crate) fn folder_for(&self, spec: &Path) -> PathBuf {
        let mut name = spec.file_stem().unwrap_or_default().to_string_lossy();
        if let Some(Shard { number, of }) = self.shard {
            name = format!("{name}-shard-{number}-of-{of}").into();
        }
        self.out.clone().unwrap_or_else(|| usual_folder(&name))
    }
}

/// Checks a spec and its data, and does no work. Returns its design, and its shard's number of runs.
pub fn plan(
    spec: &Path,
    registry: &Registry,
    options: &RunOptions,
    observe: Observer,
) -> Result<(Design, u64), Error> {
    on_threads(options.threads, || {
        observe(Event::Step("Reading the data"));
        let design = forerun_experiment::load(spec, registry, &Host::default(), true)?.design;
        let runs = count_runs(&Plan::new(&design, options.shard), |_| true);
        Ok((design, runs))
    })
}

/// Runs a spec. The folder's earlier results stay whole until the new ones are.
pub fn run(
    spec: &Path,
    registry: &Registry,
    options: &RunOptions,
    observe: Observer,
) -> Result<Finished, Error> {
    run_in(&Host::default(), spec, registry, options, observe)
}

/// As [`run`], with the functions of a program that has loaded forerun as a library.
pub fn run_in(
    host: &Host,
    spec: &Path,
    registry: &Registry,
    options: &RunOptions,
    observe: Observer,
) -> Result<Finished, Error> {
    on_threads(options.threads, || {
        observe(Event::Step("Reading the data"));
        let out = options.folder_for(spec);
        if let Some(finished) = finish_from_stored(host, spec, registry, options, observe)? {
            return Ok(finished);
        }
        let experiment = forerun_experiment::load(spec, registry, host, options.allows_commands)?;
        host.check_running()?;
        for note in &experiment.design.notes {
            observe(Event::Reading(note));
        }
        let mut manifest = experiment.manifest()?;
        let folder = Folder::lock(&out)?;
        (manifest.shard, manifest.location) = (options.shard, SpecLocation::of(spec, &out));
        folder.check_owner(&manifest)?;
        folder.check_room(&manifest, options.saves_orders)?;

        let plan = Plan::new(&experiment.design, options.shard);
        let is_usable = |row: RowId, record: &Record| {
            experiment.allows_reuse(row)
                && experiment.is_complete(&plan, row, record, options.saves_orders)
        };
        if options.is_fresh {
            folder.clear_journal()?;
        }
        let journal = folder.journal(&manifest, &plan, is_usable)?;
        let scheduler = Scheduler::new(&experiment, &journal, options.saves_orders);
        scheduler.distrust_unfinished_commands();
        let resumed = count_runs(&plan, |row| journal.has(row));
        if let Some(earlier) = folder.manifest()?.filter(|_| !options.is_fresh) {
            let saves_orders = options.saves_orders;
            match reuse(&out, earlier, &manifest, &journal, saves_orders, is_usable) {
                Err(error @ (StoreError::Damaged(..) | StoreError::Refused(..))) => {
                    observe(Event::Note(&format!("no earlier row is reused: {error}")))
                }
                other => other?,
            }
        }
        let all = count_runs(&plan, |_| true);
        let finished = count_runs(&plan, |row| journal.has(row));
        observe(Event::Start {
            all,
            resumed,
            reused: finished - resumed,
        });
        scheduler.run(&|runs| observe(Event::Advance(runs)))?;

        host.check_running()?;
        let mut stage = folder.stage()?;
        stage.write_rows(&journal, &experiment.sizes(), options.saves_orders)?;
        let verdicts = publish(&folder, stage, manifest.clone(), observe)?;
        folder.discard(journal)?;
        Ok(Finished {
            folder: out,
            verdicts,
            computed: all - finished,
        })
    })
}

pub(crate) fn count_runs(plan: &Plan, counts: impl Fn(RowId) -> bool) -> u64 {
    plan.rows()
        .filter(|&row| !plan.is_landscape(row) && counts(row))
        .count() as u64
}

fn reuse(
    folder: &Path,
    earlier: Manifest,
    new: &Manifest,
    journal: &Journal,
    saves_orders: bool,
    is_usable: impl Fn(RowId, &Record) -> bool,
) -> Result<(), StoreError> {
    // There is nothing to reuse from another program, or from a folder whose rows were deleted.
    if earlier.provenance.program != new.provenance.program
        || !folder.join(forerun_store::files::RUNS).exists()
    {
        return Ok(());
    }
    let stored = Stored::verified(folder, earlier)?;
    let rows = StoredRows::matching(&stored, journal, &new.provenance.fingerprints, saves_orders);
    // Times from two runs cannot be compared, so all rows are timed again if any is.
    if new.spec.timing {
        let plan = journal.plan();
        let mut lacking = count_runs(plan, |_| true);
        let is_usable_run =
            |row, record: &Record| !plan.is_landscape(row) && is_usable(row, record);
        rows.for_each_lacking(journal, |row, record| {
            lacking -= u64::from(is_usable_run(row, &record));
            Ok(())
        })?;
        if lacking > 0 {
            return Ok(());
        }
    }
    rows.copy(journal, is_usable)
}
