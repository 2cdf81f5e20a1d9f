//! How much sooner a team's own builds would have failed.

use forerun_algorithms::{Context, Evidence, Meter, Registry, checked};
use forerun_model::{History, Rng, Test};
use forerun_suites::{Failures, Replay, ReplayedBuild, shuffled};
use forerun_wording::counted;

use crate::error::Error;
use crate::prioritize::RISKIEST_FIRST;
use crate::summary::duration;

/// The waits for the first failure of each failed build: in seconds, or in tests without durations.
#[derive(Debug, Default)]
pub struct Replayed {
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

impl Replayed {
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
            let (mean, median) = (
                waits.iter().sum::<f64>() / failed as f64,
                sorted[failed / 2].midpoint(sorted[(failed - 1) / 2]),
            );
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
pub fn replay(history: &History, registry: &Registry) -> Result<Replayed, Error> {
    let algorithm = registry.build(RISKIEST_FIRST, &serde_json::Map::new().into())?;
    let failed = |failure| Error::Algorithm(RISKIEST_FIRST.into(), failure);
    let mut learner = algorithm
        .learner()
        .ok_or_else(|| failed("it does not learn".into()))?;
    let mut replayed = Replayed {
        builds: history.builds.len(),
        has_durations: history.has_durations(),
        ..Replayed::default()
    };
    let recorded_builds = Replay::new(history, 0, Failures::All);
    let history = shuffled(history, Rng::named(1, &["listing"]));
    for (build, recorded) in Replay::new(&history, 0, Failures::All).zip(recorded_builds) {
        let runs = &build.build.runs;
        if build.is_scored {
            let (ids, meter) = (build.ids(), Meter::new(None));
            let names: Vec<&str> = ids
                .iter()
                .map(|&id| history.tests[id as usize].as_str())
                .collect();
            let mut context = Context::new(Rng::named(1, &["order"]), &meter, &names);
            context.evidence = Evidence {
                change: build.build.change.as_ref(),
                ids: Some(&ids),
                ..Evidence::default()
            };
            let order = learner
                .order(&build.suite(), context)
                .and_then(|order| checked(order, runs.len()))
                .map_err(failed)?;
            let as_recorded = Vec::from_iter(0..runs.len());
            replayed.recorded.push(wait(&recorded, &as_recorded));
            replayed.ordered.push(wait(&build, &order));
        } else {
            replayed.single += usize::from(runs.iter().any(|run| run.has_failed));
        }
        learner.learn(runs);
    }
    Ok(replayed)
}

/// How long the tests take in this order, until the first that fails has ended.
fn wait(build: &ReplayedBuild, order: &[Test]) -> f64 {
    let durations = build.durations();
    let mut wait = 0.0;
    for &test in order {
        wait += durations[test];
        if build.build.runs[test].has_failed {
            break;
        }
    }
    wait
}
