//! Ranks, in which values that differ by rounding error alone are ties.

/// The most by which two computations of one value differ, as a share of the values' size.
const ROUNDING_ERROR: f64 = 1e-13;

/// The greatest gap that is still a tie, among values of this size and differences of them.
pub fn tolerance<'a>(values: impl IntoIterator<Item = &'a f64>) -> f64 {
    ROUNDING_ERROR
        * values
            .into_iter()
            .fold(1.0, |greatest: f64, value| greatest.max(value.abs()))
}

pub struct Ranks {
    /// From 1. Tied values share their mean.
    pub ranks: Vec<f64>,
    /// The sum of t³ − t over the ties of t values.
    pub ties: f64,
}

impl Ranks {
    pub fn of(values: &[f64], tolerance: f64) -> Self {
        let mut order: Vec<(f64, usize)> = values.iter().copied().zip(0..).collect();
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut ranks = vec![0.0; values.len()];
        let (mut below, mut ties) = (0.0, 0.0);
        for tied in order.chunk_by(|lower, higher| higher.0 - lower.0 <= tolerance) {
            let size = tied.len() as f64;
            for &(_, position) in tied {
                ranks[position] = below + (size + 1.0) / 2.0;
            }
            below += size;
            ties += size.powi(3) - size;
        }
        Self { ranks, ties }
    }
}
