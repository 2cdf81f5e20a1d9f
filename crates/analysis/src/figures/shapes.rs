//! How a box and a line are drawn. `place` turns values into positions on the page.

use super::canvas::{Canvas, INK, SHADE, Xy, colour};
use crate::stats::Boxplot;

#[derive(Default)]
pub struct PlotLine {
    pub label: String,
    pub points: Vec<Xy>,
    /// How far each point's error bar reaches up and down.
    pub errors: Vec<f64>,
    /// The outline of the area in which its repetitions lie.
    pub band: Vec<Xy>,
    pub is_shaded: bool,
}

impl PlotLine {
    pub fn new(label: &str, points: Vec<Xy>) -> Self {
        Self {
            label: label.into(),
            points,
            ..Self::default()
        }
    }
}

pub fn draw_box(canvas: &Canvas, boxplot: &Boxplot, y: f64, place: impl Fn(f64) -> f64) {
    let upright =
        |x: f64, reach: f64, width: u32| canvas.line(&[(x, y - reach), (x, y + reach)], INK, width);
    canvas.line(&boxplot.whiskers.map(|end| (place(end), y)), INK, 2);
    for end in boxplot.whiskers {
        upright(place(end), 9.0, 2);
    }
    let [left, right] = boxplot.hinges.map(&place);
    canvas.rectangle([(left, y - 17.0), (right, y + 17.0)], Some(SHADE));
    upright(place(boxplot.median), 17.0, 5);
    // Symbols that would hide each other are drawn once, which keeps large samples' figures small.
    let apart = |values: &[f64]| {
        let mut places: Vec<f64> = values.iter().map(|&value| place(value)).collect();
        places.dedup_by(|next, last| *next - *last < 5.0);
        places
    };
    for x in apart(&boxplot.outliers) {
        canvas.ring((x, y), 6);
    }
    for x in apart(&boxplot.extremes) {
        let arms = [(0.0, 9.0), (8.0, 4.0), (8.0, -4.0)]
            .map(|(dx, dy)| [(x - dx, y - dy), (x + dx, y + dy), (x, y)]);
        canvas.line(arms.as_flattened(), INK, 2);
    }
}

pub fn shade(canvas: &Canvas, line: &PlotLine, style: usize, place: impl Fn(Xy) -> Xy) {
    let feet = [line.points.last(), line.points.first()]
        .into_iter()
        .flatten()
        .map(|point| (point.0, 0.0));
    let outline: Vec<Xy> = line.points.iter().copied().chain(feet).map(place).collect();
    // The lower area is opaque, since svg2pdf writes several opacities in an order that differs from run to run.
    match style {
        0 => canvas.fill(&outline, SHADE, 1.0),
        _ => canvas.fill(&outline, colour(style), 0.13),
    }
}

pub fn draw_band(canvas: &Canvas, line: &PlotLine, style: usize, place: impl Fn(Xy) -> Xy) {
    let outline: Vec<Xy> = line.band.iter().copied().map(place).collect();
    canvas.fill(&outline, colour(style), 0.25);
}

pub fn draw_line(canvas: &Canvas, line: &PlotLine, style: usize, place: impl Fn(Xy) -> Xy) {
    const MARKERS: usize = 6;
    let colour = colour(style);
    let points: Vec<Xy> = line.points.iter().copied().map(&place).collect();
    canvas.styled_line(&points, style);
    for (&(x, y), error) in line.points.iter().zip(&line.errors) {
        let [(x, low), (_, high)] = [y - error, y + error].map(|end| place((x, end)));
        let cap = |y: f64| [(x, y), (x - 9.0, y), (x + 9.0, y), (x, y)];
        canvas.line([cap(low), cap(high)].as_flattened(), colour, 2);
    }
    if points.len() <= MARKERS + 2 || !line.errors.is_empty() {
        for point in points {
            canvas.marker(point, style);
        }
        return;
    }
    // Markers are staggered by style, so that lines which coincide still show theirs.
    let stagger = (0.2 + 0.382 * style as f64).fract();
    let (start, end) = (points[0].0, points[points.len() - 1].0);
    for marker in 0..MARKERS {
        let x = start + (end - start) * (marker as f64 + stagger) / MARKERS as f64;
        if let Some([a, b]) = points.array_windows().find(|[a, b]| a.0 <= x && x < b.0) {
            canvas.marker((x, a.1 + (b.1 - a.1) * (x - a.0) / (b.0 - a.0)), style);
        }
    }
}
