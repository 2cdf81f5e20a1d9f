//! One job with one runner: its runs, one after another, as the verdict asks for them.

mod memory;
mod plan;

use std::collections::{BTreeSet, HashMap};
use std::time::Instant;

use forerun_algorithms::Registry;
use forerun_project::{Knowledge, KnownSuite, Project, StateError, SuiteKey};
use forerun_runners::{Isolation, Obstacle, Purpose, Ran, Request, Runner, Setting};
use forerun_verdict::{EarlyPlan, Next, Ruling, Rulings, Step, decide};

use crate::group::Groups;
use crate::message::Message;
use crate::options::JobOptions;
use crate::report::{JobReport, RunKind};
use crate::results::{self, Case};

/// What a job works with.
pub struct JobContext<'a> {
    pub project: &'a Project,
    pub options: &'a JobOptions,
    pub registry: &'a Registry,
    /// Each test's seconds, as all workers have them.
    pub plan: HashMap<String, f64>,
    pub tell: &'a dyn Fn(Message),
    pub started: Instant,
}

pub struct Job<'a> {
    context: &'a JobContext<'a>,
    runner: &'a dyn Runner,
    setting: Setting<'a>,
    evidence: Knowledge,
    key: SuiteKey,
    suite: Option<KnownSuite>,
    is_sharded: bool,
    groups: Groups,
    /// The groups that take the place of the suite, if some are left out.
    chosen: Option<Vec<usize>>,
    /// What the early run asks the runner for, each with its group.
    early: Vec<(usize, String)>,
    pub report: JobReport,
}

/// One start of the runner.
struct Start {
    kind: RunKind,
    seconds: f64,
    ran: Ran,
}

impl<'a> Job<'a> {
    pub fn new(context: &'a JobContext, runner: &'a dyn Runner, setting: Setting<'a>) -> Self {
        let evidence = Knowledge::gather(context.project, context.options.base.as_deref());
        for note in &evidence.notes {
            (context.tell)(Message::Note(note));
        }
        let key = SuiteKey::new(
            runner.name(),
            &context.project.prefix(),
            &setting.invocation.arguments,
        );
        let suite = evidence.memory.suite(&key);
        Self {
            is_sharded: suite.as_ref().is_some_and(|suite| suite.is_sharded),
            groups: Groups::default(),
            chosen: None,
            early: Vec::new(),
            report: JobReport::default(),
            context,
            runner,
            setting,
            evidence,
            key,
            suite,
        }
    }

    fn tell(&self, message: Message) {
        (self.context.tell)(message);
    }

    /// Runs the job to its end. An error means that the user's command has not been started.
    pub fn run(&mut self) -> Result<(), Obstacle> {
        let mut plan = self
            .plan()
            .unwrap_or_else(|obstacle| self.without_own_runs(&obstacle));
        if self.chosen.as_ref().is_some_and(Vec::is_empty) {
            return Ok(());
        }
        let (mut starts, mut runs, mut rulings) = (Vec::new(), Vec::new(), Rulings::new());
        loop {
            let decision = decide::<Case>(&plan, &runs);
            for (ruling, cases) in decision.rulings {
                let tests = BTreeSet::from_iter(cases.into_iter().map(|(test, _)| test));
                self.tell_ruling(ruling, &Vec::from_iter(tests.clone()), &starts);
                rulings.insert(ruling, tests);
            }
            let step = match decision.next {
                Next::Run(step) => step,
                Next::End(code) => {
                    self.report.exit_code = code;
                    break;
                }
            };
            let start = match self.start(&step) {
                Ok(start) => start,
                Err(obstacle) if runs.is_empty() && step == Step::Full => return Err(obstacle),
                Err(obstacle) if runs.is_empty() => {
                    plan = self.without_own_runs(&obstacle);
                    continue;
                }
                // The failures so far still count, so the verdict is told of a run without results.
                Err(obstacle) if step == Step::Full => self.start_as_typed(&obstacle)?,
                Err(obstacle) => {
                    self.tell(Message::Note(&format!("a further run failed: {obstacle}")));
                    runs.push(results::for_verdict(
                        step,
                        &Ran::default(),
                        &self.groups,
                        false,
                    ));
                    continue;
                }
            };
            // Tests that no other can affect have passed alone whenever they have passed.
            if start.ran.traits.isolation == Isolation::Parallel {
                let has_passed = |group: &&usize| self.groups.all[**group].has_passed;
                let passed = plan.early.iter().filter(has_passed);
                plan.passing_alone.extend(passed);
            }
            let is_measured = self.context.options.collects && step != Step::Full;
            let Start { kind, seconds, ran } = &start;
            runs.push(results::for_verdict(step, ran, &self.groups, is_measured));
            let reported = results::for_report(*kind, ran, *seconds);
            self.report.runs.push(reported);
            starts.push(start);
        }
        if let Err(error) = self.remember(starts, &rulings) {
            // A newer or unreadable state has had its line already.
            if !matches!(error, StateError::Newer(..)) {
                self.tell(Message::NotRemembered(&error));
            }
        }
        Ok(())
    }

