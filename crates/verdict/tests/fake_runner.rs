//! The three rules, held against a fake runner on seeded random suites.

use std::collections::{BTreeMap, BTreeSet};

use forerun_model::Rng;
use forerun_verdict::{EarlyPlan, FinishedRun, Next, Ruling, Step, decide};

const RED: i32 = 7;

/// How a test behaves. The numbers are other tests.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Nature {
    Passes,
    Broken,
    Needs(usize),
    DisturbedBy(usize),
    /// It fails on this try, counted from 0, and on no other.
    FailsOnTry(usize),
    /// It fails wherever it runs, but the full run does not have it.
    Vanishes,
}

/// Each test is its own group.
#[derive(Clone, Debug)]
struct Suite {
    tests: Vec<Nature>,
    tries: Vec<usize>,
    stops_at_first_failure: bool,
    is_isolated: bool,
    has_reports: bool,
}

impl Suite {
    fn of(tests: &[Nature], stops_at_first_failure: bool) -> Self {
        Self {
            tests: tests.to_vec(),
            tries: vec![0; tests.len()],
            stops_at_first_failure,
            is_isolated: false,
            has_reports: true,
        }
    }

    fn random(rng: &mut Rng, has_flaky_tests: bool) -> Self {
        let (count, is_isolated) = (1 + rng.below(7), rng.chance(0.3));
        let mut nature = || match rng.below(12) {
            0 => Nature::Broken,
            1 | 2 if !is_isolated => Nature::Needs(rng.below(count)),
            3 | 4 if !is_isolated => Nature::DisturbedBy(rng.below(count)),
            5 | 6 if has_flaky_tests => Nature::FailsOnTry(rng.below(3)),
            7 if has_flaky_tests => Nature::Vanishes,
            _ => Nature::Passes,
        };
        let tests = Vec::from_iter((0..count).map(|_| nature()));
        Self {
            is_isolated,
            has_reports: rng.chance(0.5),
            ..Self::of(&tests, rng.chance(0.5))
        }
    }

    /// A test that needs another is never known to pass alone.
    fn random_plan(&self, rng: &mut Rng) -> EarlyPlan {
        let mut early = Vec::from_iter((0..self.tests.len()).filter(|_| rng.chance(0.6)));
        rng.shuffle(&mut early);
        let is_known =
            |test: &usize| !matches!(self.tests[*test], Nature::Needs(_)) && rng.chance(0.7);
        EarlyPlan {
            passing_alone: early.iter().copied().filter(is_known).collect(),
            early,
        }
    }

    fn run(&mut self, step: Step) -> FinishedRun<usize> {
        let order = match &step {
            Step::Early(groups) | Step::Repeat(groups) => groups.clone(),
            Step::Alone(group) => vec![*group],
            Step::Full => Vec::from_iter(
                (0..self.tests.len()).filter(|&test| self.tests[test] != Nature::Vanishes),
            ),
        };
        let (mut failed, mut passed) = (BTreeMap::new(), BTreeSet::new());
        for (position, &test) in order.iter().enumerate() {
            let passes = match self.tests[test] {
                Nature::Passes => true,
                Nature::Broken | Nature::Vanishes => false,
                Nature::Needs(other) => order[..position].contains(&other),
                Nature::DisturbedBy(other) => !order[..position].contains(&other),
                Nature::FailsOnTry(unlucky) => self.tries[test] != unlucky,
            };
            self.tries[test] += 1;
            if passes {
                passed.insert(test);
                continue;
            }
            failed.insert(test, Some(test));
            if self.stops_at_first_failure {
                break;
            }
        }
        FinishedRun {
            code: if failed.is_empty() { 0 } else { RED },
            is_interrupted: false,
            stops_at_first_failure: self.stops_at_first_failure,
            is_isolated: self.is_isolated || order.len() == 1,
            wrote_reports: !self.has_reports || matches!(step, Step::Alone(_) | Step::Full),
            failed,
            passed,
            step,
        }
    }

    fn job(&mut self, plan: &EarlyPlan) -> Job {
        let (mut runs, mut rulings) = (Vec::new(), Vec::new());
        loop {
            let decision = decide(plan, &runs);
            rulings.extend(decision.rulings);
            match decision.next {
                Next::Run(step) => runs.push(self.run(step)),
                Next::End(code) => {
                    return Job {
                        code,
                        runs,
                        rulings,
                    };
                }
            }
            assert!(runs.len() < 9, "the job does not end");
        }
    }
}

