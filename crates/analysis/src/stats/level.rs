//! The level of significance, and how several tests share it.

/// The level of every test, and one minus that of most intervals.
pub const ALPHA: f64 = 0.05;

/// Holm's correction of a family of p values.
pub fn holm(ps: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..ps.len()).collect();
    order.sort_by(|&a, &b| ps[a].total_cmp(&ps[b]));
    let mut corrected = vec![0.0; ps.len()];
    let mut highest = 0f64;
    for (smaller, position) in order.into_iter().enumerate() {
        highest = highest.max(ps[position] * (ps.len() - smaller) as f64);
        corrected[position] = highest.min(1.0);
    }
    corrected
}
