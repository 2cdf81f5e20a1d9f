//! The `[[algorithm]]` tables and `[landscape]`.

use std::path::PathBuf;

use forerun_algorithms::{Algorithm, Invalid, Nature, Registry};
use forerun_model::Metric;
use forerun_store::design::{Entry, Landscape};
use forerun_store::rows;
use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::document::{At, Result, SpecError, in_toml_terms};
use super::sweep::{self, Combination};
use crate::command::{self, Command};

/// The keys of an entry that are not the algorithm's own settings.
const ENTRY_KEYS: [&str; 4] = ["kind", "name", "label", "groups"];
const BUDGET: &str = "evaluations";
const MOST_CLIMBS: usize = 100_000;

/// An algorithm that is ready to run.
pub struct Tuned {
    pub algorithm: Box<dyn Algorithm>,
    pub budget: Option<u64>,
}

/// One entry's algorithm, for each group that has its own settings and for the rest.
pub struct Contestant {
    usual: Tuned,
    by_group: IndexMap<String, Tuned>,
}

impl Contestant {
    pub fn for_group(&self, group: &str) -> &Tuned {
        self.by_group.get(group).unwrap_or(&self.usual)
    }
}

pub struct Builder<'a> {
    pub registry: &'a Registry,
    pub groups: Vec<String>,
    pub metrics: &'a [Metric],
    pub allows_commands: bool,
    /// The files that commands name, which are inputs as much as the data is.
    pub scripts: Vec<PathBuf>,
}

