//! Turns a kind's name and settings into an algorithm.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Algorithm;

type Factory = fn(&Value) -> Result<Box<dyn Algorithm>, Invalid>;

/// The kinds that a spec or the command line may name. The default holds forerun's own.
pub struct Registry {
    kinds: Vec<(&'static str, Factory)>,
}

impl Default for Registry {
    fn default() -> Self {
        Self { kinds: Vec::new() }
            .with::<crate::greedy::Greedy>("greedy")
            .with::<crate::additional::Additional>("additional")
            .with::<crate::two_optimal::TwoOptimal>("two-optimal")
            .with::<crate::hill_climbing::HillClimbing>("hill-climbing")
            .with::<crate::genetic::Genetic>("genetic")
            .with::<crate::ratio::Ratio>("ratio")
            .with::<crate::optimal::Optimal>("optimal")
            .with::<crate::baselines::Random>("random")
            .with::<crate::baselines::Original>("original")
            .with::<crate::baselines::Quickest>("quickest")
            .with::<crate::lexicographic::Lexicographic>("lexicographic")
            .with::<crate::adaptive_random::AdaptiveRandom>("adaptive-random")
            .with::<crate::annealing::Annealing>("annealing")
    }
}

impl Registry {
    /// Adds or replaces a kind, whose settings are the fields of `A`.
    pub fn with<A: Algorithm + DeserializeOwned + 'static>(mut self, kind: &'static str) -> Self {
        self.kinds.retain(|&(known, _)| known != kind);
        self.kinds
            .push((kind, |value| Ok(Box::new(settings::<A>(value)?))));
        self
    }

    pub fn kinds(&self) -> impl Iterator<Item = &'static str> {
        self.kinds.iter().map(|&(kind, _)| kind)
    }

    /// The algorithm of this kind, with the settings in the JSON object `settings`.
    pub fn build(&self, kind: &str, settings: &Value) -> Result<Box<dyn Algorithm>, Invalid> {
        let Some((_, factory)) = self.kinds.iter().find(|&&(known, _)| known == kind) else {
            let kinds = self.kinds().collect::<Vec<_>>().join("`, `");
            return Err(Invalid::new(
                "kind",
                format!("unknown kind `{kind}`, expected one of `{kinds}`"),
            ));
        };
        factory(settings)
    }
}

/// Reads an algorithm from its settings, and checks them.
pub fn settings<A: Algorithm + DeserializeOwned>(settings: &Value) -> Result<A, Invalid> {
    let algorithm: A = serde_path_to_error::deserialize(settings).map_err(|error| {
        let key = error
            .path()
            .iter()
            .next()
            .map(ToString::to_string)
            .unwrap_or_default();
        Invalid::new(key, error.inner().to_string())
    })?;
    algorithm.check()?;
    Ok(algorithm)
}

/// A setting that an algorithm cannot work with.
#[derive(Debug)]
pub struct Invalid {
    pub key: String,
    pub message: String,
}

impl Invalid {
    pub fn new(key: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            key: key.into(),
            message: message.into(),
        }
    }

    /// Refuses a `value` outside `range`.
    pub fn unless_within<T: PartialOrd + std::fmt::Display>(
        key: &str,
        value: T,
        range: std::ops::RangeInclusive<T>,
    ) -> Result<(), Self> {
        if range.contains(&value) {
            return Ok(());
        }
        Err(Self::new(
            key,
            format!(
                "`{key}` is {value}, but must be from {} to {}",
                range.start(),
                range.end()
            ),
        ))
    }
}
