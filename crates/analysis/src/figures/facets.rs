//! Which runs go into which panel of a figure.

use forerun_questions::{Figure, FigureKind, Unit};
use forerun_store::dimension::{BUDGET, Dimension};

use crate::scope::Scope;
use crate::series::POPULATION;

pub struct Facet<'a> {
    pub title: String,
    pub scope: Scope<'a>,
}

/// The rows of a figure. A panel never pools `suites` values: factors that the figure does not
/// name get rows of their own.
pub fn split<'a>(figure: &'a Figure, runs: &Scope<'a>) -> Vec<Vec<Facet<'a>>> {
    if runs.is_empty() {
        return Vec::new();
    }
    let is_across_subjects = figure.unit == Unit::Subject || figure.kind == FigureKind::Heatmap;
    let whose = if is_across_subjects {
        POPULATION
    } else {
        Dimension::Group
    };
    let has_several_suites = runs.cells().iter().any(|cell| cell.count > 1);
    let (usual_rows, usual_columns) = match figure.kind {
        FigureKind::TimeBySize => (Dimension::Algorithm, None),
        FigureKind::Landscape => (Dimension::Subject, None),
        // Claims pair the suites of each subject, and a diagram must show the same tests.
        FigureKind::CriticalDifference if !is_across_subjects && has_several_suites => {
            (Dimension::Subject, None)
        }
        FigureKind::CriticalDifference | FigureKind::Heatmap => (whose, None),
        _ if is_across_subjects => (POPULATION, Some(Dimension::Criterion)),
        _ => (Dimension::Subject, Some(Dimension::Criterion)),
    };
    let named = |name: &'a Option<String>| name.as_deref().map(Dimension::named);
    // What runs along the x-axis does not also part the panels.
    let x = named(&figure.x);
    let usual_rows = if x == Some(usual_rows) {
        Dimension::SuitesFamily
    } else {
        usual_rows
    };
    let usual_columns = usual_columns.filter(|&columns| x != Some(columns));
    let (rows, columns) = (
        named(&figure.rows).unwrap_or(usual_rows),
        named(&figure.columns).or(usual_columns),
    );

    let mut never_pooled = match figure.kind {
        FigureKind::History => vec![Dimension::Subject],
        _ if rows == POPULATION => Vec::new(),
        _ => vec![whose],
    };
    never_pooled.extend(runs.suites_dimensions());
    if matches!(figure.kind, FigureKind::Budgets | FigureKind::Savings) {
        never_pooled.retain(|dimension| dimension.name() != BUDGET);
    }
    let mut down = vec![rows];
    for dimension in never_pooled
        .into_iter()
        .filter(|_| figure.kind != FigureKind::TimeBySize)
    {
        let apart: Vec<Dimension> = down.iter().copied().chain(columns).chain(x).collect();
        if runs
            .split(&apart)
            .iter()
            .any(|panel| panel.varies_in(dimension))
        {
            down.push(dimension);
        }
    }
    let mut shown: Vec<Dimension> = down.iter().copied().chain(columns).collect();
    shown.retain(|&dimension| runs.varies_in(dimension) || dimension == rows);
    let facet = |scope: Scope<'a>| Facet {
        title: scope.title(&shown),
        scope,
    };
    runs.split(&down)
        .into_iter()
        .map(|row| {
            row.split(columns.as_slice())
                .into_iter()
                .map(facet)
                .collect()
        })
        .collect()
}
