//! How much of a paper's page a figure or a table may take.

use serde::{Deserialize, Serialize};

/// The room that a figure or a table gets in a paper.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Width {
    /// One of two columns.
    Column,
    /// Both columns.
    Page,
    /// The page of a journal that has one column.
    NarrowPage,
}

/// A table of the report that is meant for a paper.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PaperTable {
    /// One of [`TABLES`].
    pub name: String,
    /// Its room, if not the spec's.
    pub width: Option<Width>,
}

/// The name of every table that a report can have.
pub const TABLES: [&str; 21] = [
    "across-subjects",
    "anova",
    "by-subject",
    "claims",
    "evidence",
    "friedman",
    "fronts",
    "intervals",
    "landscape",
    "letters",
    "lsd",
    "means",
    "not-different",
    "optimality",
    "paired",
    "published",
    "ranking",
    "subjects",
    "summary",
    "timing",
    "variants",
];
