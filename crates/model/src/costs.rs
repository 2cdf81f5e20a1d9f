//! Costs as whole ticks, so that every comparison is exact.

/// Whole numbers in the proportions of `costs`, small enough that any fitness over `elements`
/// elements fits 63 bits. Decimals keep every digit that this leaves room for, and a cost above
/// zero stays above zero.
pub(crate) fn ticks(costs: &[f64], elements: usize) -> Vec<u64> {
    assert!(
        costs.iter().all(|cost| cost.is_finite() && *cost >= 0.0),
        "costs are finite and not negative"
    );
    let greatest = costs.iter().copied().fold(0.0, f64::max);
    if greatest == 0.0 {
        return vec![0; costs.len()];
    }
    let room = most_ticks(elements);
    let total_in_greatest: f64 = costs.iter().map(|cost| cost / greatest).sum();
    let shift = (libm::log10(room / total_in_greatest) - libm::log10(greatest)).floor();
    // Shifting the decimal text is exact, where multiplying by a power of ten is not.
    let shifted = |cost: f64| format!("{cost}e{shift}").parse::<f64>().expect("a number");
    let ticks: Vec<u64> = costs
        .iter()
        .map(|&cost| (shifted(cost).round() as u64).max(u64::from(cost > 0.0)))
        .collect();
    let common = ticks.iter().copied().fold(0, greatest_common_divisor);
    ticks.into_iter().map(|tick| tick / common).collect()
}

/// As [`ticks`], by a multiplication with a power of two.
pub(crate) fn rounded_ticks(costs: &[f64], elements: usize) -> Vec<u64> {
    let greatest = costs.iter().copied().fold(0.0, f64::max);
    if costs.iter().all(|&cost| cost == greatest) {
        return vec![u64::from(greatest > 0.0); costs.len()];
    }
    let room = most_ticks(elements) / costs.len() as f64;
    let shift = libm::ilogb(room) - libm::ilogb(greatest) - 1;
    costs
        .iter()
        .map(|&cost| ((libm::scalbn(cost, shift) + 0.5) as u64).max(u64::from(cost > 0.0)))
        .collect()
}

/// Whole numbers in the proportions of `severities`, whose sum is about 2^30 at most.
pub(crate) fn weights(severities: &[f64]) -> Vec<u32> {
    let ticks = ticks(severities, 1 << 31);
    ticks.into_iter().map(|tick| tick as u32).collect()
}

/// The most ticks of a whole suite. Up to 1e15, a float holds every whole number exactly.
fn most_ticks(elements: usize) -> f64 {
    (2f64.powi(61) / elements.max(1) as f64).min(1e15)
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 {
        a
    } else {
        greatest_common_divisor(b, a % b)
    }
}

#[cfg(test)]
mod tests {
    use super::ticks;

    #[test]
    fn decimals_keep_their_exact_proportions() {
        assert_eq!(ticks(&[0.1, 0.3, 0.0, 1.15], 10), [2, 6, 0, 23]);
        assert_eq!(ticks(&[7.0, 7.0], 10), [1, 1]);
        assert_eq!(ticks(&[1e-320, 2e-320], 10), [1, 2]);
    }

    #[test]
    fn extreme_ranges_neither_overflow_nor_vanish() {
        let ticks = ticks(&[1e308, 1e308, 1e-300], 20_000_000);
        assert_eq!(ticks[2], 1);
        assert!(ticks.iter().sum::<u64>() < (1 << 62) / 20_000_000);
    }
}
