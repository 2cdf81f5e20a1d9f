//! Local search on a cover: move a test forward, or exchange one for another.

use std::collections::BinaryHeap;

use forerun_model::{Covered, Fitness};

use super::problem::{Cover, Problem};
use crate::kernels::gains::Candidate;

/// How many of the best candidates are tried at each position.
const TRIED: usize = 24;

/// Makes `cover` better until no move does, or the work is spent.
pub(super) fn improve(problem: &mut Problem, cover: &mut Cover) {
    let mut before = Fitness::MAX;
    while cover.fitness < before {
        before = cover.fitness;
        let mut covered = Covered::nothing(problem.suite);
        let (mut position, mut prefix_fitness) = (0, 0);
        while position < cover.steps.len() {
            let candidates = problem.candidates(&covered);
            for (&candidate, exchanges) in candidates
                .iter()
                .take(TRIED)
                .flat_map(|candidate| [(candidate, false), (candidate, true)])
            {
                if problem.work == 0 {
                    return;
                }
                let tail = settle(
                    problem,
                    covered.clone(),
                    candidate,
                    &cover.steps[position..],
                    exchanges,
                );
                if prefix_fitness + tail.fitness < cover.fitness {
                    cover.fitness = prefix_fitness + tail.fitness;
                    cover.steps.splice(position.., tail.steps);
                }
            }
            prefix_fitness += covered.missing() * cover.steps[position].cost;
            covered.add(cover.steps[position].test);
            position += 1;
        }
    }
}

/// Runs `first` and then `steps`, where a test that now adds less moves back behind those that
/// add more. In an exchange, the first of `steps` runs last, if it is still needed.
fn settle(
    problem: &mut Problem,
    mut covered: Covered,
    first: Candidate,
    steps: &[Candidate],
    exchanges: bool,
) -> Cover {
    let (last, steps) = steps.split_at(usize::from(exchanges));
    let mut steps = steps.iter().copied().peekable();
    let mut deferred: BinaryHeap<Candidate> = last
        .iter()
        .map(|&step| Candidate {
            gain: 0,
            cost: 1,
            ..step
        })
        .collect();
    let mut tail = Cover::default();
    let mut promised = first;
    loop {
        let candidate = problem.candidate(&covered, promised.test);
        if candidate.gain >= promised.gain.max(1) {
            tail.fitness += covered.missing() * candidate.cost;
            tail.steps.push(candidate);
            covered.add(candidate.test);
        } else if candidate.gain > 0 {
            deferred.push(candidate);
        }
        let in_turn = steps.next_if(|step| {
            deferred
                .peek()
                .is_none_or(|waiting| step.compare_ratio(waiting).is_ge())
        });
        match in_turn.or_else(|| deferred.pop()) {
            Some(next) => promised = next,
            None => return tail,
        }
    }
}
