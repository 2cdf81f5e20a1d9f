//! A bound on the loss of any subset, by Lagrangian relaxation.
//!
//! Give each element a price, and let a test's reduced cost be its cost less the prices of its
//! elements. No cover costs less than all prices plus all negative reduced costs. The volume
//! algorithm (Barahona and Anbil, 2000) looks for the prices that make this greatest.

use super::instance::{Instance, Open, Subset};
use super::work::Work;

/// Far more than the share of a sum that rounding can add to it.
const ROUNDING: f64 = 1e-9;
/// The weight of the latest solution in the running mean of all.
const LATEST: f64 = 0.1;

/// What is to be least.
#[derive(Clone, Copy)]
pub enum Loss {
    /// The cost of a subset that covers everything.
    Cost,
    /// The weight that a subset of at most this cost leaves uncovered.
    MissingWithin(u64),
}

/// How long to go on with steps that fail. More gives a better bound.
#[derive(Clone, Copy)]
pub enum Patience {
    AtRoot = 20,
    InBranch = 4,
}

pub struct Relaxation {
    value: f64,
    reduced_costs: Vec<f64>,
    /// How much of each test the best fractional subset takes, roughly.
    shares: Vec<f64>,
}

impl Relaxation {
    /// Improves the instance's prices until they settle, or show that no loss is below `cutoff`.
    pub fn new(
        instance: &mut Instance,
        loss: Loss,
        cutoff: u64,
        patience: Patience,
        work: &mut Work,
    ) -> Self {
        let ceilings = ceilings(instance, loss);
        let mut prices = Vec::from_iter(instance.elements.iter().map(|element| element.price));
        let mut best = Self::at(&prices, instance, loss, work);
        let mut direction = best.shortfalls(instance);
        let mut stride = Stride::new(patience);
        while best.bound() < cutoff && !stride.has_settled() && !work.is_spent() {
            let distance = stride.length * (cutoff as f64 - best.value);
            let tried = moved(&prices, &direction, &ceilings, distance);
            let latest = Self::at(&tried, instance, loss, work);
            blend(&mut direction, &latest.shortfalls(instance));
            blend(&mut best.shares, &latest.shares);
            stride.adapt(latest.value > best.value);
            if latest.value > best.value {
                (best.value, best.reduced_costs) = (latest.value, latest.reduced_costs);
                prices = tried;
            }
        }
        for (element, price) in instance.elements.iter_mut().zip(prices) {
            element.price = price;
        }
        best
    }

    /// The best subset if elements need no cover, but earn these prices each time they get one.
    fn at(prices: &[f64], instance: &Instance, loss: Loss, work: &mut Work) -> Self {
        work.spend(instance.size());
        let worth = |row: &[u32]| {
            row.iter()
                .map(|&element| prices[element as usize])
                .sum::<f64>()
        };
        let worths = Vec::from_iter(instance.rows.rows().map(worth));
        let tests = || instance.costs.iter().map(|&cost| cost as f64).zip(&worths);
        let mut value = prices.iter().sum::<f64>() * (1.0 - ROUNDING);
        let (shares, rate) = match loss {
            Loss::Cost => (
                tests()
                    .map(|(cost, &worth)| f64::from(cost < worth))
                    .collect(),
                1.0,
            ),
            Loss::MissingWithin(limit) => {
                let (shares, rate) = fractional_knapsack(&worths, &instance.costs, limit, work);
                value -= rate * limit as f64 * (1.0 + ROUNDING);
                (shares, rate)
            }
        };
        let reduced_costs = Vec::from_iter(tests().map(|(cost, worth)| rate * cost - worth));
        value += reduced_costs.iter().map(|cost| cost.min(0.0)).sum::<f64>() * (1.0 + ROUNDING);
        Self {
            value,
            reduced_costs,
            shares,
        }
    }

    /// For each element, 1 less the shares of its tests.
    fn shortfalls(&self, instance: &Instance) -> Vec<f64> {
        let mut shortfalls = vec![1.0; instance.elements.len()];
        for (test, share) in self
            .shares
            .iter()
            .enumerate()
            .filter(|&(_, &share)| share > 0.0)
        {
            for &element in instance.rows.row(test) {
                shortfalls[element as usize] -= share;
            }
        }
        shortfalls
    }

    /// No subset has less loss.
    pub fn bound(&self) -> u64 {
        self.value.ceil() as u64
    }

    /// The bound if `test` is taken though its reduced cost is positive, or left though that is negative.
    fn bound_against(&self, test: usize) -> u64 {
        (self.value + self.reduced_costs[test].abs() * (1.0 - ROUNDING)).ceil() as u64
    }

