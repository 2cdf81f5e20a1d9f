//! Demšar's rank diagram, with the tests of the verdicts in place of his critical difference.

use forerun_questions::Unit;

use super::canvas::{Align, Canvas, INK, svg};
use super::facets::Facet;
use super::font::FontSize::{Label, Title};
use super::sheet::{Sheet, even_chunks, greatest};
use crate::claimed_pairs::ClaimedPairs;
use crate::comparison::{Comparison, pairs};
use crate::numbers::{self, fixed};
use crate::quantity::Quantity;
use crate::stats::settled;

const BAR_PITCH: f64 = 24.0;
/// The space between the axis and the labels beside it, or the sheet's edge.
const ASIDE: f64 = 32.0;
/// A narrower sheet has all labels on the left, which leaves more for them and for the axis.
const LEAST_FOR_TWO_SIDES: f64 = 1500.0;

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
    sheet: Sheet,
    most_pages: usize,
) -> Vec<String> {
    const MOST_A_PAGE: usize = 6;
    let diagrams = facets
        .iter()
        .flatten()
        .filter_map(|facet| Diagram::of(facet, quantity, unit, claimed));
    let diagrams: Vec<Diagram> = diagrams.take(MOST_A_PAGE * most_pages).collect();
    let layouts = Vec::from_iter(diagrams.iter().map(|it| Layout::of(it, sheet.width)));
    let height = |layouts: &[Layout]| layouts.iter().map(Layout::height).sum::<f64>();
    let page = |layouts: &[Layout]| {
        svg(sheet.width, height(layouts), |canvas| {
            let mut top = 0.0;
            for layout in layouts {
                layout.draw(canvas, top);
                top += layout.height();
            }
        })
    };
    let fits = |layouts: &[Layout]| layouts.len() <= MOST_A_PAGE && height(layouts) <= sheet.height;
    let chunks = even_chunks(&layouts, fits);
    chunks.take(most_pages).map(page).collect()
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
}

/// Labels run down on the left and up on the right, so that their lines never cross.
fn row_of(position: usize, on_left: usize, count: usize) -> usize {
    if position < on_left {
        position
    } else {
        count - 1 - position
    }
}

/// Where the parts of a diagram lie.
struct Layout<'a> {
    diagram: &'a Diagram,
    width: f64,
    /// How many labels stand on the left.
    on_left: usize,
    label_room: f64,
    /// Of each row of labels.
    row_heights: Vec<f64>,
    /// Of the axis.
    ends: [f64; 2],
    title_height: f64,
    note_height: f64,
}

impl<'a> Layout<'a> {
    fn of(diagram: &'a Diagram, width: f64) -> Self {
        let (count, has_two_sides) = (diagram.ranked.len(), width >= LEAST_FOR_TWO_SIDES);
        let labels = || diagram.ranked.iter().map(|(_, label)| label);
        let widest = greatest(labels().map(|label| Label.width(label)));
        let label_room = widest.min(width * if has_two_sides { 0.28 } else { 0.6 });
        let side = label_room + ASIDE + 8.0;
        let on_left = count.div_ceil(if has_two_sides { 2 } else { 1 });
        let mut row_heights = vec![0.0; on_left];
        for (position, label) in labels().enumerate() {
            let height = &mut row_heights[row_of(position, on_left, count)];
            *height = f64::max(*height, Label.height(label, label_room) + 6.0);
        }
        Self {
            diagram,
            width,
            on_left,
            label_room,
            row_heights,
            ends: [side, width - if has_two_sides { side } else { ASIDE }],
            title_height: Title.height(&diagram.title, width - ASIDE) + 14.0,
            note_height: match diagram.note {
                "" => 0.0,
                note => Label.height(note, width - ASIDE) + 8.0,
            },
        }
    }

    /// How far below the diagram's top its axis lies.
    fn axis_depth(&self) -> f64 {
        self.title_height + self.note_height + 56.0
    }

    /// How far below it a row of labels starts.
    fn label_depth(&self, row: usize) -> f64 {
        let bars = BAR_PITCH * self.diagram.bars.len() as f64;
        self.axis_depth() + bars + 16.0 + self.row_heights[..row].iter().sum::<f64>()
    }

    fn height(&self) -> f64 {
        self.label_depth(self.on_left) + 20.0
    }

    fn draw(&self, canvas: &Canvas, top: f64) {
        let Diagram {
            title,
            note,
            ranked,
            bars,
        } = self.diagram;
        let (centre, room) = (self.width / 2.0, self.width - ASIDE);
        canvas.title(title, (centre, top + self.title_height / 2.0), room);
        if !note.is_empty() {
            let at = (centre, top + self.title_height + self.note_height / 2.0);
            canvas.label(note, at, Align::Centre, room);
        }
        if ranked.is_empty() {
            return;
        }
        let (count, axis, [start, end]) = (ranked.len(), top + self.axis_depth(), self.ends);
        let x = |rank: f64| start + (end - start) * (rank - 1.0) / (count - 1) as f64;
        canvas.line(&[(start, axis), (end, axis)], INK, 2);
        let step = (Label.width(&count.to_string()) + 24.0) / (x(2.0) - x(1.0));
        for rank in (1..=count).step_by(step as usize + 1) {
            let x = x(rank as f64);
            canvas.line(&[(x, axis - 12.0), (x, axis)], INK, 2);
            canvas.label(&rank.to_string(), (x, axis - 32.0), Align::Centre, room);
        }
        for (members, row) in bars.iter().zip(1..) {
            let y = axis + BAR_PITCH * f64::from(row);
            let point = |position: usize| (x(ranked[position].0), y);
            for &[left, right] in members.array_windows() {
                // A bar is thin where it passes an algorithm that is no member.
                let width = if right == left + 1 { 9 } else { 2 };
                canvas.line(&[point(left), point(right)], INK, width);
            }
            for &member in members {
                canvas.dot(point(member), 10);
            }
        }
        for (position, (rank, label)) in ranked.iter().enumerate() {
            let row = row_of(position, self.on_left, count);
            let (edge, align, aside) = if position < self.on_left {
                (start, Align::Right, -ASIDE)
            } else {
                (end, Align::Left, ASIDE)
            };
            let y = top + self.label_depth(row) + self.row_heights[row] / 2.0;
            let leader = [(x(*rank), axis), (x(*rank), y), (edge + 0.6 * aside, y)];
            canvas.line(&leader, INK, 2);
            canvas.label(label, (edge + aside, y), align, self.label_room);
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
