//! Turns entries and `[landscape]` into algorithms that are ready to run.

use std::path::PathBuf;
use std::sync::Arc;

use forerun_algorithms::{Algorithm, Invalid, Nature, Need, Registry};
use forerun_formats::{Log, read_fronts};
use forerun_model::{Digest, Metric, Task};
use forerun_store::design::{AlgorithmEntry, Landscape};
use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use super::algorithms::{ENTRY_KEYS, ORACLE_MARK};
use super::document::{Node, Result};
use crate::command::{self, CommandAlgorithm};
use crate::configuration::{Configuration, Configurations};
use crate::error::SpecError;
use crate::fingerprint;
use crate::function::{self, FunctionAlgorithm, FunctionSettings};
use crate::host::{Host, HostAlgorithm};
use crate::stored_fronts::StoredFronts;

const BUDGET: &str = "evaluations";
const MOST_CLIMBS: usize = 100_000;

pub struct Builder<'a> {
    pub registry: &'a Registry,
    pub host: &'a Host,
    pub groups: Vec<&'a str>,
    pub metrics: &'a [Metric],
    pub task: Task,
    pub allows_commands: bool,
    /// The files that commands name, which are inputs as much as the data is.
    pub scripts: IndexMap<PathBuf, Digest>,
    /// The reading of stored fronts.
    pub log: Log,
}

impl<'a> Builder<'a> {
    /// Also completes the entry with what the algorithm says of itself.
    pub fn build(&mut self, entry: &mut AlgorithmEntry, table: &Node) -> Result<Configurations> {
        table.get("kind").ensure_known(
            "kind",
            &entry.kind,
            self.registry
                .kinds()
                .chain([command::KIND, function::KIND, AlgorithmEntry::STORED]),
        )?;
        let settings = entry.settings.as_object().cloned().unwrap_or_default();
        let function = self.function_of(entry, table)?;
        let usual = self.configure(&entry.kind, function, settings.clone(), table)?;
        entry.bounds = usual.algorithm.bounded_metric(self.task, false);
        entry.bounds_within_budget = usual.algorithm.bounded_metric(self.task, true);
        if let Some(metric) = entry.bounds.filter(|_| self.task == Task::Order) {
            let message = format!(
                "this algorithm's bound is on `{}`: add that to `metrics`",
                metric.name()
            );
            table.ensure(self.metrics.contains(&metric), message)?;
        }
        let mut by_group = IndexMap::new();
        for (group, own) in table.get("groups").entries() {
            own.ensure_known("group", group, &self.groups)?;
            let mut settings = settings.clone();
            for (key, setting) in own.entries() {
                let is_fixed = entry.factors.contains_key(key)
                    || (entry.bounds.is_some() && key == "objective");
                setting.ensure(
                    !is_fixed,
                    format!("`{key}` is swept or bounded, so it cannot differ by group"),
                )?;
                settings.insert(key.clone(), setting.value.clone());
            }
            let configuration = self.configure(&entry.kind, function, settings, &own)?;
            own.ensure(
                configuration.algorithm.bounded_metric(self.task, false) == entry.bounds,
                "these settings put the bound on another metric, so they cannot differ by group",
            )?;
            by_group.insert(group.clone(), configuration);
        }
        let configurations = Configurations { usual, by_group };
        entry.is_deterministic = configurations
            .all()
            .all(|each| each.algorithm.nature().is_deterministic());
        entry.is_oracle = configurations.all().any(|each| each.needs(Need::Faults));
        if entry.is_oracle {
            entry.label += ORACLE_MARK;
        }
        Ok(configurations)
    }

