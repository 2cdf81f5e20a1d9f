use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use forerun_algorithms::Registry;
use forerun_analysis::Subset;
use forerun_experiment::{Experiment, Runner};
use forerun_store::{Folder, Manifest, Shard, ShardFacts, Start, holds_finished_shard, rows};
use indicatif::HumanCount;

use crate::failure::{Failure, Result};
use crate::progress::Progress;
use crate::publish;
use crate::terminal::{print, tell, tell_notes};

/// Run an experiment and report on it. If it is cut short, the same command goes on from there
#[derive(Args)]
#[command(after_help = "Examples:
  forerun run experiments/tse.toml
  forerun run experiments/synthetic.toml --dry-run
  forerun run experiments/tse.toml --shard 3/8 --out shards/3")]
pub struct Run {
    /// The experiment, as TOML
    spec: PathBuf,
    /// Where the results go [default: results/<the spec's stem>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Threads to use [default: one a core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Also write every order, to orders.jsonl
    #[arg(long)]
    save_orders: bool,
    /// Check the spec and list its work, and do none
    #[arg(long)]
    dry_run: bool,
    /// Do only part K of N, counted from 1, for `forerun report` to merge
    #[arg(long, value_name = "K/N", value_parser = shard)]
    shard: Option<Shard>,
    /// Let the spec start the commands that it names
    #[arg(long)]
    allow_commands: bool,
}

fn shard(text: &str) -> std::result::Result<Shard, &'static str> {
    let parsed = text
        .split_once('/')
        .and_then(|(number, of)| number.parse().ok().zip(of.parse().ok()));
    let shard = parsed
        .map(|(number, of)| Shard { number, of })
        .filter(|shard| (1..=shard.of).contains(&shard.number));
    shard.ok_or("write K/N, with K from 1 to N")
}

impl Run {
    pub fn execute(self, registry: &Registry) -> Result {
        forerun_experiment::use_threads(self.jobs).map_err(Failure::System)?;
        let experiment =
            Experiment::load(&self.spec, registry, self.allow_commands || self.dry_run)?;
        tell_notes(&experiment.design.notes);
        let runner = Runner::new(&experiment, self.shard, self.save_orders);
        if self.dry_run {
            return self.list(&experiment, &runner);
        }
        let out = self.out.clone().unwrap_or_else(|| {
            let part = self
                .shard
                .map(|Shard { number, of }| format!("-shard-{number}-of-{of}"));
            Path::new("results").join(experiment.name.clone() + &part.unwrap_or_default())
        });
        let identity = experiment.identity(self.shard, self.save_orders)?;
        let folder = Folder::claim(&out, &experiment.name, self.shard)?;
        if holds_finished_shard(&out, &identity)? {
            return print(|stdout| {
                writeln!(
                    stdout,
                    "The shard in {} is finished already.",
                    out.display()
                )
            });
        }
        let last = if self.shard.is_some() {
            rows::RECORDS
        } else {
            rows::REPORT
        };
        folder.check_free(runner.files().iter().map(String::as_str).chain([last]))?;

        let (journal, start) = folder.journal(&identity)?;
        let (all, finished) = runner.count(Some(&journal));
        match start {
            Start::New => tell(format_args!("Starting {} runs.", HumanCount(all))),
            Start::Resumed => tell(format_args!(
                "Resuming: {} of {} runs are finished.",
                HumanCount(finished),
                HumanCount(all)
            )),
            Start::Afresh(why) => tell(format_args!(
                "Starting afresh: unfinished work is not reused, since {why}."
            )),
        }
        let progress = Progress::new(all, finished);
        runner.run(&journal, &|| progress.advance())?;
        drop(progress);

        let (mut stage, mut manifest) = (
            folder.stage()?,
            Manifest::new(&identity, &experiment.design),
        );
        let records = stage.assemble(&[journal.path()], self.shard.is_some())?;
        if let Some(shard) = self.shard {
            manifest.shard = Some(ShardFacts {
                shard,
                program: identity.program,
                records,
            });
            folder.publish(stage, manifest)?;
            journal.discard()?;
            return print(|stdout| {
                writeln!(
                    stdout,
                    "Finished {shard} in {}. Merge all with `forerun report`.",
                    out.display()
                )
            });
        }
        let runs = stage.path().to_owned();
        let verdicts = publish::report(&folder, stage, manifest, &runs, &Subset::default())?;
        journal.discard()?;
        publish::print_verdicts(&verdicts, &out)
    }

    fn list(&self, experiment: &Experiment, runner: &Runner) -> Result {
        let design = &experiment.design;
        print(|out| {
            writeln!(out, "Suites:")?;
            for cell in &design.cells {
                let (subject, suites, criteria) =
                    (&cell.subject, &cell.suites, cell.criteria.join(", "));
                let repeated = if cell.repetitions > 1 {
                    format!(" × {} repetitions", cell.repetitions)
                } else {
                    String::new()
                };
                writeln!(
                    out,
                    "  {subject}, {suites}: {}{repeated}, under {criteria}",
                    cell.count
                )?;
            }
            writeln!(out, "Algorithms:")?;
            for entry in &design.algorithms {
                writeln!(out, "  {}: {} {}", entry.name, entry.kind, entry.settings)?;
                entry.groups.iter().try_for_each(|(group, settings)| {
                    writeln!(out, "    for {group}: {settings}")
                })?;
            }
            let part = self
                .shard
                .map(|shard| format!(" in {shard}"))
                .unwrap_or_default();
            writeln!(out, "{} runs{part}", HumanCount(runner.count(None).0))
        })
    }
}
