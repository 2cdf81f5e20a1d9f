//! The claim that time grows faster with a suite's tests than with a program's elements.

use super::case::ClaimCase;
use super::contrast::Contrast;
use super::verdict::Finding;
use crate::numbers::fixed;
use crate::quantity::Quantity;
use crate::scope::Scope;
use crate::significance::{Significance, StatisticalTest};
use crate::stats::Fit;

/// Fits time = c × tests^a × elements^b to one algorithm's runs, and compares the exponents.
pub fn size_drives_time(case: &ClaimCase, factor: f64) -> Finding {
    let scope = &case.comparison.scope;
    let points = logarithms(scope, case.comparison.quantity);
    let Some(fit) = Fit::of(&points) else {
        return Finding::untested("the sizes of its suites and programs do not vary apart");
    };
    let [of_tests, of_elements] = fit.slopes;
    // Where time falls with the elements, it must still grow with the tests.
    let factor = if of_elements > 0.0 { factor } else { 0.0 };
    let estimate = fit.first_less_second(factor);
    let caveat = if scope.algorithm().groups.is_empty() {
        ""
    } else {
        ", with settings that differ by group"
    };
    let contrast = Contrast {
        values: format!(
            "time grows as tests^{} × elements^{}{caveat}",
            fixed(of_tests, 1),
            fixed(of_elements, 1)
        ),
        n: points.len(),
        estimate: Some(estimate),
        unit: (1.0, "in the exponents"),
        significance: estimate.p(0.0).map(|p| Significance {
            test: StatisticalTest::Student,
            p,
            least_p: 0.0,
            effect: estimate.value,
        }),
        is_as_in_2007: !case.claim.paired,
        why_untested: "too few suites",
        ..Contrast::default()
    };
    contrast.is_above_zero()
}

/// The logarithms of the tests, the elements and the time, for each suite and criterion.
fn logarithms(scope: &Scope, time: Quantity) -> Vec<[f64; 3]> {
    let mut points = Vec::new();
    for series in scope.series() {
        let key = series.key;
        let Some(size) = scope.results.size(&key.cell.subject, key.criterion) else {
            continue;
        };
        let tests = scope.by_suite(series, Quantity::Tests);
        for (tests, time) in tests.into_iter().zip(scope.by_suite(series, time)) {
            let point = [tests, Some(size.covered as f64), time];
            let point = point.map(|value| value.unwrap_or_default().ln());
            if point.iter().all(|coordinate| coordinate.is_finite()) {
                points.push(point);
            }
        }
    }
    points
}
