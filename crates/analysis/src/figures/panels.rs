//! Panels of boxes or lines, laid out in rows on pages.

use indexmap::IndexSet;

use super::axis::Axis;
use super::canvas::{Align, Canvas, GRID, INK, WIDTH, Xy, svg};
use super::font::{FontSize, room_for, text_width};
use super::legend::Legend;
use super::shapes::{PlotLine, draw_band, draw_box, draw_line, shade};
use crate::stats::Boxplot;

const PAGE_HEIGHT: f64 = 2750.0;
const TITLE: f64 = 64.0;
const X_AXIS: f64 = 116.0;
const BOX_PITCH: f64 = 52.0;
const GAP: f64 = 44.0;
/// The most that the boxes' labels take of a page's width.
const MOST_MARGIN: f64 = 0.3 * WIDTH;

pub struct Panel {
    pub title: String,
    pub x: Axis,
    pub content: PanelContent,
}

pub enum PanelContent {
    Boxes(Vec<(String, Boxplot)>),
    Lines {
        y: Axis,
        lines: Vec<PlotLine>,
        marks: Vec<(Xy, String)>,
    },
}

impl Panel {
    fn lines(&self) -> &[PlotLine] {
        match &self.content {
            PanelContent::Lines { lines, .. } => lines,
            PanelContent::Boxes(_) => &[],
        }
    }

    fn boxes(&self) -> &[(String, Boxplot)] {
        match &self.content {
            PanelContent::Boxes(boxes) => boxes,
            PanelContent::Lines { .. } => &[],
        }
    }

    pub fn is_stretched(&self) -> bool {
        self.x.is_stretched()
            || matches!(&self.content, PanelContent::Lines { y, .. } if y.is_stretched())
    }
}

/// Wraps long rows, and sets single panels side by side.
pub fn arrange(mut rows: Vec<Vec<Panel>>) -> Vec<Vec<Panel>> {
    let mut across = 4;
    if rows.iter().all(|row| row.len() <= 1) {
        rows = vec![rows.into_iter().flatten().collect()];
        across = if rows[0].len() == 4 { 2 } else { 3 };
    }
    let mut wrapped: Vec<Vec<Panel>> = Vec::new();
    for mut row in rows {
        while !row.is_empty() {
            wrapped.push(row.drain(..across.min(row.len())).collect());
        }
    }
    wrapped
}

/// The boxes' labels, which the panels of a row share.
fn box_labels(row: &[Panel]) -> IndexSet<&str> {
    row.iter()
        .flat_map(Panel::boxes)
        .map(|(label, _)| label.as_str())
        .collect()
}

/// What all pages of a figure share.
struct PageLayout<'a> {
    columns: usize,
    width: f64,
    /// The room of the boxes' labels.
    margin: f64,
    /// The height of a panel of lines.
    plot_height: f64,
    legend: Legend<'a>,
}

/// The SVG text of each page.
pub fn pages(rows: &[Vec<Panel>], most_pages: usize) -> Vec<String> {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(1);
    let label_rooms = rows
        .iter()
        .flat_map(|row| box_labels(row))
        .map(|label| room_for(label, FontSize::Label, MOST_MARGIN) + 30.0);
    let margin = label_rooms.fold(0.0, f64::max);
    let width = if columns == 1 {
        f64::max(0.62 * WIDTH, margin + 0.5 * WIDTH)
    } else {
        WIDTH
    };
    let plot_height = match rows.len() {
        ..=2 if columns <= 2 => 560.0,
        ..=4 => 360.0,
        _ => 260.0,
    };
    let legend = Legend::of(
        rows.iter()
            .flatten()
            .flat_map(Panel::lines)
            .map(|line| line.label.as_str()),
        width,
    );
    let layout = PageLayout {
        columns,
        width,
        margin,
        plot_height,
        legend,
    };
    let tallest = rows
        .iter()
        .map(|row| layout.height(row))
        .fold(1.0, f64::max);
    let most_rows = ((PAGE_HEIGHT - layout.legend.height()) / tallest).max(1.0) as usize;
    even_chunks(rows, most_rows)
        .take(most_pages)
        .map(|rows| layout.page(rows))
        .collect()
}

/// The fewest chunks of at most `most` items, all of about one size.
pub fn even_chunks<T>(items: &[T], most: usize) -> std::slice::Chunks<'_, T> {
    let chunks = items.len().div_ceil(most).max(1);
    items.chunks(items.len().div_ceil(chunks).max(1))
}

