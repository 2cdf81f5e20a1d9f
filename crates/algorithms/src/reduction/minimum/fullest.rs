//! The tests that cover most within a budget: budgeted maximum coverage, by branch and bound.

use super::cheapest::{self, DEEPEST};
use super::greedy;
use super::instance::{Instance, Open, Subset};
use super::relaxation::{Loss, Patience, Relaxation};
use super::simplify::close_dominated_tests;
use super::work::Work;

/// The best subset found that costs at most `limit`, and a weight that every one leaves uncovered.
pub fn within(limit: u64, instance: Instance, work: &mut Work) -> (Subset, u64) {
    // If a whole cover fits, it is the answer. A short search mostly settles whether one does.
    for allowance in [work.left() / 64, work.left() / 2] {
        let (cover, least) = work.lend(allowance, |work| cheapest::cover(&instance, work));
        if cover.cost <= limit {
            return (cover, 0);
        } else if least > limit {
            break;
        }
    }
    let mut open = Open::all(&instance);
    let mut root = Node {
        instance,
        taken: Subset::default(),
        lost: 0,
    };
    for test in (0..open.tests.len()).filter(|&test| root.instance.costs[test] == 0) {
        open.take(&root.instance, test, &mut root.taken);
    }
    root = root.narrowed(open, limit, work);
    let mut search = Search {
        limit,
        best: Subset::default(),
        missing: u64::MAX,
    };
    search.try_greedy(&root, &root.instance.plain_costs(), work);
    let (loss, room) = (Loss::MissingWithin(limit), search.missing - root.lost);
    let relaxation = work.lend(work.left() / 2, |work| {
        Relaxation::new(&mut root.instance, loss, room, Patience::AtRoot, work)
    });
    search.try_greedy(&root, &relaxation.guiding_costs(&root.instance), work);
    let bound = root.lost + relaxation.bound();
    let is_proven = bound >= search.missing || search.explore(root, 0, work);
    (search.best, if is_proven { search.missing } else { bound })
}

struct Node {
    instance: Instance,
    taken: Subset,
    /// The weight of the elements that are given up.
    lost: u64,
}

impl Node {
    /// What is `open`, less the tests that do not fit or are dominated, and what they alone cover.
    fn narrowed(mut self, mut open: Open, limit: u64, work: &mut Work) -> Self {
        for (is_open, &cost) in open.tests.iter_mut().zip(&self.instance.costs) {
            *is_open &= self.taken.cost + cost <= limit;
        }
        let instance = self.instance.restricted(&open, work);
        let mut open = Open::all(&instance);
        work.lend(work.left() / 2, |work| {
            close_dominated_tests(&instance, &mut open, work)
        });
        for (element, holders) in instance.holders.rows().enumerate() {
            if holders.is_empty() {
                open.elements[element] = false;
                self.lost += u64::from(instance.elements[element].weight);
            }
        }
        Self {
            instance: instance.restricted(&open, work),
            ..self
        }
    }
}

struct Search {
    limit: u64,
    best: Subset,
    /// The weight that the best leaves uncovered.
    missing: u64,
}

impl Search {
    fn try_greedy(&mut self, node: &Node, costs: &[f64], work: &mut Work) {
        let (tests, missing) =
            greedy::within(self.limit - node.taken.cost, &node.instance, costs, work);
        if node.lost + missing < self.missing {
            self.missing = node.lost + missing;
            self.best = node.instance.subset(&tests);
            self.best.extend(&node.taken);
        }
    }

    /// Tries the ways to spend the rest of the budget, and says whether it got through them all.
    fn explore(&mut self, mut node: Node, depth: usize, work: &mut Work) -> bool {
        while node.taken.cost <= self.limit {
            if work.is_spent() || depth == DEEPEST {
                return false;
            }
            let loss = Loss::MissingWithin(self.limit - node.taken.cost);
            let room = self.missing.saturating_sub(node.lost);
            let relaxation =
                Relaxation::new(&mut node.instance, loss, room, Patience::InBranch, work);
            if relaxation.bound() < room {
                self.try_greedy(&node, &relaxation.guiding_costs(&node.instance), work);
            }
            let room = self.missing.saturating_sub(node.lost);
            if relaxation.bound() >= room {
                break;
            }
            let mut open = relaxation.fix_tests(&node.instance, room, &mut node.taken);
            if open.is_all() {
                let test = relaxation.likeliest(0..open.tests.len());
                let (mut rest, mut taken) = (Open::all(&node.instance), node.taken.clone());
                rest.take(&node.instance, test, &mut taken);
                let with_test = Node {
                    instance: node.instance.clone(),
                    taken,
                    lost: node.lost,
                };
                if !self.explore(with_test.narrowed(rest, self.limit, work), depth + 1, work) {
                    return false;
                }
                open.tests[test] = false;
            }
            node = node.narrowed(open, self.limit, work);
        }
        true
    }
}
