//! The panels of a figure of boxes or lines, with their axes.

use forerun_questions::{Figure, FigureKind};
use forerun_store::dimension::Dimension;
use indexmap::IndexSet;

use super::axis::{Axis, Spacing};
use super::facets::Facet;
use super::lines::{self, in_unit};
use super::panels::{Panel, PanelContent};
use super::shapes::PlotLine;
use crate::quantity::Quantity;
use crate::scope::{Scope, dimension_name};
use crate::stats::Boxplot;

pub struct Chart<'a> {
    pub figure: &'a Figure,
    pub quantity: Quantity,
}

impl Chart<'_> {
    /// The panels of a row have the same ranges. All panels of the figure have the same spacing.
    pub fn panels(&self, rows: &[Vec<Facet>]) -> Vec<Vec<Panel>> {
        if self.figure.kind == FigureKind::Boxplot {
            self.boxplots(rows)
        } else {
            self.line_plots(rows)
        }
    }

    fn spacing(&self, values: impl Iterator<Item = f64>) -> Spacing {
        let is_near_hundred_best = self.quantity.is_more_better() && !self.quantity.is_own();
        Spacing::of(values, is_near_hundred_best, self.figure.scale)
    }

    fn boxplots(&self, rows: &[Vec<Facet>]) -> Vec<Vec<Panel>> {
        let boxplot = |algorithm: &Scope| {
            Some((
                algorithm.algorithm().label.clone(),
                Boxplot::of(in_unit(algorithm, self.quantity, self.figure.unit))?,
            ))
        };
        let boxes = for_each_facet(rows, |scope| {
            Vec::from_iter(scope.algorithms().iter().filter_map(boxplot))
        });
        let extremes = |row: &Vec<Vec<(String, Boxplot)>>| -> Vec<f64> {
            let ends = |(_, boxplot): &(String, Boxplot)| {
                [&boxplot.whiskers[..], &boxplot.outliers, &boxplot.extremes].concat()
            };
            row.iter().flatten().flat_map(ends).collect()
        };
        let spacing = self.spacing(boxes.iter().flat_map(extremes));
        let mut panels = Vec::new();
        for (row, boxes) in rows.iter().zip(boxes) {
            let values = extremes(&boxes);
            let panel = |(Facet { title, scope }, boxes): (&Facet, _)| Panel {
                title: title.clone(),
                x: Axis::of_quantity(scope, self.quantity, spacing.clone(), &values),
                content: PanelContent::Boxes(boxes),
            };
            panels.push(filled(row, boxes).map(panel).collect());
        }
        panels
    }

    fn x_dimension(&self) -> Dimension<'_> {
        self.figure
            .x
            .as_deref()
            .map_or(Dimension::Algorithm, Dimension::named)
    }

    fn lines(&self, scope: &Scope, x_names: &IndexSet<&str>) -> Vec<PlotLine> {
        let mut lines = match self.figure.kind {
            FigureKind::Means => lines::means(
                scope,
                self.quantity,
                self.figure.unit,
                self.x_dimension(),
                x_names,
            ),
            FigureKind::Budgets => lines::by_algorithm(scope, |algorithm| {
                lines::budgets(algorithm, self.quantity, self.figure.unit)
            }),
            FigureKind::Savings => lines::by_algorithm(scope, |algorithm| {
                lines::savings(algorithm, self.figure.unit)
            }),
            FigureKind::TimeBySize => lines::time_by_size(scope, self.quantity),
            FigureKind::Landscape => lines::landscape(scope),
            FigureKind::Failures => lines::by_algorithm(scope, lines::failures),
            FigureKind::History => {
                lines::by_algorithm(scope, |algorithm| lines::history(algorithm, self.quantity))
            }
            FigureKind::Coverage => lines::by_algorithm(scope, lines::coverage),
            _ => lines::by_algorithm(scope, |algorithm| {
                lines::convergence(algorithm, self.quantity)
            }),
        };
        lines.retain(|line| !line.points.is_empty());
        lines
    }

    fn line_plots(&self, rows: &[Vec<Facet>]) -> Vec<Vec<Panel>> {
        let all_series = rows.iter().flatten().flat_map(|facet| facet.scope.series());
        let x_names: IndexSet<&str> = all_series
            .map(|series| series.value(self.x_dimension()))
            .filter(|name| !name.is_empty())
            .collect();
        let lines = for_each_facet(rows, |scope| self.lines(scope, &x_names));
        let all_points = || lines.iter().flat_map(|row| points(row));
        let (x_label, x_spacing) = self.x_axis(all_points().map(|point| point.0), &x_names);
        let y_spacing = if self.own_y_label().is_some() {
            Spacing::Linear
        } else {
            self.spacing(all_points().map(|point| point.1))
        };

        let mut panels = Vec::new();
        for (row, mut lines) in rows.iter().zip(lines) {
            for line in lines
                .iter_mut()
                .flatten()
                .filter(|_| x_spacing == Spacing::Log)
            {
                line.points.retain(|point| point.0 > 0.0);
            }
            let xs = points(&lines).map(|point| point.0);
            let x = Axis::new(&x_label, x_spacing.clone(), xs);
            let mut ys: Vec<f64> = lines
                .iter()
                .flatten()
                .flat_map(|line| reach(line, &y_spacing))
                .collect();
            ys.extend((self.figure.kind == FigureKind::Landscape).then_some(0.0));
            let panel = |(Facet { title, scope }, lines): (&Facet, Vec<PlotLine>)| {
                let y = match self.own_y_label() {
                    Some(label) => Axis::new(label, Spacing::Linear, ys.iter().copied()),
                    None => Axis::of_quantity(scope, self.quantity, y_spacing.clone(), &ys),
                };
                Panel {
                    title: title.clone(),
                    x: x.clone(),
                    content: PanelContent::Lines {
                        y,
                        lines,
                        marks: Vec::new(),
                    },
                }
            };
            panels.push(filled(row, lines).map(panel).collect());
        }
        panels
    }

    /// For the kinds whose y-axis does not show the quantity.
    fn own_y_label(&self) -> Option<&'static str> {
        match self.figure.kind {
            FigureKind::Coverage => Some("Covered (%)"),
            FigureKind::Landscape => Some("Points below best"),
            FigureKind::Savings => Some("Faults caught (%)"),
            FigureKind::Failures => Some("Have failed (%)"),
            _ => None,
        }
    }

    fn x_axis(
        &self,
        values: impl Iterator<Item = f64>,
        names: &IndexSet<&str>,
    ) -> (String, Spacing) {
        let share_of =
            |what: &str| match Spacing::of(values.filter(|&x| x > 0.0), false, self.figure.scale) {
                Spacing::Log => (format!("{what} (%, log scale)"), Spacing::Log),
                spacing => (format!("{what} (%)"), spacing),
            };
        match self.figure.kind {
            FigureKind::Means => (
                dimension_name(self.x_dimension()).into(),
                Spacing::Names(names.iter().map(|&name| name.into()).collect()),
            ),
            FigureKind::TimeBySize => ("Tests (log scale)".into(), Spacing::Log),
            FigureKind::Convergence => ("Evaluations (log scale)".into(), Spacing::Log),
            FigureKind::Landscape => ("Climbs, best first (%)".into(), Spacing::Linear),
            FigureKind::History => ("Build".into(), Spacing::Linear),
            FigureKind::Savings => ("Time saved (%)".into(), Spacing::Linear),
            FigureKind::Budgets => share_of("Budget"),
            FigureKind::Failures => share_of("Time"),
            _ => share_of("Tests run"),
        }
    }
}

