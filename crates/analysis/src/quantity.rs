//! What is measured of a run, with its unit and whether more of it is better.

use forerun_model::Metric;
use forerun_store::design::Design;
use forerun_store::record::Run;

use crate::numbers;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Score(Metric),
    Seconds,
    Evaluations,
    /// The suite's size.
    Tests,
    /// What an exact search proved that no solution exceeds.
    Bound,
    /// A front's distance from the best points of all runs on its suite.
    Igd,
    /// How many of a front's points are among those.
    NonDominated,
}

impl Quantity {
    pub fn scores(design: &Design) -> Vec<Self> {
        design.metrics.iter().copied().map(Self::Score).collect()
    }

    fn against_rivals(design: &Design) -> Vec<Self> {
        match design.objectives[..] {
            [] => Vec::new(),
            _ => vec![Self::Igd, Self::NonDominated],
        }
    }

    pub fn all(design: &Design) -> Vec<Self> {
        [
            Self::scores(design),
            vec![Self::Seconds, Self::Evaluations, Self::Tests, Self::Bound],
            Self::against_rivals(design),
        ]
        .concat()
    }

    /// The one that a claim's or a figure's `value` names, if it names one.
    pub fn named(name: Option<&str>, design: &Design) -> Option<Self> {
        Self::all(design)
            .into_iter()
            .find(|quantity| Some(quantity.name()) == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Score(metric) => metric.name(),
            Self::Seconds => "seconds",
            Self::Evaluations => "evaluations",
            Self::Tests => "tests",
            Self::Bound => "bound",
            Self::Igd => "igd",
            Self::NonDominated => "non-dominated",
        }
    }

    pub fn of(self, run: &Run, design: &Design) -> Option<f64> {
        match self {
            Self::Score(metric) => {
                run.scores[design.metrics.iter().position(|&scored| scored == metric)?]
            }
            Self::Seconds => Some(run.seconds),
            Self::Evaluations => Some(run.evaluations as f64),
            Self::Tests => Some(run.tests as f64),
            Self::Bound => run.bound?.score,
            Self::Igd | Self::NonDominated => None,
        }
    }

    pub fn is_more_better(self) -> bool {
        matches!(self, Self::Score(metric) if metric.is_more_better()) || self == Self::NonDominated
    }

    /// Whether a user's function computes it, so that its range is not known.
    pub fn is_own(self) -> bool {
        matches!(self, Self::Score(Metric::Own(_)))
    }

    /// 1 where more is better, and −1 where less is.
    pub fn direction(self) -> f64 {
        if self.is_more_better() { 1.0 } else { -1.0 }
    }

    pub fn label(self, criterion: Option<&str>) -> &'static str {
        match self {
            Self::Score(metric) => metric.label(criterion),
            Self::Seconds => "CPU time",
            Self::Evaluations => "Evaluations",
            Self::Tests => "Tests",
            Self::Bound => "Bound",
            Self::Igd => "IGD",
            Self::NonDominated => "Non-dominated points",
        }
    }

    /// What it is multiplied by for people, and the unit that it then has.
    pub fn unit(self) -> (f64, &'static str) {
        match self {
            Self::Score(metric) if !metric.is_share() => (1.0, ""),
            Self::Score(_) | Self::Bound | Self::Igd => (100.0, "%"),
            Self::Seconds => (1000.0, "ms"),
            Self::Evaluations | Self::Tests | Self::NonDominated => (1.0, ""),
        }
    }

    /// A value with its unit.
    pub fn amount(self, value: f64) -> String {
        match self.unit() {
            (_, "%") => format!("{}%", numbers::percent(value)),
            (factor, unit) => format!("{} {unit}", numbers::significant(factor * value))
                .trim_end()
                .into(),
        }
    }
}
