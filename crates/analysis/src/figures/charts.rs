//! What each kind of figure shows in its panels.

use std::collections::BTreeMap;

use forerun_store::questions::{Figure, FigureKind};
use forerun_store::rows;
use indexmap::IndexSet;

use super::axis::{Axis, Spacing};
use super::facets::Facet;
use super::panels::{Content, Line, Panel};
use crate::results::{Points, Results};
use crate::scope::{Scope, value_of};
use crate::stats::{Boxplot, deviation, mean, median, sorted};
use crate::words;

pub struct Chart<'a> {
    pub results: &'a Results<'a>,
    pub figure: &'a Figure,
    pub value: &'a str,
}

impl Chart<'_> {
    /// The panels of a row share their ranges, and those of a figure their spacing.
    pub fn panels(&self, rows: &[Vec<Facet>]) -> Vec<Vec<Panel>> {
        if self.figure.kind == FigureKind::Boxplot {
            self.boxplots(rows)
        } else {
            self.line_plots(rows)
        }
    }

    fn in_unit(&self, scope: &Scope) -> Vec<f64> {
        scope
            .runs(self.value)
            .into_iter()
            .map(|value| value * words::unit(self.value).0)
            .collect()
    }

    fn boxplots(&self, rows: &[Vec<Facet>]) -> Vec<Vec<Panel>> {
        let values = |row: &[Facet]| {
            row.iter()
                .flat_map(|facet| self.in_unit(&facet.scope))
                .collect::<Vec<f64>>()
        };
        let spacing = Spacing::of(
            rows.iter().flat_map(|row| values(row)),
            words::is_score(self.value),
            self.figure.scale,
        );
        let of_row = |row: &Vec<Facet>| {
            let values = values(row);
            let panel = |Facet { title, scope }: &Facet| {
                let boxplot = |one: Scope| {
                    Some((
                        one.algorithm().label.clone(),
                        Boxplot::of(self.in_unit(&one))?,
                    ))
                };
                let boxes: Vec<_> = scope.algorithms().into_iter().filter_map(boxplot).collect();
                let x = Axis::of_value(
                    scope.label(self.value),
                    self.value,
                    spacing.clone(),
                    values.iter().copied(),
                );
                (!boxes.is_empty()).then(|| Panel {
                    title: title.clone(),
                    x,
                    content: Content::Boxes(boxes),
                })
            };
            row.iter().filter_map(panel).collect()
        };
        rows.iter().map(of_row).collect()
    }

    fn line_plots(&self, rows: &[Vec<Facet>]) -> Vec<Vec<Panel>> {
        let (kind, x) = (
            self.figure.kind,
            self.figure.x.as_deref().unwrap_or_default(),
        );
        let places = rows
            .iter()
            .flatten()
            .flat_map(|facet| &facet.scope.0)
            .map(|series| series.place);
        let names: IndexSet<&str> = places
            .map(|place| value_of(place, x))
            .filter(|name| !name.is_empty())
            .collect();
        let lines_of = |facet: &Facet| -> Vec<Line> {
            let lines = match kind {
                FigureKind::Means => self.means(&facet.scope, x, &names),
                FigureKind::TimeBySize => self.time_by_size(&facet.scope),
                FigureKind::Landscape => self.landscape(&facet.scope),
                _ => self.curves(&facet.scope),
            };
            lines
                .into_iter()
                .filter(|line| !line.points.is_empty())
                .collect()
        };
        let mut lines: Vec<Vec<Vec<Line>>> = rows
            .iter()
            .map(|row| row.iter().map(lines_of).collect())
            .collect();
        let all_points = || {
            lines
                .iter()
                .flatten()
                .flatten()
                .flat_map(|line| &line.points)
        };
        let y_spacing = match kind {
            FigureKind::Coverage | FigureKind::Landscape => Spacing::Linear,
            _ => Spacing::of(
                all_points().map(|point| point.1),
                words::is_score(self.value),
                self.figure.scale,
            ),
        };
        let (x_label, x_spacing) = match kind {
            FigureKind::Means => (
                words::dimension_name(x),
                Spacing::Names(names.iter().map(|&name| name.into()).collect()),
            ),
            FigureKind::TimeBySize => ("Tests (log scale)", Spacing::Log),
            FigureKind::Convergence => ("Evaluations (log scale)", Spacing::Log),
            FigureKind::Landscape => ("Climbs, best first (%)", Spacing::Linear),
            _ => match Spacing::of(
                all_points().map(|point| point.0).filter(|&x| x > 0.0),
                false,
                self.figure.scale,
            ) {
                Spacing::Log => ("Tests run (%, log scale)", Spacing::Log),
                spacing => ("Tests run (%)", spacing),
            },
        };
        if x_spacing == Spacing::Log {
            lines
                .iter_mut()
                .flatten()
                .flatten()
                .for_each(|line| line.points.retain(|point| point.0 > 0.0));
        }
        let of_row = |(row, lines): (&Vec<Facet>, Vec<Vec<Line>>)| {
            let xs = lines
                .iter()
                .flatten()
                .flat_map(|line| &line.points)
                .map(|point| point.0);
            let x = Axis::new(x_label, x_spacing.clone(), xs);
            let ys: Vec<f64> = lines
                .iter()
                .flatten()
                .flat_map(|line| reach(line, &y_spacing))
                .collect();
            let panel = |(facet, lines): (&Facet, Vec<Line>)| {
                let y = match kind {
                    FigureKind::Coverage => {
                        Axis::new("Covered (%)", Spacing::Linear, ys.iter().copied())
                    }
                    FigureKind::Landscape => Axis::new(
                        "Points below best",
                        Spacing::Linear,
                        ys.iter().copied().chain([0.0]),
                    ),
                    _ => Axis::of_value(
                        facet.scope.label(self.value),
                        self.value,
                        y_spacing.clone(),
                        ys.iter().copied(),
                    ),
                };
                Panel {
                    title: facet.title.clone(),
                    x: x.clone(),
                    content: Content::Lines {
                        y,
                        lines,
                        marks: Vec::new(),
                    },
                }
            };
            row.iter()
                .zip(lines)
                .filter(|(_, lines)| !lines.is_empty())
                .map(panel)
                .collect()
        };
        rows.iter().zip(lines).map(of_row).collect()
    }

    /// A line for each algorithm. One that is swept along `x` is a single line.
    fn means(&self, scope: &Scope, x: &str, names: &IndexSet<&str>) -> Vec<Line> {
        let algorithms = scope.split_by(|place| {
            let others = place
                .algorithm
                .factors
                .iter()
                .filter(|(factor, _)| *factor != x);
            (&place.algorithm.family, others.collect::<Vec<_>>())
        });
        let line = |(algorithm, position): (&Scope, u32)| {
            // Lines stand a little apart, so that their error bars do not hide each other.
            let aside = 0.25 * ((f64::from(position) + 0.5) / algorithms.len() as f64 - 0.5);
            let point = |at: Scope| {
                let (runs, place) = (
                    self.in_unit(&at),
                    names.get_index_of(value_of(at.place(), x))?,
                );
                Some((
                    (place as f64 + aside, mean(runs.iter().copied())?),
                    deviation(&runs).unwrap_or_default(),
                ))
            };
            let (points, errors) = algorithm.split(&[x]).into_iter().filter_map(point).unzip();
            let entry = algorithm.algorithm();
            let label = match entry.factors.contains_key(x) {
                true => {
                    let others: Vec<&str> = entry
                        .factors
                        .keys()
                        .map(String::as_str)
                        .filter(|&factor| factor != x)
                        .collect();
                    format!("{} {}", entry.family, algorithm.title(&others))
                        .trim_end()
                        .into()
                }
                false => entry.label.clone(),
            };
            Line {
                label,
                points,
                errors,
                ..Line::default()
            }
        };
        algorithms.iter().zip(0..).map(line).collect()
    }

    /// For each subject, the medians of runs whose sizes lie within a factor of two.
    fn time_by_size(&self, scope: &Scope) -> Vec<Line> {
        let line = |subject: Scope| {
            let mut bins: BTreeMap<i32, (Vec<f64>, Vec<f64>)> = BTreeMap::new();
            for series in &subject.0 {
                let runs = series.column("tests").iter().zip(series.column(self.value));
                for (tests, value) in runs.filter_map(|(tests, value)| tests.zip(*value)) {
                    bins.entry(tests.log2().floor() as i32)
                        .or_default()
                        .extend([(tests, value * words::unit(self.value).0)]);
                }
            }
            let point = |(tests, values)| median(&sorted(tests)).zip(median(&sorted(values)));
            let points = bins.into_values().filter_map(point).collect();
            Line {
                label: subject.cell().subject.clone(),
                points,
                ..Line::default()
            }
        };
        scope.split(&["subject"]).into_iter().map(line).collect()
    }

    fn landscape(&self, scope: &Scope) -> Vec<Line> {
        let line = |criterion: Scope| {
            let (climbs, best) = self.results.landscape(&criterion.0)?;
            let distances = sorted(
                climbs
                    .iter()
                    .map(|climb| 100.0 * (best - climb.0))
                    .collect(),
            );
            let last = distances.len().checked_sub(1)?;
            let points = (0..=100)
                .map(|share| (share as f64, distances[share * last / 100]))
                .collect();
            Some(Line {
                label: criterion.place().criterion.into(),
                points,
                ..Line::default()
            })
        };
        scope
            .split(&["criterion"])
            .into_iter()
            .filter_map(line)
            .collect()
    }

    fn curves(&self, scope: &Scope) -> Vec<Line> {
        let line = |algorithm: Scope| {
            let stored = |kind| self.results.curve(kind, algorithm.place());
            let points = match self.figure.kind {
                FigureKind::Coverage => stored(rows::COVERAGE_CURVE)
                    .iter()
                    .map(|&(x, y)| (100.0 * x, 100.0 * y))
                    .collect(),
                _ => mean_curve(stored(rows::CONVERGENCE_CURVE)),
            };
            Line {
                label: algorithm.algorithm().label.clone(),
                points,
                ..Line::default()
            }
        };
        scope.algorithms().into_iter().map(line).collect()
    }
}