    fn without_own_runs(&mut self, obstacle: &Obstacle) -> EarlyPlan {
        if forerun_runners::pending_interruption().is_none() {
            self.tell(Message::NoOwnRuns(self.runner.name(), obstacle));
        }
        EarlyPlan::default()
    }

    fn start_as_typed(&self, obstacle: &Obstacle) -> Result<Start, Obstacle> {
        self.tell(Message::NotHeard(self.runner.name(), obstacle));
        let (kind, started, mut ran) = (RunKind::Full, Instant::now(), Ran::default());
        ran.ending = self.setting.invocation.run_unheard()?;
        let seconds = started.elapsed().as_secs_f64();
        Ok(Start { kind, seconds, ran })
    }

    fn start(&self, step: &Step) -> Result<Start, Obstacle> {
        let collects = self.context.options.collects;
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
                Some(self.groups.selectors(groups))
            }
            Step::Early(groups) | Step::Repeat(groups) => {
                let early = self.early.iter().filter(|it| groups.contains(&it.0));
                Some(early.map(|(_, selector)| selector.clone()).collect())
            }
            Step::Alone(group) => Some(self.groups.selectors(&[*group])),
            Step::Full => self.chosen.as_ref().map(|it| self.groups.selectors(it)),
        };
        if kind == RunKind::Early {
            self.tell(Message::EarlyRun(&self.evidence.grounds));
        }
        let mut first: &[String] = &[];
        if let (Purpose::Trial, Some(only)) = (purpose, &only) {
            let riskiest = &self.groups.all[self.early[0].0];
            if riskiest.alone.passes() && only.starts_with(&riskiest.selectors) {
                first = &riskiest.selectors;
            }
        }
        let request = Request {
            first,
            purpose,
            only: only.as_deref(),
            is_sharded: self.is_sharded,
        };
        let started = Instant::now();
        let ran = self.runner.run(&self.setting, request)?;
        let seconds = started.elapsed().as_secs_f64();
        Ok(Start { kind, seconds, ran })
    }

    /// Measuring is meant to find tests that fail alone, so it shows only a failure that counts.
    fn tell_ruling(&self, ruling: Ruling, tests: &[String], starts: &[Start]) {
        let collects = self.context.options.collects;
        let shown = match ruling {
            Ruling::FailedEarly if collects => return,
            Ruling::SetAside if collects => return self.tell(Message::NeedOthers(tests)),
            Ruling::NotRepeated | Ruling::NotRun if collects => starts.first(),
            Ruling::FailedEarly => starts.first(),
            Ruling::FailedAlone => starts.last(),
            _ => None,
        };
        if let Some(start) = shown {
            let (output, is_last) = (&start.ran.output, ruling == Ruling::FailedAlone);
            self.tell(Message::Printed { output, is_last });
        }
        self.tell(Message::Ruling(ruling, tests));
    }
}

#[cfg(all(test, unix))]
mod tests {
    use forerun_model::Verdict;
    use forerun_runners::{CaseResult, Listed, ListedSuite, Traits, detect};

    use super::*;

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

        fn list(&self, _: &Setting) -> Result<ListedSuite, Obstacle> {
            Ok(ListedSuite {
                tests: vec![Listed::named("quick".into()), Listed::named("slow".into())],
                is_sharded: false,
            })
        }

        fn run(&self, _: &Setting, request: Request) -> Result<Ran, Obstacle> {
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
            budget: None,
            split: None,
            plan: None,
        };
        let context = JobContext {
            project: &Project::around(root),
            options: &options,
            registry: &Registry::default(),
            plan: HashMap::new(),
            tell: &|_| {},
            started: Instant::now(),
        };
        let program = root.join("pytest");
        if !program.exists() {
            std::os::unix::fs::symlink("/bin/sh", &program).unwrap();
        }
        let (_, invocation) = detect(&[program.into(), "-c".into(), "exit 0".into()]).unwrap();
        let setting = Setting {
            invocation,
            root,
            scratch: root,
            files: &Vec::new,
        };
        let runner = Fake { quick, is_deaf };
        let mut job = Job::new(&context, &runner, setting);
        job.run().unwrap();
        let kinds = job.report.runs.iter().map(|run| run.kind);
        (job.report.exit_code, kinds.collect())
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
