//! Suites drawn at random from a pool, until they cover all that the pool covers.

use forerun_model::{Covered, Rng, Suite, Test};

/// Keeps a drawn test only if it adds coverage.
pub fn additive(pool: &Suite, rng: &mut Rng) -> Vec<Test> {
    draws(pool, rng)
        .filter(|&(_, gain)| gain > 0)
        .map(|(test, _)| test)
        .collect()
}

/// Keeps every drawn test.
pub fn cumulative(pool: &Suite, rng: &mut Rng) -> Vec<Test> {
    draws(pool, rng).map(|(test, _)| test).collect()
}

/// Tests drawn without replacement, each with what it adds.
fn draws(pool: &Suite, rng: &mut Rng) -> impl Iterator<Item = (Test, u64)> {
    let mut undrawn: Vec<Test> = (0..pool.len()).collect();
    let mut covered = Covered::nothing(pool);
    std::iter::from_fn(move || {
        (!covered.is_complete()).then(|| {
            let test = undrawn.swap_remove(rng.below(undrawn.len()));
            (test, covered.add(test))
        })
    })
}
