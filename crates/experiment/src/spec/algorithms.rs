//! The `[[algorithm]]` tables, as they are written.

use forerun_model::limits;
use forerun_store::design::AlgorithmEntry;
use forerun_store::dimension::KEY_COLUMNS;
use forerun_store::files::BOUND_COLUMNS;
use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::document::{Node, Result};
use super::sweep;
use crate::{command, function};

/// The keys of an entry that are not the algorithm's own settings.
pub const ENTRY_KEYS: [&str; 4] = ["kind", "name", "label", "groups"];
/// What the label of an oracle ends with.
pub const ORACLE_MARK: &str = " (sees faults)";

/// An entry for each combination of each table's swept settings, with its table.
/// `Builder::build` later fills in what only the built algorithm knows.
pub fn read<'a>(root: &Node<'a>) -> Result<Vec<(AlgorithmEntry, Node<'a>)>> {
    let mut entries: Vec<(AlgorithmEntry, Node)> = Vec::new();
    for table in root.get("algorithm").items() {
        let own = entries_of(&table)?;
        limits::ALGORITHMS
            .check(entries.len() + own.len())
            .map_err(|error| table.error(error))?;
        for entry in own {
            let others = || entries.iter().map(|(other, _)| other);
            table.get("name").ensure(
                others().all(|other| other.name != entry.name),
                format!(
                    "two algorithms are named `{}`: give one another `name`",
                    entry.name
                ),
            )?;
            table.get("label").ensure(
                others().all(|other| other.label != entry.label),
                format!("two algorithms have the label `{}`", entry.label),
            )?;
            entries.push((entry, table.clone()));
        }
    }
    Ok(entries)
}

fn entries_of(table: &Node) -> Result<Vec<AlgorithmEntry>> {
    if !table.get("kind").is_given() {
        table.refuse_misspellings(&["kind"])?;
        return Err(table.error("missing key `kind`"));
    }
    let kind: String = table.get("kind").parse()?;
    let family = table.get("name").name_or(&kind)?;
    let label = table.get("label").name_or(&family)?;
    let groups: Option<IndexMap<String, Map<String, Value>>> = table.get("groups").parse()?;
    let groups = groups
        .into_iter()
        .flatten()
        .map(|(group, own)| (group, own.into()));
    let groups: IndexMap<String, Value> = groups.collect();

    let can_sweep = |key: &str| {
        let names_the_program = kind == command::KIND && ["command", "inputs"].contains(&key);
        let names_inputs = kind == function::KIND && key == "inputs";
        !ENTRY_KEYS.contains(&key) && !names_the_program && !names_inputs
    };
    let mut entries = Vec::new();
    for combination in sweep::expand(table, can_sweep)? {
        for key in combination.factors.keys().map(String::as_str) {
            table.get(key).ensure(
                !KEY_COLUMNS.contains(&key) && !BOUND_COLUMNS.contains(&key),
                format!("`{key}` cannot be swept, since runs.csv has a column of that name"),
            )?;
        }
        let mut settings = combination.table.as_object().cloned().unwrap_or_default();
        settings.retain(|key, _| !ENTRY_KEYS.contains(&key.as_str()));
        entries.push(AlgorithmEntry {
            name: combination.name(&family),
            family: family.clone(),
            label: combination.name(&label),
            kind: kind.clone(),
            settings: settings.into(),
            groups: groups.clone(),
            factors: combination.factors,
            bounds: None,
            bounds_within_budget: None,
            is_deterministic: false,
            is_oracle: false,
        });
    }
    Ok(entries)
}
