//! Recognises coverage that Python's `sysmon` core has thinned out.
//!
//! That core reports a line only the first time that a process runs it, and the database does not
//! say which core was used. With W worker processes, almost no line then has more than W tests,
//! and the first test of each worker is credited with all the common code.

use forerun_model::Matrix;

use crate::error::{Problem, ambiguous};

/// With fewer tests than this, the loss shows only against a list of the tests that ran.
pub const FEW_TESTS: usize = 8;
/// Code that is compiled again while the tests run is reported again, so a few lines exceed W.
const MOST_BEYOND_WORKERS: f64 = 0.06;
const LEAST_AT_WORKERS: f64 = 0.15;

pub fn refusal(sign: &str) -> Problem {
    ambiguous!(
        "{sign}, as when Python's sysmon core credits each line to its first test only: run the \
         tests again with COVERAGE_CORE=ctrace, or pass --allow-disjoint if the data is right"
    )
}

/// `steps` has a row for each test, with its lines, or its arcs where branches were measured.
pub fn check(steps: &Matrix) -> Result<(), Problem> {
    let mut sharers = vec![0; steps.width()];
    for &step in steps.rows().flatten() {
        sharers[step as usize] += 1;
    }
    // The share of all credits that go to steps with exactly so many tests.
    let mut shares = vec![0.0; steps.height() + 2];
    for &count in &sharers {
        shares[count] += count as f64 / steps.points() as f64;
    }
    let mut workers = 1;
    let mut beyond: f64 = shares[2..].iter().sum();
    while beyond > MOST_BEYOND_WORKERS {
        workers += 1;
        beyond -= shares[workers];
    }
    if workers == 1 && steps.points() > 0 {
        return Err(refusal("almost no line is shared by two tests"));
    }
    if shares[workers] >= LEAST_AT_WORKERS && has_first_tests(steps, &sharers, workers) {
        return Err(refusal(&format!(
            "almost no line is shared by more than {workers} tests"
        )));
    }
    Ok(())
}

/// Whether there is a test for each worker that has far more than its share of the common steps.
fn has_first_tests(steps: &Matrix, sharers: &[usize], workers: usize) -> bool {
    let is_common = |step: &&u32| sharers[**step as usize] == workers;
    let mut held: Vec<usize> = steps
        .rows()
        .map(|row| row.iter().filter(is_common).count())
        .collect();
    held.sort_unstable_by(|a, b| b.cmp(a));
    held[workers - 1] * held.len() >= 2 * held.iter().sum::<usize>()
}