    /// Closes the tests that are in no subset with a loss below `cutoff`.
    pub fn without_hopeless_tests(&self, instance: &Instance, cutoff: u64) -> Open {
        let mut open = Open::all(instance);
        for (test, is_open) in open.tests.iter_mut().enumerate() {
            *is_open = self.reduced_costs[test] < 0.0 || self.bound_against(test) < cutoff;
        }
        open
    }

    /// Closes those too, and takes the tests that are in every such subset.
    pub fn fix_tests(&self, instance: &Instance, cutoff: u64, taken: &mut Subset) -> Open {
        let mut open = self.without_hopeless_tests(instance, cutoff);
        for test in 0..instance.tests.len() {
            if open.tests[test] && self.bound_against(test) >= cutoff {
                open.take(instance, test, taken);
            }
        }
        open
    }

    /// Costs for a greedy algorithm, which are lower the more of a test the relaxation takes.
    pub fn guiding_costs(&self, instance: &Instance) -> Vec<f64> {
        let tests = instance.costs.iter().zip(&self.shares);
        tests
            .map(|(&cost, share)| cost as f64 * (1.01 - share))
            .collect()
    }

    /// Of these tests, the one with the greatest share.
    pub fn likeliest(&self, tests: impl Iterator<Item = usize>) -> usize {
        let likeliest = tests.max_by(|&a, &b| self.shares[a].total_cmp(&self.shares[b]));
        likeliest.expect("some test is open")
    }
}

/// The greatest useful price of each element. It also sets the scale of that price's steps.
fn ceilings(instance: &Instance, loss: Loss) -> Vec<f64> {
    let ceiling = |element: usize| match loss {
        Loss::Cost => {
            let holders = instance.holders.row(element).iter();
            holders
                .map(|&test| instance.costs[test as usize])
                .min()
                .unwrap_or(0) as f64
        }
        Loss::MissingWithin(_) => f64::from(instance.elements[element].weight),
    };
    (0..instance.elements.len()).map(ceiling).collect()
}

/// The prices that would raise the bound by `distance`, if it kept its slope.
fn moved(prices: &[f64], direction: &[f64], ceilings: &[f64], distance: f64) -> Vec<f64> {
    let elements = || prices.iter().zip(direction).zip(ceilings);
    let mut norm = ROUNDING;
    for ((&price, &slope), &ceiling) in elements() {
        if (slope > 0.0 && price < ceiling) || (slope < 0.0 && price > 0.0) {
            norm += ceiling * slope * slope;
        }
    }
    let step = distance / norm;
    elements()
        .map(|((price, slope), &ceiling)| (price + step * ceiling * slope).clamp(0.0, ceiling))
        .collect()
}

fn blend(means: &mut [f64], latest: &[f64]) {
    for (mean, latest) in means.iter_mut().zip(latest) {
        *mean += LATEST * (latest - *mean);
    }
}

/// The shares that are worth most within `limit`, and the worth per cost of the first test that
/// does not fit whole. No test is free.
fn fractional_knapsack(
    worths: &[f64],
    costs: &[u64],
    limit: u64,
    work: &mut Work,
) -> (Vec<f64>, f64) {
    // Numbers that are not negative are in the order of their bits.
    let entry = |test: usize| ((worths[test].abs() / costs[test] as f64).to_bits(), test);
    let mut queue = std::collections::BinaryHeap::from_iter((0..costs.len()).map(entry));
    let (mut shares, mut left) = (vec![0.0; costs.len()], limit);
    work.spend(16 * costs.len());
    while let Some((rate, test)) = queue.pop() {
        work.spend(32);
        if costs[test] > left {
            shares[test] = left as f64 / costs[test] as f64;
            return (shares, f64::from_bits(rate));
        }
        shares[test] = 1.0;
        left -= costs[test];
    }
    (shares, 0.0)
}

/// The length of the steps, as a share of the way to the cutoff. It shrinks when they fail.
struct Stride {
    length: f64,
    steps: usize,
    failures: usize,
    patience: usize,
}

impl Stride {
    fn new(patience: Patience) -> Self {
        Self {
            length: 0.5,
            steps: 0,
            failures: 0,
            patience: patience as usize,
        }
    }

    fn adapt(&mut self, has_improved: bool) {
        self.steps += 1;
        self.failures = if has_improved { 0 } else { self.failures + 1 };
        if has_improved {
            self.length = (1.1 * self.length).min(2.0);
        } else if self.failures.is_multiple_of(self.patience) {
            self.length /= 2.0;
        }
    }

    fn has_settled(&self) -> bool {
        self.length < 0.05 / self.patience.pow(2) as f64 || self.steps >= 50 * self.patience
    }
}
