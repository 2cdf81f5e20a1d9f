//! The columns that together say which test a row is about, and the names that they give.

use std::cmp::Reverse;
use std::collections::HashMap;

use forerun_model::is_source_file;
use forerun_wording::quoted;

use super::headings::{Role, is_one_of, words_of};
use super::row::Row;
use crate::error::{Problem, ambiguous};
use crate::known_names::{KnownNames, sample};
use crate::spelling::holds;

/// A part of a test's name, which decides what joins it to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Scope,
    Folder,
    File,
    Package,
    Class,
    Name,
}

/// The outermost is first. A heading may also have `test` before these words, and `name`, `path` or `id` after them.
const SCOPES: [(Part, &[&str]); 8] = [
    (Part::Scope, &["module", "assembly", "binary", "crate"]),
    (Part::Scope, &["parentsuite"]),
    (Part::Scope, &["suite"]),
    (Part::Scope, &["subsuite", "describe"]),
    (Part::Folder, &["folder", "directory", "dir", "path"]),
    (Part::File, &["file", "specfile", "sourcefile"]),
    (Part::Package, &["package", "pkg", "namespace"]),
    (Part::Class, &["class", "fixture"]),
];
const METHODS: [&str; 5] = ["method", "function", "func", "title", "scenario"];
const BETWEEN_CELLS: char = '\u{1F}';

pub struct TestColumns {
    /// There is at least one.
    parts: Vec<(Part, usize)>,
}

/// Which of the parts make up the names, as a bit for each.
type Choice = u32;

fn is_headed(heading: &[u8], nouns: &[&str]) -> bool {
    let whole = words_of(heading).concat();
    let noun = whole.strip_prefix("test").unwrap_or(&whole);
    let bare = ["name", "path", "id", ""].map(|ending| noun.strip_suffix(ending));
    bare.into_iter().flatten().any(|bare| nouns.contains(&bare))
}

impl TestColumns {
    pub fn only(column: usize) -> Self {
        Self {
            parts: vec![(Part::Name, column)],
        }
    }

    /// The tests' own names are in `otherwise`, if no heading says where they are.
    pub fn of(header: &Row, otherwise: Option<usize>) -> Option<Self> {
        let columns = || 0..header.width();
        let mut parts = Vec::new();
        for (part, nouns) in SCOPES {
            // A database may give a suite a new id in each build, so its name is better.
            let is_id = |&column: &usize| words_of(header.cell(column)).concat().ends_with("id");
            let headed = columns().filter(|&column| is_headed(header.cell(column), nouns));
            let column = headed.min_by_key(is_id);
            parts.extend(column.map(|column| (part, column)));
        }
        let is_free = |column: &usize| parts.iter().all(|(_, taken)| taken != column);
        // The lower, the more surely a column has the names.
        let rank = |column: usize| match (header.cell(column), Role::of(header.cell(column))) {
            // Beside a class, this is the number of its tests.
            (heading, _) if !parts.is_empty() && is_one_of(heading, &["tests"]) => None,
            (heading, _) if is_one_of(heading, &["test", "testname"]) => Some(0),
            (_, Role::Test) => Some(1),
            (heading, _) if is_one_of(heading, &["name"]) => Some(2),
            (heading, _) if !parts.is_empty() && is_headed(heading, &METHODS) => Some(3),
            (_, Role::Name) => Some(4),
            _ => (Some(column) == otherwise).then_some(5),
        };
        let ranked = columns()
            .filter(is_free)
            .filter_map(|column| Some((rank(column)?, column)));
        let name = ranked.min().map(|(_, column)| (Part::Name, column));
        parts.extend(name);
        (!parts.is_empty()).then_some(Self { parts })
    }

    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.parts.iter().map(|(_, column)| *column)
    }

    /// Sets `identity` to the row's cells in these columns. It is empty if the innermost is.
    pub fn identify(&self, row: &Row, identity: &mut Vec<u8>) {
        identity.clear();
        for column in self.columns() {
            identity.extend_from_slice(row.cell(column));
            identity.push(BETWEEN_CELLS as u8);
        }
        identity.pop();
        if identity.last() == Some(&(BETWEEN_CELLS as u8)) {
            identity.clear();
        }
    }

    /// A name for each identity, made of the columns that give most of the `known` tests, and
    /// otherwise of all. Where those tests are whole classes or files, rows share a name.
    pub fn names(&self, identities: &[String], known: &[String]) -> Result<Vec<String>, Problem> {
        let known = KnownNames::new(known);
        let name = |identity: &String, choice: Choice| {
            let name = self.name(identity, choice);
            known.class_around(&name).map_or(name, str::to_owned)
        };
        let all: Choice = (1 << self.parts.len()) - 1;
        let fit = |&choice: &Choice| {
            let names = sample(identities).map(|identity| name(identity, choice));
            Reverse(known.fit(names).0)
        };
        let choices = (1..=all).rev().filter(|_| !known.is_empty());
        let choice = choices.min_by_key(fit).unwrap_or(all);
        let names: Vec<String> = identities.iter().map(|it| name(it, choice)).collect();
        let has_innermost = choice > all / 2;
        if choice != all && has_innermost {
            self.check_apart(identities, &names, all)?;
        }
        Ok(names)
    }

    fn name(&self, identity: &str, choice: Choice) -> String {
        let cells: Vec<&str> = identity.splitn(self.parts.len(), BETWEEN_CELLS).collect();
        let (mut name, mut inner) = (String::new(), Part::Name);
        for (at, &cell) in cells.iter().enumerate().rev() {
            let part = self.parts[at].0;
            if choice & (1 << at) == 0 || cell.is_empty() || holds(&name, cell) {
                continue;
            }
            let glue = match (part, inner) {
                _ if name.is_empty() => "",
                _ if part == Part::File || is_source_file(cell) => "::",
                (Part::Folder, Part::File) => "/",
                (_, Part::Name) => "#",
                (Part::Package, Part::Class) => ".",
                _ => "::",
            };
            (name, inner) = (format!("{cell}{glue}{name}"), part);
        }
        if name.is_empty() {
            cells[cells.len() - 1].to_owned()
        } else {
            name
        }
    }

    fn check_apart(
        &self,
        identities: &[String],
        names: &[String],
        all: Choice,
    ) -> Result<(), Problem> {
        fn scopes(identity: &str) -> Option<&str> {
            Some(identity.rsplit_once(BETWEEN_CELLS)?.0)
        }
        let mut firsts: HashMap<&String, &String> = HashMap::new();
        for (identity, name) in identities.iter().zip(names) {
            let first = *firsts.entry(name).or_insert(identity);
            if scopes(first) != scopes(identity) {
                return Err(ambiguous!(
                    "has both {} and {}, and the coverage would call each {}: name them in full \
                     there, or remove the column that tells them apart",
                    quoted(self.name(first, all)),
                    quoted(self.name(identity, all)),
                    quoted(name)
                ));
            }
        }
        Ok(())
    }
}
