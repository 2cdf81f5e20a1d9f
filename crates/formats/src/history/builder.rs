//! Gathers results in any order, and makes builds of them.

use forerun_model::{Build, History, TestRun, Verdict, limits};

use super::chronology::Chronology;
use crate::error::{Problem, invalid};
use crate::names::Names;
use crate::spelling::check_test_name;
use crate::times::{sum_of_times, time_of_a_zero};

#[derive(Default)]
pub struct HistoryBuilder {
    tests: Names,
    ids: Names,
    /// For each build, in order of first appearance.
    runs: Vec<Vec<TestRun>>,
    results: usize,
    pub skipped: usize,
    pub chronology: Chronology,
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

    pub fn tests(&self) -> Vec<String> {
        self.tests.texts()
    }

    /// Tests that get one name become one test.
    pub fn rename_tests(&mut self, names: &[String]) {
        self.tests = Names::default();
        let number = |name: &String| self.tests.number(name.as_bytes());
        let numbers: Vec<u32> = names.iter().map(number).collect();
        for run in self.runs.iter_mut().flatten() {
            run.test = numbers[run.test as usize];
        }
    }

    /// The history, and a word for what put its builds in order.
    pub fn finish(mut self) -> Result<(History, &'static str), Problem> {
        if self.results == 0 {
            return Err(invalid!("has no test that ran: export the history again"));
        }
        let mut ids = self.ids.texts();
        let (order, basis) = self.chronology.order(&ids)?;
        let time_of_a_zero =
            time_of_a_zero(self.runs.iter().flatten().filter_map(TestRun::seconds));
        let mut positions = vec![None; self.tests.len()];
        let mut builds = Vec::new();
        for build in order {
            let mut runs = std::mem::take(&mut self.runs[build]);
            merge_repeats(&mut runs, &mut positions);
            for run in runs.iter_mut().filter(|run| run.seconds() == Some(0.0)) {
                *run = TestRun::new(run.test, run.has_failed, Some(time_of_a_zero));
            }
            builds.push(Build {
                id: std::mem::take(&mut ids[build]),
                runs,
                change: None,
            });
        }
        let tests = self.tests();
        Ok((History { tests, builds }, basis))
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
        let seconds = sum_of_times(first.seconds(), run.seconds());
        runs[position] = TestRun::new(run.test, first.has_failed || run.has_failed, seconds);
    }
    runs.truncate(kept);
    runs.shrink_to_fit();
    for run in runs {
        positions[run.test as usize] = None;
    }
}
