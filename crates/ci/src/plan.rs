//! What a job settles before any test runs: its groups, those left out, and those that run early.

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use forerun_model::{Alone, TestId};
use forerun_runners::{Listed, Obstacle};
use forerun_verdict::EarlyPlan;
use indexmap::IndexSet;

use crate::group::{Group, Groups, RankedTest};
use crate::job::{Job, JobContext};
use crate::message::Message;
use crate::report::{JobReport, LeftOut, Reason, ReportedRun, RunKind};
use crate::selection;

pub struct Plan<'a> {
    job: &'a Job<'a>,
    pub is_sharded: bool,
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
            is_sharded: job.suite.as_ref().is_some_and(|suite| suite.is_sharded),
            groups: Groups::default(),
            chosen: None,
            early: Vec::new(),
            report: JobReport::default(),
        }
    }

    /// The cases that would run, the riskiest first.
    pub fn dry_run(mut self) -> Result<(Vec<String>, JobReport), Obstacle> {
        let listed = self.list()?;
        self.choose(&listed);
        let chosen = self.all_chosen();
        let cases: HashMap<&String, &[String]> =
            listed.iter().map(|it| (&it.test, &it.cases[..])).collect();
        let mut names = Vec::new();
        for RankedTest { id, group, .. } in &self.groups.ranking {
            if chosen.binary_search(group).is_ok() {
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
        if !has_early_run && !options.collects && !options.narrows() {
            return Ok(EarlyPlan::default());
        }
        let knows_all_tests =
            !self.is_sharded && self.job.suite.as_ref().is_some_and(|suite| suite.is_whole);
        let needs_listing = options.narrows() || (options.collects && !knows_all_tests);
        let listed = match self.remembered_tests().filter(|_| !needs_listing) {
            Some(remembered) => remembered,
            None => self.list()?,
        };
        self.choose(&listed);

        let (groups, chosen) = (&self.groups.all, self.all_chosen());
        if options.collects {
            let stale = Vec::from_iter(chosen.into_iter().filter(|&group| groups[group].is_stale));
            self.job
                .tell(Message::Measuring(self.groups.test_count(&stale)));
            return Ok(EarlyPlan {
                early: stale,
                ..EarlyPlan::default()
            });
        }
        if let Some(suite) = self.job.suite.as_ref().filter(|_| has_early_run) {
            let is_safe =
                |group: &Group| self.job.runner.is_early_run_safe() || group.alone.passes();
            self.early = selection::for_early_run(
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

    fn list(&mut self) -> Result<Vec<Listed>, Obstacle> {
        let started = Instant::now();
        let listing = self.job.runner.list(&self.job.setting)?;
        let seconds = started.elapsed().as_secs_f64();
        self.report
            .runs
            .push(ReportedRun::without_tests(RunKind::List, seconds, 0));
        self.is_sharded |= listing.is_sharded;
        Ok(listing.tests)
    }

    /// The tests of the last runs and the new files of tests, in place of a listing. It may name
    /// too many, since the runner never runs a test that the command excludes.
    fn remembered_tests(&self) -> Option<Vec<Listed>> {
        let (is_test_file, suite) = (self.job.runner.test_files()?, self.job.suite.as_ref()?);
        let project = self.job.context.project;
        let (prefix, exists) = (project.prefix(), |file: &str| {
            project.root.join(file).exists()
        });
        let mut files: HashSet<&str> = suite.tests.iter().map(|test| TestId(test).path()).collect();
        files.retain(|file| exists(file));
        let mut tests = suite.tests.clone();
        tests.retain(|test| files.contains(TestId(test).path()));
        for file in &self.job.knowledge.change.files {
            let path = file.path.as_str();
            let is_new = path.starts_with(&prefix) && is_test_file(path) && !files.contains(path);
            if is_new && exists(path) {
                tests.push(path.into());
            }
        }
        Some(tests.into_iter().map(Listed::named).collect())
    }

    fn all_chosen(&self) -> Vec<usize> {
        self.chosen
            .clone()
            .unwrap_or_else(|| (0..self.groups.all.len()).collect())
    }

    /// Groups the tests, and leaves out those of other workers and those over the budget.
    fn choose(&mut self, listed: &[Listed]) {
        let JobContext {
            project,
            options,
            registry,
            ..
        } = self.job.context;
        let are_in_files = self.job.runner.test_files().is_some();
        self.groups = Groups::of(listed, are_in_files, project, &self.job.knowledge, registry);
        if let Some(split) = options.split {
            let owned = split.owns(&self.groups.all, &self.job.context.planned_seconds);
            let own = Vec::from_iter((0..owned.len()).filter(|&group| owned[group]));
            self.job
                .tell(Message::Part(split, self.groups.test_count(&own)));
            self.keep(own, |_| Reason::OtherPart);
        }
        match options.budget {
            Some(budget) if self.groups.are_timed => self.keep_within(budget),
            Some(_) => self.job.tell(Message::NoTimes),
            None => {}
        }
    }

    fn keep_within(&mut self, budget: f64) {
        let start_seconds = self
            .job
            .suite
            .as_ref()
            .map_or(0.0, |suite| suite.start_seconds);
        let left = budget - self.job.context.started.elapsed().as_secs_f64() - start_seconds;
        let fitting = selection::within_budget(&self.groups.all, &self.all_chosen(), left);
        let over = self.keep(fitting, |group| match group.alone {
            Alone::NeedsOthers => Reason::NeedsOthers,
            _ => Reason::OverBudget,
        });
        if !over.is_empty() {
            let (groups, tests) = (&self.groups.all, self.groups.test_count(&over));
            let names = Vec::from_iter(over.iter().map(|&group| groups[group].name.as_str()));
            let seconds = selection::seconds(groups, &over);
            self.job.tell(Message::OverBudget(&names, tests, seconds));
        }
    }

    /// Keeps these of the chosen groups, which are in order. Returns the others.
    fn keep(&mut self, kept: Vec<usize>, reason: fn(&Group) -> Reason) -> Vec<usize> {
        let mut others = self.all_chosen();
        others.retain(|group| kept.binary_search(group).is_err());
        for group in others.iter().map(|&group| &self.groups.all[group]) {
            self.report.left_out.push(LeftOut {
                group: group.name.clone(),
                tests: group.tests.len(),
                reason: reason(group),
            });
        }
        if !others.is_empty() {
            self.chosen = Some(kept);
        }
        others
    }
}
