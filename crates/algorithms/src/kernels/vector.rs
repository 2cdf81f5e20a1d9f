//! The vector instructions that the kernels use, chosen at run time.

use fearless_simd::Level;

/// A set of vector instructions that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct Vectors(pub(super) Level);

impl Vectors {
    /// The fastest set.
    pub fn widest() -> Self {
        Self(Level::new())
    }

    /// Every set that this processor has, the widest last.
    pub fn available() -> impl Iterator<Item = Self> {
        let widest = Level::new();
        let mut levels = vec![Level::baseline()];
        #[cfg(target_arch = "x86_64")]
        levels.extend(
            [
                widest.as_sse4_2().map(Level::Sse4_2),
                widest.as_avx2().map(Level::Avx2),
            ]
            .into_iter()
            .flatten(),
        );
        levels.push(widest);
        levels.dedup_by_key(|level| std::mem::discriminant(level));
        levels.into_iter().map(Self)
    }
}

impl std::fmt::Display for Vectors {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(
            format!("{:?}", self.0)
                .split('(')
                .next()
                .unwrap_or_default(),
        )
    }
}
