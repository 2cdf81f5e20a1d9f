//! What a job settles before any test runs: its groups, those left out, and those that run early.

use std::collections::{BTreeSet, HashMap};

use forerun_model::{Alone, Survey};
use forerun_project::{KnownSuite, Measurements, Tree};
use forerun_runners::Obstacle;
use forerun_verdict::EarlyPlan;
use indexmap::IndexSet;

use crate::group::{Group, Groups, RankedTest};
use crate::job::Job;
use crate::listing::Listing;
use crate::message::Message;
use crate::report::{AffectedGroup, JobReport, LeftOut, ReportedRun, RunKind, WhyLeftOut};
use crate::{affected, allowance};

pub struct Plan<'a> {
    job: &'a Job<'a>,
    pub is_sharded: bool,
    /// The project at the start of the job, if measurements were compared with it.
    pub today: Option<(Tree, Survey)>,
    /// The command's files of tests, if later jobs can take them in place of a listing.
    pub test_files: Option<BTreeSet<String>>,
    pub groups: Groups,
    /// The groups that take the place of the suite, if some are left out.
    pub chosen: Option<Vec<usize>>,
    /// What the early run asks the runner for, each with its group.
    pub early: Vec<(usize, String)>,
    /// The listing, and the groups that are left out.
    pub report: JobReport,
}

impl<'a> Plan<'a> {
    pub fn new(job: &'a Job) -> Self {
        Self {
            job,
            is_sharded: job.was_sharded(),
            today: None,
            test_files: None,
            groups: Groups::default(),
            chosen: None,
            early: Vec::new(),
            report: JobReport::default(),
        }
    }

    /// The cases that would run, the riskiest first.
    pub fn dry_run(mut self) -> Result<(Vec<String>, JobReport), Obstacle> {
        let measurements = self.measurements()?;
        let listing = Listing::whole(self.job)?;
        self.group(&listing, &measurements);
        self.choose();
        if self.job.context.options.only_affected {
            self.report
                .reasons()
                .for_each(|line| self.job.tell(Message::Note(&line)));
        }
        let chosen = self.all_chosen();
        let cases: HashMap<&String, &[String]> = listing
            .tests
            .iter()
            .map(|it| (&it.test, &it.cases[..]))
            .collect();
        let mut names = Vec::new();
        for RankedTest { id, group, .. } in &self.groups.ranking {
            if chosen.binary_search(group).is_ok() && !listing.empty_files.contains(id) {
                names.extend(cases[id].is_empty().then(|| id.clone()));
                names.extend(cases[id].iter().map(|case| format!("{id}{case}")));
            }
        }
        Ok((names, self.report))
    }

    /// Finds the groups, and those that run or are measured before the full run.
    pub fn settle(&mut self) -> Result<EarlyPlan, Obstacle> {
        let options = self.job.context.options;
        let has_early_run =
            options.early_share > 0.0 && options.budget.is_none() && self.job.suite.is_some();
        if !has_early_run && !options.compares() && !options.divides() {
            return Ok(EarlyPlan::default());
        }
        let measurements = self.measurements()?;
        let listing = Listing::quickest(self.job, &measurements)?;
        self.group(&listing, &measurements);
        // Without git, a new file would not be seen.
        let sees_new_files = self
            .today
            .as_ref()
            .is_some_and(|(tree, _)| !tree.is_empty());
        self.test_files = listing.files(self.job).filter(|_| sees_new_files);
        self.choose();

        let (groups, chosen) = (&self.groups.all, self.all_chosen());
        if options.collects {
            let need_measuring = affected::need_measuring(groups);
            let stale = Vec::from_iter(chosen.into_iter().filter(|&group| need_measuring[group]));
            self.job
                .tell(Message::Measuring(self.groups.test_count(&stale)));
            return Ok(EarlyPlan {
                early: stale,
                ..EarlyPlan::default()
            });
        }
        // With `--affected`, there is an early run only if starting the runner fits in its share.
        let is_worth_a_start = |suite: &&KnownSuite| {
            let seconds = suite.pace * allowance::seconds(groups, &chosen);
            !options.only_affected || suite.start_seconds < options.early_share * seconds
        };
        if let Some(suite) = self
            .job
            .suite
            .as_ref()
            .filter(|_| has_early_run)
            .filter(is_worth_a_start)
        {
            let is_safe =
                |group: &Group| self.job.runner.is_early_run_safe() || group.alone.passes();
            self.early = allowance::for_early_run(
                &self.groups,
                &chosen,
                suite,
                options.early_share,
                is_safe,
            );
        }
        let mut plan = EarlyPlan::default();
        for group in IndexSet::<usize>::from_iter(self.early.iter().map(|&(group, _)| group)) {
            plan.early.push(group);
            if groups[group].alone.passes() {
                plan.passing_alone.insert(group);
            }
        }
        Ok(plan)
    }

