//! Each figure as pages of SVG, with their names and captions.

use std::collections::{BTreeSet, HashSet};

use forerun_model::Metric;
use forerun_questions::{Example, Figure, FigureKind, Unit, Width};
use rayon::prelude::*;
use serde::Serialize;

use super::charts::Chart;
use super::sheet::Sheet;
use super::{curves, defaults, facets, font, fronts, heatmap, panels, ranks};
use crate::claimed_pairs::ClaimedPairs;
use crate::numbers;
use crate::quantity::Quantity;
use crate::scope::Scope;

/// A figure with more pages than this is cut short, and says so.
const MOST_PAGES: usize = 12;

#[derive(Serialize)]
pub struct Drawing {
    /// Safe as a file's name.
    pub name: String,
    pub caption: String,
    pub width: Width,
    pub svg: String,
}

/// The pages of one figure or example.
struct Pages {
    drawings: Vec<Drawing>,
    /// Whether the spec gives it a width, and so means it for a paper.
    is_for_paper: bool,
    is_cut_short: bool,
}

/// All pages, and warnings of what a paper would lack.
pub fn all(everything: &Scope, claimed: &ClaimedPairs) -> (Vec<Drawing>, Vec<String>) {
    let questions = &everything.design().questions;
    let figures = if questions.figures.is_empty() {
        &defaults::figures(everything)
    } else {
        &questions.figures
    };
    let mut all: Vec<Pages> = figures
        .par_iter()
        .map(|figure| draw(everything, figure, claimed))
        .collect();
    all.extend(questions.examples.iter().map(|example| Pages {
        drawings: vec![draw_example(example, questions.width)],
        is_for_paper: false,
        is_cut_short: false,
    }));
    name_files(&mut all);
    let mut warnings = Vec::from_iter(all.iter().flat_map(Pages::warnings));
    let drawings = Vec::from_iter(all.into_iter().flat_map(|pages| pages.drawings));
    warnings.extend(lacking_characters(&drawings));
    (drawings, warnings)
}

/// First pages choose first, so that no figure loses its name to a later page of another.
fn name_files(all: &mut [Pages]) {
    let mut taken = HashSet::new();
    for page in 0..MOST_PAGES {
        for drawing in all
            .iter_mut()
            .filter_map(|pages| pages.drawings.get_mut(page))
        {
            let slug = slug(&drawing.name);
            let mut names =
                std::iter::once(slug.clone()).chain((2..).map(|number| format!("{slug}-{number}")));
            drawing.name = names
                .find(|name| taken.insert(name.clone()))
                .unwrap_or_default();
        }
    }
}

impl Pages {
    fn warnings(&self) -> Vec<String> {
        let names = Vec::from_iter(self.drawings.iter().map(|drawing| &*drawing.name));
        let Some((name, later)) = names.split_first() else {
            return Vec::new();
        };
        let mut warnings = Vec::new();
        if self.is_for_paper && !later.is_empty() {
            warnings.push(format!(
                "the figure `{name}` goes on in {}",
                later.join(", ")
            ));
        }
        if self.is_cut_short {
            warnings.push(format!(
                "the figure `{name}` ends after {MOST_PAGES} pages: choose its runs with `where`"
            ));
        }
        if self
            .drawings
            .iter()
            .any(|drawing| drawing.svg.contains(font::GAP_MARK))
        {
            warnings.push(format!("the figure `{name}` leaves out the middle of a text: choose a shorter name or `label`"));
        }
        warnings
    }
}

