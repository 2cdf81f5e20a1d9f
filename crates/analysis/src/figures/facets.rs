//! Which runs go into which panel of a figure.

use forerun_store::questions::{Figure, FigureKind};

use super::panels::Panel;
use crate::scope::{FAMILY, Scope};

pub struct Facet<'a> {
    pub title: String,
    pub scope: Scope<'a>,
}

/// The rows of a figure. A panel never pools `suites` values: factors that the figure does not
/// name get rows of their own.
pub fn split<'a>(figure: &Figure, runs: &Scope<'a>) -> Vec<Vec<Facet<'a>>> {
    let (rows, columns) = match figure.kind {
        FigureKind::TimeBySize => ("algorithm", None),
        FigureKind::Landscape => ("subject", None),
        FigureKind::CriticalDifference => ("group", None),
        _ => ("subject", Some("criterion")),
    };
    let (rows, columns) = (
        figure.rows.as_deref().unwrap_or(rows),
        figure.columns.as_deref().or(columns),
    );
    let mut down = vec![rows];
    for dimension in runs
        .cell_dimensions()
        .into_iter()
        .filter(|_| figure.kind != FigureKind::TimeBySize)
    {
        let named: Vec<&str> = down
            .iter()
            .copied()
            .chain(columns)
            .chain(figure.x.as_deref())
            .collect();
        if runs
            .split(&named)
            .iter()
            .any(|panel| panel.varies_in(dimension))
        {
            down.push(dimension);
        }
    }
    let all: Vec<&str> = down.iter().copied().chain(columns).collect();
    let says_something =
        |dimension: &&str| runs.varies_in(dimension) || (*dimension == rows && rows != FAMILY);
    let shown: Vec<&str> = all.into_iter().filter(says_something).collect();
    let facets = |row: Scope<'a>| {
        row.split(columns.as_slice())
            .into_iter()
            .map(|scope| Facet {
                title: scope.title(&shown),
                scope,
            })
            .collect()
    };
    runs.split(&down).into_iter().map(facets).collect()
}

/// Wraps long rows, and sets single panels side by side.
pub fn arrange(rows: Vec<Vec<Panel>>) -> Vec<Vec<Panel>> {
    let chunks = |panels: Vec<Panel>, size: usize| {
        let mut panels = panels.into_iter().peekable();
        std::iter::from_fn(move || {
            panels
                .peek()
                .is_some()
                .then(|| panels.by_ref().take(size).collect::<Vec<_>>())
        })
    };
    if rows.iter().all(|row| row.len() <= 1) {
        let panels: Vec<Panel> = rows.into_iter().flatten().collect();
        let across = if panels.len() == 4 { 2 } else { 3 };
        return chunks(panels, across).collect();
    }
    rows.into_iter().flat_map(|row| chunks(row, 4)).collect()
}
