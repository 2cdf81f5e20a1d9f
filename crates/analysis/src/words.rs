//! Numbers and names, as people read them.

use forerun_model::Metric;
use forerun_store::design::Place;

use crate::scope::{FAMILY, value_of};

pub const NONE: &str = "–";

/// A fraction in percent, with two decimals.
pub fn percent(fraction: f64) -> String {
    fixed(100.0 * fraction, 2)
}

/// With a true minus sign, which a value that rounds to zero does not get.
pub fn fixed(value: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", value.abs());
    if value < 0.0 && digits.contains(|digit| ('1'..='9').contains(&digit)) {
        format!("−{digits}")
    } else {
        digits
    }
}

/// At least three significant digits.
pub fn significant(value: f64) -> String {
    if value.abs() >= 1000.0 || value == 0.0 {
        return count(value);
    }
    fixed(
        value,
        (2 - value.abs().log10().floor() as i32).clamp(0, 9) as usize,
    )
}

/// Rounded to a whole number, with its thousands set apart.
pub fn count(value: f64) -> String {
    let mut digits = format!("{:.0}", value.abs());
    (1..digits.len())
        .rev()
        .skip(2)
        .step_by(3)
        .for_each(|position| digits.insert(position, ','));
    if value <= -0.5 {
        format!("−{digits}")
    } else {
        digits
    }
}

pub fn p_value(p: f64) -> String {
    if p < 0.001 {
        "< 0.001".into()
    } else {
        fixed(p, 3)
    }
}

fn metric(value: &str) -> Option<Metric> {
    Metric::ALL
        .into_iter()
        .find(|metric| metric.name() == value)
}

/// A score is shown in percent, and more of it is better. Time and evaluations are neither.
pub fn is_score(value: &str) -> bool {
    metric(value).is_some()
}

pub fn value_label(value: &str, criterion: Option<&str>) -> &'static str {
    metric(value).map_or(
        if value == "seconds" {
            "CPU time"
        } else {
            "Evaluations"
        },
        |metric| metric.label(criterion),
    )
}

/// What a value is multiplied by for people, and the unit that it then has.
pub fn unit(value: &str) -> (f64, &'static str) {
    match value {
        "seconds" => (1000.0, "ms"),
        "evaluations" => (1.0, ""),
        _ => (100.0, "%"),
    }
}

pub fn amount(value: &str, amount: f64) -> String {
    match unit(value) {
        (_, "%") => format!("{}%", percent(amount)),
        (factor, unit) => format!("{} {unit}", significant(factor * amount))
            .trim_end()
            .into(),
    }
}

pub fn dimension_name(dimension: &str) -> &str {
    match dimension {
        "requirement_factor" => "Fr",
        "coverage_factor" => "Fc",
        other => other,
    }
}

pub fn dimension_value(place: Place, dimension: &str) -> String {
    let value = value_of(place, dimension);
    match dimension {
        _ if value.is_empty() => String::new(),
        "subject" | "group" | "criterion" => value.into(),
        "algorithm" => place.algorithm.label.clone(),
        "suites" | FAMILY if place.cell.count == 1 => format!("{value} suite"),
        "suites" | FAMILY => format!("{value} suites"),
        "tests" | "costs" => format!("{value} {dimension}"),
        factor => format!("{} {value}", dimension_name(factor)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!(
            [count(999.4), count(76500.0), count(1234567.0)],
            ["999", "76,500", "1,234,567"]
        );
        assert_eq!(
            [
                significant(0.012345),
                significant(-12.345),
                significant(0.0)
            ],
            ["0.0123", "−12.3", "0"]
        );
        assert_eq!(
            [fixed(-0.0001, 2), p_value(0.0004), p_value(0.05)],
            ["0.00", "< 0.001", "0.050"]
        );
    }
}
