//! The top level of a spec.

use forerun_model::{BudgetOf, Goal, Metric, Task};
use forerun_questions::{Claim, Example, Figure, PaperTable, Questions, Variant, Width};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::document::{Node, Result};
use super::questions::check_claim_keys;

type Table = Map<String, Value>;

/// Every key is here, so that an unknown one is refused. Those with an underscore are read elsewhere.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WrittenSpec {
    title: Option<String>,
    description: String,
    seed: Option<u64>,
    #[serde(rename = "metrics")]
    _metrics: Vec<String>,
    #[serde(skip)]
    listed_metrics: Vec<Metric>,
    #[serde(skip)]
    own_metrics: Vec<Metric>,
    pub timing: bool,
    pub task: Task,
    objectives: Option<Vec<Goal>>,
    budget: Option<Value>,
    pub budget_of: BudgetOf,
    control: Option<String>,
    #[serde(rename = "criteria")]
    _criteria: Vec<String>,
    #[serde(rename = "source")]
    _sources: Vec<Table>,
    #[serde(rename = "subject")]
    _subjects: Vec<Table>,
    pub suites: IndexMap<String, Table>,
    #[serde(rename = "algorithm")]
    _algorithms: Vec<Table>,
    #[serde(rename = "landscape")]
    _landscape: Option<Table>,
    #[serde(rename = "published")]
    _published: Vec<Table>,
    example: Vec<Example>,
    claim: Vec<Claim>,
    variant: Vec<Variant>,
    figure: Vec<Figure>,
    table: Vec<PaperTable>,
    width: Option<Width>,
}

impl WrittenSpec {
    pub fn read(root: &Node) -> Result<Self> {
        root.get("claim")
            .items()
            .iter()
            .try_for_each(check_claim_keys)?;
        root.parse()
    }

    /// Finds the metrics that the spec lists, among forerun's and the user's `own`.
    pub fn read_metrics(&mut self, root: &Node, own: Vec<Metric>) -> Result<()> {
        for (name, node) in root.get("metrics").distinct_names()? {
            let known = own.iter().find(|metric| metric.name() == name);
            self.listed_metrics
                .push(known.copied().map_or_else(|| node.parse(), Ok)?);
        }
        self.own_metrics = own;
        Ok(())
    }

    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(1)
    }

    pub fn metrics(&self) -> Vec<Metric> {
        let is_about_faults = self.suites.values().any(|table| {
            matches!(
                table.get("method").and_then(Value::as_str),
                Some("replay" | "changes")
            )
        });
        let usual: &[Metric] = match self.task {
            Task::Order if is_about_faults => &[Metric::Apfd],
            Task::Order => &[Metric::Apxc],
            Task::Subset => &[Metric::Kept, Metric::Reduction, Metric::TimeSaved],
            Task::Front => &[Metric::Hypervolume, Metric::FrontSize],
        };
        let listed = if self.listed_metrics.is_empty() {
            usual
        } else {
            &self.listed_metrics
        };
        let unlisted = self.own_metrics.iter().filter(|own| !listed.contains(own));
        listed.iter().chain(unlisted).copied().collect()
    }

    pub fn objectives(&self) -> Vec<Goal> {
        let usual = (self.task == Task::Front).then(|| vec![Goal::Cost, Goal::Coverage]);
        self.objectives.clone().or(usual).unwrap_or_default()
    }

    pub fn budget(&self) -> Option<Value> {
        let usual = (self.task == Task::Order).then(|| Metric::DEFAULT_BUDGET.into());
        self.budget.clone().or(usual)
    }

    /// All but the published values, which are in files of their own.
    pub fn questions(&self, default_title: &str) -> Questions {
        Questions {
            title: self.title.clone().unwrap_or_else(|| default_title.into()),
            description: self.description.clone(),
            control: self.control.clone(),
            examples: self.example.clone(),
            claims: self.claim.clone(),
            variants: self.variant.clone(),
            figures: self.figure.clone(),
            tables: self.table.clone(),
            width: self.width,
            published: Vec::new(),
        }
    }
}
