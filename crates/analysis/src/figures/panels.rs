//! Panels of boxes or lines, laid out in rows on pages.

use indexmap::IndexSet;

use super::axis::Axis;
use super::canvas::{
    Align, Canvas, GRID, INK, PALETTE, Point, SHADE, Size, WIDTH, svg, text_width,
};
use crate::stats::Boxplot;

const PAGE_HEIGHT: f64 = 2750.0;
const TITLE: f64 = 56.0;
const X_AXIS: f64 = 116.0;
const BOX_PITCH: f64 = 52.0;
const GAP: f64 = 44.0;
const LEGEND_LINE: f64 = 46.0;

pub struct Panel {
    pub title: String,
    pub x: Axis,
    pub content: Content,
}

pub enum Content {
    Boxes(Vec<(String, Boxplot)>),
    Lines {
        y: Axis,
        lines: Vec<Line>,
        marks: Vec<(Point, String)>,
    },
}

#[derive(Default)]
pub struct Line {
    pub label: String,
    pub points: Vec<Point>,
    /// How far each point's error bar reaches up and down.
    pub errors: Vec<f64>,
    pub is_shaded: bool,
}

impl Panel {
    fn lines(&self) -> &[Line] {
        if let Content::Lines { lines, .. } = &self.content {
            lines
        } else {
            &[]
        }
    }

    fn boxes(&self) -> &[(String, Boxplot)] {
        if let Content::Boxes(boxes) = &self.content {
            boxes
        } else {
            &[]
        }
    }

    pub fn is_stretched(&self) -> bool {
        self.x.is_stretched()
            || matches!(&self.content, Content::Lines { y, .. } if y.is_stretched())
    }
}

/// The boxes' labels, which the panels of a row share.
fn box_labels(row: &[Panel]) -> IndexSet<&str> {
    row.iter()
        .flat_map(Panel::boxes)
        .map(|(label, _)| label.as_str())
        .collect()
}

/// The SVG text of each page.
pub fn pages(rows: &[Vec<Panel>], most_pages: usize) -> Vec<String> {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(1);
    let width = if columns == 1 { 0.62 * WIDTH } else { WIDTH };
    let plot_height = |row: &Vec<Panel>| match box_labels(row).len() {
        0 if rows.len() <= 2 && columns <= 2 => 560.0,
        0 => 360.0 - if rows.len() > 4 { 100.0 } else { 0.0 },
        boxes => BOX_PITCH * boxes as f64 + 16.0,
    };
    let legend = Legend::of(rows, width);
    let tallest = rows.iter().map(plot_height).fold(0.0, f64::max) + TITLE + X_AXIS;
    let page_count = rows
        .len()
        .div_ceil((((PAGE_HEIGHT - legend.height()) / tallest) as usize).max(1));
    let page = |rows: &[Vec<Panel>]| {
        let height: f64 = rows
            .iter()
            .map(|row| TITLE + plot_height(row) + X_AXIS)
            .sum();
        let widest = rows
            .iter()
            .flat_map(|row| box_labels(row))
            .map(|label| text_width(label, Size::Label));
        let margin = widest
            .reduce(f64::max)
            .map_or(0.0, |widest| widest.min(0.3 * width) + 30.0);
        svg(width, legend.height() + height, |canvas| {
            legend.draw(canvas);
            let (mut top, pitch) = (
                legend.height() + TITLE,
                (width - margin - 16.0) / columns as f64,
            );
            for row in rows {
                let (labels, bottom) = (box_labels(row), top + plot_height(row));
                for (position, label) in labels.iter().enumerate() {
                    let at = (margin - 18.0, box_centre(top, position));
                    canvas.text(label, at, Align::Right, Size::Label, margin - 26.0);
                }
                for (panel, column) in row.iter().zip(0..) {
                    let left = margin + pitch * f64::from(column);
                    draw(
                        canvas,
                        panel,
                        Frame {
                            left,
                            right: left + pitch - GAP,
                            top,
                            bottom,
                        },
                        &labels,
                        &legend,
                    );
                }
                top = bottom + X_AXIS + TITLE;
            }
        })
    };
    rows.chunks(rows.len().div_ceil(page_count.max(1)).max(1))
        .take(most_pages)
        .map(page)
        .collect()
}

#[derive(Clone, Copy)]
struct Frame {
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
}

impl Frame {
    fn x(self, share: f64) -> f64 {
        self.left + share * (self.right - self.left)
    }

    fn y(self, share: f64) -> f64 {
        self.bottom - share * (self.bottom - self.top)
    }
}

