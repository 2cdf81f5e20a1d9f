//! A table in two forms: flat records for programs, and captioned parts for people.

use forerun_questions::TABLES;
use forerun_store::csv_text::CsvText;
use forerun_store::dimension::Dimension;
use indexmap::IndexMap;

use super::field::{Field, Shown};
use crate::comparison::Comparison;
use crate::quantity::Quantity;
use crate::samples::Observation;
use crate::scope::Scope;
use crate::series::POPULATION;

/// The most rows of a table for people. Its CSV file has them all.
const MOST_SHOWN: usize = 5000;
/// A long CSV file is kept in pieces of about this size, so that it is never copied to grow.
const PIECE_BYTES: usize = 1 << 20;
/// The most columns of algorithms that fit across a page.
const MOST_ACROSS: usize = 5;

pub struct TablePart {
    pub caption: String,
    pub headings: Vec<String>,
    pub rows: Vec<Vec<Shown>>,
    /// How many of the first columns say what a row is about.
    pub keys: usize,
}

impl TablePart {
    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row[column].is_number)
    }
}

pub struct Table {
    pub name: &'static str,
    pub title: &'static str,
    pub note: String,
    /// How many rows the CSV file has.
    pub records: usize,
    pub parts: IndexMap<(String, Vec<String>), TablePart>,
    /// How many rows there are for people, those past the limit included.
    pub rows: usize,
    pieces: Vec<Vec<u8>>,
    csv: CsvText,
}

impl Table {
    /// `columns` is the header of the CSV file.
    pub fn new(name: &'static str, title: &'static str, columns: &str, note: &str) -> Self {
        debug_assert!(TABLES.contains(&name), "a spec cannot name {name}");
        let pieces = vec![format!("{columns}\n").into()];
        Self {
            name,
            title,
            note: note.into(),
            records: 0,
            parts: IndexMap::new(),
            rows: 0,
            pieces,
            csv: CsvText::default(),
        }
    }

    /// Adds a row for programs.
    pub fn record(&mut self, keys: &[&str], fields: &[Field]) {
        self.csv.texts(keys);
        for field in fields {
            field.write(&mut self.csv);
        }
        self.csv.end_row();
        self.records += 1;
        if self.csv.size() > PIECE_BYTES {
            let mut piece = std::mem::take(&mut self.csv).into_bytes();
            piece.shrink_to_fit();
            self.pieces.push(piece);
        }
    }

    pub fn into_csv(mut self) -> Vec<Vec<u8>> {
        self.pieces.push(self.csv.into_bytes());
        self.pieces
    }

    /// Whether people get only its first rows.
    pub fn is_cut(&self) -> bool {
        self.rows > MOST_SHOWN
    }

    /// Adds a row for people, to the part with this caption and these headings.
    pub fn show(&mut self, caption: &str, headings: &[&str], row: impl IntoIterator<Item = Shown>) {
        let row = Vec::from_iter(row);
        let keys = row.iter().take_while(|cell| !cell.is_number).count();
        self.show_with_keys(caption, headings, row, keys);
    }

    fn show_with_keys(&mut self, caption: &str, headings: &[&str], row: Vec<Shown>, keys: usize) {
        self.rows += 1;
        if self.is_cut() {
            return;
        }
        let headings: Vec<String> = headings.iter().map(|&heading| heading.into()).collect();
        let part = self.parts.entry((caption.into(), headings.clone()));
        part.or_insert_with(|| TablePart {
            caption: caption.into(),
            headings,
            rows: Vec::new(),
            keys,
        })
        .rows
        .push(row);
    }

    pub fn show_fields(&mut self, caption: &str, headings: &[&str], row: &[Field]) {
        self.show(caption, headings, row.iter().map(|field| field.shown()));
    }

    /// Shows a row about one `suites` value. The cells of a sweep share a part.
    pub fn show_in(&mut self, topic: &Topic, headings: &[&str], row: &[Field]) {
        match &topic.swept {
            Some(cell) if !self.is_cut() => self.show_fields(
                &topic.caption,
                &[&["Cell"], headings].concat(),
                &[&[Field::text(cell)], row].concat(),
            ),
            _ => self.show_fields(&topic.caption, headings, row),
        }
    }

    /// Shows a row for one subject, with a cell for each algorithm. A wide row is split up.
    pub fn show_across(&mut self, caption: &str, comparison: &Comparison, cells: &[Shown]) {
        let (scope, algorithms) = (&comparison.scope, comparison.algorithms.chunks(MOST_ACROSS));
        let mut keys = vec![("Subject", Field::text(&scope.cell().subject).shown())];
        // A column that never differs would only take room.
        let mut all_cells = scope.design().cells.iter();
        if all_cells.any(|cell| cell.suites != scope.cell().suites) {
            keys.push(("Suites", Field::text(&suites_label(scope)).shown()));
        }
        for (algorithms, cells) in algorithms.zip(cells.chunks(MOST_ACROSS)) {
            let (mut headings, mut row): (Vec<_>, Vec<_>) = keys.iter().cloned().unzip();
            headings.extend(algorithms.iter().map(|one| one.algorithm().label.as_str()));
            row.extend_from_slice(cells);
            self.show_with_keys(caption, &headings, row, keys.len());
        }
    }

    /// Adds a row about one comparison, in both forms.
    pub fn add(&mut self, topic: &Topic, headings: &[&str], row: &[Field]) {
        self.record(&topic.keys, row);
        self.show_in(topic, headings, row);
    }
}

/// What the rows of one comparison are about.
pub struct Topic<'a> {
    /// The group or subject, the `suites` value and the metric.
    pub keys: [&'a str; 3],
    caption: String,
    swept: Option<String>,
}

impl<'a> Topic<'a> {
    pub fn new(scope: &Scope<'a>, whose: Dimension, quantity: Quantity) -> Self {
        Self {
            keys: [
                scope.first().value(whose),
                &scope.cell().suites,
                quantity.name(),
            ],
            caption: format!(
                "{}: {}",
                scope.title(&[whose, Dimension::SuitesFamily]),
                scope.label(quantity)
            ),
            swept: swept(scope),
        }
    }

    /// Of a comparison within a group, or across subjects.
    pub fn of(comparison: &Comparison<'a>) -> Self {
        let whose = if comparison.observation == Observation::Subject {
            POPULATION
        } else {
            Dimension::Group
        };
        Self::new(&comparison.scope, whose, comparison.quantity)
    }
}

/// The factors of a sweep's cell, for people.
fn swept(scope: &Scope) -> Option<String> {
    let cell = scope.cell();
    let is_swept = |factor: &&String| {
        ["[", " "]
            .iter()
            .any(|before| cell.suites.contains(&format!("{before}{factor}=")))
    };
    let factors: Vec<Dimension> = cell
        .factors
        .keys()
        .filter(is_swept)
        .map(|factor| Dimension::Factor(factor))
        .collect();
    (cell.suites != cell.family).then(|| scope.title(&factors))
}

/// A `suites` value, for people.
pub fn suites_label(scope: &Scope) -> String {
    let family = &scope.cell().family;
    swept(scope).map_or(family.clone(), |cell| format!("{family}, {cell}"))
}
