//! The error for a name that forerun does not know.

use std::fmt::{self, Display};

/// A name that is none of the known ones of its sort.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct UnknownName {
    /// What the name stands for, such as `key`.
    pub sort: String,
    /// The name as it was written.
    pub name: String,
    /// The names that are known.
    pub known: Vec<String>,
}

impl UnknownName {
    /// A `name` of this `sort`, which is none of the `known`.
    pub fn new(sort: &str, name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let known = known.into_iter().map(|name| name.as_ref().to_owned());
        Self {
            sort: sort.into(),
            name: name.into(),
            known: known.collect(),
        }
    }
}

impl Display for UnknownName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        const MOST_SHOWN: usize = 40;
        write!(formatter, "unknown {} `{}`, ", self.sort, self.name)?;
        match &self.known[..self.known.len().min(MOST_SHOWN)] {
            [] => write!(formatter, "and there is none"),
            shown => write!(formatter, "expected one of `{}`", shown.join("`, `")),
        }
    }
}
