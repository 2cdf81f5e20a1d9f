//! The figures of a report: those that its spec names, or else a default set.

mod axis;
mod canvas;
mod charts;
mod curves;
mod facets;
mod image;
mod panels;
mod ranks;

use std::collections::HashSet;

use forerun_model::{Metric, Objective};
use forerun_store::design::{Design, Example};
use forerun_store::questions::{Figure, FigureKind};
use rayon::prelude::*;
use serde::Serialize;

use crate::results::Results;
use crate::scope::Scope;
use crate::words;
use charts::Chart;
pub use curves::plot_curves;
pub use image::Image;

/// A figure with more pages than this is cut short, and says so.
const MOST_PAGES: usize = 12;

#[derive(Serialize)]
pub struct Drawing {
    /// Safe as a file's name.
    pub name: String,
    pub caption: String,
    pub svg: String,
}

pub fn all(results: &Results) -> Vec<Drawing> {
    let design = results.design;
    let figures = if design.figures.is_empty() {
        &defaults(design)
    } else {
        &design.figures
    };
    let mut drawings: Vec<Drawing> = figures
        .par_iter()
        .flat_map(|figure| draw(results, figure))
        .collect();
    drawings.extend(
        design
            .examples
            .iter()
            .map(|example| draw_example(results, example)),
    );
    let mut taken = HashSet::new();
    for drawing in &mut drawings {
        let slug = slug(&drawing.name);
        let mut names =
            std::iter::once(slug.clone()).chain((2..).map(|number| format!("{slug}-{number}")));
        drawing.name = names
            .find(|name| taken.insert(name.clone()))
            .unwrap_or_default();
    }
    drawings
}

fn slug(name: &str) -> String {
    let words =
        name.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
    let mut slug = words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-")
        .to_lowercase();
    slug.truncate(80);
    if slug.is_empty() {
        "figure".into()
    } else {
        slug
    }
}

fn defaults(design: &Design) -> Vec<Figure> {
    let figure = |name: String, kind, value: &str| Figure {
        name,
        kind,
        value: Some(value.into()),
        ..Figure::default()
    };
    let of_metric = |metric: &Metric| {
        [
            ("boxplot", FigureKind::Boxplot),
            ("ranks", FigureKind::CriticalDifference),
        ]
        .map(|(name, kind)| figure(format!("{name}-{}", metric.name()), kind, metric.name()))
    };
    let mut figures: Vec<Figure> = design.metrics.iter().flat_map(of_metric).collect();
    figures.extend(
        design
            .timing
            .then(|| figure("time".into(), FigureKind::Boxplot, "seconds")),
    );
    for (name, kind) in [
        ("convergence", FigureKind::Convergence),
        ("landscape", FigureKind::Landscape),
    ] {
        figures.push(Figure {
            name: name.into(),
            kind,
            ..Figure::default()
        });
    }
    figures
}

fn draw(results: &Results, figure: &Figure) -> Vec<Drawing> {
    let value = figure.value.as_deref().unwrap_or(match figure.kind {
        FigureKind::TimeBySize => "seconds",
        FigureKind::Convergence => Metric::Apxc.name(),
        _ => results.design.metrics[0].name(),
    });
    let runs =
        Scope(results.series.iter().collect()).filtered(|place| place.passes(&figure.filter));
    // A search's curve is of its own objective, so searches for another are left out.
    let runs =
        runs.filtered(|place| figure.kind != FigureKind::Convergence || objective(place) == value);
    let rows = facets::split(figure, &runs);
    let mut reading = reading(figure.kind).to_owned();
    let mut pages = match figure.kind {
        FigureKind::CriticalDifference => ranks::pages(
            &rows.into_iter().flatten().collect::<Vec<_>>(),
            value,
            MOST_PAGES + 1,
        ),
        _ => {
            let panels = facets::arrange(
                Chart {
                    results,
                    figure,
                    value,
                }
                .panels(&rows),
            );
            if panels.iter().flatten().any(panels::Panel::is_stretched) {
                reading += " A stretched axis shows the logarithm of the distance from 100%.";
            }
            panels::pages(&panels, MOST_PAGES + 1)
        }
    };
    if pages.len() > MOST_PAGES {
        pages.pop();
        reading +=
            &format!(" Only the first {MOST_PAGES} pages are drawn: choose others with `where`.");
    }
    let caption = format!("{} {reading}", figure.caption).trim().to_owned();
    pages
        .into_iter()
        .map(|svg| Drawing {
            name: figure.name.clone(),
            caption: caption.clone(),
            svg,
        })
        .collect()
}

fn objective(place: forerun_store::design::Place) -> &'static str {
    let entry = place.algorithm;
    let mut settings = entry
        .groups
        .get(&place.cell.group)
        .into_iter()
        .chain([&entry.settings]);
    let objective = settings.find_map(|settings| {
        serde_json::from_value::<Objective>(settings["objective"].clone()).ok()
    });
    objective.unwrap_or_default().metric().name()
}

/// How to read a kind of figure.
fn reading(kind: FigureKind) -> &'static str {
    match kind {
        FigureKind::Boxplot => {
            "Boxes span Tukey's hinges, and whiskers reach the last value within 1.5 box lengths. Circles lie beyond \
            that, and stars beyond 3."
        }
        FigureKind::Means => "Points are means, and bars reach one standard deviation.",
        FigureKind::TimeBySize => {
            "Each point is the median of the runs whose sizes lie within a factor of two."
        }
        FigureKind::CriticalDifference => {
            "Mean ranks, best on the left. A bar joins those that do not differ."
        }
        FigureKind::Coverage => "Coverage as the tests of each first suite run.",
        FigureKind::Convergence => "The best score so far, as the mean of the first ten runs.",
        FigureKind::Landscape => {
            "How far each hill climb ends below the best score known for its suite."
        }
    }
}

fn draw_example(results: &Results, example: &Example) -> Drawing {
    let metric = Metric::Apxc.label(example.criterion.as_deref());
    let curve = |order: &Vec<String>| {
        let curve = results.example_curve(&example.name, order);
        (
            format!(
                "{}: {metric} {}%",
                order.join(" "),
                words::percent(curves::area(curve))
            ),
            curve,
        )
    };
    let svg = plot_curves(
        "Tests run (%)",
        &example.orders.iter().map(curve).collect::<Vec<_>>(),
    );
    let caption = format!("{} The area under a curve is its score.", example.caption)
        .trim()
        .into();
    Drawing {
        name: example.name.clone(),
        caption,
        svg,
    }
}
