use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use forerun_analysis::{Image, percent, plot_curves};
use forerun_formats::{Coverage, Format, Log, read_order};
use forerun_model::{Metric, Objective, Suite, Test, coverage_curve};
use serde_json::{Map, Value};

use crate::failure::{Failure, Result};
use crate::inputs::Inputs;
use crate::terminal::{print, tell_notes};

/// Score orders of a suite
#[derive(Args)]
#[command(after_help = "Examples:
  forerun score .coverage --costs junit.xml --order order.txt
  forerun score matrix.csv --faults faults.csv --order order.txt --json
  forerun score matrix.csv --order old.txt --order new.txt --plot curves.svg")]
pub struct Score {
    #[command(flatten)]
    inputs: Inputs,
    /// Every test's name once, one a line. Repeat it to compare orders
    #[arg(long = "order", required = true, value_name = "FILE")]
    orders: Vec<PathBuf>,
    /// Which test detects which fault, in any format that coverage may have
    #[arg(long, value_name = "FILE")]
    faults: Option<PathBuf>,
    /// The format of the faults [default: detected, or else as --format]
    #[arg(long, value_name = "NAME", value_parser = crate::inputs::format, requires = "faults")]
    faults_format: Option<Format>,
    /// Print a line of JSON for each order, with fractions at full precision
    #[arg(long)]
    json: bool,
    /// Draw the coverage curves to a .svg, .pdf or .png file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

impl Score {
    pub fn execute(self) -> Result {
        let plot = self
            .plot
            .as_deref()
            .map(|path| image_for(path).map(|image| (path, image)))
            .transpose()?;
        let mut log = Log::default();
        let coverage = self.inputs.read(&mut log)?;
        let faults = self
            .faults
            .as_ref()
            .map(|path| {
                self.inputs
                    .read_faults(path, self.faults_format, &coverage, &mut log)
            })
            .transpose()?;
        tell_notes(log.notes());
        let orders = self
            .orders
            .iter()
            .map(|path| Ok(read_order(path, &coverage.tests, &mut log)?));
        let orders: Vec<Vec<Test>> = orders.collect::<Result<_>>()?;
        let suite = Suite::new(&coverage.matrix, coverage.costs.as_deref());
        let faults = faults.map(|faults| Suite::new(&faults.matrix, coverage.costs.as_deref()));
        if let Some((path, image)) = plot {
            std::fs::write(path, image.convert(&self.draw(&coverage, &suite, &orders)))
                .map_err(Failure::writing(path))?;
        }

        let scores = |order: &[Test]| {
            let metrics = Metric::ALL
                .into_iter()
                .filter(|metric| !metric.needs_costs() || coverage.costs.is_some());
            let score = |metric: Metric| {
                Some((
                    metric,
                    metric.score(
                        if metric.needs_faults() {
                            faults.as_ref()?
                        } else {
                            &suite
                        },
                        order,
                    ),
                ))
            };
            metrics.filter_map(score).collect::<Vec<_>>()
        };
        let line = |(path, order): (&PathBuf, &Vec<Test>)| {
            let (name, scores) = (
                (orders.len() > 1).then(|| path.display().to_string()),
                scores(order).into_iter(),
            );
            if self.json {
                let scores = scores.map(|(metric, score)| (metric.name().into(), score.into()));
                let fields: Map<String, Value> = name
                    .map(|name| ("order".into(), name.into()))
                    .into_iter()
                    .chain(scores)
                    .collect();
                return Value::from(fields).to_string();
            }
            let shown = scores.map(|(metric, score)| {
                let score = score.map_or(
                    "has no value, since no test reaches anything".into(),
                    |score| percent(score) + "%",
                );
                format!("{} {score}", self.inputs.label(metric, &coverage))
            });
            name.map(|name| name + ": ").unwrap_or_default() + &shown.collect::<Vec<_>>().join(", ")
        };
        print(|out| {
            self.orders
                .iter()
                .zip(&orders)
                .map(line)
                .try_for_each(|line| writeln!(out, "{line}"))
        })
    }

    fn draw(&self, coverage: &Coverage, suite: &Suite, orders: &[Vec<Test>]) -> String {
        let (objective, x_label) = match coverage.costs {
            Some(_) => (Objective::Ce, "Time spent (%)"),
            None => (Objective::Apxc, "Tests run (%)"),
        };
        let curves: Vec<_> = orders
            .iter()
            .map(|order| coverage_curve(suite, order, objective))
            .collect();
        let label = |(path, order): (&PathBuf, &Vec<Test>)| {
            let score = objective.metric().score(suite, order).unwrap_or_default();
            format!(
                "{}: {} {}%",
                path.display(),
                self.inputs.label(objective.metric(), coverage),
                percent(score)
            )
        };
        let labels = self.orders.iter().zip(orders).map(label);
        plot_curves(
            x_label,
            &labels
                .zip(curves.iter().map(Vec::as_slice))
                .collect::<Vec<_>>(),
        )
    }
}

fn image_for(path: &Path) -> Result<Image> {
    let matches = |image: &Image| {
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case(image.extension()))
    };
    let unknown = || {
        Failure::Usage(format!(
            "--plot {}: end the name with .svg, .pdf or .png",
            path.display()
        ))
    };
    Image::ALL.into_iter().find(matches).ok_or_else(unknown)
}
