//! Demšar's rank diagram, with the tests of the verdicts in place of his critical difference.

use forerun_questions::Unit;

use super::canvas::{Align, Canvas, INK, WIDTH, svg};
use super::facets::Facet;

use crate::claimed_pairs::ClaimedPairs;
use crate::comparison::{Comparison, pairs};
use crate::numbers::{self, fixed};
use crate::quantity::Quantity;
use crate::stats::settled;

const SIDE: f64 = 560.0;
const AXIS_TOP: f64 = 160.0;
const BAR_PITCH: f64 = 28.0;
const LABEL_PITCH: f64 = 52.0;

const NOT_TESTED: &str =
    "Not drawn: too few observations to test every pair, or two claims disagree on one.";
const BY_MEANS: &str =
    "Placed by their means, since mean ranks would hide or reverse a difference.";

#[derive(Default)]
struct Diagram {
    title: String,
    /// What a reader must know of this one.
    note: &'static str,
    /// Places on the axis and labels, best first.
    ranked: Vec<(f64, String)>,
    /// For each set that does not differ, its members' positions in `ranked`, in order.
    bars: Vec<Vec<usize>>,
}

pub fn pages(
    facets: &[Vec<Facet>],
    quantity: Quantity,
    unit: Unit,
    claimed: &ClaimedPairs,
    most_pages: usize,
) -> Vec<String> {
    const DIAGRAMS_A_PAGE: usize = 4;
    let diagrams = facets
        .iter()
        .flatten()
        .filter_map(|facet| Diagram::of(facet, quantity, unit, claimed));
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

/// A mean rank ignores how great a win is, so it can mislead in two ways. Two algorithms that
/// differ may swap places, and two that are on different bars may fall on one spot.
fn ranks_mislead(best_first: &[usize], ranks: &[f64], groups: &[Vec<usize>]) -> bool {
    pairs(best_first.len()).any(|(better, worse)| {
        let pair @ [better, worse] = [best_first[better], best_first[worse]];
        let members = |group: &Vec<usize>| pair.iter().filter(|one| group.contains(one)).count();
        let gap = settled(ranks[better] - ranks[worse]);
        let is_reversed = gap > 0.0 && groups.iter().all(|group| members(group) < 2);
        is_reversed || (gap == 0.0 && groups.iter().any(|group| members(group) == 1))
    })
}

impl Diagram {
    fn of(
        Facet { title, scope }: &Facet,
        quantity: Quantity,
        unit: Unit,
        claimed: &ClaimedPairs,
    ) -> Option<Self> {
        let comparison =
            Some(Comparison::new(scope.clone(), quantity, unit)).filter(Comparison::is_paired)?;
        let title = format!(
            "{title}: {}, {} {}s",
            scope.label(quantity),
            numbers::count(comparison.n() as f64),
            comparison.unit()
        );
        let Some(groups) = claimed.groups(&comparison, &comparison.family(None)) else {
            return Some(Self {
                title,
                note: NOT_TESTED,
                ..Self::default()
            });
        };
        let mut order = comparison.best_first();
        let ranks = comparison.friedman().mean_ranks;
        let is_by_means = ranks_mislead(&order, &ranks, &groups);
        if !is_by_means {
            order.sort_by(|&a, &b| ranks[a].total_cmp(&ranks[b]));
        }
        let mut ranked = Vec::new();
        for (&one, place) in order.iter().zip(1..) {
            let (place, value) = match comparison.mean(one).filter(|_| is_by_means) {
                Some(mean) => (f64::from(place), quantity.amount(mean)),
                None => (ranks[one], fixed(ranks[one], 2)),
            };
            let label = &comparison.algorithms[one].algorithm().label;
            ranked.push((place, format!("{label} ({value})")));
        }
        let mut bars = Vec::new();
        for group in groups.iter().filter(|group| group.len() > 1) {
            bars.push(Vec::from_iter(
                (0..order.len()).filter(|&at| group.contains(&order[at])),
            ));
        }
        bars.sort();
        Some(Self {
            title,
            note: if is_by_means { BY_MEANS } else { "" },
            ranked,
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
        canvas.title(&self.title, (WIDTH / 2.0, top + 30.0), WIDTH - 40.0);
        if !self.note.is_empty() {
            let at = (WIDTH / 2.0, top + 78.0);
            canvas.label(self.note, at, Align::Centre, WIDTH - 40.0);
        }
        if self.ranked.is_empty() {
            return;
        }
        canvas.line(&[(SIDE, axis), (WIDTH - SIDE, axis)], INK, 2);
        for rank in (1..=count).step_by(count.div_ceil(16)) {
            let x = x(rank as f64);
            canvas.line(&[(x, axis - 12.0), (x, axis)], INK, 2);
            canvas.label(&rank.to_string(), (x, axis - 34.0), Align::Centre, SIDE);
        }
        for (members, row) in self.bars.iter().zip(1..) {
            let y = axis + BAR_PITCH * f64::from(row);
            let point = |position: usize| (x(self.ranked[position].0), y);
            for &[left, right] in members.array_windows() {
                // A bar is thin where it passes an algorithm that is no member.
                let width = if right == left + 1 { 9 } else { 2 };
                canvas.line(&[point(left), point(right)], INK, width);
            }
            for &member in members {
                canvas.dot(point(member), 10);
            }
        }
        for (position, (rank, label)) in self.ranked.iter().enumerate() {
            let (row, end, align, gap) = if position < count.div_ceil(2) {
                (position, SIDE - 20.0, Align::Right, -12.0)
            } else {
                (count - 1 - position, WIDTH - SIDE + 20.0, Align::Left, 12.0)
            };
            let y = axis + BAR_PITCH * self.bars.len() as f64 + LABEL_PITCH * (row + 1) as f64;
            canvas.line(&[(x(*rank), axis), (x(*rank), y), (end, y)], INK, 2);
            canvas.label(label, (end + gap, y), align, SIDE - 44.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mean_ranks_may_reverse_or_tie_only_those_that_do_not_differ() {
        for ranks in [[2.6, 2.4, 1.0], [2.5, 2.5, 1.0]] {
            assert!(!ranks_mislead(&[2, 0, 1], &ranks, &[vec![2], vec![0, 1]]));
            assert!(ranks_mislead(&[2, 0, 1], &ranks, &[vec![2, 0], vec![1]]));
        }
        let overlapping = [vec![2, 0], vec![0, 1]];
        assert!(ranks_mislead(&[2, 0, 1], &[2.5, 2.5, 1.0], &overlapping));
    }
}
