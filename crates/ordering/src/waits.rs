//! How much sooner a team's own builds would have failed.

use forerun_algorithms::{Context, Meter, Registry, checked};
use forerun_formats::Checkout;
use forerun_model::{Build, History, Rng, Subject, Test};
use forerun_suites::{Builds, Failures, Shuffle};
use forerun_wording::counted;

use crate::error::Error;
use crate::prioritize::RISKIEST_FIRST;
use crate::replay::Replay;
use crate::summary::duration;

/// The waits for the first failure of each failed build: in seconds, or in tests without durations.
#[derive(Debug, Default)]
pub struct Waits {
    /// How many builds there are.
    pub builds: usize,
    /// How many failed, but ran only one test.
    pub single: usize,
    /// Whether the waits are in seconds.
    pub has_durations: bool,
    /// For each build with a failure and two tests or more, the wait in the recorded order.
    pub recorded: Vec<f64>,
    /// The wait in the order of `forerun test`, which knows only the builds before.
    pub ordered: Vec<f64>,
}

impl Waits {
    /// What the replay showed, in a few lines.
    pub fn summary(&self) -> Vec<String> {
        let failed = self.recorded.len();
        let mut lines = vec![format!(
            "{} of {} failed.",
            failed + self.single,
            counted(self.builds, "build")
        )];
        lines.extend((self.single > 0).then(|| {
            format!(
                "{} of those ran a single test, so there was nothing to order.",
                self.single
            )
        }));
        if failed == 0 {
            lines.push("There is no failure that could have come sooner.".into());
            return lines;
        }
        let amount = |wait: f64| {
            if self.has_durations {
                duration(wait)
            } else {
                format!("{wait:.1} tests")
            }
        };
        for (name, waits) in [
            ("As recorded", &self.recorded),
            ("With forerun", &self.ordered),
        ] {
            let mut sorted = waits.clone();
            sorted.sort_by(f64::total_cmp);
            let mean = waits.iter().sum::<f64>() / failed as f64;
            let median = sorted[failed / 2].midpoint(sorted[(failed - 1) / 2]);
            lines.push(format!(
                "{name}, the first failure came after {} on average, and {} in the median.",
                amount(mean),
                amount(median)
            ));
        }
        let gains: Vec<f64> = self
            .recorded
            .iter()
            .zip(&self.ordered)
            .map(|(recorded, ordered)| recorded - ordered)
            .collect();
        let [sooner, later] =
            [1.0, -1.0].map(|sign| gains.iter().filter(|&gain| sign * gain > 1e-9).count());
        let gain: f64 = gains.iter().sum();
        let way = if gain >= 0.0 { "sooner" } else { "later" };
        lines.push(format!(
            "In all that is {} {way}: sooner in {}, and later in {later}.",
            amount(gain.abs()),
            counted(sooner, "build")
        ));
        lines
    }
}

/// Orders each build of a history from those before it, without seeing the recorded order.
/// `progress` is called after each build.
pub fn waits(history: &History, registry: &Registry, progress: impl Fn()) -> Result<Waits, Error> {
    let algorithm = registry.build(RISKIEST_FIRST, &serde_json::Map::new().into())?;
    let is_single = |build: &&Build| matches!(&build.runs[..], [run] if run.has_failed);
    let mut waits = Waits {
        builds: history.builds.len(),
        single: history.builds.iter().filter(is_single).count(),
        has_durations: history.has_durations(),
        ..Waits::default()
    };
    let shuffle = Shuffle::new(history, Rng::named(1, &["listing"]));
    let replay = Replay {
        subject: &Subject::default(),
        coverage: None,
        checkout: &Checkout::default(),
    };
    let builds = Builds::new(history, 0, Failures::All).shuffled(&shuffle);
    let ending = replay.run(&*algorithm, builds, |turn, learner| {
        let (suite, meter) = (turn.suite(), Meter::new(None));
        let mut context = Context::new(Rng::named(1, &["order"]), &meter, turn.names);
        context.evidence = turn.evidence;
        let order = learner.ok_or("it does not learn")?.order(&suite, context)?;
        if turn.build.is_scored {
            let recorded = &history.builds[turn.build.number - 1];
            waits.recorded.push(wait(recorded, 0..suite.len()));
            waits
                .ordered
                .push(wait(&turn.build.build, checked(order, suite.len())?));
        }
        progress();
        Ok(())
    });
    ending.map_err(|(_, cause)| Error::Algorithm(RISKIEST_FIRST.into(), cause))?;
    Ok(waits)
}

/// How long the tests take in this order, until the first that fails has ended.
fn wait(build: &Build, order: impl IntoIterator<Item = Test>) -> f64 {
    let durations = build.durations();
    let mut wait = 0.0;
    for test in order {
        wait += durations[test];
        if build.runs[test].has_failed {
            break;
        }
    }
    wait
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use forerun_model::TestRun;

    use super::*;

    #[test]
    fn progress_counts_green_builds_too() {
        let build = |has_failed| Build {
            runs: vec![
                TestRun::new(0, has_failed, None),
                TestRun::new(1, false, None),
            ],
            ..Build::default()
        };
        let history = History {
            tests: vec!["a".into(), "b".into()],
            builds: [false, true, false].map(build).into(),
        };
        let done = Cell::new(0);
        waits(&history, &Registry::default(), || done.set(done.get() + 1)).unwrap();
        assert_eq!(done.get(), 3);
    }
}