fn for_each_facet<T>(rows: &[Vec<Facet>], make: impl Fn(&Scope) -> T) -> Vec<Vec<T>> {
    let of_row = |row: &Vec<Facet>| row.iter().map(|facet| make(&facet.scope)).collect();
    rows.iter().map(of_row).collect()
}

/// The facets of a row that have something to show, each with its content.
fn filled<F, T>(row: &[F], contents: Vec<Vec<T>>) -> impl Iterator<Item = (&F, Vec<T>)> {
    row.iter().zip(contents).filter(|(_, own)| !own.is_empty())
}

fn points(row: &[Vec<PlotLine>]) -> impl Iterator<Item = &(f64, f64)> {
    row.iter().flatten().flat_map(|line| &line.points)
}

/// The values that an axis must hold. On a logarithmic one, a bar may run off the end.
fn reach(line: &PlotLine, spacing: &Spacing) -> Vec<f64> {
    let mut values: Vec<f64> = line.points.iter().map(|point| point.1).collect();
    for (&(_, value), error) in line.points.iter().zip(&line.errors) {
        let fits = |end: &f64| match spacing {
            Spacing::Log => *end > value / 5.0,
            Spacing::NearHundred => 100.0 - end > (100.0 - value) / 5.0,
            _ => true,
        };
        values.extend([value - error, value + error].into_iter().filter(fits));
    }
    values
}
