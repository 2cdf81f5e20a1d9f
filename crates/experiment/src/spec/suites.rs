//! The `[suites.*]` tables.

use std::path::PathBuf;

use forerun_formats::{Log, Problem, read_text};
use forerun_model::{Criterion, Digest, Test, limits};
use forerun_store::design::{Cell, CellKind};
use forerun_store::dimension::BUDGET;
use forerun_suites::{Builds, Failures, Generator, GeneratorError, ScoredBuilds};
use forerun_wording::counted;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::document::{Node, Result};
use super::sweep::{self, Combination};
use super::task::SuitesBudget;
use crate::error::Error;
use crate::fingerprint;
use crate::loaded_subject::LoadedSubject;
use crate::sampling::{Method, Sampling};

const FACTORS: [&str; 4] = ["tests", "requirement_factor", "coverage_factor", "costs"];
const SYNTHETIC_CRITERION: &str = "requirement";

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MethodName {
    Additive,
    Cumulative,
    Whole,
    Listed,
    Changes,
    Replay,
    ControlledRandom,
    FullyRandom,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenSuites {
    method: MethodName,
    count: Option<usize>,
    repetitions: Option<usize>,
    #[serde(default, rename = "budget")]
    _budget: IgnoredAny,
    adequacy: Option<String>,
    file: Option<String>,
    #[serde(default)]
    skip: usize,
    #[serde(default)]
    skip_results: usize,
    #[serde(default)]
    builds: ScoredBuilds,
    #[serde(default)]
    failures: Failures,
    tests: Option<usize>,
    requirement_factor: Option<f64>,
    coverage_factor: Option<f64>,
    #[serde(default)]
    costs: Costs,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Costs {
    #[default]
    Unit,
    Random,
}

impl MethodName {
    pub fn is_synthetic(self) -> bool {
        matches!(self, Self::ControlledRandom | Self::FullyRandom)
    }

    /// The keys that it needs, and those that it also takes.
    fn keys(self) -> (&'static [&'static str], &'static [&'static str]) {
        match self {
            Self::Additive | Self::Cumulative => (&["count", "adequacy"], &[]),
            Self::Whole | Self::Changes => (&[], &[]),
            Self::Listed => (&["file"], &["count"]),
            Self::Replay => (&[], &["skip", "skip_results", "builds", "failures"]),
            Self::ControlledRandom => (
                &["count", "tests", "requirement_factor", "coverage_factor"],
                &["costs"],
            ),
            Self::FullyRandom => (&["count", "tests", "requirement_factor"], &["costs"]),
        }
    }
}

/// One `[suites.*]` table, with one of its budgets.
pub struct Family<'a> {
    pub name: &'a str,
    pub table: Node<'a>,
    budget: SuitesBudget,
    /// Only a synthetic family has more than one.
    members: Vec<(Combination, WrittenSuites)>,
}

impl<'a> Family<'a> {
    pub fn read(name: &'a str, table: Node<'a>, budgets: &[SuitesBudget]) -> Result<Vec<Self>> {
        table.ensure_name(name)?;
        let mut members = Vec::new();
        for combination in sweep::expand(&table, |key| FACTORS.contains(&key))? {
            let written: WrittenSuites = table.parse_instead(&combination.table)?;
            members.push((combination, written));
        }
        let (needed, optional) = members[0].1.method.keys();
        table.ensure_keys(
            "key for this method",
            needed,
            &[&["method", "repetitions", "budget"], optional].concat(),
        )?;
        for key in ["count", "repetitions"] {
            table.get(key).ensure(
                *table.get(key).value != 0,
                format!("`{key}` is 0, and must be at least 1"),
            )?;
        }
        limits::SWEEP
            .check(members.len() * budgets.len())
            .map_err(|error| table.error(error))?;
        let with_budget = |&budget| Self {
            name,
            table: table.clone(),
            budget,
            members: members.clone(),
        };
        Ok(budgets.iter().map(with_budget).collect())
    }

    fn written(&self) -> &WrittenSuites {
        &self.members[0].1
    }

    pub fn method(&self) -> MethodName {
        self.written().method
    }

    pub fn adequacy(&self) -> Option<&str> {
        self.written().adequacy.as_deref()
    }

    fn budget_factor(&self) -> Option<(String, String)> {
        let budget = self.budget.budget.filter(|_| self.budget.has_column)?;
        Some((BUDGET.into(), budget.share.to_string()))
    }

    /// The table's name, then the swept values.
    fn suites_name(&self, combination: &Combination) -> String {
        let mut combination = combination.clone();
        combination
            .factors
            .extend(self.budget_factor().filter(|_| self.budget.is_swept));
        combination.name(self.name)
    }

    /// Its cell for one subject. [`Self::sampling`] sets the count where that depends on the data.
    pub fn cell(&self, subject: &str, group: &str, criteria: &[Criterion]) -> Cell {
        Cell {
            subject: subject.into(),
            group: group.into(),
            suites: self.suites_name(&self.members[0].0),
            family: self.name.into(),
            count: self.written().count.unwrap_or(1),
            repetitions: self.written().repetitions.unwrap_or(1),
            criteria: criteria.into(),
            factors: self.budget_factor().into_iter().collect(),
            kind: match self.method() {
                MethodName::Replay => CellKind::Builds {
                    scored: Vec::new(),
                    all: 0,
                },
                MethodName::Changes => CellKind::Changes,
                _ => CellKind::Suites,
            },
        }
    }

