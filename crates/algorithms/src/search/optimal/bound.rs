//! Lower bounds on the fitness of any order.

use forerun_model::{Covered, Fitness};

use super::problem::Problem;
use crate::kernels::gains::Candidate;

/// Keeps rounding error from lifting a bound past the truth.
const ROUNDED_DOWN: f64 = 1.0 - 1e-8;

/// The fitness of covering the rest if each element came at the best rate, and from the cheapest
/// test, that any candidate has for it. `candidates` are best first.
///
/// An element's time is split in two, and each part is bounded apart. The time up to the middle of
/// its test is least at the best rates. The second half of the test is least for the cheapest tests.
pub(super) fn by_best_rates(covered: &Covered, candidates: &[Candidate]) -> Fitness {
    let (mut halves, mut time, mut by_rate) = (0.0, 0.0, covered.clone());
    for candidate in candidates {
        let used = by_rate.add(candidate.test) as f64;
        let duration = used * candidate.cost as f64 / candidate.gain as f64;
        halves += used * (2.0 * time + duration);
        time += duration;
    }
    let (mut cheapest_first, mut by_cost) = (candidates.to_vec(), covered.clone());
    cheapest_first.sort_unstable_by_key(|candidate| candidate.cost);
    halves += cheapest_first
        .iter()
        .map(|candidate| by_cost.add(candidate.test) * candidate.cost)
        .sum::<u64>() as f64;
    (halves / 2.0 * ROUNDED_DOWN).ceil() as Fitness
}

/// The better of two bounds for the whole suite.
pub(super) fn of_suite(problem: &mut Problem) -> Fitness {
    let nothing = Covered::nothing(problem.suite);
    let candidates = problem.candidates(&nothing);
    by_best_rates(&nothing, &candidates).max(by_packing(problem, &candidates))
}

/// Fitness is the sum over all ticks of what is still uncovered. Choose parts of the elements so
/// that no test holds more than `rate` for each tick that it costs: then `t` ticks leave all but
/// `rate * t` of them uncovered. Each rate gives such a line, and the highest counts.
fn by_packing(problem: &Problem, candidates: &[Candidate]) -> Fitness {
    const RATE_STEP: f64 = 0.85;
    const ROUNDING_MARGIN: f64 = 1e-4;
    let suite = problem.suite;
    let tests = Vec::from_iter(candidates.iter().map(|candidate| candidate.test));
    let holders = suite.holders_among(&tests);
    let rarest_first = holders.shortest_first();
    let packed = |rate: f64| -> f64 {
        let mut room: Vec<f64> = candidates
            .iter()
            .map(|candidate| rate * candidate.cost as f64)
            .collect();
        let mut part_of = |element: usize| {
            let holders = holders.row(element).iter().map(|&holder| holder as usize);
            let whole = f64::from(suite.weights()[element]);
            let part = holders.clone().try_fold(whole, |part, holder| {
                (room[holder] > 0.0).then(|| part.min(room[holder]))
            })?;
            for holder in holders {
                room[holder] -= part;
            }
            Some(part)
        };
        rarest_first
            .iter()
            .filter_map(|&element| part_of(element))
            .sum()
    };

    let paid = candidates.iter().filter(|candidate| candidate.cost > 0);
    let (Some(best), Some(greatest_cost)) = (
        paid.clone().next(),
        paid.map(|candidate| candidate.cost).max(),
    ) else {
        return 0;
    };
    let rates = std::iter::successors(Some(best.gain as f64 / best.cost as f64), |rate| {
        Some(rate * RATE_STEP)
    });
    let lines: Vec<(f64, f64)> = rates
        .take_while(|rate| rate * greatest_cost as f64 > 0.5)
        .map(|rate| (rate, packed(rate)))
        .collect();

    let (mut fitness, mut tick) = (0, 0);
    loop {
        // Less is uncovered as time goes on, so a stretch is judged by its last tick.
        let stretch = (tick / 256).max(1);
        let last = (tick + stretch - 1) as f64;
        let uncovered = lines
            .iter()
            .map(|(rate, packed)| packed - rate * last)
            .fold(0.0, f64::max);
        let uncovered = (uncovered * ROUNDED_DOWN - ROUNDING_MARGIN).ceil() as u64;
        if uncovered == 0 {
            return fitness;
        }
        fitness += stretch * uncovered;
        tick += stretch;
    }
}