fn box_centre(top: f64, position: usize) -> f64 {
    top + 8.0 + BOX_PITCH * (position as f64 + 0.5)
}

fn draw(
    canvas: &Canvas,
    panel: &Panel,
    whole: Frame,
    box_labels: &IndexSet<&str>,
    legend: &Legend,
) {
    let frame = match &panel.content {
        Content::Lines { y, .. } => draw_y_axis(canvas, y, whole),
        Content::Boxes(_) => whole,
    };
    let (length, middle) = (frame.right - frame.left, frame.x(0.5));
    for (share, label) in panel
        .x
        .ticks(length, |label| text_width(label, Size::Label) + 22.0)
    {
        let (x, half) = (frame.x(share), text_width(&label, Size::Label) / 2.0);
        canvas.line(&[(x, frame.top), (x, frame.bottom + 9.0)], GRID, 2);
        // A label at either end may give way a little to the next panel's.
        let placed = x
            .max(whole.left - GAP / 2.0 + 4.0 + half)
            .min(frame.right + GAP / 2.0 - 4.0 - half);
        if (placed - x).abs() < 15.0 {
            canvas.text(
                &label,
                (placed, frame.bottom + 30.0),
                Align::Centre,
                Size::Label,
                length,
            );
        }
    }
    canvas.text(
        &panel.title,
        (middle, frame.top - 28.0),
        Align::Centre,
        Size::Title,
        length + GAP - 12.0,
    );
    canvas.text(
        &panel.x.label,
        (middle, frame.bottom + 74.0),
        Align::Centre,
        Size::Label,
        length + GAP - 12.0,
    );
    for (label, boxplot) in panel.boxes() {
        let centre = box_centre(
            frame.top,
            box_labels.get_index_of(label.as_str()).unwrap_or_default(),
        );
        draw_box(canvas, boxplot, centre, |value| {
            frame.x(panel.x.share(value))
        });
    }
    if let Content::Lines { y, lines, marks } = &panel.content {
        let place = |point: Point| (frame.x(panel.x.share(point.0)), frame.y(y.share(point.1)));
        lines
            .iter()
            .filter(|line| line.is_shaded)
            .for_each(|line| shade(canvas, line, legend.style(line), place));
        lines
            .iter()
            .for_each(|line| draw_line(canvas, line, legend.style(line), place));
        for (point, label) in marks {
            let (x, y) = place(*point);
            canvas.ring((x, y), 20);
            canvas.line(&[(x, y + 20.0), (x, y + 100.0)], INK, 2);
            // Curves rise to the right, so that side is clear where there is room on it.
            let has_room = frame.right - x > text_width(label, Size::Label);
            let (start, align) = if has_room {
                (x - 14.0, Align::Left)
            } else {
                (x + 14.0, Align::Right)
            };
            canvas.text(label, (start, y + 126.0), align, Size::Label, length);
        }
    }
    canvas.rectangle([(frame.left, frame.top), (frame.right, frame.bottom)], None);
}

/// Returns what is left of the frame.
fn draw_y_axis(canvas: &Canvas, axis: &Axis, whole: Frame) -> Frame {
    let ticks = axis.ticks(whole.bottom - whole.top, |_| 46.0);
    let widest = ticks
        .iter()
        .map(|tick| text_width(&tick.1, Size::Label))
        .fold(66.0, f64::max);
    let frame = Frame {
        left: whole.left + widest + 70.0,
        ..whole
    };
    for (share, label) in ticks {
        canvas.line(
            &[
                (frame.left - 9.0, frame.y(share)),
                (frame.right, frame.y(share)),
            ],
            GRID,
            2,
        );
        canvas.text(
            &label,
            (frame.left - 14.0, frame.y(share)),
            Align::Right,
            Size::Label,
            widest,
        );
    }
    canvas.text(
        &axis.label,
        (whole.left + 26.0, frame.y(0.5)),
        Align::Upwards,
        Size::Label,
        frame.bottom - frame.top + 80.0,
    );
    frame
}

