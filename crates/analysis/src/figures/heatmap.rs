//! Each subject's mean for each algorithm, as a shaded grid.

use forerun_store::dimension::Dimension;
use plotters::style::RGBColor;

use super::canvas::{Align, Canvas, WIDTH, svg};
use super::facets::Facet;
use super::font::{FontSize, room_for, text_width};
use super::panels::even_chunks;
use crate::numbers;
use crate::quantity::Quantity;
use crate::stats::settled;

const ROW: f64 = 46.0;
const TITLE: f64 = 70.0;
const MOST_ROWS: usize = 56;
const MOST_COLUMNS: usize = 20;
const WIDEST_COLUMN: f64 = 260.0;
const LONGEST_LABEL: f64 = 480.0;

struct Grid {
    title: String,
    algorithms: Vec<String>,
    rows: Vec<Row>,
}

struct Row {
    subject: String,
    /// For each algorithm, its mean and how far that lies behind the subject's best.
    cells: Vec<Option<(f64, f64)>>,
}

pub fn pages(facets: &[Vec<Facet>], quantity: Quantity, most_pages: usize) -> Vec<String> {
    let mut pages = Vec::new();
    for facet in facets.iter().flatten() {
        let grid = Grid::of(facet, quantity);
        let behind = grid
            .rows
            .iter()
            .flat_map(|row| row.cells.iter().flatten())
            .map(|cell| cell.1);
        let furthest = behind.fold(f64::MIN_POSITIVE, f64::max);
        let columns: Vec<usize> = (0..grid.algorithms.len()).collect();
        for rows in even_chunks(&grid.rows, MOST_ROWS) {
            for columns in even_chunks(&columns, MOST_COLUMNS) {
                if pages.len() == most_pages {
                    return pages;
                }
                pages.push(grid.page(rows, columns, furthest));
            }
        }
    }
    pages
}

impl Grid {
    fn of(Facet { title, scope }: &Facet, quantity: Quantity) -> Self {
        let (factor, _) = quantity.unit();
        let mut rows = Vec::new();
        for subject in scope.split(&[Dimension::Subject]) {
            let means: Vec<Option<f64>> = subject
                .algorithms()
                .iter()
                .map(|algorithm| algorithm.mean(quantity))
                .collect();
            let Some(best) = means
                .iter()
                .flatten()
                .map(|mean| mean * quantity.direction())
                .reduce(f64::max)
            else {
                continue;
            };
            let cell = |mean: f64| (factor * mean, settled(best - mean * quantity.direction()));
            rows.push(Row {
                subject: subject.cell().subject.clone(),
                cells: means.into_iter().map(|mean| mean.map(cell)).collect(),
            });
        }
        Self {
            title: format!("{title}: {}", scope.label_with_unit(quantity, "")),
            algorithms: scope
                .algorithms()
                .iter()
                .map(|algorithm| algorithm.algorithm().label.clone())
                .collect(),
            rows,
        }
    }

    fn page(&self, rows: &[Row], columns: &[usize], furthest: f64) -> String {
        let room = |label: &String| room_for(label, FontSize::Label, LONGEST_LABEL);
        let left = 30.0
            + rows
                .iter()
                .map(|row| room(&row.subject))
                .fold(0.0, f64::max);
        let pitch = ((WIDTH - left - 10.0) / columns.len() as f64).min(WIDEST_COLUMN);
        let labels = || columns.iter().map(|&column| &self.algorithms[column]);
        let are_upright = labels().any(|label| text_width(label, FontSize::Label) > 1.8 * pitch);
        let top = TITLE
            + 16.0
            + if are_upright {
                labels().map(room).fold(0.0, f64::max)
            } else {
                ROW
            };
        let width = (left + pitch * columns.len() as f64 + 10.0).max(0.5 * WIDTH);
        svg(width, top + ROW * rows.len() as f64 + 10.0, |canvas| {
            canvas.title(&self.title, (width / 2.0, 32.0), width - 20.0);
            for (label, column) in labels().zip(0..) {
                let x = left + pitch * (f64::from(column) + 0.5);
                if are_upright {
                    canvas.label(label, (x, top - 12.0), Align::UpwardsFrom, LONGEST_LABEL);
                } else {
                    canvas.label(label, (x, top - 32.0), Align::Centre, pitch - 14.0);
                }
            }
            for (row, position) in rows.iter().zip(0..) {
                let y = top + ROW * f64::from(position);
                let at = (left - 16.0, y + ROW / 2.0);
                canvas.label(&row.subject, at, Align::Right, left - 24.0);
                for (&column, position) in columns.iter().zip(0..) {
                    if let Some(&Some((mean, behind))) = row.cells.get(column) {
                        draw_cell(
                            canvas,
                            (left + pitch * f64::from(position), y),
                            pitch,
                            mean,
                            behind / furthest,
                        );
                    }
                }
            }
        })
    }
}

/// `behind` is 0 for the best of a row, and 1 for the cell that is furthest behind.
fn draw_cell(canvas: &Canvas, (x, y): (f64, f64), pitch: f64, mean: f64, behind: f64) {
    // The root spreads out the small gaps, which are the common ones.
    let towards = |darkest: f64| (255.0 - behind.sqrt() * (255.0 - darkest)) as u8;
    let corners = [(x + 2.0, y + 2.0), (x + pitch - 2.0, y + ROW - 2.0)];
    if behind == 0.0 {
        canvas.rectangle(corners, None);
    } else {
        canvas.block(
            corners,
            RGBColor(towards(222.0), towards(125.0), towards(60.0)),
        );
    }
    let text = if mean.abs() < 1000.0 {
        numbers::fixed(mean, if pitch < 130.0 { 1 } else { 2 })
    } else {
        numbers::count(mean)
    };
    let at = (x + pitch / 2.0, y + ROW / 2.0);
    canvas.label(&text, at, Align::Centre, pitch - 14.0);
}