impl PageLayout<'_> {
    /// The height of a row, with its titles and axes.
    fn height(&self, row: &[Panel]) -> f64 {
        match box_labels(row).len() {
            0 => TITLE + self.plot_height + X_AXIS,
            boxes => TITLE + BOX_PITCH * boxes as f64 + 16.0 + X_AXIS,
        }
    }

    fn page(&self, rows: &[Vec<Panel>]) -> String {
        let height = self.legend.height() + rows.iter().map(|row| self.height(row)).sum::<f64>();
        let pitch = (self.width - self.margin - 16.0) / self.columns as f64;
        svg(self.width, height, |canvas| {
            self.legend.draw(canvas);
            let mut row_top = self.legend.height();
            for row in rows {
                let (top, bottom) = (row_top + TITLE, row_top + self.height(row) - X_AXIS);
                let labels = box_labels(row);
                for (position, label) in labels.iter().enumerate() {
                    let at = (self.margin - 18.0, box_centre(top, position));
                    canvas.label(label, at, Align::Right, self.margin - 26.0);
                }
                for (panel, column) in row.iter().zip(0..) {
                    let left = self.margin + pitch * f64::from(column);
                    self.draw(
                        canvas,
                        panel,
                        Frame {
                            left,
                            right: left + pitch - GAP,
                            top,
                            bottom,
                        },
                        &labels,
                    );
                }
                row_top += self.height(row);
            }
        })
    }

    fn draw(&self, canvas: &Canvas, panel: &Panel, whole: Frame, box_labels: &IndexSet<&str>) {
        let frame = match &panel.content {
            PanelContent::Lines { y, .. } => draw_y_axis(canvas, y, whole),
            PanelContent::Boxes(_) => whole,
        };
        draw_x_axis(canvas, &panel.x, frame, whole.left);
        let at = (frame.x(0.5), frame.top - 32.0);
        canvas.title(&panel.title, at, frame.width() + GAP - 12.0);
        for (label, boxplot) in panel.boxes() {
            let centre = box_centre(
                frame.top,
                box_labels.get_index_of(label.as_str()).unwrap_or_default(),
            );
            draw_box(canvas, boxplot, centre, |value| {
                frame.x(panel.x.share(value))
            });
        }
        if let PanelContent::Lines { y, lines, marks } = &panel.content {
            let place = |point: Xy| (frame.x(panel.x.share(point.0)), frame.y(y.share(point.1)));
            for line in lines.iter().filter(|line| line.is_shaded) {
                shade(canvas, line, self.legend.style(&line.label), place);
            }
            for line in lines.iter().filter(|line| !line.band.is_empty()) {
                draw_band(canvas, line, self.legend.style(&line.label), place);
            }
            for line in lines {
                draw_line(canvas, line, self.legend.style(&line.label), place);
            }
            for (point, label) in marks {
                draw_mark(canvas, place(*point), label, frame);
            }
        }
        canvas.rectangle([(frame.left, frame.top), (frame.right, frame.bottom)], None);
    }
}

#[derive(Clone, Copy)]
struct Frame {
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
}

impl Frame {
    fn width(self) -> f64 {
        self.right - self.left
    }

    fn x(self, share: f64) -> f64 {
        self.left + share * self.width()
    }

    fn y(self, share: f64) -> f64 {
        self.bottom - share * (self.bottom - self.top)
    }
}

fn box_centre(top: f64, position: usize) -> f64 {
    top + 8.0 + BOX_PITCH * (position as f64 + 0.5)
}

fn draw_x_axis(canvas: &Canvas, axis: &Axis, frame: Frame, panel_left: f64) {
    for (share, label) in axis.ticks(frame.width(), |label| {
        text_width(label, FontSize::Label) + 22.0
    }) {
        let (x, half) = (frame.x(share), text_width(&label, FontSize::Label) / 2.0);
        canvas.line(&[(x, frame.top), (x, frame.bottom + 9.0)], GRID, 2);
        // A label at either end moves in a little, so that it does not touch the next panel's.
        let placed = x
            .max(panel_left - GAP / 2.0 + 4.0 + half)
            .min(frame.right + GAP / 2.0 - 4.0 - half);
        if (placed - x).abs() < 15.0 {
            let at = (placed, frame.bottom + 34.0);
            canvas.label(&label, at, Align::Centre, frame.width());
        }
    }
    let at = (frame.x(0.5), frame.bottom + 80.0);
    canvas.label(&axis.label, at, Align::Centre, frame.width() + GAP - 12.0);
}

/// Returns what is left of the frame.
fn draw_y_axis(canvas: &Canvas, axis: &Axis, whole: Frame) -> Frame {
    let ticks = axis.ticks(whole.bottom - whole.top, |_| 46.0);
    let widest = ticks
        .iter()
        .map(|tick| text_width(&tick.1, FontSize::Label))
        .fold(66.0, f64::max);
    let frame = Frame {
        left: whole.left + widest + 70.0,
        ..whole
    };
    for (share, label) in ticks {
        let y = frame.y(share);
        canvas.line(&[(frame.left - 9.0, y), (frame.right, y)], GRID, 2);
        canvas.label(&label, (frame.left - 14.0, y), Align::Right, widest);
    }
    let at = (whole.left + 26.0, frame.y(0.5));
    canvas.label(
        &axis.label,
        at,
        Align::Upwards,
        frame.bottom - frame.top + 80.0,
    );
    frame
}

fn draw_mark(canvas: &Canvas, (x, y): Xy, label: &str, frame: Frame) {
    canvas.ring((x, y), 20);
    canvas.line(&[(x, y + 20.0), (x, y + 100.0)], INK, 2);
    // Curves rise to the right, so a label below them goes to the right if it fits there.
    let has_room = frame.right - x > text_width(label, FontSize::Label);
    let (start, align) = if has_room {
        (x - 14.0, Align::Left)
    } else {
        (x + 14.0, Align::Right)
    };
    canvas.label(label, (start, y + 126.0), align, frame.width());
}