fn draw_box(canvas: &Canvas, boxplot: &Boxplot, y: f64, place: impl Fn(f64) -> f64) {
    let upright =
        |x: f64, reach: f64, width: u32| canvas.line(&[(x, y - reach), (x, y + reach)], INK, width);
    canvas.line(&boxplot.whiskers.map(|end| (place(end), y)), INK, 2);
    boxplot
        .whiskers
        .iter()
        .for_each(|&end| upright(place(end), 9.0, 2));
    canvas.rectangle(
        [
            (place(boxplot.hinges[0]), y - 17.0),
            (place(boxplot.hinges[1]), y + 17.0),
        ],
        Some(SHADE),
    );
    upright(place(boxplot.median), 17.0, 5);
    // Symbols that would hide each other are drawn once, which keeps large samples' figures small.
    let apart = |values: &[f64]| {
        let mut places: Vec<f64> = values.iter().map(|&value| place(value)).collect();
        places.dedup_by(|next, last| *next - *last < 5.0);
        places
    };
    apart(&boxplot.outliers)
        .into_iter()
        .for_each(|x| canvas.ring((x, y), 6));
    for x in apart(&boxplot.extremes) {
        let arms = [(0.0, 9.0), (8.0, 4.0), (8.0, -4.0)]
            .map(|(dx, dy)| [(x - dx, y - dy), (x + dx, y + dy), (x, y)]);
        canvas.line(arms.as_flattened(), INK, 2);
    }
}

fn shade(canvas: &Canvas, line: &Line, style: usize, place: impl Fn(Point) -> Point) {
    let feet = [line.points.last(), line.points.first()]
        .into_iter()
        .flatten()
        .map(|point| (point.0, 0.0));
    let outline: Vec<Point> = line.points.iter().copied().chain(feet).map(place).collect();
    // The lower area is opaque, since svg2pdf writes several opacities in an order that differs from run to run.
    match style {
        0 => canvas.fill(&outline, SHADE, 1.0),
        _ => canvas.fill(&outline, PALETTE[style % PALETTE.len()], 0.13),
    }
}

fn draw_line(canvas: &Canvas, line: &Line, style: usize, place: impl Fn(Point) -> Point) {
    const MARKERS: usize = 6;
    let (colour, points) = (
        PALETTE[style % PALETTE.len()],
        line.points.iter().copied().map(&place).collect::<Vec<_>>(),
    );
    canvas.line(&points, colour, 4);
    for (&(x, y), error) in line.points.iter().zip(&line.errors) {
        let [(x, low), (_, high)] = [y - error, y + error].map(|end| place((x, end)));
        let cap = |y: f64| [(x, y), (x - 9.0, y), (x + 9.0, y), (x, y)];
        canvas.line([cap(low), cap(high)].as_flattened(), colour, 2);
    }
    if points.len() <= MARKERS + 2 || !line.errors.is_empty() {
        return points
            .into_iter()
            .for_each(|point| canvas.marker(point, style));
    }
    // Markers are staggered by style, so that lines which coincide still show theirs.
    let (start, end) = (points[0].0, points[points.len() - 1].0);
    for marker in 0..MARKERS {
        let x = start
            + (end - start) * (marker as f64 + (0.2 + 0.382 * style as f64).fract())
                / MARKERS as f64;
        if let Some([a, b]) = points.array_windows().find(|[a, b]| a.0 <= x && x < b.0) {
            canvas.marker((x, a.1 + (b.1 - a.1) * (x - a.0) / (b.0 - a.0)), style);
        }
    }
}

/// Each line's label, and where it stands above the panels.
struct Legend<'a> {
    labels: IndexSet<&'a str>,
    places: Vec<Point>,
    room: f64,
}

impl<'a> Legend<'a> {
    fn of(rows: &'a [Vec<Panel>], width: f64) -> Self {
        let labels: IndexSet<&str> = rows
            .iter()
            .flatten()
            .flat_map(Panel::lines)
            .map(|line| &*line.label)
            .collect();
        let (mut next, room) = ((40.0, 30.0), width - 160.0);
        let place = |label: &&str| {
            let length = 130.0 + text_width(label, Size::Label).min(room);
            let at = if next.0 > 40.0 && next.0 + length > width {
                (40.0, next.1 + LEGEND_LINE)
            } else {
                next
            };
            next = (at.0 + length, at.1);
            at
        };
        Self {
            places: labels.iter().map(place).collect(),
            labels,
            room,
        }
    }

    fn style(&self, line: &Line) -> usize {
        self.labels
            .get_index_of(line.label.as_str())
            .unwrap_or_default()
    }

    fn height(&self) -> f64 {
        self.places.last().map_or(0.0, |last| last.1 + 30.0)
    }

    fn draw(&self, canvas: &Canvas) {
        for (style, (label, &(x, y))) in self.labels.iter().zip(&self.places).enumerate() {
            canvas.line(&[(x, y), (x + 70.0, y)], PALETTE[style % PALETTE.len()], 4);
            canvas.marker((x + 35.0, y), style);
            canvas.text(label, (x + 84.0, y), Align::Left, Size::Label, self.room);
        }
    }
}