    /// The host's function, if the entry is of that kind.
    fn function_of(
        &self,
        entry: &AlgorithmEntry,
        table: &Node,
    ) -> Result<Option<&'a HostAlgorithm>> {
        if entry.kind != function::KIND {
            return Ok(None);
        }
        let (name, functions) = (&entry.family, &self.host.algorithms);
        table.get("kind").ensure(
            !functions.is_empty(),
            format!("this is a Python function: run the spec with forerun.run(spec, algorithms={{\"{name}\": ...}})"),
        )?;
        table
            .get("name")
            .ensure_known("function", name, functions.keys())?;
        Ok(functions.get(name))
    }

    fn configure(
        &mut self,
        kind: &str,
        function: Option<&HostAlgorithm>,
        mut settings: Map<String, Value>,
        table: &Node,
    ) -> Result<Configuration> {
        let budget = settings.shift_remove(BUDGET).unwrap_or_default();
        let budget: Option<u64> = table.get(BUDGET).parse_instead(&budget)?;
        let (mut command, mut scripts) = (None, Vec::new());
        let mut allows_reuse = true;
        let algorithm: Arc<dyn Algorithm> = if kind == command::KIND {
            let built = Arc::new(self.command(&settings, table, &mut scripts)?);
            settings.retain(|key, _| !["timeout", "reuse"].contains(&key.as_str()));
            allows_reuse = built.reuse;
            command.insert(built).clone()
        } else if let Some(function) = function {
            table.refuse_misspellings(&[&function::OWN_KEYS[..], &["label", "groups"]].concat())?;
            let written: FunctionSettings = table.parse_instead(&settings.clone().into())?;
            let inputs = written.inputs.iter().map(|name| table.folder().join(name));
            scripts = self.digests(inputs, table)?;
            scripts.push(Digest::of(&function.code));
            settings.shift_remove("reuse");
            allows_reuse = written.reuse;
            Arc::new(FunctionAlgorithm {
                host: function.clone(),
                settings: written.others,
            })
        } else if kind == AlgorithmEntry::STORED {
            Arc::new(self.stored(&settings, table, &mut scripts)?)
        } else {
            let built = self.registry.build(kind, &settings.clone().into());
            built.map_err(|invalid| pointed(table, invalid))?.into()
        };
        if !algorithm.solves(self.task) {
            let mut own = [Task::Order, Task::Subset, Task::Front].into_iter();
            let own = own.find(|&task| algorithm.solves(task)).unwrap_or_default();
            let (task, own) = (self.task.name(), own.name());
            return Err(table.get("kind").error(format!(
                "`{kind}` gives no {task}: it is for task = \"{own}\""
            )));
        }
        table.get(BUDGET).ensure(
            budget.is_none() || algorithm.nature() == Nature::Search,
            format!("`{kind}` is no search, so it takes no budget of evaluations"),
        )?;
        table
            .get(BUDGET)
            .ensure(budget != Some(0), "a budget is at least 1 evaluation")?;
        settings.sort_keys();
        Ok(Configuration {
            algorithm,
            is_foreign: command.is_some() || function.is_some(),
            allows_reuse,
            command,
            budget,
            identity: json!([kind, settings, budget, scripts]),
        })
    }

    fn command(
        &mut self,
        settings: &Map<String, Value>,
        table: &Node,
        scripts: &mut Vec<Digest>,
    ) -> Result<CommandAlgorithm> {
        table.refuse_misspellings(&[&command::OWN_KEYS[..], &["label", "groups"]].concat())?;
        let built = forerun_algorithms::settings::<CommandAlgorithm>(&settings.clone().into());
        let mut command = built.map_err(|invalid| pointed(table, invalid))?;
        let warning = "this spec starts a command, which can do anything that you can: read it, then pass --allow-commands";
        table.get("command").ensure(self.allows_commands, warning)?;
        command.folder = table.folder().to_owned();
        let in_folder = |name: &String| table.folder().join(name);
        let named = command
            .command
            .iter()
            .map(in_folder)
            .filter(|path| path.is_file());
        *scripts = self.digests(named.chain(command.inputs.iter().map(in_folder)), table)?;
        Ok(command)
    }

    /// The digests of the files that an entry's answers depend on.
    fn digests(
        &mut self,
        paths: impl Iterator<Item = PathBuf>,
        table: &Node,
    ) -> Result<Vec<Digest>> {
        let mut digests = Vec::new();
        for path in paths {
            if !self.scripts.contains_key(&path) {
                let digest = fingerprint::of_file(&path)
                    .map_err(|error| table.get("inputs").error(error))?;
                self.scripts.insert(path.clone(), digest);
            }
            digests.push(self.scripts[&path].clone());
        }
        Ok(digests)
    }

    fn stored(
        &mut self,
        settings: &Map<String, Value>,
        table: &Node,
        digests: &mut Vec<Digest>,
    ) -> Result<StoredFronts> {
        let built = forerun_algorithms::settings::<StoredFronts>(&settings.clone().into());
        let mut stored = built.map_err(|invalid| pointed(table, invalid))?;
        let Some(file) = &stored.file else {
            let is_for_groups = table.get("groups").is_given();
            table.ensure(is_for_groups, "missing key `file`")?;
            return Ok(stored);
        };
        let mut log = Log::hashing();
        stored.fronts = read_fronts(&table.folder().join(file), &mut log)
            .map_err(|error| table.get("file").error(error))?;
        digests.extend(log.hashes().into_iter().map(|(_, digest)| digest));
        self.log.append(log);
        Ok(stored)
    }

    pub fn landscape(&mut self, table: &Node) -> Result<(Landscape, Configurations)> {
        let mut settings: Map<String, Value> = table.parse()?;
        settings.shift_remove("climbs");
        let climbs = table.get("climbs").parse::<Option<usize>>()?.unwrap_or(100);
        Invalid::unless_within("climbs", climbs, 1..=MOST_CLIMBS)
            .map_err(|invalid| pointed(table, invalid))?;
        table.get(BUDGET).ensure(
            !settings.contains_key(BUDGET),
            "a climb goes to its top, so it takes no budget",
        )?;
        let mut usual = self.configure("hill-climbing", None, settings.clone(), table)?;
        usual.identity = json!([usual.identity, climbs]);
        let landscape = Landscape {
            climbs,
            objective: usual.algorithm.objective(),
            settings: settings.into(),
        };
        let by_group = IndexMap::new();
        Ok((landscape, Configurations { usual, by_group }))
    }
}

/// A mistake in a setting, with its line. For an unknown key, the keys of every entry are offered too.
fn pointed(table: &Node, invalid: Invalid) -> Box<SpecError> {
    let setting = table.get(&invalid.key);
    let Some(mut unknown) = invalid.unknown else {
        return setting.error(invalid.message);
    };
    if unknown.name == invalid.key && table.get("kind").is_given() {
        unknown
            .known
            .extend(ENTRY_KEYS.into_iter().chain([BUDGET]).map(String::from));
    }
    setting.unknown(&unknown)
}
