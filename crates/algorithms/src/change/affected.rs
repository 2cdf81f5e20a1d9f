use foldhash::HashMap;
use forerun_model::{Alone, Budget, ChangedFile, Hunk, Suite, Task, Test, TestRun};
use serde::Deserialize;

use super::rule::{Edit, Standing, grounds, reaching_edits};
use crate::algorithm::{Algorithm, Failure, Learner, Nature};
use crate::context::{Context, Evidence, Lines, Need};

/// The rule of `forerun test --affected`, as far as a subject's data allows.
///
/// - Idea: keep the tests that cover a changed hunk, or all tests of its file where none does. In
///   a replay, also keep the new tests and those that failed when they last ran.
/// - Parameters: `by`, `in_doubt`.
/// - Cost: three passes over the coverage.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Affected {
    by: Reach,
    in_doubt: Doubt,
}

/// Which tests a change to a measured file reaches.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Reach {
    /// Those that cover a hunk, or those of the file where none does.
    #[default]
    Hunk,
    /// Only those that cover a changed line.
    Line,
    /// All that cover the file.
    File,
}

/// What becomes of a test that the data shows neither to be reached nor to be out of reach.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Doubt {
    #[default]
    Run,
    Skip,
}

impl Algorithm for Affected {
    fn subset(
        &self,
        suite: &Suite,
        _: Option<Budget>,
        context: Context,
    ) -> Result<Vec<Test>, Failure> {
        Ok(kept(&self.standings(suite.len(), context.evidence)))
    }

    fn solves(&self, task: Task) -> bool {
        task == Task::Subset
    }

    fn selects(&self) -> bool {
        true
    }

    fn learner(&self) -> Option<Box<dyn Learner + '_>> {
        Some(Box::new(AffectedLearner {
            settings: self,
            failed_last: HashMap::default(),
        }))
    }

    fn nature(&self) -> Nature {
        Nature::Deterministic
    }

    fn needs(&self) -> Vec<Need> {
        Vec::new()
    }
}

impl Affected {
    /// What the change and the coverage tell of each test.
    fn standings(&self, tests: usize, evidence: Evidence) -> Vec<Standing> {
        let standing = |is_reached: bool, is_in_doubt: bool| Standing {
            // No subject says which tests need others, so each is taken to pass alone.
            alone: (!is_in_doubt || self.in_doubt == Doubt::Skip).then_some(Alone::Passes),
            is_reached,
            failed_last: false,
        };
        let Some((change, Lines { coverage, sources })) = evidence.change.zip(evidence.lines)
        else {
            return vec![standing(false, true); tests];
        };
        let mut is_covered = vec![false; coverage.width()];
        for &element in coverage.rows().flatten() {
            is_covered[element as usize] = true;
        }
        let (mut edits, mut has_untraced_file) = (Vec::new(), false);
        for file in &change.files {
            let measured = file.measured.map(|at| &sources.files()[at].lines[..]);
            let lines = measured.unwrap_or_default();
            // Any test may use such a file unseen, as it does a module of constants.
            has_untraced_file |= !lines.iter().any(|line| is_covered[line.1 as usize]);
            edits.extend(self.edits(file, lines));
        }
        let uses = |test| coverage.row(test).iter().copied();
        let reaching = reaching_edits(tests, coverage.width(), uses, &edits);
        let of_test = |(edit, row): (&Option<usize>, &[u32])| {
            standing(edit.is_some(), has_untraced_file || row.is_empty())
        };
        reaching.iter().zip(coverage.rows()).map(of_test).collect()
    }

    /// The changed places of a file that has these measured `lines`.
    fn edits(&self, file: &ChangedFile, lines: &[(u64, u32)]) -> Vec<Edit> {
        let whole_file = Vec::from_iter(lines.iter().map(|&(_, element)| element));
        if self.by == Reach::File || file.hunks.is_empty() {
            return vec![Edit {
                elements: whole_file,
                surroundings: Vec::new(),
            }];
        }
        let edit = |hunk: &Hunk| {
            let changed = lines.iter().filter(|(line, _)| hunk.lines().contains(line));
            Edit {
                elements: changed.map(|&(_, element)| element).collect(),
                surroundings: match self.by {
                    Reach::Line => Vec::new(),
                    _ => whole_file.clone(),
                },
            }
        };
        file.hunks.iter().map(edit).collect()
    }
}

fn kept(standings: &[Standing]) -> Vec<Test> {
    let grounds = grounds(standings);
    Vec::from_iter((0..grounds.len()).filter(|&test| grounds[test].is_some()))
}

struct AffectedLearner<'a> {
    settings: &'a Affected,
    /// For each test that has run, by its number in the history.
    failed_last: HashMap<u32, bool>,
}

impl Learner for AffectedLearner<'_> {
    fn order(&mut self, _: &Suite, _: Context) -> Result<Vec<Test>, Failure> {
        Err("it gives no order".into())
    }

    fn select(&mut self, suite: &Suite, context: Context) -> Result<Vec<Test>, Failure> {
        let mut standings = self.settings.standings(suite.len(), context.evidence);
        let ids = context.evidence.ids.unwrap_or_default();
        for (standing, id) in standings.iter_mut().zip(ids) {
            match self.failed_last.get(id) {
                Some(&has_failed) => standing.failed_last = has_failed,
                None => standing.alone = None,
            }
        }
        Ok(kept(&standings))
    }

    fn learn(&mut self, results: &[TestRun]) {
        let verdicts = results.iter().map(|run| (run.test, run.has_failed));
        self.failed_last.extend(verdicts);
    }
}