#[derive(Debug)]
struct Job {
    code: i32,
    runs: Vec<FinishedRun<usize>>,
    rulings: Vec<(Ruling, BTreeSet<usize>)>,
}

impl Job {
    fn steps(&self) -> Vec<Step> {
        self.runs.iter().map(|run| run.step.clone()).collect()
    }
}

fn random_jobs(has_flaky_tests: bool) -> impl Iterator<Item = (Suite, EarlyPlan, Job)> {
    let mut rng = Rng::named(1, &["jobs"]);
    (0..20_000).map(move |_| {
        let suite = Suite::random(&mut rng, has_flaky_tests);
        let plan = suite.random_plan(&mut rng);
        let job = suite.clone().job(&plan);
        (suite, plan, job)
    })
}

#[test]
fn without_flaky_tests_the_exit_code_is_the_plain_commands() {
    for (mut suite, plan, job) in random_jobs(false) {
        let plain = suite.run(Step::Full).code;
        assert_eq!(job.code, plain, "{suite:?} {plan:?} {job:?}");
    }
}

#[test]
fn a_green_job_has_a_green_full_run_and_forgives_only_by_the_second_rule() {
    let mut forgiven = 0;
    for (suite, _, job) in random_jobs(true).filter(|(.., job)| job.code == 0) {
        let (full, early) = job.runs.split_last().unwrap();
        assert!(full.step == Step::Full && full.code == 0, "{job:?}");
        for test in early.iter().flat_map(|run| run.failed.keys()) {
            let failures = early.iter().filter(|run| run.failed.contains_key(test));
            assert!(
                failures.count() > 1 && full.passed.contains(test),
                "{job:?}"
            );
            let nature = suite.tests[*test];
            assert!(matches!(nature, Nature::Needs(_) | Nature::DisturbedBy(_)));
            forgiven += 1;
        }
    }
    assert!(forgiven > 500, "only {forgiven} failures were forgiven");
}

#[test]
fn a_job_ends_early_only_by_the_third_rule_and_its_last_run_writes_the_reports() {
    let mut ended_early = 0;
    for (suite, plan, job) in random_jobs(true) {
        let last = job.runs.last().unwrap();
        assert!(last.wrote_reports, "{job:?}");
        if last.step == Step::Full {
            continue;
        }
        let ran = last.failed.len() + last.passed.len();
        assert!(suite.stops_at_first_failure && (ran == 1 || suite.is_isolated));
        assert!(
            last.failed
                .keys()
                .all(|test| plan.passing_alone.contains(test))
        );
        assert_eq!(job.code, RED);
        ended_early += 1;
    }
    assert!(ended_early > 500, "only {ended_early} jobs ended early");
}

fn plan(early: &[usize], passing_alone: &[usize]) -> EarlyPlan {
    EarlyPlan {
        early: early.to_vec(),
        passing_alone: passing_alone.iter().copied().collect(),
    }
}

#[test]
fn a_broken_test_ends_the_job_after_two_starts() {
    let job = Suite::of(&[Nature::Passes, Nature::Broken], true).job(&plan(&[0, 1], &[1]));
    assert_eq!(job.steps(), [Step::Early(vec![0, 1]), Step::Alone(1)]);
    assert_eq!(job.rulings, [(Ruling::FailedAlone, BTreeSet::from([1]))]);
}

#[test]
fn each_failure_before_a_green_full_run_has_its_ruling() {
    for (nature, code, ruling) in [
        (Nature::Needs(0), 0, Ruling::SetAside),
        (Nature::FailsOnTry(0), RED, Ruling::NotRepeated),
        (Nature::Vanishes, RED, Ruling::NotRun),
    ] {
        let job = Suite::of(&[Nature::Passes, nature], false).job(&plan(&[1], &[]));
        assert_eq!(job.code, code);
        assert_eq!(
            job.rulings,
            [Ruling::FailedEarly, ruling].map(|it| (it, BTreeSet::from([1])))
        );
    }
}

#[test]
fn an_interrupted_run_ends_the_job_and_is_never_green() {
    let plan = plan(&[0], &[]);
    let mut early = Suite::of(&[Nature::Passes], false).run(Step::Early(vec![0]));
    early.is_interrupted = true;
    assert_eq!(decide(&plan, &[early]).next, Next::End(1));
}

#[test]
fn an_early_run_is_judged_by_its_tests_and_not_by_its_exit_code() {
    let plan = plan(&[0], &[0]);
    let mut early = Suite::of(&[Nature::Passes], true).run(Step::Early(vec![0]));
    early.code = RED;
    assert_eq!(decide(&plan, &[early]).next, Next::Run(Step::Full));
}
