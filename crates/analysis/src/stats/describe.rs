//! Summaries of one sample.

/// The mean. It sums the distances from the first value, so that equal values have exactly that mean.
pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values = values.into_iter();
    let first = values.next()?;
    let (sum, count) = values.fold((0.0, 1.0), |(sum, count), value| {
        (sum + (value - first), count + 1.0)
    });
    Some(first + sum / count)
}

pub fn sum_of_squares(values: &[f64], centre: f64) -> f64 {
    values.iter().map(|value| (value - centre).powi(2)).sum()
}

/// The sample standard deviation.
pub fn deviation(values: &[f64]) -> Option<f64> {
    let squares = sum_of_squares(values, mean(values.iter().copied())?);
    (values.len() > 1).then(|| (squares / (values.len() - 1) as f64).sqrt())
}

/// Rounded to twelve decimals, so that values which differ by rounding error alone are ties.
pub fn settled(value: f64) -> f64 {
    (value * 1e12).round() / 1e12 + 0.0
}

/// The values from the least on.
pub fn sorted(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// The middle of sorted values.
pub fn median(sorted: &[f64]) -> Option<f64> {
    Some(
        sorted
            .get(sorted.len() / 2)?
            .midpoint(sorted[(sorted.len() - 1) / 2]),
    )
}

/// A boxplot as SPSS draws it, from Tukey's hinges.
#[derive(Debug, PartialEq)]
pub struct Boxplot {
    /// The line in the box.
    pub median: f64,
    /// The box's edges: the medians of the lower and the upper half.
    pub hinges: [f64; 2],
    /// The last values within 1.5 box lengths of the box.
    pub whiskers: [f64; 2],
    /// Further out, but within 3 box lengths.
    pub outliers: Vec<f64>,
    /// Beyond 3 box lengths.
    pub extremes: Vec<f64>,
}

impl Boxplot {
    /// `None` without values.
    pub fn of(values: Vec<f64>) -> Option<Self> {
        let values = sorted(values);
        let half = values.len().div_ceil(2);
        let hinges @ [low, high] = [
            median(&values[..half])?,
            median(&values[values.len() - half..])?,
        ];
        let is_within = |value: f64, lengths: f64| {
            settled((low - value).max(value - high) - lengths * (high - low)) <= 0.0
        };
        let (inside, outside): (Vec<f64>, Vec<f64>) =
            values.iter().partition(|&&value| is_within(value, 1.5));
        let (outliers, extremes) = outside.iter().partition(|&&value| is_within(value, 3.0));
        Some(Self {
            median: median(&values)?,
            hinges,
            whiskers: [*inside.first()?, *inside.last()?],
            outliers,
            extremes,
        })
    }
}
