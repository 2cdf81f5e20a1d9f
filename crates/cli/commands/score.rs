use std::path::{Path, PathBuf};

use clap::Args;
use forerun_formats::{Format, Log};
use forerun_model::Metric;
use forerun_ordering::{ScoredOrder, Scores};
use serde_json::{Map, Value};

use crate::failure::{Failure, Result};
use crate::inputs::{Reading, format};
use crate::progress::Progress;
use crate::terminal::{print_lines, tell_notes};

/// Score orders of a suite
#[derive(Args)]
#[command(after_help = "Examples:
  forerun score .coverage --costs junit.xml --order order.txt
  forerun score matrix.csv --faults faults.csv --order order.txt --json
  forerun score matrix.csv --order old.txt --order new.txt --plot curves.svg")]
pub struct ScoreArgs {
    /// Files or folders with each test's coverage
    #[arg(required = true)]
    coverage: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    /// Every test's name once, one a line. Repeat it to compare orders
    #[arg(long = "order", required = true, value_name = "FILE")]
    orders: Vec<PathBuf>,
    /// Which test detects which fault, in any format of coverage, or as JUnit XML for each mutant
    #[arg(long, value_name = "FILE")]
    faults: Option<PathBuf>,
    /// The format of the faults [default: detected, or else as --format]
    #[arg(long, value_name = "NAME", value_parser = format, requires = "faults")]
    faults_format: Option<Format>,
    /// A table `fault,severity`, by which APFDc weighs the faults
    #[arg(long, value_name = "FILE", requires = "faults", requires = "costs")]
    severities: Option<PathBuf>,
    /// Print a line of JSON for each order, with fractions at full precision
    #[arg(long)]
    json: bool,
    /// Draw the coverage curves to a .svg, .pdf or .png file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

impl ScoreArgs {
    pub fn execute(self) -> Result {
        let progress = Progress::new("Reading");
        let mut log = Log::default();
        let mut inputs = self.reading.of(self.coverage);
        (inputs.files.faults, inputs.files.faults_format) = (self.faults, self.faults_format);
        inputs.files.severities = self.severities;
        let scores = forerun_ordering::score(&inputs, &self.orders, &mut log);
        drop(progress);
        tell_notes(log.notes());
        let scores = scores?;
        if let Some(path) = &self.plot {
            plot(path, &scores, &self.orders)?;
        }
        let line = |(path, scored): (&PathBuf, &ScoredOrder)| {
            let name = (self.orders.len() > 1).then(|| path.display().to_string());
            if self.json {
                json(name, scored)
            } else {
                sentence(name, &scored.scores, &scores)
            }
        };
        Ok(print_lines(
            self.orders.iter().zip(&scores.orders).map(line),
        )?)
    }
}

fn json(name: Option<String>, scored: &ScoredOrder) -> String {
    let mut fields = Map::from_iter(name.map(|name| ("order".into(), name.into())));
    fields.extend(
        scored
            .scores
            .iter()
            .map(|&(metric, score)| (metric.name().into(), score.into())),
    );
    Value::from(fields).to_string()
}

fn sentence(name: Option<String>, own: &[(Metric, Option<f64>)], all: &Scores) -> String {
    let mut parts = Vec::new();
    for (metric, score) in own {
        let score = score.map_or(
            "has no value, since no test reaches anything".into(),
            |score| format!("{:.2}%", 100.0 * score),
        );
        parts.push(format!(
            "{} {score}",
            metric.label(all.criterion.as_deref())
        ));
    }
    name.map(|name| name + ": ").unwrap_or_default() + &parts.join(", ")
}

#[cfg(feature = "lab")]
fn plot(path: &Path, scores: &Scores, names: &[PathBuf]) -> Result {
    use forerun_lab::{Image, plot_curves};
    use forerun_model::Objective;
    let has_extension = |image: &Image| {
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case(image.extension()))
    };
    let Some(image) = Image::ALL.into_iter().find(has_extension) else {
        return Err(Failure::Usage(format!(
            "--plot {}: end the name with .svg, .pdf or .png",
            path.display()
        )));
    };
    let mut curves = Vec::new();
    for (name, scored) in names.iter().zip(&scores.orders) {
        let mut area = scored.scores.clone();
        area.retain(|(metric, _)| *metric == Metric::from(scores.objective));
        let label = sentence(Some(name.display().to_string()), &area, scores);
        curves.push((label, &scored.curve[..]));
    }
    let x_label = if scores.objective == Objective::Ce {
        "Time spent (%)"
    } else {
        "Tests run (%)"
    };
    std::fs::write(path, image.convert(&plot_curves(x_label, &curves)))
        .map_err(|error| Failure::Write(path.into(), error))
}

#[cfg(not(feature = "lab"))]
fn plot(_: &Path, _: &Scores, _: &[PathBuf]) -> Result {
    Err(Failure::Usage(
        "--plot needs forerun's default features, and this one was built without them".into(),
    ))
}
