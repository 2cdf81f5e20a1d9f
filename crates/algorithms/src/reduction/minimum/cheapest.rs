//! The cheapest tests that cover everything: weighted set cover, by branch and bound.

use forerun_model::Rng;

use super::enumeration::Enumeration;
use super::instance::{Instance, Open, Subset};
use super::relaxation::{Loss, Patience, Relaxation};
use super::simplify::simplified;
use super::work::Work;
use super::{greedy, local_search};

/// A search gives up here, before it can exhaust the stack.
pub const DEEPEST: usize = 400;

/// The cheapest cover found, and a cost that none is below.
pub fn cover(instance: &Instance, work: &mut Work) -> (Subset, u64) {
    let mut taken = Subset::default();
    let core = work.lend(work.left() / 2, |work| {
        simplified(instance.clone(), &mut taken, work)
    });
    let components = core.expect("a suite covers its elements").components(work);
    let mut bound = taken.cost;
    let mut size_left: usize = components.iter().map(Instance::size).sum();
    for component in components {
        // Small components rarely use their share, and the largest gets all that they leave.
        let share = (component.size() as f64 / size_left as f64).max(0.1);
        size_left -= component.size();
        let allowance = (share * work.left() as f64) as u64;
        let (best, least) = work.lend(allowance, |work| cover_component(component, work));
        taken.extend(&best);
        bound += least;
    }
    (taken, bound)
}

/// The exact search and the local search take turns, each twice as long as the last. A cheaper
/// cover from one lets the other rule out more.
fn cover_component(mut instance: Instance, work: &mut Work) -> (Subset, u64) {
    let mut best = greedy::cover(&instance, &instance.plain_costs(), work);
    let mut rng = Rng::named(0, &["minimum"]);
    let mut allowance = 200 * instance.size() as u64;
    let mut bound = 0;
    loop {
        let relaxation = work.lend(allowance.min(work.left() / 2), |work| {
            Relaxation::new(&mut instance, Loss::Cost, best.cost, Patience::AtRoot, work)
        });
        bound = relaxation.bound().max(bound);
        let rounded = greedy::cover(&instance, &relaxation.guiding_costs(&instance), work);
        best = std::cmp::min_by_key(best, rounded, |cover| cover.cost);
        instance = instance.restricted(
            &relaxation.without_hopeless_tests(&instance, best.cost),
            work,
        );
        if bound >= best.cost || !instance.has_cover() {
            break;
        } else if work.is_spent() {
            return (best, bound);
        }
        work.lend(allowance / 4, |work| {
            local_search::improve(&instance, &mut best, bound, &mut rng, work)
        });
        let mut search = Search::below(best.cost);
        let is_exhausted = bound >= best.cost
            || work.lend(allowance, |work| {
                search.explore(instance.clone(), Subset::default(), 0, work)
            });
        best = search.best.unwrap_or(best);
        if is_exhausted {
            break;
        }
        allowance = allowance.saturating_mul(2);
    }
    let least = best.cost;
    (best, least)
}

/// A search for covers that cost less than `cutoff`.
struct Search {
    cutoff: u64,
    best: Option<Subset>,
}

impl Search {
    fn below(cutoff: u64) -> Self {
        Self { cutoff, best: None }
    }

    fn offer(&mut self, taken: &Subset, rest: Subset) {
        if taken.cost + rest.cost < self.cutoff {
            self.cutoff = taken.cost + rest.cost;
            self.best.insert(rest).extend(taken);
        }
    }

    /// Tries the ways to complete `taken`, and says whether it got through them all.
    fn explore(
        &mut self,
        mut instance: Instance,
        mut taken: Subset,
        depth: usize,
        work: &mut Work,
    ) -> bool {
        while !work.is_spent() && depth < DEEPEST {
            let Some(core) = simplified(instance, &mut taken, work) else {
                return true;
            };
            let mut components = core.components(work);
            let Some(largest) = components.pop() else {
                self.offer(&taken, Subset::default());
                return true;
            };
            instance = largest;
            for component in components {
                let mut search = Self::below(self.cutoff.saturating_sub(taken.cost));
                if !search.explore(component, Subset::default(), depth + 1, work) {
                    return false;
                }
                match search.best {
                    Some(best) => taken.extend(&best),
                    None => return true,
                }
            }

            let room = self.cutoff.saturating_sub(taken.cost);
            let relaxation =
                Relaxation::new(&mut instance, Loss::Cost, room, Patience::InBranch, work);
            if relaxation.bound() < room {
                self.offer(
                    &taken,
                    greedy::cover(&instance, &relaxation.guiding_costs(&instance), work),
                );
            }
            let room = self.cutoff.saturating_sub(taken.cost);
            if relaxation.bound() >= room {
                return true;
            }

            let mut open = relaxation.fix_tests(&instance, room, &mut taken);
            if open.is_all() {
                if let Some(enumeration) = Enumeration::new(&instance, room) {
                    if let Some(tests) = enumeration.cheapest(work) {
                        self.offer(&taken, instance.subset(&tests));
                    }
                    return !work.is_spent();
                }
                let test = branching_test(&instance, &relaxation);
                let (mut rest, mut with_test) = (Open::all(&instance), taken.clone());
                rest.take(&instance, test, &mut with_test);
                if !self.explore(instance.restricted(&rest, work), with_test, depth + 1, work) {
                    return false;
                }
                open.tests[test] = false;
            }
            instance = instance.restricted(&open, work);
        }
        false
    }
}

/// The likeliest test of the element with the greatest price per test.
fn branching_test(instance: &Instance, relaxation: &Relaxation) -> usize {
    let urgency = |element: usize| {
        instance.elements[element].price / instance.holders.row(element).len() as f64
    };
    let element = (0..instance.elements.len()).max_by(|&a, &b| urgency(a).total_cmp(&urgency(b)));
    let holders = instance.holders.row(element.expect("some element is open"));
    relaxation.likeliest(holders.iter().map(|&test| test as usize))
}
