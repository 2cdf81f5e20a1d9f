//! The stated limits. Input past one is refused before it can exhaust the machine.

/// The most of something that forerun accepts.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub most: u64,
    what: &'static str,
}

const fn limit(most: u64, what: &'static str) -> Limit {
    Limit { most, what }
}

pub const TESTS: Limit = limit(2_000_000, "tests");
pub const ELEMENTS: Limit = limit(20_000_000, "elements");
pub const POINTS: Limit = limit(250_000_000, "pairs of a test and an element it covers");
pub const FILE_BYTES: Limit = limit(4 << 30, "bytes in one file, decompressed");
pub const LINE_BYTES: Limit = limit(256 << 20, "bytes in one line or record");
pub const SPEC_BYTES: Limit = limit(4 << 20, "bytes in a spec");
pub const RUNS: Limit = limit(10_000_000, "planned runs");
pub const SWEEP: Limit = limit(10_000, "combinations in a sweep");
pub const ALGORITHMS: Limit = limit(200, "algorithms in one experiment");
pub const SYNTHETIC_CELLS: Limit = limit(100_000_000, "cells in a synthetic matrix");
pub const POPULATION: Limit = limit(100_000, "individuals in a population");
pub const POPULATION_CELLS: Limit = limit(500_000_000, "tests and elements over a population");

/// A count that is past its limit.
#[derive(Debug, thiserror::Error)]
#[error("{count} {} is past the limit of {}", limit.what, limit.most)]
pub struct PastLimit {
    count: u128,
    limit: Limit,
}

impl Limit {
    pub fn check(self, count: impl TryInto<u128>) -> Result<(), PastLimit> {
        let count = count.try_into().unwrap_or(u128::MAX);
        if count > u128::from(self.most) {
            return Err(PastLimit { count, limit: self });
        }
        Ok(())
    }
}
