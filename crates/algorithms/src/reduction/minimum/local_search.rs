//! Row weighting local search (Gao, Yao, Weise and Li, 2015), with costs.
//!
//! It keeps a subset that is cheaper than the best cover, and exchanges tests to complete it.
//! An element weighs more for each step that leaves it uncovered, so the hard ones get their turn.

use forerun_model::Rng;

use super::instance::{Instance, Subset};
use super::work::Work;

struct State<'a> {
    instance: &'a Instance,
    chosen: Vec<usize>,
    cost: u64,
    /// The weight that a chosen test alone covers, or that another test would add.
    scores: Vec<u64>,
    /// The step at which each test last came or went.
    moved: Vec<u64>,
    step: u64,
    weights: Vec<u64>,
    /// For each element, how many chosen tests cover it, and the exclusive or of their numbers.
    /// Where one test is left, that is its number.
    coverers: Vec<(u32, usize)>,
    uncovered: Vec<usize>,
    /// Where each uncovered element is in that list.
    places: Vec<usize>,
}

/// Replaces `best` with each cheaper cover that it meets, until that costs `bound`.
pub fn improve(instance: &Instance, best: &mut Subset, bound: u64, rng: &mut Rng, work: &mut Work) {
    let mut state = State::new(instance);
    for test in &best.tests {
        if let Ok(test) = instance.tests.binary_search(test) {
            state.add(test, work);
        }
    }
    let mut latest = None;
    while best.cost > bound && !work.is_spent() {
        state.step += 1;
        while state.cost >= best.cost || state.uncovered.is_empty() {
            if state.uncovered.is_empty() && state.cost < best.cost {
                *best = instance.subset(&state.chosen);
            }
            state.remove_least_useful(latest, work);
        }
        let element = state.uncovered[rng.below(state.uncovered.len())];
        let test = state.most_useful_for(element, work);
        state.add(test, work);
        latest = Some(test);
        while state.cost >= best.cost {
            state.remove_least_useful(latest, work);
        }
        state.weigh_uncovered(work);
    }
}

impl<'a> State<'a> {
    fn new(instance: &'a Instance) -> Self {
        let elements = instance.elements.len();
        Self {
            instance,
            chosen: Vec::new(),
            cost: 0,
            scores: instance.rows.rows().map(|row| row.len() as u64).collect(),
            moved: vec![0; instance.tests.len()],
            step: 0,
            weights: vec![1; elements],
            coverers: vec![(0, 0); elements],
            uncovered: (0..elements).collect(),
            places: (0..elements).collect(),
        }
    }

    /// Its score per cost, in a form that sorts.
    fn usefulness(&self, test: usize) -> u64 {
        (self.scores[test] as f64 / self.instance.costs[test] as f64).to_bits()
    }

    /// A test that has just left comes back only if no other covers the element.
    fn most_useful_for(&self, element: usize, work: &mut Work) -> usize {
        let holders = self.instance.holders.row(element);
        work.spend(4 * holders.len());
        let merit = |&test: &usize| {
            let age = self.step - self.moved[test];
            (age > 2, self.usefulness(test), age)
        };
        let best = holders.iter().map(|&test| test as usize).max_by_key(merit);
        best.expect("every element has a test")
    }

    fn add(&mut self, test: usize, work: &mut Work) {
        let (instance, score) = (self.instance, self.scores[test]);
        for element in instance.rows.row(test).iter().map(|&at| at as usize) {
            let (count, others) = self.coverers[element];
            self.coverers[element] = (count + 1, others ^ test);
            if count == 1 {
                self.scores[others] -= self.weights[element];
            } else if count == 0 {
                let place = self.places[element];
                self.uncovered.swap_remove(place);
                if let Some(&shifted) = self.uncovered.get(place) {
                    self.places[shifted] = place;
                }
                self.credit_holders(element, self.weights[element].wrapping_neg(), work);
            }
        }
        work.spend(4 * instance.rows.row(test).len());
        self.scores[test] = score;
        self.moved[test] = self.step;
        self.cost += instance.costs[test];
        self.chosen.push(test);
    }

    /// The `spared` test goes only if it is the last.
    fn remove_least_useful(&mut self, spared: Option<usize>, work: &mut Work) {
        let merit = |&place: &usize| {
            let test = self.chosen[place];
            (
                Some(test) == spared,
                self.usefulness(test),
                self.moved[test],
            )
        };
        let place = (0..self.chosen.len()).min_by_key(merit);
        let test = self.chosen.swap_remove(place.expect("some test is chosen"));
        let (instance, score) = (self.instance, self.scores[test]);
        for element in instance.rows.row(test).iter().map(|&at| at as usize) {
            let (count, all) = self.coverers[element];
            self.coverers[element] = (count - 1, all ^ test);
            if count == 2 {
                self.scores[all ^ test] += self.weights[element];
            } else if count == 1 {
                self.places[element] = self.uncovered.len();
                self.uncovered.push(element);
                self.credit_holders(element, self.weights[element], work);
            }
        }
        work.spend(4 * (self.chosen.len() + instance.rows.row(test).len()));
        self.scores[test] = score;
        self.moved[test] = self.step;
        self.cost -= instance.costs[test];
    }

    fn weigh_uncovered(&mut self, work: &mut Work) {
        for place in 0..self.uncovered.len() {
            let element = self.uncovered[place];
            self.weights[element] += 1;
            self.credit_holders(element, 1, work);
        }
    }

    fn credit_holders(&mut self, element: usize, weight: u64, work: &mut Work) {
        let holders = self.instance.holders.row(element);
        work.spend(8 + holders.len());
        for &holder in holders {
            self.scores[holder as usize] = self.scores[holder as usize].wrapping_add(weight);
        }
    }
}
