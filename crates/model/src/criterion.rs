//! The kinds of coverage.

use serde::{Deserialize, Serialize};

/// What the elements of a coverage matrix are. It derefs to its name in specs and files.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Criterion {
    /// The subject has no coverage.
    None,
    /// Such as `statement` or `decision`.
    Named(String),
}

impl Criterion {
    /// The name of the criterion that counts unless another is named.
    pub const USUAL: &str = "statement";
}

impl std::ops::Deref for Criterion {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::None => "none",
            Self::Named(name) => name,
        }
    }
}

impl std::fmt::Display for Criterion {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self)
    }
}

impl<T: AsRef<str>> From<T> for Criterion {
    fn from(name: T) -> Self {
        match name.as_ref() {
            "none" => Self::None,
            name => Self::Named(name.into()),
        }
    }
}

impl From<Criterion> for String {
    fn from(criterion: Criterion) -> Self {
        criterion.to_string()
    }
}
