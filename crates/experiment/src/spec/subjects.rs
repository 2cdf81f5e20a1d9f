//! The `[[subject]]` tables.

use std::path::{Path, PathBuf};

use forerun_formats::{
    Format, ReadError, SubjectFiles, find_coverage, find_faults, find_table, find_text,
    is_mutation_run,
};
use forerun_model::{Criterion, Goal};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::document::{Node, Result};
use super::suites::{Family, MethodName};

/// Every key is here, so that an unknown one is refused. Those with an underscore are read from
/// their nodes, so that a mistake in them has its line.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenSubject {
    #[serde(rename = "name")]
    _name: String,
    #[serde(rename = "each")]
    _each: IgnoredAny,
    #[serde(rename = "path")]
    _path: IgnoredAny,
    #[serde(rename = "costs")]
    _costs: IgnoredAny,
    #[serde(rename = "faults")]
    _faults: String,
    #[serde(rename = "severities")]
    _severities: String,
    #[serde(rename = "failed_before")]
    _failed_before: String,
    #[serde(rename = "history")]
    _history: IgnoredAny,
    #[serde(rename = "changes")]
    _changes: IgnoredAny,
    #[serde(rename = "text")]
    _text: String,
    #[serde(rename = "features")]
    _features: IgnoredAny,
    history_features: Vec<String>,
    #[serde(rename = "group")]
    _group: String,
    suites: Option<Vec<String>>,
    criteria: Option<Vec<String>>,
    format: Option<Format>,
    faults_format: Option<Format>,
    roots: Vec<String>,
    allow_disjoint: bool,
    unit_costs: bool,
    note: String,
}

pub struct SubjectTable<'a> {
    pub table: Node<'a>,
    pub name: String,
    pub group: String,
    pub note: String,
    /// Those under which its suites are ordered.
    pub criteria: Vec<Criterion>,
    pub families: Vec<&'a Family<'a>>,
    pub files: SubjectFiles,
    /// Whether every test costs 1, if no costs are known.
    pub unit_costs: bool,
    /// Where files are looked for that the table does not name.
    folder: Option<PathBuf>,
}

type Finder = fn(&Path) -> std::result::Result<Option<PathBuf>, ReadError>;

