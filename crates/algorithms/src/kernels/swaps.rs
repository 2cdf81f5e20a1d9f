//! The fitness of every neighbour of an order, without scoring each from the start.

use forerun_model::{Covered, Fitness, Objective, Suite, Test};

use super::first_covers::FirstCovers;
use super::representation::Representation;
use super::row_sums::row_sums;
use super::vector::Vectors;

/// The order that results when the pivot changes places with the test at `position`.
pub struct Neighbour {
    pub position: usize,
    pub fitness: Fitness,
}

pub type Neighbours<'a> = Box<dyn Iterator<Item = Neighbour> + 'a>;

/// Swaps with the first test, from each element's first cover among the other tests.
///
/// Leave the incoming test's coverage aside. Then an element covered before the swapped position
/// shifts by the difference in cost, one of the outgoing test's waits at most until that position,
/// and any other stays. Those are running sums. The incoming test's elements then move to the front.
pub fn with_first<'a>(suite: &'a Suite, objective: Objective, order: &[Test]) -> Neighbours<'a> {
    struct Step {
        test: Test,
        finish: i64,
        /// What is first covered here if the first test is left out, and that test's part of it.
        weight: i64,
        outgoing_weight: i64,
    }
    let cost = move |test: Test| objective.cost(suite, test) as i64;
    let outgoing = order[0];
    let mut covered = Covered::nothing(suite);
    let mut contribution = vec![0; suite.weights().len()];
    let mut steps = Vec::with_capacity(order.len());
    let (mut finish, mut staying) = (cost(outgoing), 0);
    for &test in &order[1..] {
        finish += cost(test);
        let mut outgoing_weight = 0;
        let weight = covered.add_each(test, |element| {
            let weight = i64::from(suite.weights()[element]);
            contribution[element] = weight * finish;
            outgoing_weight += weight * i64::from(suite.covers(outgoing, element));
        }) as i64;
        staying += (weight - outgoing_weight) * finish;
        steps.push(Step {
            test,
            finish,
            weight,
            outgoing_weight,
        });
    }

    let contributed = row_sums(suite, &contribution);
    let (mut earlier, mut earlier_weight, mut waiting_weight) =
        (0, 0, i64::from(suite.size(outgoing)));
    Box::new(steps.into_iter().zip(1..).map(move |(step, position)| {
        let shift = cost(step.test) - cost(outgoing);
        let without_incoming =
            earlier + earlier_weight * shift + waiting_weight * step.finish + staying;
        let size = i64::from(suite.size(step.test));
        let saved = contributed[step.test] + (size - step.weight) * shift - size * cost(step.test);
        earlier += step.weight * step.finish;
        earlier_weight += step.weight;
        waiting_weight -= step.outgoing_weight;
        staying -= (step.weight - step.outgoing_weight) * step.finish;
        Neighbour {
            position,
            fitness: (without_incoming - saved) as Fitness,
        }
    }))
}

/// Swaps with the last test, each by a repair of the first covers.
pub fn with_last<'a>(suite: &'a Suite, objective: Objective, order: &[Test]) -> Neighbours<'a> {
    let mut evaluator = FirstCovers::<i32>::new(suite, objective, Vectors::widest());
    let current = evaluator.genes(order);
    let mut swapped = current.clone();
    let last = order.len() - 1;
    Box::new((0..last).map(move |position| {
        swapped.clone_from(&current);
        evaluator.swap(&mut swapped, position, last);
        Neighbour {
            position,
            fitness: swapped.fitness,
        }
    }))
}
