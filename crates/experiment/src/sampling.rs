//! Where a cell's suites come from, and how each is drawn.

use std::sync::Arc;

use forerun_algorithms::Elements;
use forerun_model::{Budget, Criterion, Digest, Matrix, Regression, Rng, Suite, Test};
use forerun_suites::{Failures, Generator, ScoredBuilds};

use crate::loaded_subject::LoadedSubject;

/// How one cell gets its suites.
pub struct Sampling {
    /// The subject's index, unless the suites are generated.
    pub subject: Option<usize>,
    pub method: Method,
    /// The cell's `suites` without its budget, so that all budgets get the same random streams.
    pub name: String,
    /// What a subset may take, or the time within which NAPFD counts.
    pub budget: Option<Budget>,
    /// A hash of the settings and files that decide which suites there are.
    pub digest: Digest,
}

pub enum Method {
    Additive {
        adequacy: Criterion,
    },
    Cumulative {
        adequacy: Criterion,
    },
    Whole,
    Listed(Vec<Vec<Test>>),
    Changes,
    Replay {
        skip: usize,
        failures: Failures,
        scored: ScoredBuilds,
    },
    Synthetic {
        generator: Generator,
        has_random_costs: bool,
    },
}

/// The tests of one suite.
pub enum DrawnSuite<'a> {
    Members(&'a LoadedSubject, Vec<Test>, Option<&'a Regression>),
    Generated(Matrix, Option<Vec<f64>>, Vec<String>),
}

/// What a suite's [`Elements`] borrow.
pub struct DrawnElements<'a> {
    matrix: &'a Matrix,
    members: Vec<Test>,
    names: Arc<[String]>,
}

impl DrawnElements<'_> {
    pub fn borrowed(&self) -> Elements<'_> {
        Elements {
            matrix: self.matrix,
            members: &self.members,
            names: &self.names,
        }
    }
}

impl Sampling {
    /// The suite at this index. A replay has builds instead.
    pub fn draw<'a>(
        &self,
        subjects: &'a [LoadedSubject],
        suite: usize,
        mut rng: Rng,
    ) -> DrawnSuite<'a> {
        if let Method::Synthetic {
            generator,
            has_random_costs,
        } = &self.method
        {
            let matrix = generator.generate(&mut rng);
            let costs =
                has_random_costs.then(|| forerun_suites::random_costs(generator.tests(), &mut rng));
            let names = (1..=generator.tests()).map(|test| format!("t{test}"));
            return DrawnSuite::Generated(matrix, costs, names.collect());
        }
        let subject = &subjects[self.subject.expect("only generated suites have no subject")];
        let members = match &self.method {
            Method::Additive { adequacy } => {
                forerun_suites::additive(&subject.criteria[adequacy].suite, &mut rng)
            }
            Method::Cumulative { adequacy } => {
                forerun_suites::cumulative(&subject.criteria[adequacy].suite, &mut rng)
            }
            Method::Listed(suites) => suites[suite].clone(),
            _ => (0..subject.data.tests.len()).collect(),
        };
        let regression =
            matches!(self.method, Method::Changes).then(|| &subject.data.regressions[suite]);
        DrawnSuite::Members(subject, members, regression)
    }
}

impl DrawnSuite<'_> {
    pub fn suite(&self, criterion: &Criterion) -> Suite {
        match self {
            Self::Members(subject, members, _) => subject.criteria[criterion].suite.subset(members),
            Self::Generated(matrix, costs, _) => Suite::new(matrix, costs.as_deref()),
        }
    }

    /// Its tests in the unmerged coverage, if there is any.
    pub fn elements(&self, criterion: &Criterion) -> Option<DrawnElements<'_>> {
        match self {
            Self::Members(subject, members, _) => {
                let whole = subject.data.coverage_under(criterion)?;
                Some(DrawnElements {
                    matrix: &whole.matrix,
                    members: members.clone(),
                    names: whole.names.clone(),
                })
            }
            Self::Generated(matrix, ..) => {
                let names = (1..=matrix.width()).map(|element| format!("e{element}"));
                Some(DrawnElements {
                    matrix,
                    members: (0..matrix.height()).collect(),
                    names: names.collect(),
                })
            }
        }
    }

    pub fn costs(&self) -> Option<Vec<f64>> {
        match self {
            Self::Members(subject, members, _) => {
                let costs = subject.data.costs.as_ref()?;
                Some(members.iter().map(|&test| costs[test]).collect())
            }
            Self::Generated(_, costs, _) => costs.clone(),
        }
    }

    /// The same tests, with the faults that they detect as their elements.
    pub fn faults(&self) -> Option<Suite> {
        let Self::Members(subject, members, regression) = self else {
            return None;
        };
        let all_faults = &subject.faults.as_ref()?.suite;
        let Some(regression) = regression else {
            return Some(all_faults.subset(members));
        };
        let rows = members
            .iter()
            .map(|test| regression.failing.binary_search(test).ok().map(|_| 0));
        Some(all_faults.with_coverage(&Matrix::from_rows(1, rows)))
    }

    /// Whether each test has failed before. It is empty where that is not known.
    pub fn failed_before(&self) -> Vec<bool> {
        let Self::Members(subject, members, _) = self else {
            return Vec::new();
        };
        let has_failed = |&test: &Test| match &subject.data.failed_before {
            Some(flags) => Some(flags[test]),
            None => Some(subject.faults.as_ref()?.suite.size(test) > 0),
        };
        members.iter().filter_map(has_failed).collect()
    }

    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Members(subject, members, _) => members
                .iter()
                .map(|&test| subject.data.tests[test].as_str())
                .collect(),
            Self::Generated(.., names) => names.iter().map(String::as_str).collect(),
        }
    }

    pub fn texts(&self) -> Option<Vec<&str>> {
        let Self::Members(subject, members, _) = self else {
            return None;
        };
        let texts = subject.data.texts.as_ref()?;
        Some(members.iter().map(|&test| texts[test].as_str()).collect())
    }
}