impl<'a> SubjectTable<'a> {
    pub fn read(table: Node<'a>, root: &Node<'a>, families: &'a [Family<'a>]) -> Result<Self> {
        let written: WrittenSubject = table.parse()?;
        table.ensure(table.get("name").is_given(), "missing key `name`")?;
        let name = table.get("name").name_or("")?;
        let families = chosen_families(&table, written.suites.as_deref(), families)?;
        let is_replayed = |family: &&Family| family.method() == MethodName::Replay;

        let is_given = |key: &str| table.get(key).is_given();
        let names_data = ["path", "history", "text"].into_iter().any(is_given);
        let main_key = if families.iter().all(is_replayed) {
            "history"
        } else {
            "path"
        };
        // A match of `each` is the subject's main data, unless the table has another use for it.
        let uses_match = !(is_given(main_key) || names_data && names_all_of_match(&table)?);
        let or_each = |key: &str| {
            table.get(if key == main_key && uses_match {
                "each"
            } else {
                key
            })
        };
        let path = or_each("path");
        table.ensure(
            names_data || is_given("each") || is_given("costs"),
            "missing key `path`: a subject has coverage in `path`, or a `history`, `text` or `costs`",
        )?;

        let mut criteria = if written.criteria.is_some() {
            &table
        } else {
            root
        }
        .get("criteria")
        .distinct_names()?;
        if criteria.is_empty() {
            criteria.insert(Criterion::USUAL.into(), path.clone());
        }
        let scored = if path.is_given() {
            criteria.keys().map(Criterion::from).collect()
        } else {
            vec![Criterion::None]
        };
        for family in &families {
            if let Some(adequacy) = family.adequacy() {
                table.ensure(
                    path.is_given(),
                    format!(
                        "the suites `{}` are drawn by coverage: give this subject a `path`",
                        family.name
                    ),
                )?;
                criteria.insert(adequacy.into(), family.table.get("adequacy"));
            }
        }
        for (objective, node) in root.get("objectives").distinct_names()? {
            if let Goal::Criterion(criterion) = objective.into() {
                criteria.entry(criterion).or_insert(node);
            }
        }
        let mut coverage = Vec::new();
        for (criterion, named) in criteria.iter().filter(|_| path.is_given()) {
            coverage.push((criterion.into(), coverage_paths(&path, criterion, named)?));
        }
        let folder = coverage.first().map(|(_, paths)| paths[0].clone());
        let folder = folder.filter(|folder| path.value.is_string() && folder.is_dir());
        let files = SubjectFiles {
            coverage,
            costs: table.get("costs").paths()?,
            faults: table.get("faults").paths()?.pop(),
            severities: table.get("severities").paths()?.pop(),
            failed_before: table.get("failed_before").paths()?.pop(),
            text: table.get("text").paths()?.pop(),
            history: or_each("history").paths()?,
            features: table.get("features").paths()?,
            history_features: written.history_features,
            format: written.format,
            faults_format: written.faults_format,
            roots: written.roots,
            allow_disjoint: written.allow_disjoint,
            ..SubjectFiles::default()
        };
        table.get("history_features").ensure(
            files.history_features.is_empty() || !files.history.is_empty(),
            "these are columns of a history: name one with `history`",
        )?;
        let group = table.get("group").name_or(&name)?;
        let mut subject = Self {
            table,
            name,
            group,
            note: written.note,
            criteria: scored,
            families,
            files,
            unit_costs: written.unit_costs,
            folder,
        };
        subject.find_costs_and_changes()?;
        if subject.files.severities.is_some() {
            subject.table.get("severities").ensure(
                !subject.is_only_replayed(),
                "a replay's faults are its failing tests, and have no severities",
            )?;
            subject.find_faults("severities")?;
        }
        Ok(subject)
    }

    fn has_method(&self, method: MethodName) -> bool {
        self.families.iter().any(|family| family.method() == method)
    }

    fn beside(&self, find: Finder) -> Result<Option<PathBuf>> {
        let found = self.folder.as_deref().map_or(Ok(None), find);
        found.map_err(|error| self.table.get("path").error(error))
    }

    fn find_costs_and_changes(&mut self) -> Result<()> {
        if self.files.costs.is_empty() {
            self.files
                .costs
                .extend(self.beside(|folder| find_table(folder, "costs"))?);
        }
        let mut changes = self.table.get("changes").paths()?;
        if self.has_method(MethodName::Changes) {
            self.table.get("changes").ensure(
                changes.len() < 2,
                "the changes of faults are one file or folder",
            )?;
            // A mutation run has its changes where it has its faults.
            let mutation_run = self
                .files
                .faults
                .clone()
                .filter(|path| is_mutation_run(path));
            self.files.fault_changes = changes.pop().or(mutation_run).map_or_else(
                || self.beside(|folder| find_table(folder, "changes")),
                |path| Ok(Some(path)),
            )?;
            self.table.ensure(
                self.files.fault_changes.is_some(),
                "the method `changes` needs changes: put changes.csv in this subject's folder, or name a file with `changes`",
            )?;
            self.find_faults("changes")?;
        }
        if self.has_method(MethodName::Replay) {
            self.table.ensure(!self.files.history.is_empty(), "the method `replay` needs a history: name one with `history`, or choose other `suites`")?;
            self.files.build_changes = changes;
        } else {
            self.table.get("history").ensure(
                self.files.history.is_empty(),
                "a history is for suites with method = \"replay\": add those",
            )?;
            self.table.get("changes").ensure(
                changes.is_empty(),
                "changes are for suites with the method `changes` or `replay`: add those",
            )?;
        }
        self.files.needs_sources =
            self.files.fault_changes.is_some() || !self.files.history.is_empty();
        let has_tests = !self.files.coverage.is_empty()
            || self.files.text.is_some()
            || !self.files.costs.is_empty();
        self.table.ensure(
            has_tests || self.is_only_replayed(),
            "a history alone can only be replayed: choose this subject's `suites`",
        )
    }

    fn is_only_replayed(&self) -> bool {
        self.families
            .iter()
            .all(|family| family.method() == MethodName::Replay)
    }

    /// Finds the faults that `user` needs. A replay has its own.
    pub fn find_faults(&mut self, user: &str) -> Result<()> {
        self.find_any_faults()?;
        let message = format!(
            "`{user}` needs faults: put faults.csv in this subject's folder, or name a file with `faults`"
        );
        self.table.ensure(
            self.files.faults.is_some() || self.is_only_replayed(),
            message,
        )
    }

    /// Without a file of its own, `failed-before` takes the tests that detect a fault.
    pub fn find_earlier_failures(&mut self) -> Result<()> {
        if self.files.failed_before.is_some() {
            return Ok(());
        }
        self.table.ensure(
            !self.has_method(MethodName::Changes),
            "with the method `changes` the faults are still to come: name a file with `failed_before`",
        )?;
        self.find_faults(Goal::FailedBefore.name())
    }

    /// Finds the faults, if there are any.
    pub fn find_any_faults(&mut self) -> Result<()> {
        if self.files.faults.is_none() && !self.is_only_replayed() {
            self.files.faults = self.beside(find_faults)?;
        }
        Ok(())
    }

    /// Finds the tests' text, if there is any.
    pub fn find_text(&mut self) -> Result<()> {
        if self.files.text.is_none() {
            self.files.text = self.beside(find_text)?;
        }
        Ok(())
    }
}

