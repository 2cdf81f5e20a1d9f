//! The `[suites.*]` tables.

use forerun_model::Test;
use forerun_store::design::{Cell, Factors};
use forerun_suites::{Generator, GeneratorError};
use serde::Deserialize;

use super::document::{At, Result};
use super::sweep::{self, Combination};

const FACTORS: [&str; 4] = ["tests", "requirement_factor", "coverage_factor", "costs"];
pub const SYNTHETIC_CRITERION: &str = "requirement";

/// Where a cell's suites come from. `pool` is the subject's index.
pub enum Source {
    Sampled {
        pool: usize,
        adequacy: String,
        keeps_all: bool,
    },
    Whole {
        pool: usize,
    },
    Listed {
        pool: usize,
        suites: Vec<Vec<Test>>,
    },
    Synthetic {
        generator: Generator,
        has_random_costs: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    Additive,
    Cumulative,
    Whole,
    Listed,
    ControlledRandom,
    FullyRandom,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Written {
    pub method: Method,
    pub count: Option<usize>,
    pub repetitions: Option<usize>,
    pub adequacy: Option<String>,
    pub file: Option<String>,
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

impl Method {
    pub fn is_synthetic(self) -> bool {
        matches!(self, Self::ControlledRandom | Self::FullyRandom)
    }

    /// The keys that it needs, and those that it also takes.
    fn keys(self) -> (&'static [&'static str], &'static [&'static str]) {
        match self {
            Self::Additive | Self::Cumulative => (&["count", "adequacy"], &[]),
            Self::Whole => (&[], &[]),
            Self::Listed => (&["file"], &["count"]),
            Self::ControlledRandom => (
                &["count", "tests", "requirement_factor", "coverage_factor"],
                &["costs"],
            ),
            Self::FullyRandom => (&["count", "tests", "requirement_factor"], &["costs"]),
        }
    }
}

/// One `[suites.*]` table.
pub struct Family<'a> {
    pub name: &'a str,
    pub at: At<'a>,
    /// Only a synthetic family has more than one.
    members: Vec<(Combination, Written)>,
}

impl<'a> Family<'a> {
    pub fn read(name: &'a str, at: At<'a>) -> Result<Self> {
        at.ensure_name(name)?;
        let combinations = sweep::expand(&at, |key| FACTORS.contains(&key))?.into_iter();
        let members = combinations
            .map(|combination| Ok((at.parse_instead(&combination.table)?, combination)));
        let members = members
            .map(|member| member.map(|(written, combination)| (combination, written)))
            .collect::<Result<_>>()?;
        let family = Self {
            name,
            at: at.clone(),
            members,
        };
        let (needed, optional) = family.written().method.keys();
        for (key, value) in at.entries() {
            value.ensure_known(
                "key for this method",
                key,
                [&["method", "repetitions"], needed, optional].concat(),
            )?;
        }
        needed.iter().try_for_each(|key| {
            at.ensure(at.get(key).is_given(), format!("missing key `{key}`"))
        })?;
        ["count", "repetitions"].iter().try_for_each(|key| {
            at.get(key).ensure(
                *at.get(key).value != 0,
                format!("`{key}` is 0, and must be at least 1"),
            )
        })?;
        Ok(family)
    }

    pub fn written(&self) -> &Written {
        &self.members[0].1
    }

    pub fn cell(&self, subject: &str, group: &str, criteria: &[String]) -> Cell {
        Cell {
            subject: subject.into(),
            group: group.into(),
            suites: self.name.into(),
            family: self.name.into(),
            count: self.written().count.unwrap_or(1),
            repetitions: self.written().repetitions.unwrap_or(1),
            criteria: criteria.into(),
            factors: Factors::new(),
        }
    }

    /// A cell for each combination, with the generator as its subject.
    pub fn synthetic_cells(&self) -> Result<Vec<(Cell, Source)>> {
        let subject = self.at.get("method").value.as_str().unwrap_or_default();
        let cell = |(combination, written): &(Combination, Written)| {
            let (tests, requirement_factor) = (
                written.tests.unwrap_or_default(),
                written.requirement_factor.unwrap_or_default(),
            );
            let generator = Generator::new(tests, requirement_factor, written.coverage_factor)
                .map_err(|error| {
                    let key = match error {
                        GeneratorError::NoTests | GeneratorError::PastLimit(_) => "tests",
                        GeneratorError::NoRequirements { .. } => "requirement_factor",
                        GeneratorError::CoverageOutOfRange(_)
                        | GeneratorError::TooFewPoints { .. } => "coverage_factor",
                    };
                    self.at.get(key).error(error)
                })?;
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
            let factors = FACTORS.into_iter().map(String::from).zip(values).collect();
            let cell = Cell {
                suites: combination.name(self.name),
                factors,
                ..self.cell(subject, subject, &[SYNTHETIC_CRITERION.into()])
            };
            Ok((
                cell,
                Source::Synthetic {
                    generator,
                    has_random_costs,
                },
            ))
        };
        self.members.iter().map(cell).collect()
    }
}
