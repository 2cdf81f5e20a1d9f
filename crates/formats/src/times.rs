//! Measured times, which may be missing or rounded to zero.

/// The sum of those that are known.
pub fn sum_of_times(one: Option<f64>, other: Option<f64>) -> Option<f64> {
    let known = one.into_iter().chain(other);
    known.reduce(|one, other| (one + other).min(f64::MAX))
}

/// Half the resolution that the `times` show, in seconds. That is the greatest power of ten, up to
/// a second, that divides them all. The digits that are printed do not show it: Go prints six
/// decimals, and rounds to 10 ms.
pub fn time_of_a_zero(times: impl IntoIterator<Item = f64>) -> f64 {
    /// Most runners count milliseconds.
    const USUAL_STEPS: f64 = 1e3;
    let above_zero = times.into_iter().filter(|&time| time > 0.0);
    let steps = above_zero.map(steps_per_second).reduce(f64::max);
    0.5 / steps.unwrap_or(USUAL_STEPS)
}

fn steps_per_second(time: f64) -> f64 {
    const NANOSECONDS: f64 = 1e9;
    let mut steps = 1.0;
    while steps < NANOSECONDS && !is_whole(time * steps) {
        steps *= 10.0;
    }
    steps
}

/// Exports have sums such as 0.006999999999999999.
fn is_whole(number: f64) -> bool {
    number > 0.5 && (number - number.round()).abs() < 1e-6
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_values_show_the_resolution() {
        for (times, expected) in [
            (&[0.0, 0.19, 0.01][..], 0.005),
            (&[0.0, 0.006999999999999999, 2.0], 0.0005),
            (&[0.0, 30.0, 200.0], 0.5),
            (&[1.0, 2e-7], 5e-8),
            (&[0.001, 0.10000000149], 0.0005),
            (&[0.0], 0.0005),
        ] {
            assert_eq!(super::time_of_a_zero(times.iter().copied()), expected);
        }
    }
}
