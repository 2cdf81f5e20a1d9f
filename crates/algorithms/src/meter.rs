//! Counts an algorithm's evaluations and holds its budget.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use forerun_model::Fitness;

/// What one run has spent and found so far.
#[derive(Debug)]
pub struct Meter {
    budget: Option<u64>,
    evaluations: Cell<u64>,
    best: Cell<Fitness>,
    improvements: RefCell<Vec<(u64, Fitness)>>,
    bound: Cell<Option<Fitness>>,
    elsewhere: Cell<Duration>,
}

impl Meter {
    /// A meter for one run. A search stops after `budget` evaluations.
    pub fn new(budget: Option<u64>) -> Self {
        Self {
            budget,
            evaluations: Cell::new(0),
            best: Cell::new(Fitness::MAX),
            improvements: RefCell::default(),
            bound: Cell::new(None),
            elsewhere: Cell::default(),
        }
    }

    /// Counts the evaluation of a whole order, and says whether it is the best yet.
    #[inline]
    pub fn evaluated(&self, fitness: Fitness) -> bool {
        self.count(1);
        let is_best = fitness < self.best.get();
        if is_best {
            self.best.set(fitness);
            self.improvements
                .borrow_mut()
                .push((self.evaluations(), fitness));
        }
        is_best
    }

    /// Counts smaller evaluations, such as the gains that a greedy algorithm compares.
    #[inline]
    pub fn count(&self, evaluations: usize) {
        self.evaluations
            .set(self.evaluations.get() + evaluations as u64);
    }

    /// How many there have been.
    pub fn evaluations(&self) -> u64 {
        self.evaluations.get()
    }

    /// The most evaluations that a search may make.
    pub fn budget(&self) -> Option<u64> {
        self.budget
    }

    /// Whether a search must stop.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.budget
            .is_some_and(|budget| self.evaluations() >= budget)
    }

    /// Each new best fitness, after how many evaluations.
    pub fn improvements(&self) -> Vec<(u64, Fitness)> {
        self.improvements.borrow().clone()
    }

    /// Records that no solution has a fitness or loss below `bound`.
    pub fn prove(&self, bound: Fitness) {
        self.bound.set(Some(bound));
    }

    /// The fitness that no order beats, if one was proven.
    pub fn bound(&self) -> Option<Fitness> {
        self.bound.get()
    }

    /// Records time that was spent in another process, which this thread's CPU clock misses.
    pub fn spend_elsewhere(&self, time: Duration) {
        self.elsewhere.set(self.elsewhere.get() + time);
    }

    /// The time that [`Self::spend_elsewhere`] has recorded.
    pub fn spent_elsewhere(&self) -> Duration {
        self.elsewhere.get()
    }
}

#[cfg(test)]
mod tests {
    use super::Meter;

    #[test]
    fn it_keeps_each_improvement_and_is_spent_at_its_budget() {
        let meter = Meter::new(Some(4));
        assert_eq!(
            [9, 9, 7].map(|fitness| meter.evaluated(fitness)),
            [true, false, true]
        );
        assert_eq!(meter.improvements(), [(1, 9), (3, 7)]);
        assert!(!meter.is_spent());
        meter.count(1);
        assert!(meter.is_spent());
    }
}
