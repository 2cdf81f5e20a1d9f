//! Coverage curves of given orders, with the area under one or two shaded.

use forerun_questions::Width;

use super::axis::{Axis, Spacing};
use super::canvas::Xy;
use super::panels::{Panel, PanelContent, pages};
use super::shapes::PlotLine;
use super::sheet::Sheet;
use crate::numbers;
use crate::stats::{settled, sorted};

/// Draws labelled curves whose coordinates run from 0 to 1. A single crossing of two is marked.
pub fn plot_curves(x_label: &str, curves: &[(String, &[Xy])]) -> String {
    plot_at(Width::NarrowPage, x_label, curves)
}

/// All curves are on one page, however tall their legend is.
pub fn plot_at(width: Width, x_label: &str, curves: &[(String, &[Xy])]) -> String {
    let sheet = Sheet {
        height: f64::INFINITY,
        ..Sheet::of(width)
    };
    let in_percent = |&(x, y): &Xy| (100.0 * x, 100.0 * y);
    let line = |(label, points): &(String, &[Xy])| PlotLine {
        label: label.clone(),
        points: points.iter().map(in_percent).collect(),
        is_shaded: curves.len() <= 2,
        ..PlotLine::default()
    };
    let found = if let [(_, a), (_, b)] = curves {
        crossings(a, b)
    } else {
        Vec::new()
    };
    let mark = |point: &Xy| {
        (
            in_percent(point),
            format!("crossover at {}%", numbers::fixed(100.0 * point.0, 1)),
        )
    };
    let marks = found
        .iter()
        .filter(|_| found.len() == 1)
        .map(mark)
        .collect();
    let [x, y] = [x_label, "Covered (%)"]
        .map(|label| Axis::new(label, Spacing::Linear, [0.0, 100.0].into_iter()));
    let content = PanelContent::Lines {
        y,
        lines: curves.iter().map(line).collect(),
        marks,
    };
    pages(
        &[vec![Panel {
            title: String::new(),
            x,
            content,
        }]],
        sheet,
        1,
    )
    .remove(0)
}

pub fn area(curve: &[Xy]) -> f64 {
    curve
        .array_windows()
        .map(|[a, b]| (b.0 - a.0) * a.1.midpoint(b.1))
        .sum()
}

fn height(curve: &[Xy], x: f64) -> f64 {
    let next = curve.partition_point(|point| point.0 <= x);
    match (curve.get(next.wrapping_sub(1)), curve.get(next)) {
        (Some(a), Some(b)) => a.1 + (b.1 - a.1) * (x - a.0) / (b.0 - a.0),
        (last, _) => last.map_or(0.0, |last| last.1),
    }
}

/// Where the lead passes from one curve to the other.
fn crossings(a: &[Xy], b: &[Xy]) -> Vec<Xy> {
    let corners = sorted(a.iter().chain(b).map(|point| point.0).collect());
    let leads: Vec<Xy> = corners
        .into_iter()
        .map(|x| (x, settled(height(a, x) - height(b, x))))
        .collect();
    let (mut found, mut last_lead) = (Vec::new(), 0.0);
    for [before, after] in leads.array_windows().filter(|[_, after]| after.1 != 0.0) {
        if last_lead * after.1 < 0.0 {
            let x = before.0 + (after.0 - before.0) * before.1 / (before.1 - after.1);
            found.push((x, height(a, x)));
        }
        last_lead = after.1;
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_papers_two_curves_cross_once() {
        let abc = [
            (0.0, 0.0),
            (1.0 / 3.0, 0.75),
            (2.0 / 3.0, 0.875),
            (1.0, 1.0),
        ];
        let bca = [(0.0, 0.0), (1.0 / 3.0, 0.5), (2.0 / 3.0, 1.0), (1.0, 1.0)];
        assert_eq!(
            [area(&abc), area(&bca)].map(numbers::percent),
            ["70.83", "66.67"]
        );
        let [(x, y)] = crossings(&abc, &bca)[..] else {
            panic!("one crossing")
        };
        assert!((x - 5.0 / 9.0).abs() < 1e-9 && (y - 5.0 / 6.0).abs() < 1e-9);
    }
}
