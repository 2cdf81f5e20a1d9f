//! Depth-first search over what is still uncovered.
//!
//! Four rules prune it, and each leaves an optimal order standing:
//! - A test is dropped where another that is no dearer adds all that it adds.
//! - Gain per cost never rises along an optimal order, or swapping two neighbours would be better.
//! - A state that was reached before at no greater fitness has been searched.
//! - A state is left when its bound cannot beat the best cover.

use std::cmp::Reverse;

use foldhash::HashMap;
use forerun_model::{BitRows, Covered, Fitness};

use super::{Cover, Problem, bound};
use crate::kernels::gains::Offer;

/// Keeps the memory of states near 200 MB, however large the budget.
const REMEMBERED_WORDS: usize = 1 << 24;
/// Keeps the recursion well inside a thread's stack.
const DEEPEST: usize = 2000;

/// Replaces `best` with any better cover, and says whether the search ran to its end.
pub(super) fn exhaust(problem: &mut Problem, best: &mut Cover) -> bool {
    let suite = problem.suite;
    let Some(bits) = suite.bits() else { return false };
    let all: Vec<Offer> = (0..suite.len()).map(|test| Offer { gain: 0, cost: 0, test }).collect();
    let mut search = Search { problem, bits, best, path: Vec::new(), reached: HashMap::default() };
    search.visit(&Covered::nothing(suite), 0, &all).is_some()
}

struct Search<'a, 'p> {
    problem: &'a mut Problem<'p>,
    bits: &'a BitRows,
    best: &'a mut Cover,
    path: Vec<Offer>,
    reached: HashMap<Box<[u64]>, Fitness>,
}

impl Search<'_, '_> {
    /// `None` once the work is spent.
    fn visit(&mut self, covered: &Covered, fitness: Fitness, earlier_offers: &[Offer]) -> Option<()> {
        if fitness >= self.best.fitness {
            return Some(());
        }
        if covered.is_complete() {
            *self.best = Cover { steps: self.path.clone(), fitness };
            return Some(());
        }
        if self.was_reached(covered, fitness) {
            return Some(());
        }
        let mut offers = self.undominated(covered, earlier_offers)?;
        offers.sort_unstable_by_key(|&offer| Reverse(offer));
        if fitness + bound::without_overlap(&offers, covered.missing()) >= self.best.fitness {
            return Some(());
        }
        // A test that costs nothing delays nothing, so there is no choice to make.
        let choices = if offers[0].cost == 0 { &offers[..1] } else { &offers };
        for &offer in choices {
            if self.path.last().is_some_and(|previous| offer.compare_ratio(previous).is_gt()) {
                continue;
            }
            let mut next = covered.clone();
            next.add(offer.test);
            self.path.push(offer);
            (self.path.len() < DEEPEST).then_some(())?;
            self.visit(&next, fitness + covered.missing() * offer.cost, &offers)?;
            self.path.pop();
        }
        Some(())
    }

    fn was_reached(&mut self, covered: &Covered, fitness: Fitness) -> bool {
        const WORDS_AN_ENTRY: usize = 6;
        self.problem.spend(32 + self.bits.words());
        if let Some(least) = self.reached.get_mut(covered.words()) {
            return std::mem::replace(least, fitness.min(*least)) <= fitness;
        }
        if self.reached.len() * (self.bits.words() + WORDS_AN_ENTRY) < REMEMBERED_WORDS {
            self.reached.insert(covered.words().into(), fitness);
        }
        false
    }

    fn undominated(&mut self, covered: &Covered, earlier_offers: &[Offer]) -> Option<Vec<Offer>> {
        let offers = earlier_offers.iter().map(|earlier| self.problem.offer(covered, earlier.test));
        let mut offers: Vec<Offer> = offers.filter(|offer| offer.gain > 0).collect();
        offers.sort_unstable_by_key(|offer| (Reverse(offer.gain), offer.cost, offer.test));
        let mut kept: Vec<Offer> = Vec::new();
        for offer in offers {
            let adds_all = |other: &Offer| {
                let rows = self.bits.row(offer.test).iter().zip(self.bits.row(other.test));
                rows.zip(covered.words()).all(|((own, other), done)| own & !other & !done == 0)
            };
            let dominator = kept.iter().position(|other| other.cost <= offer.cost && adds_all(other));
            self.problem.spend(2 * dominator.unwrap_or(kept.len()));
            (self.problem.work > 0).then_some(())?;
            if dominator.is_none() {
                kept.push(offer);
            }
        }
        Some(kept)
    }
}
