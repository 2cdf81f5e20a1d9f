//! The runs of a job, one after another, as the verdict asks for them.

use std::collections::BTreeSet;
use std::time::Instant;

use forerun_project::StateError;
use forerun_runners::{Isolation, Obstacle, Purpose, Ran, RunRequest};
use forerun_verdict::{EarlyPlan, Next, Ruling, Rulings, Step, decide};

use crate::job::Job;
use crate::memory::remember;
use crate::message::Message;
use crate::plan::Plan;
use crate::report::{JobReport, RunKind};
use crate::results::{self, CaseId, Start};

/// Runs the job to its end. An error means that the user's command has not been started.
pub fn run(job: &Job) -> Result<JobReport, Obstacle> {
    let mut plan = Plan::new(job);
    let settled = plan.settle();
    let mut early = settled.unwrap_or_else(|obstacle| without_own_runs(job, &obstacle));
    let mut report = std::mem::take(&mut plan.report);
    if plan.chosen.as_ref().is_some_and(Vec::is_empty) {
        return Ok(report);
    }
    let (mut starts, mut runs, mut rulings) = (Vec::new(), Vec::new(), Rulings::new());
    loop {
        let decision = decide::<CaseId>(&early, &runs);
        for (ruling, cases) in decision.rulings {
            let tests = BTreeSet::from_iter(cases.into_iter().map(|(test, _)| test));
            tell_ruling(job, ruling, &Vec::from_iter(tests.clone()), &starts);
            rulings.insert(ruling, tests);
        }
        let step = match decision.next {
            Next::Run(step) => step,
            Next::End(code) => {
                report.exit_code = code;
                break;
            }
        };
        let start = match start(job, &plan, &step) {
            Ok(start) => start,
            Err(obstacle) if runs.is_empty() && step == Step::Full => return Err(obstacle),
            Err(obstacle) if runs.is_empty() => {
                early = without_own_runs(job, &obstacle);
                continue;
            }
            // The failures so far still count, so the verdict is told of a run without results.
            Err(obstacle) if step == Step::Full => start_as_typed(job, &obstacle)?,
            Err(obstacle) => {
                job.tell(Message::Note(&format!("a further run failed: {obstacle}")));
                runs.push(results::for_verdict(
                    step,
                    &Ran::default(),
                    &plan.groups,
                    false,
                ));
                continue;
            }
        };
        // Tests that no other can affect have passed alone whenever they have passed.
        if start.ran.traits.isolation == Isolation::Parallel {
            let has_passed = |group: &&usize| plan.groups.all[**group].has_passed;
            let passed = early.early.iter().filter(has_passed);
            early.passing_alone.extend(passed);
        }
        let is_measured = job.context.options.collects && step != Step::Full;
        let Start { kind, seconds, ran } = &start;
        runs.push(results::for_verdict(step, ran, &plan.groups, is_measured));
        let reported = results::for_report(*kind, ran, *seconds);
        report.runs.push(reported);
        starts.push(start);
    }
    if let Err(error) = remember(job, &plan, starts, &rulings, report.exit_code) {
        // A newer or unreadable state has had its line already.
        if !matches!(error, StateError::Newer(..)) {
            job.tell(Message::NotRemembered(&error));
        }
    }
    Ok(report)
}

fn without_own_runs(job: &Job, obstacle: &Obstacle) -> EarlyPlan {
    if forerun_runners::pending_interruption().is_none() {
        job.tell(Message::NoOwnRuns(job.runner.name(), obstacle));
    }
    EarlyPlan::default()
}

fn start_as_typed(job: &Job, obstacle: &Obstacle) -> Result<Start, Obstacle> {
    job.tell(Message::NotHeard(job.runner.name(), obstacle));
    let (kind, started, mut ran) = (RunKind::Full, Instant::now(), Ran::default());
    ran.ending = job.launch.invocation.run_unheard()?;
    let seconds = started.elapsed().as_secs_f64();
    Ok(Start { kind, seconds, ran })
}

fn start(job: &Job, plan: &Plan, step: &Step) -> Result<Start, Obstacle> {
    let collects = job.context.options.collects;
    let (kind, purpose) = match step {
        Step::Early(_) if collects => (RunKind::Measure, Purpose::Measure),
        Step::Repeat(_) if collects => (RunKind::Repeat, Purpose::Measure),
        Step::Early(_) => (RunKind::Early, Purpose::Trial),
        Step::Repeat(_) => (RunKind::Repeat, Purpose::Trial),
        Step::Alone(_) => (RunKind::Alone, Purpose::Deciding),
        Step::Full => (RunKind::Full, Purpose::Full),
    };
    let only: Option<Vec<String>> = match step {
        Step::Early(groups) | Step::Repeat(groups) if collects => {
            Some(plan.groups.selectors(groups))
        }
        Step::Early(groups) | Step::Repeat(groups) => {
            let early = plan.early.iter().filter(|it| groups.contains(&it.0));
            Some(early.map(|(_, selector)| selector.clone()).collect())
        }
        Step::Alone(group) => Some(plan.groups.selectors(&[*group])),
        Step::Full => plan.chosen.as_ref().map(|it| plan.groups.selectors(it)),
    };
    if kind == RunKind::Early {
        job.tell(Message::EarlyRun(&job.knowledge.evidence));
    }
    let mut first: &[String] = &[];
    if let (Purpose::Trial, Some(only)) = (purpose, &only) {
        let riskiest = &plan.groups.all[plan.early[0].0];
        if riskiest.alone.passes() && only.starts_with(&riskiest.selectors) {
            first = &riskiest.selectors;
        }
    }
    let request = RunRequest {
        first,
        purpose,
        only: only.as_deref(),
        collects_all: plan.is_sharded || (purpose == Purpose::Full && plan.needs_all_imports()),
        files: &[],
    };
    let started = Instant::now();
    let ran = job.runner.run(&job.launch, request)?;
    let seconds = started.elapsed().as_secs_f64();
    Ok(Start { kind, seconds, ran })
}

