//! Panels of boxes or lines, laid out in rows on pages.

use forerun_questions::Width;
use indexmap::IndexSet;

use super::axis::Axis;
use super::canvas::{Align, Canvas, Xy, svg};
use super::font::FontSize::{self, Label, Title};
use super::frame::{Frame, GAP, x_ticks_height, y_axis_width};
use super::legend::Legend;
use super::shapes::{PlotLine, draw_band, draw_box, draw_line, shade};
use super::sheet::{Sheet, even_chunks, greatest};
use crate::stats::Boxplot;

/// The space between the boxes' labels and their panel.
const BESIDE_LABELS: f64 = 16.0;
/// The most height that a panel's title and x-axis take beside boxes.
const AROUND_BOXES: f64 = 320.0;
/// The most height that a panel of lines takes, with its title and upright names.
const TALLEST_PLOT: f64 = 1200.0;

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
    fn labels(&self) -> Vec<&str> {
        match &self.content {
            PanelContent::Lines { lines, .. } => lines.iter().map(|line| &*line.label).collect(),
            PanelContent::Boxes(boxes) => boxes.iter().map(|(label, _)| &**label).collect(),
        }
    }

    fn y(&self) -> Option<&Axis> {
        match &self.content {
            PanelContent::Lines { y, .. } => Some(y),
            PanelContent::Boxes(_) => None,
        }
    }

    pub fn is_stretched(&self) -> bool {
        self.x.is_stretched() || self.y().is_some_and(Axis::is_stretched)
    }
}

/// The labels of the panels' boxes or lines.
fn labels<'a>(panels: impl IntoIterator<Item = &'a Panel>) -> IndexSet<&'a str> {
    panels.into_iter().flat_map(Panel::labels).collect()
}

/// The width of a figure for which the spec names none.
pub fn usual_width(rows: &[Vec<Panel>]) -> Width {
    const MOST_IN_A_COLUMN: usize = 8;
    match Vec::from_iter(rows.iter().flatten())[..] {
        [only] if only.labels().len() <= MOST_IN_A_COLUMN => Width::Column,
        _ => Width::Page,
    }
}

/// Wraps rows of more than `most` panels, and sets single panels side by side.
fn arrange(rows: &[Vec<Panel>], most: usize) -> Vec<Vec<&Panel>> {
    let mut rows = Vec::from_iter(rows.iter().map(Vec::from_iter));
    let mut most = most.clamp(1, 4);
    if rows.iter().all(|row| row.len() <= 1) {
        rows = vec![rows.concat()];
        most = most.min(3);
    }
    let wrapped = rows
        .iter()
        .flat_map(|row| even_chunks(row, |panels| panels.len() <= most));
    wrapped.map(Vec::from).collect()
}

/// The SVG text of each page. Boxes or lines that are too many for one go on to the next.
pub fn pages(rows: &[Vec<Panel>], sheet: Sheet, most_pages: usize) -> Vec<String> {
    let all_labels = Vec::from_iter(labels(rows.iter().flatten()));
    let layout = Layout::of(rows, &all_labels, sheet);
    let mut pages = Vec::new();
    for shown in even_chunks(&all_labels, |labels| layout.holds(labels)) {
        let legend = match layout.has_boxes {
            true => Legend::default(),
            false => Legend::of(shown, sheet.width),
        };
        let rows = layout.rows.iter().filter_map(|row| layout.row(row, shown));
        let rows = Vec::from_iter(rows);
        let height = |rows: &[Row]| legend.height + rows.iter().map(Row::height).sum::<f64>();
        for rows in even_chunks(&rows, |rows| height(rows) <= sheet.height) {
            if pages.len() == most_pages {
                return pages;
            }
            pages.push(svg(sheet.width, height(rows), |canvas| {
                legend.draw(canvas);
                let mut top = legend.height;
                for row in rows {
                    layout.draw_row(canvas, row, top, &legend);
                    top += row.height();
                }
            }));
        }
    }
    pages
}

/// What all pages of a figure share.
struct Layout<'a> {
    sheet: Sheet,
    rows: Vec<Vec<&'a Panel>>,
    has_boxes: bool,
    /// The room of the boxes' labels, which the panels of a row share.
    margin: f64,
    /// From one panel of a row to the next.
    pitch: f64,
    /// The room of a panel's title, and of the label of its x-axis.
    heading_room: f64,
    /// Of a panel of lines.
    plot_height: f64,
    y_axis_width: f64,
}

/// One row of panels on a page, with its heights from the top down.
struct Row<'a> {
    panels: &'a [&'a Panel],
    labels: IndexSet<&'a str>,
    title: f64,
    plot: f64,
    ticks: f64,
    axis_label: f64,
}

impl Row<'_> {
    fn height(&self) -> f64 {
        self.title + self.plot + self.ticks + self.axis_label
    }
}

