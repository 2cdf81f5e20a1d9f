//! The room that a figure has in a paper, and how its content is dealt out to pages.

use forerun_questions::Width;

/// In units of 1/300 inch.
#[derive(Clone, Copy)]
pub struct Sheet {
    pub width: f64,
    /// The most, which leaves room for a caption.
    pub height: f64,
}

impl Sheet {
    /// Each is that of the narrowest usual class, so that a paper never has to shrink a figure.
    pub fn of(width: Width) -> Self {
        let (width, height) = match width {
            // A column has 229.5 pt in `article`, 241 pt in acmart and 252 pt in IEEEtran.
            Width::Column => (950.0, 2050.0),
            // The text has 506 by 626 pt in acmart's sigconf, and more in IEEEtran.
            Width::Page => (2100.0, 2350.0),
            // It has 396 by 574 pt in acmart's acmsmall.
            Width::NarrowPage => (1640.0, 2050.0),
        };
        Self { width, height }
    }

    /// The most that a column of labels takes.
    pub fn most_margin(self) -> f64 {
        f64::max(0.3 * self.width, 440.0)
    }
}

/// The fewest chunks of about one size that all fit. A single item is taken to fit.
pub fn even_chunks<T>(items: &[T], fits: impl Fn(&[T]) -> bool) -> std::slice::Chunks<'_, T> {
    let mut sizes = (1..items.len()).map(|chunks| items.len().div_ceil(chunks));
    let size = sizes.find(|&size| items.chunks(size).all(&fits));
    items.chunks(size.unwrap_or(1))
}

pub fn greatest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, f64::max)
}
