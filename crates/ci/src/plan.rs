//! What a job settles before any test runs: its groups, those left out, and those that run early.

use std::collections::HashMap;
use std::time::Instant;

use forerun_model::{Alone, Survey, TestId};
use forerun_project::{KnownSuite, Measurements, Tree};
use forerun_runners::{Listed, Obstacle};
use forerun_verdict::EarlyPlan;
use indexmap::IndexSet;

use crate::group::{Group, Groups, RankedTest};
use crate::job::Job;
use crate::message::Message;
use crate::report::{AffectedGroup, JobReport, LeftOut, Reason, ReportedRun, RunKind};
use crate::{affected, listing, selection};

pub struct Plan<'a> {
    job: &'a Job<'a>,
    pub is_sharded: bool,
    /// The project at the start of the job, if measurements were compared with it.
    pub today: Option<(Tree, Survey)>,
    /// The command's files of tests, if later jobs can take them in place of a listing.
    pub test_files: Option<Vec<String>>,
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
        let listed = self.list(&[])?;
        self.groups = Groups::of(self.job, &listed, &measurements);
        self.choose();
        if self.job.context.options.only_affected {
            self.report
                .reasons()
                .for_each(|line| self.job.tell(Message::Note(&line)));
        }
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
        if !has_early_run && !options.compares() && !options.divides() {
            return Ok(EarlyPlan::default());
        }
        let measurements = self.measurements()?;
        self.find_groups(&measurements)?;
        self.choose();

        let (groups, chosen) = (&self.groups.all, self.all_chosen());
        if options.collects {
            let are_stale = affected::are_stale(groups);
            let stale = Vec::from_iter(chosen.into_iter().filter(|&group| are_stale[group]));
            self.job
                .tell(Message::Measuring(self.groups.test_count(&stale)));
            return Ok(EarlyPlan {
                early: stale,
                ..EarlyPlan::default()
            });
        }
        // A job that is meant to be short gets a second start only where that is a small part of it.
        let is_worth_a_start = |suite: &&KnownSuite| {
            let seconds = suite.pace * selection::seconds(groups, &chosen);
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

    /// What has been measured. If the job needs it, each with what has changed for it since.
    fn measurements(&mut self) -> Result<Measurements<'a>, Obstacle> {
        let Job {
            knowledge,
            runner,
            setting,
            context,
            ..
        } = self.job;
        if !context.options.compares() {
            return Ok(knowledge.measurements(context.project));
        }
        if let Some(reason) = context
            .project
            .lack_of_git()
            .filter(|_| context.options.only_affected)
        {
            return Err(Obstacle::Unsupported(reason));
        }
        let tree = context.project.tree();
        let survey = runner.survey(setting, &knowledge.edited_modules(&tree))?;
        let measurements = knowledge.compared_measurements(context.project, &tree, &survey);
        self.today = Some((tree, survey));
        Ok(measurements)
    }

    /// Groups the command's tests. The runner lists only those that cannot be known otherwise.
    fn find_groups(&mut self, measurements: &Measurements) -> Result<(), Obstacle> {
        let (job, options) = (self.job, self.job.context.options);
        let known_files = measurements.test_files.filter(|_| !self.is_sharded);
        let listed = match known_files {
            _ if options.divides() => self.list(&[])?,
            Some(files) => {
                let mut known = listing::of_measured_files(job, files, measurements);
                let is_changed = |file: &String| {
                    measurements
                        .by_name
                        .get(&**file)
                        .is_none_or(|it| it.cause.is_some())
                };
                // If nothing is left out, the user's command finds the new tests itself.
                let runs_all = !options.collects && files.iter().all(is_changed);
                if !measurements.has_all_files && !runs_all {
                    known.extend(self.list(files)?);
                }
                known
            }
            None => match listing::of_last_runs(job).filter(|_| !options.compares()) {
                Some(remembered) => remembered,
                None => self.list(&[])?,
            },
        };
        // Files do not show the ties between them, nor what a plugin drops.
        let is_plain = !self.is_sharded && listed.iter().all(|it| it.tie.is_none());
        let sees_new_files = job.context.project.lack_of_git().is_none();
        if options.collects && is_plain && sees_new_files && job.runner.test_files().is_some() {
            let files =
                IndexSet::<&str>::from_iter(listed.iter().map(|it| TestId(&it.test).path()));
            self.test_files = Some(files.into_iter().map(String::from).collect());
        }
        self.groups = Groups::of(job, &listed, measurements);
        Ok(())
    }

    fn list(&mut self, known_files: &[String]) -> Result<Vec<Listed>, Obstacle> {
        let started = Instant::now();
        let listing = self.job.runner.list(&self.job.setting, known_files)?;
        let seconds = started.elapsed().as_secs_f64();
        self.report
            .runs
            .push(ReportedRun::without_tests(RunKind::List, seconds, 0));
        self.is_sharded |= listing.is_sharded;
        Ok(listing.tests)
    }

    /// Whether the chosen tests may need what other files do when they are imported. Only the
    /// affected ones are sure to have been measured, or to be new.
    pub fn needs_all_imports(&self) -> bool {
        let needs_imports =
            |&group: &usize| self.groups.all[group].measured == Some(Alone::NeedsImports);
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
            self.keep(own, |_| Reason::OtherPart);
        }
        let mut reasons = Vec::new();
        if options.only_affected {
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
        let others = self.keep(affected, |_| Reason::Unaffected);
        self.job.tell(Message::Affected {
            tests: affected_tests,
            first_reason,
            others: self.groups.test_count(&others),
            seconds: selection::seconds(&self.groups.all, &others),
        });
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
