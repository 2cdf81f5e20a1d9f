//! Where only a few more tests are affordable, trying them all is quicker than bounding them.

use forerun_model::BitRows;

use super::instance::Instance;
use super::work::Work;

/// The most tests of a cover that is found in this way.
const FEW: u64 = 3;

pub struct Enumeration<'a> {
    instance: &'a Instance,
    rows: BitRows,
    least_cost: u64,
    cutoff: u64,
    chosen: Vec<usize>,
    best: Option<Vec<usize>>,
}

impl<'a> Enumeration<'a> {
    /// There is none unless every cover that costs less than `cutoff` has few tests.
    pub fn new(instance: &'a Instance, cutoff: u64) -> Option<Self> {
        let least_cost = *instance.costs.iter().min()?;
        if (FEW + 1) * least_cost < cutoff {
            return None;
        }
        let rows = BitRows::of(&instance.rows)?;
        Some(Self {
            instance,
            rows,
            least_cost,
            cutoff,
            chosen: Vec::new(),
            best: None,
        })
    }

    /// The cheapest of those covers, or of those that it met before the work ran out.
    pub fn cheapest(mut self, work: &mut Work) -> Option<Vec<usize>> {
        self.complete(&self.instance.holders.shortest_first(), 0, work);
        self.best
    }

    /// Some test must cover the first of the `missing` elements, which is the rarest.
    fn complete(&mut self, missing: &[usize], cost: u64, work: &mut Work) {
        let Some(&rarest) = missing.first() else {
            (self.cutoff, self.best) = (cost, Some(self.chosen.clone()));
            return;
        };
        for test in self
            .instance
            .holders
            .row(rarest)
            .iter()
            .map(|&test| test as usize)
        {
            let cost = cost + self.instance.costs[test];
            if cost >= self.cutoff || work.is_spent() {
                continue;
            }
            let rest = missing
                .iter()
                .copied()
                .filter(|&element| !self.rows.holds(test, element));
            work.spend(16);
            if cost + self.least_cost < self.cutoff || rest.clone().next().is_none() {
                let rest = Vec::from_iter(rest);
                work.spend(4 * missing.len());
                self.chosen.push(test);
                self.complete(&rest, cost, work);
                self.chosen.pop();
            }
        }
    }
}
