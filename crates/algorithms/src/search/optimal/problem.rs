//! What the parts of the exact search share.

use std::cmp::Reverse;

use forerun_model::{Covered, Fitness, Objective, Suite, Test};

use crate::kernels::gains::Candidate;
use crate::meter::Meter;

/// The part of an order up to full coverage, without the tests that add nothing.
#[derive(Clone, Default)]
pub struct Cover {
    pub steps: Vec<Candidate>,
    pub fitness: Fitness,
}

/// A suite, what its tests cost, and the work that is left to spend on it.
pub struct Problem<'a> {
    pub suite: &'a Suite,
    pub objective: Objective,
    pub meter: &'a Meter,
    pub work: u64,
}

impl Problem<'_> {
    pub fn spend(&mut self, work: usize) {
        self.work = self.work.saturating_sub(work as u64);
    }

    pub fn candidate(&mut self, covered: &Covered, test: Test) -> Candidate {
        let gain = covered.gain(test);
        self.meter.count(1);
        self.spend(covered.words().len() + self.suite.row(test).len().min(gain as usize));
        Candidate {
            gain,
            cost: self.objective.cost(self.suite, test),
            test,
        }
    }

    /// Every test that adds something, best first.
    pub fn candidates(&mut self, covered: &Covered) -> Vec<Candidate> {
        let candidates = (0..self.suite.len()).map(|test| self.candidate(covered, test));
        let mut candidates: Vec<Candidate> =
            candidates.filter(|candidate| candidate.gain > 0).collect();
        candidates.sort_unstable_by_key(|&candidate| Reverse(candidate));
        candidates
    }

    pub fn cover(&self, mut order: impl Iterator<Item = Test>) -> Cover {
        let mut covered = Covered::nothing(self.suite);
        let mut cover = Cover::default();
        while let missing @ 1.. = covered.missing() {
            let test = order.next().expect("an order reaches full coverage");
            let step = Candidate {
                gain: covered.add(test),
                cost: self.objective.cost(self.suite, test),
                test,
            };
            if step.gain > 0 {
                cover.fitness += missing * step.cost;
                cover.steps.push(step);
            }
        }
        cover
    }
}
