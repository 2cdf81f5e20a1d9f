//! The figures of a spec that names none.

use forerun_model::Metric;
use forerun_questions::{Figure, FigureKind, Unit};
use forerun_store::design::Cell;
use forerun_store::dimension::{BUDGET, Dimension};

use crate::scope::Scope;
use crate::series::POPULATION;

/// With more subjects, a panel for each would fill many pages, so each counts as one value.
const MOST_APART: usize = 8;

pub fn figures(everything: &Scope) -> Vec<Figure> {
    let design = everything.design();
    let has_many = everything.split(&[Dimension::Subject]).len() > MOST_APART;
    let has_budgets = everything.varies_in(Dimension::Factor(BUDGET));
    let unit = if has_many { Unit::Subject } else { Unit::Suite };
    let plain = |name: &str, kind| Figure {
        name: name.into(),
        kind,
        ..Figure::default()
    };
    let of_value = |name: &str, kind, value: &str| Figure {
        value: Some(value.into()),
        unit,
        ..plain(name, kind)
    };

    let mut figures = Vec::new();
    for metric in design.metrics.iter().map(|metric| metric.name()) {
        for (name, kind, is_wanted) in [
            ("boxplot", FigureKind::Boxplot, true),
            ("ranks", FigureKind::CriticalDifference, true),
            ("heatmap", FigureKind::Heatmap, has_many),
            ("budgets", FigureKind::Budgets, has_budgets),
        ] {
            figures.extend(is_wanted.then(|| of_value(&format!("{name}-{metric}"), kind, metric)));
        }
    }
    figures.extend(
        design
            .timing
            .then(|| of_value("time", FigureKind::Boxplot, "seconds")),
    );
    if design.metrics.contains(&Metric::FirstFailure) {
        figures.push(Figure {
            rows: has_many.then(|| POPULATION.name().into()),
            ..plain("failures", FigureKind::Failures)
        });
    }
    figures.extend((design.objectives.len() > 1).then(|| plain("fronts", FigureKind::Fronts)));
    if !has_many {
        let has_builds = design.cells.iter().any(Cell::is_replay);
        figures.extend(has_builds.then(|| plain("history", FigureKind::History)));
        figures.push(plain("convergence", FigureKind::Convergence));
        figures.push(plain("landscape", FigureKind::Landscape));
    }
    figures
}
