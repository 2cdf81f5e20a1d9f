//! The stated limits. Input past one is refused before it can exhaust the machine.

/// The most of something that forerun accepts.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// The greatest count that is accepted.
    pub most: u64,
    what: &'static str,
}

const fn limit(most: u64, what: &'static str) -> Limit {
    Limit { most, what }
}

/// The most tests.
pub const TESTS: Limit = limit(2_000_000, "tests");
/// The most elements.
pub const ELEMENTS: Limit = limit(20_000_000, "elements");
/// The most pairs of a test and an element it covers.
pub const POINTS: Limit = limit(250_000_000, "pairs of a test and an element it covers");
/// The most bytes in one file, decompressed.
pub const FILE_BYTES: Limit = limit(4 << 30, "bytes in one file, decompressed");
/// The most bytes in one line or record.
pub const LINE_BYTES: Limit = limit(256 << 20, "bytes in one line or record");
/// The most bytes in a pickle.
pub const PICKLE_BYTES: Limit = limit(32 << 20, "bytes in a pickle");
/// The most bytes in a file of stored fronts.
pub const FRONTS_BYTES: Limit = limit(64 << 20, "bytes in a file of stored fronts");
/// The most bytes in a spec.
pub const SPEC_BYTES: Limit = limit(4 << 20, "bytes in a spec");
/// The most results of tests in a history.
pub const RESULTS: Limit = limit(250_000_000, "results of tests in a history");
/// The most values in a table of features.
pub const FEATURE_VALUES: Limit = limit(100_000_000, "values in a table of features");
/// The most planned runs.
pub const RUNS: Limit = limit(10_000_000, "planned runs");
/// The most combinations in a sweep.
pub const SWEEP: Limit = limit(10_000, "combinations in a sweep");
/// The most algorithms in one experiment.
pub const ALGORITHMS: Limit = limit(200, "algorithms in one experiment");
/// The most cells in a synthetic matrix.
pub const SYNTHETIC_CELLS: Limit = limit(100_000_000, "cells in a synthetic matrix");
/// The most individuals in a population.
pub const POPULATION: Limit = limit(100_000, "individuals in a population");
/// The most tests and elements over a population.
pub const POPULATION_CELLS: Limit = limit(500_000_000, "tests and elements over a population");

/// A count that is past its limit.
#[derive(Debug, thiserror::Error)]
#[error("{count} {} is past the limit of {}", limit.what, limit.most)]
pub struct PastLimit {
    count: u128,
    limit: Limit,
}

impl Limit {
    /// Refuses a count past the limit.
    pub fn check(self, count: impl TryInto<u128>) -> Result<(), PastLimit> {
        let count = count.try_into().unwrap_or(u128::MAX);
        if count > u128::from(self.most) {
            return Err(PastLimit { count, limit: self });
        }
        Ok(())
    }
}
