//! One algorithm on a whole history, build after build. Studies and `forerun replay` both use it.

use forerun_algorithms::{Algorithm, Elements, Evidence, Failure, Learner, Lines};
use forerun_formats::{Checkout, match_change};
use forerun_model::{CoverageMatrix, Features, Matrix, Subject, Suite};
use forerun_suites::{Builds, ReplayedBuild};

/// What is known in a replay besides the builds.
pub struct Replay<'a> {
    /// The tests that have coverage or text.
    pub subject: &'a Subject,
    /// The one of its matrices that algorithms get.
    pub coverage: Option<&'a CoverageMatrix>,
    /// How changed files are found among the measured ones.
    pub checkout: &'a Checkout,
}

/// One build that is to be ordered.
pub struct Turn<'a> {
    /// The build. Its results are for scoring, and not for the algorithm.
    pub build: &'a ReplayedBuild<'a>,
    /// The names of its tests.
    pub names: &'a [&'a str],
    /// What the algorithm may know of them.
    pub evidence: Evidence<'a>,
}

impl Turn<'_> {
    /// The build's tests with their coverage and expected costs.
    pub fn suite(&self) -> Suite {
        let no_coverage = Matrix::without_columns(self.names.len());
        let coverage = self
            .evidence
            .lines
            .map_or(&no_coverage, |lines| lines.coverage);
        Suite::with_rounded_costs(coverage, &self.build.expected_costs)
    }
}

impl Replay<'_> {
    /// Has `order` order each scored build, with the algorithm's learner if it has one. A learner
    /// also orders the other builds, since being asked would otherwise tell it that a test fails.
    /// An error comes with the number of its build.
    pub fn run(
        &self,
        algorithm: &dyn Algorithm,
        builds: Builds,
        mut order: impl FnMut(&Turn, Option<&mut (dyn Learner + '_)>) -> Result<(), Failure>,
    ) -> Result<(), (usize, Failure)> {
        let (tests, mut last_number) = (builds.tests(), 0);
        let positions = self.subject.positions_of(tests);
        let mut learner = algorithm.learner();
        for build in builds {
            last_number = build.number;
            if !build.is_scored && learner.is_none() {
                continue;
            }
            let ids = build.ids();
            let names = Vec::from_iter(ids.iter().map(|&id| &*tests[id as usize]));
            let members = || ids.iter().map(|&id| positions[id as usize]);
            let texts = self.subject.texts.as_ref().map(|texts| {
                Vec::from_iter(members().map(|test| test.map_or("", |test| &texts[test])))
            });
            let mut change = build.build.change.clone();
            let measured = self.coverage.map(
                |CoverageMatrix {
                     matrix, sources, ..
                 }| {
                    if let Some(change) = &mut change {
                        match_change(change, sources, self.checkout);
                    }
                    let rows = members()
                        .map(|test| test.into_iter().flat_map(|test| matrix.row(test)).copied());
                    (Matrix::from_rows(matrix.width(), rows), sources)
                },
            );
            let features = Features::of(&self.subject.features, Some(&build.build.id), &names);
            let rows = Vec::from_iter(0..names.len());
            let evidence = Evidence {
                features: features.as_ref(),
                change: change.as_ref(),
                lines: measured
                    .as_ref()
                    .map(|(coverage, sources)| Lines { coverage, sources }),
                texts: texts.as_deref(),
                ids: Some(&ids),
                build: Some(&build.build.id),
                costs: Some(&build.expected_costs),
                elements: measured
                    .as_ref()
                    .zip(self.coverage.filter(|whole| !whole.names.is_empty()))
                    .map(|((matrix, _), whole)| Elements {
                        matrix,
                        members: &rows,
                        names: &whole.names,
                    }),
                ..Evidence::default()
            };
            let turn = Turn {
                build: &build,
                names: &names,
                evidence,
            };
            order(&turn, learner.as_deref_mut()).map_err(|cause| (build.number, cause))?;
            if let Some(learner) = &mut learner {
                learner.learn(&build.build.runs);
            }
        }
        let ending = learner.map_or(Ok(()), |mut learner| learner.finish());
        ending.map_err(|cause| (last_number, cause))
    }
}

#[cfg(test)]
mod tests {
    use forerun_algorithms::Registry;
    use forerun_model::{Build, History, TestRun};
    use forerun_suites::Failures;

    use super::*;

    /// The number and the expected costs of each build that an algorithm is asked to order.
    fn turns(kind: &str) -> Vec<(usize, Vec<f64>)> {
        let build = |has_failed, seconds| Build {
            runs: vec![
                TestRun::new(0, has_failed, Some(seconds)),
                TestRun::new(1, false, Some(5.0)),
            ],
            ..Build::default()
        };
        let history = History {
            tests: vec!["a".into(), "b".into()],
            builds: vec![build(false, 2.0), build(true, 4.0), build(false, 9.0)],
        };
        let algorithm = Registry::default()
            .build(kind, &serde_json::json!({}))
            .unwrap();
        let replay = Replay {
            subject: &Subject::default(),
            coverage: None,
            checkout: &Checkout::default(),
        };
        let mut turns = Vec::new();
        let builds = Builds::new(&history, 0, Failures::All);
        let ending = replay.run(&*algorithm, builds, |turn, _| {
            turns.push((turn.build.number, turn.build.expected_costs.clone()));
            Ok(())
        });
        ending.unwrap();
        turns
    }

    #[test]
    fn a_learner_orders_every_build_and_others_only_the_failing_ones() {
        let all = [
            (1, vec![1.0, 1.0]),
            (2, vec![2.0, 5.0]),
            (3, vec![3.0, 5.0]),
        ];
        assert_eq!(turns("failed-first"), all);
        assert_eq!(turns("random"), all[1..2]);
    }
}
