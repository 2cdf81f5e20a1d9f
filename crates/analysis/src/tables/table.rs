//! A table in two forms: flat records for programs, and captioned parts for people.

use forerun_store::rows;
use indexmap::IndexMap;
use serde::Serialize;

use crate::scope::{FAMILY, Scope};
use crate::words;

#[derive(Clone, Serialize)]
pub struct Field {
    #[serde(skip)]
    pub stored: String,
    pub shown: String,
    pub is_number: bool,
}

impl Field {
    pub fn text(text: &str) -> Self {
        Self::named(text, text)
    }

    /// A name for programs, which people know by a label.
    pub fn named(name: &str, label: &str) -> Self {
        Self {
            stored: rows::text(name),
            shown: label.into(),
            is_number: false,
        }
    }

    pub fn algorithm(scope: &Scope) -> Self {
        Self::named(&scope.algorithm().name, &scope.algorithm().label)
    }

    pub fn number(value: impl Into<Option<f64>>, show: impl Fn(f64) -> String) -> Self {
        let value = value.into().filter(|value| value.is_finite());
        Self {
            stored: rows::number(value),
            shown: value.map_or(words::NONE.into(), show),
            is_number: true,
        }
    }

    pub fn count(count: usize) -> Self {
        Self::number(count as f64, words::count)
    }

    pub fn percent(fraction: impl Into<Option<f64>>) -> Self {
        Self::number(fraction, words::percent)
    }

    /// A difference of scores, which needs a further decimal.
    pub fn points(fraction: impl Into<Option<f64>>) -> Self {
        Self::number(fraction, |fraction| words::fixed(100.0 * fraction, 3))
    }

    pub fn p(p: f64) -> Self {
        Self::number(p, words::p_value)
    }
}

#[derive(Serialize)]
pub struct Part {
    pub caption: String,
    pub headings: Vec<String>,
    pub rows: Vec<Vec<Field>>,
}

pub struct Table {
    pub name: &'static str,
    pub title: &'static str,
    pub note: String,
    /// The header of the CSV file.
    pub columns: &'static str,
    pub records: Vec<Vec<String>>,
    pub parts: IndexMap<(String, Vec<String>), Part>,
}

impl Table {
    pub fn new(name: &'static str, title: &'static str, columns: &'static str, note: &str) -> Self {
        Self {
            name,
            title,
            note: note.into(),
            columns,
            records: Vec::new(),
            parts: IndexMap::new(),
        }
    }

    /// Adds a row for programs.
    pub fn record(&mut self, keys: &[&str], fields: &[Field]) {
        let stored = fields.iter().map(|field| field.stored.clone());
        self.records.push(
            keys.iter()
                .map(|key| rows::text(key))
                .chain(stored)
                .collect(),
        );
    }

    /// Adds a row for people, to the part with this caption and these headings.
    pub fn show(&mut self, caption: String, headings: &[&str], row: Vec<Field>) {
        let headings: Vec<String> = headings.iter().map(|&heading| heading.into()).collect();
        let part = self.parts.entry((caption.clone(), headings.clone()));
        part.or_insert(Part {
            caption,
            headings,
            rows: Vec::new(),
        })
        .rows
        .push(row);
    }

    /// Shows a row about one group and `suites` value. The cells of a sweep share a part.
    pub fn show_in(&mut self, scope: &Scope, value: &str, headings: &[&str], row: &[Field]) {
        let caption = format!(
            "{}: {}",
            scope.title(&["group", FAMILY]),
            scope.label(value)
        );
        match swept(scope) {
            Some(cell) => self.show(
                caption,
                &[&["Cell"], headings].concat(),
                [&[Field::text(&cell)], row].concat(),
            ),
            None => self.show(caption, headings, row.into()),
        }
    }

    /// Adds a row about one group, `suites` value and metric, in both forms.
    pub fn add(&mut self, scope: &Scope, metric: &str, headings: &[&str], row: &[Field]) {
        self.record(&[&scope.cell().group, &scope.cell().suites, metric], row);
        self.show_in(scope, metric, headings, row);
    }
}

/// The factors of a sweep's cell, for people.
fn swept(scope: &Scope) -> Option<String> {
    let cell = scope.cell();
    let is_swept = |factor: &&str| {
        ["[", " "]
            .iter()
            .any(|before| cell.suites.contains(&format!("{before}{factor}=")))
    };
    let factors: Vec<&str> = cell
        .factors
        .keys()
        .map(String::as_str)
        .filter(is_swept)
        .collect();
    (cell.suites != cell.family).then(|| scope.title(&factors))
}

/// A `suites` value, for people.
pub fn suites_label(scope: &Scope) -> String {
    let family = &scope.cell().family;
    swept(scope).map_or(family.clone(), |cell| format!("{family}, {cell}"))
}