impl Builder<'_> {
    /// An entry for each combination of one table's swept settings.
    pub fn entries(&mut self, at: &At) -> Result<Vec<(Entry, Contestant)>> {
        if !at.get("kind").is_given() {
            let misspelt = at
                .entries()
                .find(|(key, _)| strsim::damerau_levenshtein(&key.to_lowercase(), "kind") < 2);
            misspelt.map_or(Ok(()), |(key, value)| {
                value.ensure_known("key", key, ENTRY_KEYS)
            })?;
            return Err(at.error("missing key `kind`"));
        }
        let kind: String = at.get("kind").parse()?;
        at.get("kind")
            .ensure_known("kind", &kind, self.registry.kinds().chain([command::KIND]))?;
        let family = at
            .get("name")
            .parse::<Option<String>>()?
            .unwrap_or_else(|| kind.clone());
        let label = at
            .get("label")
            .parse::<Option<String>>()?
            .unwrap_or_else(|| family.clone());
        at.get("name").ensure_name(&family)?;
        at.get("label").ensure_name(&label)?;
        let groups = at
            .get("groups")
            .parse::<Option<IndexMap<String, Map<String, Value>>>>()?
            .unwrap_or_default();
        groups.keys().try_for_each(|group| {
            at.get("groups")
                .get(group)
                .ensure_known("group", group, &self.groups)
        })?;

        let can_sweep = |key: &str| {
            let is_a_list = kind == command::KIND && [command::ARGUMENTS, "inputs"].contains(&key);
            !is_a_list && !ENTRY_KEYS.contains(&key)
        };
        let entry = |combination: Combination| {
            let is_column = |key: &&String| {
                [&rows::KEYS[..], &rows::BOUND_COLUMNS]
                    .concat()
                    .contains(&key.as_str())
            };
            if let Some(key) = combination.factors.keys().find(is_column) {
                return Err(at.get(key).error(format!(
                    "`{key}` cannot be swept, since runs.csv has a column of that name"
                )));
            }
            let mut settings = combination.table.as_object().cloned().unwrap_or_default();
            settings.retain(|key, _| !ENTRY_KEYS.contains(&key.as_str()));
            let usual = self.tuned(&kind, settings.clone(), at)?;
            let bounds =
                (usual.algorithm.nature() == Nature::Exact).then(|| usual.algorithm.objective());
            if let Some(metric) = bounds.map(|objective| objective.metric()) {
                at.ensure(
                    self.metrics.contains(&metric),
                    format!(
                        "this algorithm's bound is on `{}`: add that to `metrics`",
                        metric.name()
                    ),
                )?;
            }
            let mut by_group = IndexMap::new();
            for (group, own) in &groups {
                let at = at.get("groups").get(group);
                let is_fixed = |key: &&String| {
                    combination.factors.contains_key(*key)
                        || (bounds.is_some() && *key == "objective")
                };
                if let Some(key) = own.keys().find(is_fixed) {
                    return Err(at.get(key).error(format!(
                        "`{key}` is swept or bounded, so it cannot differ by group"
                    )));
                }
                by_group.insert(
                    group.clone(),
                    self.tuned(
                        &kind,
                        settings.clone().into_iter().chain(own.clone()).collect(),
                        &at,
                    )?,
                );
            }
            let entry = Entry {
                name: combination.name(&family),
                family: family.clone(),
                label: combination.name(&label),
                kind: kind.clone(),
                settings: settings.into(),
                groups: groups
                    .iter()
                    .map(|(group, own)| (group.clone(), own.clone().into()))
                    .collect(),
                factors: combination.factors,
                bounds,
            };
            Ok((entry, Contestant { usual, by_group }))
        };
        sweep::expand(at, can_sweep)?
            .into_iter()
            .map(entry)
            .collect()
    }

    fn tuned(&mut self, kind: &str, mut settings: Map<String, Value>, at: &At) -> Result<Tuned> {
        let budget: Option<u64> = at
            .get(BUDGET)
            .parse_instead(&settings.shift_remove(BUDGET).unwrap_or_default())?;
        let algorithm: Box<dyn Algorithm> = if kind == command::KIND {
            let mut command: Command = forerun_algorithms::settings(&settings.into())
                .map_err(|invalid| pointed(at, invalid))?;
            let warning = "this spec starts a command, which can do anything that you can: read it, then pass --allow-commands";
            at.get(command::ARGUMENTS)
                .ensure(self.allows_commands, warning)?;
            self.scripts.extend(command.start_in(at.folder()));
            Box::new(command)
        } else {
            self.registry
                .build(kind, &settings.into())
                .map_err(|invalid| pointed(at, invalid))?
        };
        at.get(BUDGET).ensure(
            budget.is_none() || algorithm.nature() == Nature::Search,
            format!("`{kind}` is no search, so it takes no budget of evaluations"),
        )?;
        at.get(BUDGET)
            .ensure(budget != Some(0), "a budget is at least 1 evaluation")?;
        Ok(Tuned { algorithm, budget })
    }

    pub fn landscape(&self, at: &At) -> Result<(Landscape, Box<dyn Algorithm>)> {
        let mut settings: Map<String, Value> = at.parse()?;
        let climbs = at
            .get("climbs")
            .parse_instead::<Option<usize>>(&settings.shift_remove("climbs").unwrap_or_default())?
            .unwrap_or(100);
        Invalid::unless_within("climbs", climbs, 1..=MOST_CLIMBS)
            .map_err(|invalid| pointed(at, invalid))?;
        let settings = settings.into();
        let climber = self
            .registry
            .build("hill-climbing", &settings)
            .map_err(|invalid| pointed(at, invalid))?;
        Ok((
            Landscape {
                climbs,
                objective: climber.objective(),
                settings,
            },
            climber,
        ))
    }
}

/// The algorithm knows its own settings only, so the entry's keys are added to those it expected.
fn pointed(at: &At, invalid: Invalid) -> Box<SpecError> {
    let mut message = in_toml_terms(&invalid.message);
    if message.starts_with("unknown key") && at.get("kind").is_given() {
        message +=
            "; an entry may also have `name`, `label`, `groups` and, for a search, `evaluations`";
    }
    at.get(invalid.key).error(message)
}