/// Measuring is meant to find tests that fail alone, so it shows only a failure that counts.
fn tell_ruling(job: &Job, ruling: Ruling, tests: &[String], starts: &[Start]) {
    let collects = job.context.options.collects;
    let shown = match ruling {
        Ruling::FailedEarly if collects => return,
        Ruling::SetAside if collects => return job.tell(Message::NeedOthers(tests)),
        Ruling::NotRepeated | Ruling::NotRun if collects => starts.first(),
        Ruling::FailedEarly => starts.first(),
        Ruling::FailedAlone => starts.last(),
        _ => None,
    };
    if let Some(start) = shown {
        let (output, is_last) = (&start.ran.output, ruling == Ruling::FailedAlone);
        job.tell(Message::Printed { output, is_last });
    }
    job.tell(Message::Ruling(ruling, tests));
}

#[cfg(all(test, unix))]
mod tests {
    use forerun_model::{Survey, Verdict};
    use forerun_project::Project;
    use forerun_runners::{CaseResult, Launch, Listed, ListedSuite, Runner, Traits, detect};

    use super::*;
    use crate::job::JobContext;
    use crate::options::JobOptions;

    /// A runner with a quick test and a slow one, which cannot be heard in a full run if `is_deaf`.
    struct Fake {
        quick: Verdict,
        is_deaf: bool,
    }

    impl Runner for Fake {
        fn name(&self) -> &'static str {
            "fake"
        }

        fn coverage_needs(&self) -> &'static str {
            "nothing"
        }

        fn survey(&self, _: &Launch, _: &[String]) -> Result<Survey, Obstacle> {
            Ok(Survey::default())
        }

        fn list(&self, _: &Launch, _: &[String]) -> Result<ListedSuite, Obstacle> {
            Ok(ListedSuite {
                tests: vec![Listed::named("quick".into()), Listed::named("slow".into())],
                ..ListedSuite::default()
            })
        }

        fn run(&self, _: &Launch, request: RunRequest) -> Result<Ran, Obstacle> {
            if self.is_deaf && request.purpose == Purpose::Full {
                return Err(Obstacle::Unsupported("it is deaf".into()));
            }
            let mut ran = Ran {
                traits: Traits {
                    stops_at_first_failure: !self.is_deaf,
                    isolation: Isolation::Parallel,
                    ..Traits::default()
                },
                ..Ran::default()
            };
            ran.ending.code = i32::from(self.quick == Verdict::Failed);
            for (test, verdict, seconds) in
                [("quick", self.quick, 1e-6), ("slow", Verdict::Passed, 1e-5)]
            {
                if request.only.is_none_or(|only| only.contains(&test.into())) {
                    let case = serde_json::json!({ "test": test, "verdict": "passed", "seconds": seconds });
                    let case = serde_json::from_value(case).unwrap();
                    ran.outcomes.push(CaseResult { verdict, ..case });
                }
            }
            // The early run gets a share of the time that has really passed.
            std::thread::sleep(std::time::Duration::from_millis(1));
            Ok(ran)
        }
    }

    /// The exit code and the runs of a job whose command, as it was typed, is green.
    fn job(root: &std::path::Path, quick: Verdict, is_deaf: bool) -> (i32, Vec<RunKind>) {
        let options = JobOptions {
            base: None,
            early_share: 1.0,
            collects: false,
            only_affected: false,
            budget: None,
            split: None,
            plan: None,
            launcher: None,
        };
        let context = JobContext {
            project: &Project::around(root),
            options: &options,
            registry: &Default::default(),
            planned_seconds: Default::default(),
            tell: &|_| {},
            started: Instant::now(),
        };
        let program = root.join("pytest");
        if !program.exists() {
            std::os::unix::fs::symlink("/bin/sh", &program).unwrap();
        }
        let (_, invocation) = detect(&[program.into(), "-c".into(), "exit 0".into()]).unwrap();
        let launch = Launch {
            invocation,
            root,
            scratch: root,
            files: &Vec::new,
        };
        let runner = Fake { quick, is_deaf };
        let report = run(&Job::new(&context, &runner, launch)).unwrap();
        let kinds = report.runs.iter().map(|run| run.kind);
        (report.exit_code, kinds.collect())
    }

    #[test]
    fn an_early_failure_counts_although_the_full_run_cannot_be_heard() {
        use RunKind::{Early, Full, List, Repeat};
        let root = tempfile::tempdir().unwrap();
        assert_eq!(job(root.path(), Verdict::Passed, false), (0, vec![Full]));
        assert_eq!(
            job(root.path(), Verdict::Failed, true),
            (1, vec![List, Early, Repeat, Full])
        );
    }

    #[test]
    fn only_a_test_that_has_passed_ends_a_job_early() {
        let root = tempfile::tempdir().unwrap();
        let last_run = |verdict| job(root.path(), verdict, false).1.pop().unwrap();
        for verdict in [Verdict::Failed, Verdict::Failed, Verdict::Passed] {
            assert_eq!(last_run(verdict), RunKind::Full);
        }
        assert_eq!(last_run(Verdict::Failed), RunKind::Early);
    }
}