    /// It leaves out the counts, so that rows are reused when more suites or repetitions are asked for.
    fn digest(&self, table: &Value, data: Value) -> Digest {
        let mut table = table.as_object().cloned().unwrap_or_default();
        table.retain(|key, _| !["count", "repetitions", "file", "budget"].contains(&key.as_str()));
        table.sort_keys();
        fingerprint::of(&json!([
            table,
            self.budget.budget.map(|it| (it.share, it.of)),
            data
        ]))
    }

    /// How a subject's cell gets its suites.
    pub fn sampling(
        &self,
        cell: &mut Cell,
        index: usize,
        subject: &LoadedSubject,
        log: &mut Log,
    ) -> std::result::Result<Sampling, Error> {
        let (written, digests) = (self.written(), &subject.digests);
        let (method, data) = match (written.method, self.adequacy().map(Criterion::from)) {
            (method, Some(adequacy)) => {
                let whole = &subject.criteria[&adequacy];
                let message = format!(
                    "no test of `{}` covers anything under `{adequacy}`, so no suite can be drawn",
                    cell.subject
                );
                self.table
                    .get("adequacy")
                    .ensure(whole.suite.elements() > 0, message)?;
                let method = if method == MethodName::Additive {
                    Method::Additive { adequacy }
                } else {
                    Method::Cumulative { adequacy }
                };
                (method, json!(whole.digest))
            }
            (MethodName::Listed, _) => {
                let (suites, text) = self.listed(&cell.subject, subject, log)?;
                cell.count = suites.len();
                (Method::Listed(suites), json!(text))
            }
            (MethodName::Changes, _) => {
                cell.count = subject.data.regressions.len();
                (Method::Changes, json!(digests.regressions))
            }
            (MethodName::Replay, _) => {
                let history = subject.history();
                let skip = written
                    .skip
                    .max(history.builds_for_results(written.skip_results));
                let failures = written.failures;
                let builds = Builds::new(history, skip, failures)
                    .scoring(written.builds)
                    .filter(|build| build.is_scored);
                let scored: Vec<usize> = builds.map(|build| build.number).collect();
                let all = history.builds.len();
                (cell.count, cell.kind) = (scored.len(), CellKind::Builds { scored, all });
                let method = Method::Replay {
                    skip,
                    failures,
                    scored: written.builds,
                };
                (method, json!(digests.history))
            }
            _ => (Method::Whole, Value::Null),
        };
        Ok(Sampling {
            subject: Some(index),
            method,
            name: self.name.into(),
            budget: self.budget.budget,
            digest: self.digest(self.table.value, data),
        })
    }

    /// The file that lists a subject's suites, if the method has one.
    pub fn listing_file(&self, subject: &str) -> Result<Option<PathBuf>> {
        let path = |file: &str| {
            self.table
                .get("file")
                .path(&file.replace("{subject}", subject))
        };
        self.written().file.as_deref().map(path).transpose()
    }

    /// The suites, and the text that lists them.
    fn listed(
        &self,
        name: &str,
        subject: &LoadedSubject,
        log: &mut Log,
    ) -> std::result::Result<(Vec<Vec<Test>>, String), Error> {
        let written = self.written();
        let path = self.listing_file(name)?.expect("the method needs a file");
        let text = read_text(&path, limits::FILE_BYTES, log)?;
        let mut suites = forerun_suites::listed(&text, &subject.data.tests)
            .map_err(|error| Problem::Invalid(error.to_string()).of(&path))?;
        let count = written.count.unwrap_or(suites.len());
        let message = format!(
            "`count` is {count}, but {} lists {}",
            path.display(),
            counted(suites.len(), "suite")
        );
        self.table
            .get("count")
            .ensure(count <= suites.len(), message)?;
        suites.truncate(count);
        Ok((suites, text))
    }

    /// A cell for each combination, with the generator as its subject.
    pub fn synthetic_cells(&self) -> Result<Vec<(Cell, Sampling)>> {
        let subject = self.table.get("method").value.as_str().unwrap_or_default();
        let mut cells = Vec::new();
        for (combination, written) in &self.members {
            let tests = written.tests.unwrap_or_default();
            let requirement_factor = written.requirement_factor.unwrap_or_default();
            let generator = Generator::new(tests, requirement_factor, written.coverage_factor);
            let generator =
                generator.map_err(|error| self.table.get(key_to_blame(&error)).error(error))?;
            let has_random_costs = written.costs == Costs::Random;
            let values = [
                tests.to_string(),
                requirement_factor.to_string(),
                written
                    .coverage_factor
                    .map(|factor| factor.to_string())
                    .unwrap_or_default(),
                if has_random_costs { "random" } else { "unit" }.into(),
            ];
            let cell = Cell {
                suites: self.suites_name(combination),
                factors: FACTORS
                    .into_iter()
                    .map(String::from)
                    .zip(values)
                    .chain(self.budget_factor())
                    .collect(),
                ..self.cell(subject, subject, &[SYNTHETIC_CRITERION.into()])
            };
            let method = Method::Synthetic {
                generator,
                has_random_costs,
            };
            let digest = self.digest(&combination.table, Value::Null);
            cells.push((
                cell,
                Sampling {
                    subject: None,
                    method,
                    name: combination.name(self.name),
                    budget: self.budget.budget,
                    digest,
                },
            ));
        }
        Ok(cells)
    }
}

fn key_to_blame(error: &GeneratorError) -> &'static str {
    match error {
        GeneratorError::NoTests | GeneratorError::PastLimit(_) => "tests",
        GeneratorError::NoRequirements { .. } => "requirement_factor",
        GeneratorError::CoverageOutOfRange(_) | GeneratorError::TooFewPoints { .. } => {
            "coverage_factor"
        }
    }
}