/// A warning, if the font has no shape for some characters of the drawings.
fn lacking_characters(drawings: &[Drawing]) -> Option<String> {
    let characters = drawings.iter().flat_map(|drawing| drawing.svg.chars());
    let lacking: BTreeSet<char> = characters
        .filter(|&character| !character.is_ascii() && !font::has_shape(character))
        .collect();
    let listed: Vec<String> = lacking
        .iter()
        .take(20)
        .map(|&character| format!("{character} (U+{:04X})", u32::from(character)))
        .collect();
    (!listed.is_empty()).then(|| {
        format!(
            "the figures' font lacks {}, so PDF and PNG show a box there: choose another label",
            listed.join(", ")
        )
    })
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

fn quantity(everything: &Scope, figure: &Figure) -> Quantity {
    let design = everything.design();
    let named = Quantity::named(figure.value.as_deref(), design);
    match figure.kind {
        FigureKind::Failures => Quantity::Score(Metric::FirstFailure),
        FigureKind::TimeBySize => named.unwrap_or(Quantity::Seconds),
        FigureKind::Convergence => named.unwrap_or(Quantity::Score(Metric::Apxc)),
        _ => named.unwrap_or(Quantity::Score(design.metrics[0])),
    }
}

fn draw(everything: &Scope, figure: &Figure, claimed: &ClaimedPairs) -> Pages {
    let quantity = quantity(everything, figure);
    let rows = facets::split(figure, &everything.filtered(&figure.filter));
    let mut reading = reading(figure.kind).to_owned();
    if figure.unit == Unit::Subject && figure.kind != FigureKind::Heatmap {
        reading += " Each subject's mean is one value.";
    }
    let panels = match figure.kind {
        FigureKind::CriticalDifference | FigureKind::Heatmap => Vec::new(),
        FigureKind::Fronts => fronts::panels(&rows, &everything.design().objectives, figure.scale),
        _ => Chart { figure, quantity }.panels(&rows),
    };
    if panels.iter().flatten().any(panels::Panel::is_stretched) {
        reading += " A stretched axis shows the logarithm of the distance from 100%.";
    }
    let asked = figure.width.or(everything.design().questions.width);
    let width = asked.unwrap_or_else(|| panels::usual_width(&panels));
    let (sheet, most) = (Sheet::of(width), MOST_PAGES + 1);
    let mut pages = match figure.kind {
        FigureKind::CriticalDifference => {
            ranks::pages(&rows, quantity, figure.unit, claimed, sheet, most)
        }
        FigureKind::Heatmap => heatmap::pages(&rows, quantity, sheet, most),
        _ => panels::pages(&panels, sheet, most),
    };
    let is_cut_short = pages.len() > MOST_PAGES;
    if is_cut_short {
        pages.pop();
        reading +=
            &format!(" Only the first {MOST_PAGES} pages are drawn: choose others with `where`.");
    }
    let caption = format!("{} {reading}", figure.caption).trim().to_owned();
    let drawing = |svg| Drawing {
        name: figure.name.clone(),
        caption: caption.clone(),
        width,
        svg,
    };
    Pages {
        drawings: pages.into_iter().map(drawing).collect(),
        is_for_paper: asked.is_some(),
        is_cut_short,
    }
}

/// How to read a kind of figure.
fn reading(kind: FigureKind) -> &'static str {
    match kind {
        FigureKind::Boxplot => {
            "Boxes span Tukey's hinges, and whiskers reach the last value within 1.5 box lengths. Circles lie beyond \
            that, and stars beyond 3."
        }
        FigureKind::Means => "Points are means, and bars reach one standard deviation.",
        FigureKind::Budgets => "Points are means.",
        FigureKind::Savings => {
            "Points are means, and a line joins those of an algorithm's budgets. The upper right is best."
        }
        FigureKind::Heatmap => {
            "Each cell is a mean. The darker it is, the further it lies behind the best of its subject, which has a frame."
        }
        FigureKind::TimeBySize => {
            "Each point is the median of the runs whose sizes lie within a factor of two."
        }
        FigureKind::CriticalDifference => {
            "Mean ranks, best on the left. Algorithms with a dot on the same bar do not differ significantly, by the \
            tests of the verdicts and the letters."
        }
        FigureKind::Coverage => "Coverage as the tests of each first suite run.",
        FigureKind::Convergence => "The best score so far, as the mean of the first ten runs.",
        FigureKind::Landscape => {
            "How far each hill climb ends below the best score known for its suite."
        }
        FigureKind::Failures => {
            "The share of the failing runs that have shown a failure, as their time passes. Higher is better."
        }
        FigureKind::Fronts => {
            "The best that a subset of the front reaches, on each first suite. A line is the median repetition, and its \
            band spans all repetitions. A condition in a title keeps only the subsets that meet it."
        }
        FigureKind::History => "Each point is the mean over a twentieth of the scored builds.",
    }
}

fn draw_example(example: &Example, usual: Option<Width>) -> Drawing {
    let width = example.width.or(usual).unwrap_or(Width::Column);
    let metric = Metric::Apxc.label(example.criterion.as_deref());
    let curves = example.curves();
    let mut labelled = Vec::new();
    for (order, curve) in example.orders.iter().zip(&curves) {
        labelled.push((
            format!(
                "{}: {metric} {}%",
                order.join(" "),
                numbers::percent(curves::area(curve))
            ),
            curve.as_slice(),
        ));
    }
    let caption = format!("{} The area under a curve is its score.", example.caption)
        .trim()
        .into();
    Drawing {
        name: example.name.clone(),
        caption,
        width,
        svg: curves::plot_at(width, "Tests run (%)", &labelled),
    }
}