/// The values that an axis must hold. On a logarithmic one, a bar may run off the end.
fn reach(line: &Line, spacing: &Spacing) -> Vec<f64> {
    let bars = line
        .points
        .iter()
        .zip(&line.errors)
        .flat_map(|(point, error)| [point.1 - error, point.1 + error].map(|end| (point.1, end)));
    let fits = |&(value, end): &(f64, f64)| match spacing {
        Spacing::Log => end > value / 5.0,
        Spacing::NearHundred => 100.0 - end > (100.0 - value) / 5.0,
        _ => true,
    };
    line.points
        .iter()
        .map(|point| point.1)
        .chain(bars.filter(fits).map(|bar| bar.1))
        .collect()
}

/// The mean of several runs' best scores so far, in percent. A run that has ended keeps its last.
fn mean_curve(stored: &[(f64, f64)]) -> Points {
    let runs: Vec<&[(f64, f64)]> = stored.chunk_by(|a, b| a.0 < b.0).collect();
    let longest = runs
        .iter()
        .max_by_key(|run| run[run.len() - 1].0 as u64)
        .copied()
        .unwrap_or_default();
    let best = |mark: f64| {
        mean(
            runs.iter()
                .filter_map(|run| Some(run.iter().rfind(|point| point.0 <= mark)?.1)),
        )
    };
    longest
        .iter()
        .filter_map(|&(mark, _)| Some((mark, 100.0 * best(mark)?)))
        .collect()
}