/// Whether other keys name the match of `each`, or else every file in it.
fn names_all_of_match(table: &Node) -> Result<bool> {
    let Some(found) = table.get("each").paths()?.pop() else {
        return Ok(false);
    };
    let mut named = Vec::new();
    for key in [
        "history",
        "text",
        "costs",
        "faults",
        "severities",
        "changes",
        "failed_before",
        "features",
    ] {
        named.extend(table.get(key).paths()?);
    }
    let is_only_named =
        |entries: std::fs::ReadDir| entries.flatten().all(|entry| named.contains(&entry.path()));
    Ok(named.contains(&found) || found.read_dir().is_ok_and(is_only_named))
}

fn chosen_families<'a>(
    table: &Node,
    chosen: Option<&[String]>,
    all: &'a [Family<'a>],
) -> Result<Vec<&'a Family<'a>>> {
    let mut families: Vec<&Family> = all
        .iter()
        .filter(|family| !family.method().is_synthetic())
        .collect();
    for (name, item) in table.get("suites").distinct_names()? {
        item.ensure_known("suites", &name, families.iter().map(|family| family.name))?;
    }
    families
        .retain(|family| chosen.is_none_or(|names| names.iter().any(|name| name == family.name)));
    let message =
        "this subject has no suites: add a table such as [suites.all] with method = \"whole\"";
    table.ensure(!families.is_empty(), message)?;
    Ok(families)
}

/// `path` is a path, a list of them, or a table of those by criterion.
fn coverage_paths(path: &Node, criterion: &str, named: &Node) -> Result<Vec<PathBuf>> {
    let own = if path.value.is_object() {
        path.get(criterion)
    } else {
        path.clone()
    };
    let paths = own.paths()?;
    own.ensure(
        !paths.is_empty(),
        format!("there is no path for the criterion `{criterion}`"),
    )?;
    if !paths[0].is_dir() || !find_coverage(&paths[0], criterion).is_ok_and(|found| found.is_none())
    {
        return Ok(paths);
    }
    let mut present = vec!["block", "decision", "statement", "function"];
    present.retain(|other| find_coverage(&paths[0], other).is_ok_and(|found| found.is_some()));
    if !present.is_empty() {
        named
            .ensure_known("criterion", criterion, present)
            .map_err(|mut error| {
                error.message += &format!(": {} has no {criterion}.csv", paths[0].display());
                error
            })?;
    }
    Ok(paths)
}
