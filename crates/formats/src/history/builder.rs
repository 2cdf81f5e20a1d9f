//! Gathers results in any order, and makes builds of them.

use forerun_model::{Build, History, TestRun, Verdict, limits};

use crate::error::{Problem, invalid};
use crate::names::Names;
use crate::numbers::whole;
use crate::spelling::check_test_name;

#[derive(Default)]
pub struct HistoryBuilder {
    tests: Names,
    ids: Names,
    /// For each build, in order of first appearance.
    runs: Vec<Vec<TestRun>>,
    results: usize,
    pub skipped: usize,
}

/// How a source's builds are ordered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BuildOrder {
    AsGiven,
    /// As given, unless whole-number ids only fall: that export has the newest first.
    UnlessFalling,
    ById,
}

impl HistoryBuilder {
    /// The position of the build with this id.
    pub fn build(&mut self, id: &[u8]) -> Result<usize, Problem> {
        if id.is_empty() {
            return Err(invalid!(
                "this row names no build: give every row its build"
            ));
        }
        let build = self.ids.number(id) as usize;
        if build == self.runs.len() {
            limits::RUNS.check(build + 1)?;
            // Builds are much alike, and growing each from nothing would waste memory.
            self.runs
                .push(Vec::with_capacity(self.runs.last().map_or(0, Vec::len)));
        }
        Ok(build)
    }

    /// Returns the result's position in its build, unless the test did not run.
    pub fn add(
        &mut self,
        build: usize,
        test: &[u8],
        verdict: Verdict,
        seconds: Option<f64>,
    ) -> Result<Option<usize>, Problem> {
        if verdict == Verdict::Skipped {
            self.skipped += 1;
            return Ok(None);
        }
        let known = self.tests.len();
        let number = self.tests.number(test);
        if self.tests.len() > known {
            check_test_name(test)?;
            limits::TESTS.check(known + 1)?;
        }
        self.results += 1;
        limits::RESULTS.check(self.results)?;
        self.runs[build].push(TestRun::new(number, verdict == Verdict::Failed, seconds));
        Ok(Some(self.runs[build].len() - 1))
    }

    pub fn set_seconds(&mut self, build: usize, position: usize, seconds: Option<f64>) {
        let run = &mut self.runs[build][position];
        *run = TestRun::new(run.test, run.has_failed, seconds);
    }

    pub fn finish(self, order: BuildOrder) -> Result<History, Problem> {
        if self.results == 0 {
            return Err(invalid!("has no test that ran: export the history again"));
        }
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut positions = vec![None; self.tests.len()];
        let mut builds = Vec::new();
        for (build, mut runs) in self.runs.into_iter().enumerate() {
            merge_repeats(&mut runs, &mut positions);
            builds.push(Build {
                id: text(self.ids.name(build)),
                runs,
                change: None,
            });
        }
        let number = |build: &Build| whole(build.id.as_bytes());
        if builds.iter().all(|build| number(build).is_some()) {
            let only_fall = builds.is_sorted_by(|earlier, later| number(earlier) > number(later));
            if order == BuildOrder::ById || (order == BuildOrder::UnlessFalling && only_fall) {
                builds.sort_by_key(number);
            }
        }
        Ok(History {
            tests: (0..self.tests.len())
                .map(|test| text(self.tests.name(test)))
                .collect(),
            builds,
        })
    }
}

/// A test that is twice in a build has failed if either failed, and its durations add.
/// `positions` has a `None` for each test, before and after.
fn merge_repeats(runs: &mut Vec<TestRun>, positions: &mut [Option<usize>]) {
    let mut kept = 0;
    for at in 0..runs.len() {
        let run = runs[at];
        let position = *positions[run.test as usize].get_or_insert(kept);
        if position == kept {
            runs[kept] = run;
            kept += 1;
            continue;
        }
        let first = runs[position];
        let seconds = [first.seconds(), run.seconds()]
            .into_iter()
            .flatten()
            .reduce(|a, b| (a + b).min(f64::MAX));
        runs[position] = TestRun::new(run.test, first.has_failed || run.has_failed, seconds);
    }
    runs.truncate(kept);
    runs.shrink_to_fit();
    for run in runs {
        positions[run.test as usize] = None;
    }
}
