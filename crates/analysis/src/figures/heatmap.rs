//! Each subject's mean for each algorithm, as a shaded grid.

use forerun_store::dimension::Dimension;
use plotters::style::RGBColor;

use super::canvas::{Align, Canvas, Xy, svg};
use super::facets::Facet;
use super::font::FontSize::{Label, Title};
use super::sheet::{Sheet, even_chunks, greatest};
use crate::numbers;
use crate::quantity::Quantity;
use crate::stats::settled;

const WIDEST_COLUMN: f64 = 260.0;
const LONGEST_UPRIGHT: f64 = 480.0;
/// The space around a text.
const PADDING: f64 = 12.0;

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

pub fn pages(
    facets: &[Vec<Facet>],
    quantity: Quantity,
    sheet: Sheet,
    most_pages: usize,
) -> Vec<String> {
    let mut pages = Vec::new();
    for facet in facets.iter().flatten() {
        let grid = Grid::of(facet, quantity);
        let layout = Layout::of(&grid, sheet);
        let rows = Vec::from_iter(grid.rows.iter().map(|row| (row, layout.height(row))));
        let columns = Vec::from_iter(0..grid.algorithms.len());
        for rows in even_chunks(&rows, |rows| layout.page_height(rows) <= sheet.height) {
            for columns in columns.chunks(layout.columns) {
                if pages.len() == most_pages {
                    return pages;
                }
                pages.push(layout.page(rows, columns));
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

    fn cells(&self) -> impl Iterator<Item = &(f64, f64)> {
        self.rows.iter().flat_map(|row| row.cells.iter().flatten())
    }
}

/// What all pages of a grid share.
struct Layout<'a> {
    grid: &'a Grid,
    width: f64,
    /// The room of the subjects' names.
    margin: f64,
    /// The most on a page.
    columns: usize,
    /// From one column to the next.
    pitch: f64,
    decimals: usize,
    are_labels_upright: bool,
    title_height: f64,
    /// Where the first row starts.
    top: f64,
    /// The most that a cell lies behind the best of its row.
    furthest: f64,
}

impl<'a> Layout<'a> {
    fn of(grid: &'a Grid, sheet: Sheet) -> Self {
        let widest = greatest(grid.rows.iter().map(|row| Label.width(&row.subject)));
        let margin = sheet.most_margin().min(widest + 2.5 * PADDING);
        let room = sheet.width - margin - PADDING;
        let labels =
            |size: &dyn Fn(&str) -> f64| greatest(grid.algorithms.iter().map(|it| size(it)));
        let numbers = |decimals| {
            let width = |&(mean, _): &(f64, f64)| Label.width(&number(mean, decimals));
            greatest(grid.cells().map(width)) + PADDING
        };
        let narrowest = numbers(1).max(labels(&|it| Label.height(it, LONGEST_UPRIGHT)) + 6.0);
        let fitting = even_chunks(&grid.algorithms, |all| narrowest * all.len() as f64 <= room);
        let columns = fitting.map(<[String]>::len).max().unwrap_or(1);
        let pitch = (room / columns as f64).min(WIDEST_COLUMN.max(narrowest));
        let fits_flat = |label: &String| Label.fits_whole(label, pitch - PADDING);
        let are_labels_upright = !grid.algorithms.iter().all(fits_flat);
        let labels_height = match are_labels_upright {
            true => labels(&|label| Label.fitted_width(label, LONGEST_UPRIGHT)),
            false => labels(&|label| Label.height(label, pitch - PADDING)),
        };
        let title_height = Title.height(&grid.title, sheet.width - PADDING) + PADDING;
        Self {
            grid,
            width: sheet.width,
            margin,
            columns,
            pitch,
            decimals: if numbers(2) + PADDING <= pitch { 2 } else { 1 },
            are_labels_upright,
            title_height,
            top: title_height + labels_height + 1.5 * PADDING,
            furthest: greatest(grid.cells().map(|cell| cell.1)).max(f64::MIN_POSITIVE),
        }
    }

    fn subject_room(&self) -> f64 {
        self.margin - 2.0 * PADDING
    }

    fn height(&self, row: &Row) -> f64 {
        Label.height(&row.subject, self.subject_room()) + 8.0
    }

    fn page_height(&self, rows: &[(&Row, f64)]) -> f64 {
        self.top + rows.iter().map(|(_, height)| height).sum::<f64>() + PADDING
    }

    fn page(&self, rows: &[(&Row, f64)], columns: &[usize]) -> String {
        let spare = self.width - self.margin - PADDING - self.pitch * columns.len() as f64;
        let x = |position: usize| self.margin + spare / 2.0 + self.pitch * position as f64;
        svg(self.width, self.page_height(rows), |canvas| {
            let at = (self.width / 2.0, self.title_height / 2.0);
            canvas.title(&self.grid.title, at, self.width - PADDING);
            for (position, &column) in columns.iter().enumerate() {
                let centre = x(position) + self.pitch / 2.0;
                self.draw_label(canvas, &self.grid.algorithms[column], centre);
            }
            let mut y = self.top;
            for &(row, height) in rows {
                let at = (x(0) - PADDING, y + height / 2.0);
                canvas.label(&row.subject, at, Align::Right, self.subject_room());
                for (position, &column) in columns.iter().enumerate() {
                    if let Some(&Some(cell)) = row.cells.get(column) {
                        let corners = [(x(position), y), (x(position + 1), y + height)];
                        self.draw_cell(canvas, corners, cell);
                    }
                }
                y += height;
            }
        })
    }

    fn draw_label(&self, canvas: &Canvas, label: &str, x: f64) {
        let (foot, room) = (self.top - 8.0, self.pitch - PADDING);
        if self.are_labels_upright {
            canvas.label(label, (x, foot), Align::UpwardsFrom, LONGEST_UPRIGHT);
        } else {
            let middle = foot - Label.height(label, room) / 2.0;
            canvas.label(label, (x, middle), Align::Centre, room);
        }
    }

    fn draw_cell(&self, canvas: &Canvas, [from, to]: [Xy; 2], (mean, behind): (f64, f64)) {
        let corners = [(from.0 + 2.0, from.1 + 2.0), (to.0 - 2.0, to.1 - 2.0)];
        if behind == 0.0 {
            canvas.rectangle(corners, None);
        } else {
            canvas.block(corners, shade(behind / self.furthest));
        }
        let at = (from.0.midpoint(to.0), from.1.midpoint(to.1));
        canvas.label(&number(mean, self.decimals), at, Align::Centre, self.pitch);
    }
}

/// `behind` is 0 for the best of a row, and 1 for the cell that is furthest behind.
/// Red, green and blue all fall with it, so the shades keep their order in grey.
fn shade(behind: f64) -> RGBColor {
    // The root spreads out the small gaps, which are the common ones.
    let towards = |darkest: f64| (255.0 - behind.sqrt() * (255.0 - darkest)) as u8;
    RGBColor(towards(222.0), towards(125.0), towards(60.0))
}

fn number(mean: f64, decimals: usize) -> String {
    if mean.abs() < 1000.0 {
        numbers::fixed(mean, decimals)
    } else {
        numbers::count(mean)
    }
}
