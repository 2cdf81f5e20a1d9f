//! What an algorithm may know besides the suite's coverage and costs.

use std::sync::Arc;

use forerun_model::{Budget, Change, CoverageMatrix, Features, Matrix, Rng, SourceMap};

use crate::kernels::vector::Vectors;
use crate::meter::Meter;

/// What one run of an algorithm gets besides the suite.
#[derive(Clone)]
pub struct Context<'a> {
    /// The only source of randomness that keeps results repeatable.
    pub rng: Rng,
    /// Counts evaluations, and holds the budget.
    pub meter: &'a Meter,
    /// The tests' names, by position in the suite.
    pub names: &'a [&'a str],
    /// The change and the tests' text, where there are any.
    pub evidence: Evidence<'a>,
    /// The vector instructions that the kernels use.
    pub vectors: Vectors,
    /// Which repetition on this suite the run is, from 0.
    pub repetition: usize,
}

impl<'a> Context<'a> {
    /// A context without further evidence.
    pub fn new(rng: Rng, meter: &'a Meter, names: &'a [&'a str]) -> Self {
        Self {
            rng,
            meter,
            names,
            evidence: Evidence::default(),
            vectors: Vectors::widest(),
            repetition: 0,
        }
    }

    /// A test's source text, or else its name.
    pub fn text(&self, test: usize) -> &'a str {
        self.evidence
            .texts
            .unwrap_or(self.names)
            .get(test)
            .copied()
            .unwrap_or_default()
    }
}

/// What is known before a suite runs. It has no place for that run's verdicts or durations.
#[derive(Clone, Copy, Default)]
pub struct Evidence<'a> {
    /// What changed since the coverage was measured, or since the last build.
    pub change: Option<&'a Change>,
    /// The lines that each test covers.
    pub lines: Option<Lines<'a>>,
    /// Each test's source text, by position in the suite.
    pub texts: Option<&'a [&'a str]>,
    /// Each test's number in the history, by position in the suite.
    pub ids: Option<&'a [u32]>,
    /// In a study, the name of the subject or generator.
    pub subject: Option<&'a str>,
    /// In a replay, what the history calls the build.
    pub build: Option<&'a str>,
    /// In a study, what a subset may take, or the part of an order that NAPFD counts.
    pub budget: Option<Budget>,
    /// In a study, the costs in their own unit, where the suite has them in whole ticks.
    pub costs: Option<&'a [f64]>,
    /// The coverage by name, for an algorithm that [needs](Need::Elements) it.
    pub elements: Option<Elements<'a>>,
    /// The tests' features, if the spec names any.
    pub features: Option<&'a Features>,
}

/// Coverage whose columns are the subject's own, with none merged or dropped.
#[derive(Clone, Copy)]
pub struct Elements<'a> {
    /// It may have the rows of other tests too.
    pub matrix: &'a Matrix,
    /// For each test of the suite, its row in that matrix.
    pub members: &'a [usize],
    /// What each column is called.
    pub names: &'a Arc<[String]>,
}

impl<'a> Elements<'a> {
    /// For each test of the suite, the columns that it covers.
    pub fn rows(self) -> impl Iterator<Item = &'a [u32]> {
        self.members.iter().map(move |&row| self.matrix.row(row))
    }
}

/// Coverage whose elements are lines of source files.
#[derive(Clone, Copy)]
pub struct Lines<'a> {
    /// A row for each test of the suite.
    pub coverage: &'a Matrix,
    /// Where the columns are in the code.
    pub sources: &'a SourceMap,
}

impl<'a> From<&'a CoverageMatrix> for Lines<'a> {
    fn from(
        CoverageMatrix {
            matrix, sources, ..
        }: &'a CoverageMatrix,
    ) -> Self {
        Self {
            coverage: matrix,
            sources,
        }
    }
}

/// A kind of evidence that an algorithm may need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// Which test covers what.
    Coverage,
    /// The same with the elements' names, which a study otherwise does not keep.
    Elements,
    /// How long each test takes. In a replay, that is the mean of its earlier durations.
    Costs,
    /// The change that is being tested.
    Change,
    /// The results of earlier builds.
    History,
    /// The tests' names or source text.
    Text,
    /// Numbers about each test, from a table or from a history's further columns.
    Features,
    /// The faults themselves. Such an algorithm is an oracle: the elements of the suite that it
    /// gets are the faults, and it is marked wherever it is shown.
    Faults,
}

impl Need {
    /// What people call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Coverage => "coverage",
            Self::Elements => "the elements' names",
            Self::Costs => "costs",
            Self::Change => "a change",
            Self::History => "earlier builds",
            Self::Text => "the tests' names or text",
            Self::Features => "features",
            Self::Faults => "faults",
        }
    }

    /// These needs, and costs too if `needs_costs`.
    pub(crate) fn with_costs_if(self, needs_costs: bool) -> Vec<Self> {
        if needs_costs {
            vec![self, Self::Costs]
        } else {
            vec![self]
        }
    }
}
