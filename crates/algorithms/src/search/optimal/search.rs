//! Depth-first search over what is still uncovered.
//!
//! Four rules prune it, and each leaves an optimal order standing:
//! - A test is dropped where another that is no more expensive adds all that it adds.
//! - A test cannot come next if the order would be better with it at an earlier position.
//! - A state that was reached before at no greater fitness has been searched.
//! - A state is left when its bound cannot beat the best cover.

use std::cmp::Reverse;

use foldhash::HashMap;
use forerun_model::{BitRows, Covered, Fitness};

use super::bound;
use super::problem::{Cover, Problem};
use crate::kernels::gains::Candidate;

/// Keeps the memory of states near 200 MB, however large the budget.
const REMEMBERED_WORDS: usize = 1 << 24;
/// Keeps the recursion well inside a thread's stack.
const DEEPEST: usize = 2000;

/// Replaces `best` with any better cover, and says whether the search ran to its end.
pub(super) fn exhaust(problem: &mut Problem, best: &mut Cover) -> bool {
    let suite = problem.suite;
    let Some(bits) = suite.bits() else {
        return false;
    };
    let all: Vec<Waiting> = (0..suite.len())
        .map(|test| Waiting {
            candidate: Candidate {
                gain: 0,
                cost: 0,
                test,
            },
            regret: 0,
        })
        .collect();
    let mut search = Search {
        problem,
        bits,
        best,
        path: Vec::new(),
        reached: HashMap::default(),
    };
    search.visit(&Covered::nothing(suite), 0, &all).is_some()
}

/// A test that is not on the path.
#[derive(Clone, Copy)]
struct Waiting {
    candidate: Candidate,
    /// How much the fitness would gain if it ran at its best earlier position, and not next.
    regret: i64,
}

struct Search<'a, 'p> {
    problem: &'a mut Problem<'p>,
    bits: &'a BitRows,
    best: &'a mut Cover,
    path: Vec<Candidate>,
    reached: HashMap<Box<[u64]>, Fitness>,
}

impl Search<'_, '_> {
    /// `None` once the work is spent.
    fn visit(&mut self, covered: &Covered, fitness: Fitness, earlier: &[Waiting]) -> Option<()> {
        if fitness >= self.best.fitness {
            return Some(());
        }
        if covered.is_complete() {
            *self.best = Cover {
                steps: self.path.clone(),
                fitness,
            };
            return Some(());
        }
        if self.was_reached(covered, fitness) {
            return Some(());
        }
        let mut waiting = self.undominated(covered, earlier)?;
        waiting.sort_unstable_by_key(|waiting| Reverse(waiting.candidate));
        let candidates: Vec<Candidate> = waiting.iter().map(|waiting| waiting.candidate).collect();
        self.problem.spend(2 * candidates.len() * self.bits.words());
        if fitness + bound::by_best_rates(covered, &candidates) >= self.best.fitness {
            return Some(());
        }
        // A test that costs nothing delays nothing, so there is no choice to make.
        let choices = if candidates[0].cost == 0 {
            &waiting[..1]
        } else {
            &waiting
        };
        for &Waiting { candidate, .. } in choices.iter().filter(|waiting| waiting.regret <= 0) {
            let mut next = covered.clone();
            next.add(candidate.test);
            self.path.push(candidate);
            (self.path.len() < DEEPEST).then_some(())?;
            self.visit(
                &next,
                fitness + covered.missing() * candidate.cost,
                &waiting,
            )?;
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

    /// The tests of the state before, as they stand after the path's last step.
    fn undominated(&mut self, covered: &Covered, earlier: &[Waiting]) -> Option<Vec<Waiting>> {
        let step = self.path.last().copied();
        let waiting = earlier.iter().map(|&Waiting { candidate, regret }| {
            let by_swapping = step.map_or(0, |step| {
                (candidate.gain * step.cost) as i64 - (step.gain * candidate.cost) as i64
            });
            Waiting {
                candidate: self.problem.candidate(covered, candidate.test),
                regret: regret.max(0) + by_swapping,
            }
        });
        let mut waiting: Vec<Waiting> = waiting
            .filter(|waiting| waiting.candidate.gain > 0)
            .collect();
        waiting.sort_unstable_by_key(|Waiting { candidate, .. }| {
            (Reverse(candidate.gain), candidate.cost, candidate.test)
        });
        let mut kept: Vec<Waiting> = Vec::new();
        for test @ Waiting { candidate, .. } in waiting {
            let adds_all = |other: &Candidate| {
                let rows = self
                    .bits
                    .row(candidate.test)
                    .iter()
                    .zip(self.bits.row(other.test));
                rows.zip(covered.words())
                    .all(|((own, other), done)| own & !other & !done == 0)
            };
            let dominator = kept.iter().position(|other| {
                other.candidate.cost <= candidate.cost && adds_all(&other.candidate)
            });
            self.problem.spend(2 * dominator.unwrap_or(kept.len()));
            (self.problem.work > 0).then_some(())?;
            if dominator.is_none() {
                kept.push(test);
            }
        }
        Some(kept)
    }
}
