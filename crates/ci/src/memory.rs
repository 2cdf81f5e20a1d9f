//! What is remembered of a job.

use std::collections::{BTreeSet, HashSet};

use forerun_formats::one_per_test;
use forerun_model::{TestId, Verdict};
use forerun_project::{Collected, CommandRun, StateError};
use forerun_runners::Ran;
use forerun_verdict::{Ruling, Rulings};

use crate::job::Job;
use crate::message::Message;
use crate::plan::Plan;
use crate::report::RunKind;
use crate::results::{self, Start};

pub fn remember(
    job: &Job,
    plan: &Plan,
    mut starts: Vec<Start>,
    rulings: &Rulings<String>,
    exit_code: i32,
) -> Result<(), StateError> {
    let full = starts.pop_if(|start| start.kind == RunKind::Full);
    let Some(last) = full.as_ref().or(starts.last()) else {
        return Ok(());
    };
    let mut results = results::by_test(&last.ran);
    // A short run has cold caches, and so its times would mislead.
    for result in results.iter_mut().filter(|_| full.is_none()) {
        result.seconds = None;
    }
    // An early failure that made the job red counts, whatever the last run says.
    for ruling in [Ruling::NotRepeated, Ruling::NotRun] {
        let Some(tests) = rulings.get(&ruling) else {
            continue;
        };
        for mut result in starts.iter().flat_map(|start| results::by_test(&start.ran)) {
            (result.verdict, result.seconds) = (Verdict::Failed, None);
            results.extend(tests.contains(&result.name).then_some(result));
        }
    }
    let results = one_per_test(results);
    if results.is_empty() {
        return Ok(());
    }
    let is_green = exit_code == 0 && job.context.options.budget.is_none();
    let command = command_run(job, plan, full.as_ref(), rulings);
    let project = job.context.project;
    project.remember_run(&job.knowledge, results, Some(command), is_green)?;
    match full.filter(|full| job.context.options.collects && !full.ran.ending.is_interrupted) {
        Some(full) => {
            let measuring = starts
                .into_iter()
                .find(|start| start.kind == RunKind::Measure);
            remember_measurement(job, plan, measuring.map(|start| start.ran), &full.ran)
        }
        None => Ok(()),
    }
}

fn command_run(
    job: &Job,
    plan: &Plan,
    full: Option<&Start>,
    rulings: &Rulings<String>,
) -> CommandRun {
    let full = full.filter(|it| !it.ran.ending.is_interrupted && !it.ran.outcomes.is_empty());
    let has_run_all = |ran: &Ran| {
        let failures = Vec::from_iter(ran.with_verdict(Verdict::Failed));
        let has_stopped =
            ran.traits.stops_at_first_failure || failures.iter().any(|it| it.is_collection);
        ran.ending.code == 0 || (!failures.is_empty() && !has_stopped)
    };
    let options = job.context.options;
    let tests_of = |ruling: Ruling| rulings.get(&ruling).cloned().unwrap_or_default();
    let mut flaky_tests = Vec::from_iter(tests_of(Ruling::NotRepeated));
    if !options.collects {
        flaky_tests.extend(tests_of(Ruling::SetAside));
    }
    CommandRun {
        key: job.key.clone(),
        part: options.split.map(|split| (split.part, split.of)),
        is_whole: plan.chosen.is_none() && full.is_some_and(|full| has_run_all(&full.ran)),
        seconds: full.map(|full| full.seconds),
        is_sharded: full.map_or(plan.is_sharded, |full| full.ran.traits.is_sharded),
        fixtures: full
            .map(|full| results::fixtures(&full.ran))
            .unwrap_or_default(),
        flaky_tests,
    }
}

fn remember_measurement(
    job: &Job,
    plan: &Plan,
    measuring: Option<Ran>,
    full: &Ran,
) -> Result<(), StateError> {
    let Some((tree, survey)) = &plan.today else {
        return Ok(());
    };
    let has_measured = measuring.is_some();
    let mut measuring = measuring.unwrap_or_default();
    if let Some(shortfall) = &measuring.shortfall {
        job.tell(Message::Shortfall(shortfall));
    }
    results::settle_failures(&mut measuring.footprints, full);
    let mut failed = HashSet::from_iter(
        full.with_verdict(Verdict::Failed)
            .map(|it| it.test.as_str()),
    );
    // If the run is red and names no test, any of them may be why.
    if failed.is_empty() && full.ending.code != 0 {
        failed.extend(plan.groups.ranking.iter().map(|test| test.id.as_str()));
    }
    let have_run = full.outcomes.iter().filter(|it| !it.is_collection);
    let have_run = BTreeSet::from_iter(have_run.map(|it| TestId(&it.test).path().to_owned()));
    let has_product_code = job.context.project.remember_collected(Collected {
        tree,
        survey,
        footprints: measuring.footprints,
        failed,
        test_files: plan
            .test_files
            .as_ref()
            .map(|files| files.union(&have_run).cloned().collect()),
    })?;
    if has_measured && !has_product_code {
        job.tell(Message::NoCodeMeasured(job.runner.coverage_needs()));
    }
    Ok(())
}