    /// What has been measured. If the job needs it, each with what has changed for it since.
    fn measurements(&mut self) -> Result<Measurements<'a>, Obstacle> {
        let Job {
            knowledge,
            runner,
            launch,
            context,
            ..
        } = self.job;
        if !context.options.compares() {
            return Ok(knowledge.measurements(context.project));
        }
        let tree = context.project.tree();
        if tree.is_empty() && context.options.only_affected {
            return Err(Obstacle::Unsupported(
                "git lists none of the project's files".into(),
            ));
        }
        let changed = knowledge.changed_files(&tree);
        let survey = runner.survey(launch, &changed.modules())?;
        let measurements = knowledge.compared_measurements(context.project, changed, &survey);
        self.today = Some((tree, survey));
        Ok(measurements)
    }

    fn group(&mut self, listing: &Listing, measurements: &Measurements) {
        self.is_sharded = listing.is_sharded;
        let runs = listing
            .seconds
            .iter()
            .map(|&seconds| ReportedRun::without_tests(RunKind::List, seconds, 0));
        self.report.runs.extend(runs);
        self.groups = Groups::of(self.job, &listing.tests, measurements);
    }

    /// Whether the full run must collect all files. With `--affected`, only if a chosen file is known
    /// to need their imports.
    pub fn needs_all_imports(&self) -> bool {
        let needs_imports = |&group: &usize| {
            self.groups.all[group].alone_when_measured == Some(Alone::NeedsImports)
        };
        !self.job.context.options.only_affected || self.all_chosen().iter().any(needs_imports)
    }

    fn all_chosen(&self) -> Vec<usize> {
        self.chosen
            .clone()
            .unwrap_or_else(|| (0..self.groups.all.len()).collect())
    }

    /// Leaves out the groups of other workers, the unaffected ones and those over the budget.
    fn choose(&mut self) {
        let options = self.job.context.options;
        if let Some(split) = options.split {
            let owned = split.owns(&self.groups.all, &self.job.context.planned_seconds);
            let own = Vec::from_iter((0..owned.len()).filter(|&group| owned[group]));
            self.job
                .tell(Message::Part(split, self.groups.test_count(&own)));
            self.keep(own, |_| WhyLeftOut::OtherPart);
        }
        let mut reasons = Vec::new();
        if options.only_affected && !self.groups.all.is_empty() {
            reasons = affected::reasons(&self.groups.all);
            self.keep_affected(&reasons);
        }
        match options.budget {
            Some(budget) if self.groups.are_timed => self.keep_within(budget),
            Some(_) => self.job.tell(Message::NoTimes),
            None => {}
        }
        for group in self.all_chosen() {
            if let Some(reason) = reasons.get_mut(group).and_then(Option::take) {
                let Group { name, tests, .. } = &self.groups.all[group];
                self.report.affected.push(AffectedGroup {
                    group: name.clone(),
                    tests: tests.len(),
                    reason,
                });
            }
        }
    }

    fn keep_affected(&mut self, reasons: &[Option<String>]) {
        let mut affected = self.all_chosen();
        affected.retain(|&group| reasons[group].is_some());
        let first_reason = affected
            .first()
            .and_then(|&group| reasons[group].as_deref());
        let affected_tests = self.groups.test_count(&affected);
        let others = self.keep(affected, |_| WhyLeftOut::Unaffected);
        self.job.tell(Message::Affected {
            tests: affected_tests,
            first_reason,
            others: self.groups.test_count(&others),
            seconds: allowance::seconds(&self.groups.all, &others),
        });
    }

    fn keep_within(&mut self, budget: f64) {
        let start_seconds = self
            .job
            .suite
            .as_ref()
            .map_or(0.0, |suite| suite.start_seconds);
        let left = budget - self.job.context.started.elapsed().as_secs_f64() - start_seconds;
        let fitting = allowance::within_budget(&self.groups.all, &self.all_chosen(), left);
        let over = self.keep(fitting, |group| match group.alone {
            Alone::NeedsOthers => WhyLeftOut::NeedsOthers,
            _ => WhyLeftOut::OverBudget,
        });
        if !over.is_empty() {
            let (groups, tests) = (&self.groups.all, self.groups.test_count(&over));
            let names = Vec::from_iter(over.iter().map(|&group| groups[group].name.as_str()));
            let seconds = allowance::seconds(groups, &over);
            self.job.tell(Message::OverBudget(&names, tests, seconds));
        }
    }

    /// Keeps these of the chosen groups, which are in order. Returns the others.
    fn keep(&mut self, kept: Vec<usize>, reason: fn(&Group) -> WhyLeftOut) -> Vec<usize> {
        let mut others = self.all_chosen();
        others.retain(|group| kept.binary_search(group).is_err());
        for group in others.iter().map(|&group| &self.groups.all[group]) {
            self.report.left_out.push(LeftOut {
                group: group.name.clone(),
                tests: group.tests.len(),
                seconds: group.seconds,
                reason: reason(group),
            });
        }
        if !others.is_empty() {
            self.chosen = Some(kept);
        }
        others
    }
}
