//! Tail areas from statrs, and the quantiles that follow from them.

use statrs::distribution::{
    ChiSquared, Continuous, ContinuousCDF, FisherSnedecor, Normal, StudentsT,
};

const POSITIVE: &str = "degrees of freedom are positive";

pub fn f_tail(f: f64, between: f64, within: f64) -> f64 {
    FisherSnedecor::new(between, within).expect(POSITIVE).sf(f)
}

pub fn chi_squared_tail(statistic: f64, freedom: f64) -> f64 {
    ChiSquared::new(freedom).expect(POSITIVE).sf(statistic)
}

pub fn t_tails(t: f64, freedom: f64) -> f64 {
    2.0 * StudentsT::new(0.0, 1.0, freedom)
        .expect(POSITIVE)
        .sf(t.abs())
}

pub fn normal_tails(z: f64) -> f64 {
    2.0 * Normal::standard().sf(z.abs())
}

/// The chance that the range of `count` standard normal values exceeds `range`.
pub fn range_tail(range: f64, count: usize) -> f64 {
    const STEP: f64 = 0.05;
    let normal = Normal::standard();
    let lowest_at =
        |z: f64| normal.pdf(z) * (normal.cdf(z + range) - normal.cdf(z)).powi(count as i32 - 1);
    1.0 - count as f64
        * STEP
        * (-180..=180)
            .map(|step| lowest_at(f64::from(step) * STEP))
            .sum::<f64>()
}

/// Where a falling `tail` equals `area`. statrs's own inverse drifts at many degrees of freedom.
pub fn quantile(area: f64, tail: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (0.0, 64.0);
    for _ in 0..56 {
        let middle = f64::midpoint(low, high);
        if tail(middle) > area {
            low = middle;
        } else {
            high = middle;
        }
    }
    high
}
