use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use forerun_algorithms::Registry;
use forerun_lab::{Design, Host, RunOptions, Shard};
use indicatif::HumanCount;

use super::events::{print_verdicts, showing};
use crate::failure::Result;
use crate::inputs::part;
use crate::terminal::{print_lines, tell_notes};

/// Run an experiment and report on it. Only the rows that its folder lacks are computed
#[derive(Args)]
#[command(after_help = "Examples:
  forerun run experiments/tse.toml
  forerun run experiments/synthetic.toml --dry-run
  forerun run experiments/tse.toml --shard 3/8 --out shards/3")]
pub struct RunArgs {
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
    #[arg(long, value_name = "K/N", value_parser = part::<u64>)]
    shard: Option<(u64, u64)>,
    /// Compute every row again
    #[arg(long)]
    fresh: bool,
    /// Let the spec start the commands that it names
    #[arg(long)]
    allow_commands: bool,
}

impl RunArgs {
    pub fn execute(self, registry: &Registry, library: Option<PathBuf>) -> Result {
        let options = RunOptions {
            out: self.out,
            threads: self.jobs,
            shard: self.shard.map(|(number, of)| Shard { number, of }),
            saves_orders: self.save_orders,
            allows_commands: self.allow_commands,
            is_fresh: self.fresh,
        };
        if self.dry_run {
            let (design, runs) =
                showing(|observe| forerun_lab::plan(&self.spec, registry, &options, observe))?;
            tell_notes(&design.notes);
            return Ok(print_lines(listing(&design, runs, options.shard))?);
        }
        let host = Host {
            library,
            ..Host::default()
        };
        let finished =
            showing(|observe| forerun_lab::run_in(&host, &self.spec, registry, &options, observe))?;
        let folder = finished.folder.display();
        let line = match options.shard {
            None => return print_verdicts(&finished),
            Some(_) if finished.computed == 0 => {
                format!("The shard in {folder} is finished already.")
            }
            Some(shard) => {
                format!("Finished {shard} in {folder}. Merge all with `forerun report`.")
            }
        };
        Ok(print_lines([line])?)
    }
}

fn listing(design: &Design, runs: u64, shard: Option<Shard>) -> Vec<String> {
    let mut lines = vec!["Suites:".to_owned()];
    for cell in &design.cells {
        let repeated = if cell.repetitions > 1 {
            format!(" × {} repetitions", cell.repetitions)
        } else {
            String::new()
        };
        lines.push(format!(
            "  {}, {}: {}{repeated}, under {}",
            cell.subject,
            cell.suites,
            cell.count,
            Vec::from_iter(cell.criteria.iter().map(|name| &**name)).join(", ")
        ));
    }
    lines.push("Algorithms:".into());
    for entry in &design.algorithms {
        lines.push(format!(
            "  {}: {} {}",
            entry.name, entry.kind, entry.settings
        ));
        lines.extend(
            entry
                .groups
                .iter()
                .map(|(group, settings)| format!("    for {group}: {settings}")),
        );
    }
    lines.push(format!(
        "{} runs{}",
        HumanCount(runs),
        shard
            .map(|shard| format!(" in {shard}"))
            .unwrap_or_default()
    ));
    lines
}
