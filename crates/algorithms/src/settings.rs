//! Refusals of an algorithm's settings.

use forerun_deserializer::Mistake;
use forerun_wording::UnknownName;

/// A setting that an algorithm cannot work with.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Invalid {
    /// The setting.
    pub key: String,
    /// What is wrong with it.
    pub message: String,
    /// The name that is not known, if that is what is wrong.
    pub unknown: Option<Box<UnknownName>>,
}

impl Invalid {
    /// A refusal of the setting `key`.
    pub fn new(key: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            key: key.into(),
            message: message.into(),
            unknown: None,
        }
    }

    pub(crate) fn of(key: &str, mistake: Mistake) -> Self {
        let mut invalid = Self::new(key, mistake.to_string());
        if let Mistake::Unknown(unknown) = mistake {
            invalid.unknown = Some(unknown.into());
        }
        invalid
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