impl<'a> Layout<'a> {
    fn of(rows: &'a [Vec<Panel>], labels: &[&str], sheet: Sheet) -> Self {
        let y_axes = Vec::from_iter(rows.iter().flatten().filter_map(Panel::y));
        let has_boxes = y_axes.is_empty();
        let (margin, narrowest_panel) = if has_boxes {
            let widest = greatest(labels.iter().map(|label| Label.width(label)));
            (sheet.most_margin().min(widest + 2.0 * BESIDE_LABELS), 420.0)
        } else {
            (0.0, 500.0)
        };
        let rows = arrange(rows, ((sheet.width - margin) / narrowest_panel) as usize);
        let columns = rows.iter().map(Vec::len).max().unwrap_or(1);
        let pitch = (sheet.width - margin + GAP / 2.0 - 8.0) / columns as f64;
        let plot_height = match rows.len() {
            ..=2 if columns <= 2 => f64::min(560.0, 0.55 * pitch),
            ..=4 => 340.0,
            _ => 280.0,
        };
        Self {
            sheet,
            rows,
            has_boxes,
            margin,
            pitch,
            heading_room: if columns == 1 { margin + pitch } else { pitch } - GAP / 2.0,
            plot_height,
            y_axis_width: greatest(y_axes.iter().map(|y| y_axis_width(y, plot_height))),
        }
    }

    fn label_room(&self) -> f64 {
        self.margin - BESIDE_LABELS - 6.0
    }

    fn box_pitch(&self, label: &str) -> f64 {
        Label.height(label, self.label_room()) + 10.0
    }

    fn boxes_height<'l>(&self, labels: impl IntoIterator<Item = &'l &'l str>) -> f64 {
        let pitches = labels.into_iter().map(|label| self.box_pitch(label));
        pitches.sum::<f64>() + 12.0
    }

    /// Whether a page has room for one row with all these boxes or lines.
    fn holds(&self, labels: &[&str]) -> bool {
        let height = match self.has_boxes {
            true => self.boxes_height(labels) + AROUND_BOXES,
            false => Legend::of(labels, self.sheet.width).height + TALLEST_PLOT,
        };
        height <= self.sheet.height
    }

    /// `None` if the panels have none of the `shown` boxes or lines.
    fn row(&self, panels: &'a [&'a Panel], shown: &[&str]) -> Option<Row<'a>> {
        let mut labels = labels(panels.iter().copied());
        labels.retain(|label| shown.contains(label));
        let tallest = |height: &dyn Fn(&Panel) -> f64| greatest(panels.iter().map(|it| height(it)));
        let length = self.pitch - GAP - self.y_axis_width;
        (!labels.is_empty()).then(|| Row {
            panels,
            title: tallest(&|panel| Title.height(&panel.title, self.heading_room)) + 14.0,
            plot: match self.has_boxes {
                true => self.boxes_height(&labels),
                false => self.plot_height,
            },
            ticks: tallest(&|panel| x_ticks_height(&panel.x, length)),
            axis_label: tallest(&|panel| Label.height(&panel.x.label, self.heading_room)) + 18.0,
            labels,
        })
    }

    fn draw_row(&self, canvas: &Canvas, row: &Row, row_top: f64, legend: &Legend) {
        let top = row_top + row.title;
        let (mut centres, mut y) = (Vec::new(), top + 6.0);
        for label in row.labels.iter().filter(|_| self.has_boxes) {
            let pitch = self.box_pitch(label);
            let at = (self.margin - BESIDE_LABELS, y + pitch / 2.0);
            canvas.label(label, at, Align::Right, self.label_room());
            centres.push(at.1);
            y += pitch;
        }
        for (panel, column) in row.panels.iter().zip(0..) {
            let left = self.margin + self.pitch * f64::from(column);
            let frame = Frame {
                left: left + self.y_axis_width,
                right: left + self.pitch - GAP,
                top,
                bottom: top + row.plot,
            };
            frame.draw_x_ticks(canvas, &panel.x, left);
            let above = top - 10.0 - Title.height(&panel.title, self.heading_room) / 2.0;
            self.draw_heading(canvas, &panel.title, Title, frame, above);
            let below = frame.bottom + row.ticks + row.axis_label / 2.0 - 7.0;
            self.draw_heading(canvas, &panel.x.label, Label, frame, below);
            match &panel.content {
                PanelContent::Boxes(boxes) => {
                    for (label, boxplot) in boxes {
                        if let Some(position) = row.labels.get_index_of(label.as_str()) {
                            let place = |value| frame.x(panel.x.share(value));
                            draw_box(canvas, boxplot, centres[position], place);
                        }
                    }
                }
                PanelContent::Lines { y, lines, marks } => {
                    frame.draw_y_axis(canvas, y, left);
                    let place = |at: Xy| (frame.x(panel.x.share(at.0)), frame.y(y.share(at.1)));
                    draw_lines(canvas, lines, legend, place);
                    for (point, label) in marks {
                        frame.draw_mark(canvas, place(*point), label);
                    }
                }
            }
            frame.draw_outline(canvas);
        }
    }

    /// It is centred on the frame, or reaches further left where it is too long for that.
    fn draw_heading(&self, canvas: &Canvas, text: &str, size: FontSize, frame: Frame, y: f64) {
        let half = size.width(text).min(self.heading_room) / 2.0;
        let x = frame.x(0.5).min(frame.right + GAP / 2.0 - half);
        canvas.text(text, (x, y), Align::Centre, size, self.heading_room);
    }
}

fn draw_lines(canvas: &Canvas, lines: &[PlotLine], legend: &Legend, place: impl Fn(Xy) -> Xy) {
    let styled = lines
        .iter()
        .filter_map(|line| Some((line, legend.style(&line.label)?)));
    for (line, style) in styled.clone().filter(|(line, _)| line.is_shaded) {
        shade(canvas, line, style, &place);
    }
    for (line, style) in styled.clone().filter(|(line, _)| !line.band.is_empty()) {
        draw_band(canvas, line, style, &place);
    }
    for (line, style) in styled {
        draw_line(canvas, line, style, &place);
    }
}
