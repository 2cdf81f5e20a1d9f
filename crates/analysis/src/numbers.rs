//! Numbers, as people read them.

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
    for position in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(position, ',');
    }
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

/// With its order of magnitude where it is tiny.
pub fn exact_p(p: f64) -> String {
    if p < 0.001 {
        format!("{:.0e}", p.max(1e-300))
    } else {
        fixed(p, 3)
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
