//! Demšar's critical-difference diagram.

use forerun_store::questions::Unit;

use super::canvas::{Align, Canvas, INK, WIDTH, svg};
use super::facets::Facet;
use super::lettering::Size;
use crate::comparison::Comparison;
use crate::quantity::Quantity;
use crate::stats::critical_difference;
use crate::words::{self, fixed};

const SIDE: f64 = 560.0;
const AXIS_TOP: f64 = 160.0;
const BAR_PITCH: f64 = 20.0;
const LABEL_PITCH: f64 = 52.0;

struct Diagram {
    title: String,
    /// Mean ranks and labels, best first.
    ranked: Vec<(f64, String)>,
    critical: f64,
    /// The longest stretches of ranks that do not differ.
    bars: Vec<[f64; 2]>,
}

pub fn pages(
    facets: &[Vec<Facet>],
    quantity: Quantity,
    unit: Unit,
    most_pages: usize,
) -> Vec<String> {
    const DIAGRAMS_A_PAGE: usize = 4;
    let diagrams = facets
        .iter()
        .flatten()
        .filter_map(|facet| Diagram::of(facet, quantity, unit));
    let diagrams: Vec<Diagram> = diagrams.take(DIAGRAMS_A_PAGE * most_pages).collect();
    let page = |diagrams: &[Diagram]| {
        svg(
            WIDTH,
            diagrams.iter().map(Diagram::height).sum(),
            |canvas| {
                let mut top = 0.0;
                for diagram in diagrams {
                    diagram.draw(canvas, top);
                    top += diagram.height();
                }
            },
        )
    };
    diagrams.chunks(DIAGRAMS_A_PAGE).map(page).collect()
}

impl Diagram {
    fn of(Facet { title, scope }: &Facet, quantity: Quantity, unit: Unit) -> Option<Self> {
        let comparison =
            Some(Comparison::new(scope.clone(), quantity, unit)).filter(Comparison::is_paired)?;
        let labels = comparison
            .algorithms
            .iter()
            .map(|algorithm| algorithm.algorithm().label.clone());
        let mut ranked: Vec<(f64, String)> = comparison
            .friedman()
            .mean_ranks
            .into_iter()
            .zip(labels)
            .collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let critical = critical_difference(ranked.len(), comparison.n());
        let mut bars: Vec<[f64; 2]> = Vec::new();
        for (position, &(first, _)) in ranked.iter().enumerate() {
            let last = ranked[position + 1..]
                .iter()
                .map(|other| other.0)
                .rfind(|rank| rank - first < critical);
            bars.extend(
                last.filter(|&last| bars.last().is_none_or(|bar| last > bar[1]))
                    .map(|last| [first, last]),
            );
        }
        let blocks = format!(
            "{} {}s",
            words::count(comparison.n() as f64),
            comparison.unit()
        );
        let title = format!(
            "{title}: {}, {blocks}, critical difference {}",
            scope.label(quantity),
            fixed(critical, 2)
        );
        Some(Self {
            title,
            ranked,
            critical,
            bars,
        })
    }

    fn height(&self) -> f64 {
        AXIS_TOP
            + BAR_PITCH * self.bars.len() as f64
            + LABEL_PITCH * self.ranked.len().div_ceil(2) as f64
            + 60.0
    }

    fn draw(&self, canvas: &Canvas, top: f64) {
        let (count, axis) = (self.ranked.len(), top + AXIS_TOP);
        let x = |rank: f64| SIDE + (WIDTH - 2.0 * SIDE) * (rank - 1.0) / (count - 1) as f64;
        canvas.text(
            &self.title,
            (WIDTH / 2.0, top + 30.0),
            Align::Centre,
            Size::Title,
            WIDTH - 40.0,
        );
        canvas.text(
            "critical difference",
            (SIDE - 24.0, top + 78.0),
            Align::Right,
            Size::Label,
            SIDE,
        );
        canvas.rectangle(
            [
                (SIDE, top + 73.0),
                (x(1.0 + self.critical).min(WIDTH - 10.0), top + 83.0),
            ],
            None,
        );
        canvas.line(&[(SIDE, axis), (WIDTH - SIDE, axis)], INK, 2);
        for rank in (1..=count).step_by(count.div_ceil(16)) {
            let x = x(rank as f64);
            canvas.line(&[(x, axis - 12.0), (x, axis)], INK, 2);
            canvas.text(
                &rank.to_string(),
                (x, axis - 34.0),
                Align::Centre,
                Size::Label,
                SIDE,
            );
        }
        for (&[first, last], row) in self.bars.iter().zip(1..) {
            let y = axis + BAR_PITCH * f64::from(row);
            canvas.line(&[(x(first) - 7.0, y), (x(last) + 7.0, y)], INK, 9);
        }
        for (position, (rank, label)) in self.ranked.iter().enumerate() {
            let (row, end, align, gap) = if position < count.div_ceil(2) {
                (position, SIDE - 20.0, Align::Right, -12.0)
            } else {
                (count - 1 - position, WIDTH - SIDE + 20.0, Align::Left, 12.0)
            };
            let y = axis + BAR_PITCH * self.bars.len() as f64 + LABEL_PITCH * (row + 1) as f64;
            canvas.line(&[(x(*rank), axis), (x(*rank), y), (end, y)], INK, 2);
            canvas.text(
                &format!("{label} ({})", fixed(*rank, 2)),
                (end + gap, y),
                align,
                Size::Label,
                SIDE - 44.0,
            );
        }
    }
}
