//! Answers a runner's two questions: in which order, and which of the tests.

use std::collections::{HashMap, HashSet};

use forerun_algorithms::Registry;
use forerun_formats::{counted, some_of};
use forerun_ordering::{Choice, duration, prioritize};

use crate::arranging::Listing;
use crate::evidence::Evidence;
use crate::options::TestOptions;
use crate::project::Project;
use crate::selecting::{Split, within};

/// What a runner asks before its tests run. Each answer is a list of positions in the listing.
pub trait Planner {
    /// Does what needs no listing, while the runner starts.
    fn prepare(&mut self) {}
    /// The order, or `None` to leave that to the runner.
    fn order(&mut self, listing: &Listing) -> Option<Vec<usize>>;
    /// The tests to run, of those that are left after the runner's own filters, in their order.
    fn select(&mut self, listing: &Listing) -> Vec<usize>;
}

/// Orders by risk, and notes what it was asked.
pub struct ByRisk<'a> {
    project: &'a Project,
    registry: &'a Registry,
    options: &'a TestOptions,
    /// Each test's time, as all workers have it.
    plan: HashMap<String, f64>,
    evidence: Option<Evidence>,
    /// All tests, in the runner's own order.
    pub own: Listing,
    /// Those that the runner would run, in the final order. `None` until it asks.
    pub offered: Option<Listing>,
    /// Those of them that are to run.
    pub chosen: Vec<String>,
    /// What each test is expected to take.
    pub seconds: HashMap<String, f64>,
    /// What was done, a line for each thing.
    pub summary: Vec<String>,
}

impl<'a> ByRisk<'a> {
    pub fn new(
        project: &'a Project,
        registry: &'a Registry,
        options: &'a TestOptions,
        plan: HashMap<String, f64>,
    ) -> Self {
        Self {
            project,
            registry,
            options,
            plan,
            evidence: None,
            own: Listing::default(),
            offered: None,
            chosen: Vec::new(),
            seconds: HashMap::new(),
            summary: Vec::new(),
        }
    }

    pub fn evidence(&mut self) -> &Evidence {
        self.evidence
            .get_or_insert_with(|| Evidence::gather(self.project, self.options.base.as_deref()))
    }

    fn within_budget(&mut self, listing: &Listing, own: Vec<usize>, budget: f64) -> Vec<usize> {
        if self.seconds.is_empty() {
            self.summary
                .push("no times are remembered yet, so the budget leaves nothing out".into());
            return own;
        }
        let kept = self.evidence().memory.kept.clone();
        let mut units = listing.units(|file| kept.contains_key(file));
        for unit in &mut units {
            unit.retain(|test| own.binary_search(test).is_ok());
        }
        units.retain(|unit| !unit.is_empty());
        let seconds = |test: usize| {
            self.seconds
                .get(&listing.tests[test])
                .copied()
                .unwrap_or_default()
        };
        let fitting = within(budget, units, seconds);
        let left_out: Vec<usize> = own
            .into_iter()
            .filter(|test| fitting.binary_search(test).is_err())
            .collect();
        if !left_out.is_empty() {
            let time = duration(left_out.iter().map(|&test| seconds(test)).sum());
            let names: Vec<&String> = left_out.iter().map(|&test| &listing.tests[test]).collect();
            self.summary.push(format!(
                "the budget left out {} of about {time}: {}",
                counted(names.len(), "test"),
                some_of(&names)
            ));
        }
        fitting
    }
}

impl Planner for ByRisk<'_> {
    fn prepare(&mut self) {
        self.evidence();
    }

    fn order(&mut self, listing: &Listing) -> Option<Vec<usize>> {
        self.own = listing.clone();
        let registry = self.registry;
        let evidence = self.evidence();
        let mut known = evidence.about(listing.tests.clone());
        // With a change, `risk` looks only at the lines, and merging equal columns takes time.
        if let Some(lines) = known.lines.as_mut().filter(|_| known.change.is_some()) {
            lines.matrix = known.coverage.take();
        }
        let mut ranking = prioritize(
            &known,
            &Choice {
                kind: Some("risk".into()),
                ..Choice::default()
            },
            registry,
        )
        .ok()?
        .order;

        // Whoever has just seen a test fail waits for that one, however slow it is.
        let just_failed = evidence.last_failures();
        ranking.sort_by_cached_key(|&test| {
            (
                !just_failed.contains(&listing.tests[test]),
                evidence.memory.skipped.contains(&listing.tests[test]),
            )
        });
        let order = listing.arranged(&ranking, &evidence.memory.kept);
        self.seconds = known
            .tests
            .into_iter()
            .zip(known.costs.unwrap_or_default())
            .collect();
        Some(order)
    }

    fn select(&mut self, listing: &Listing) -> Vec<usize> {
        let tests = counted(listing.tests.len(), "test");
        self.summary = vec![match &self.evidence().grounds[..] {
            [] => {
                format!("{tests} in their own order, since there is nothing yet to order them by")
            }
            [one] => format!("{tests} ordered by {one}"),
            [others @ .., last] => format!("{tests} ordered by {} and {last}", others.join(", ")),
        }];
        let mut chosen: Vec<usize> = (0..listing.tests.len()).collect();
        if let Some(split @ Split { part, of }) = self.options.split {
            chosen = split.select(listing, &self.plan);
            self.summary.push(format!(
                "part {part} of {of} has {}",
                counted(chosen.len(), "test")
            ));
        }
        if let Some(budget) = self.options.budget {
            chosen = self.within_budget(listing, chosen, budget);
        }
        self.chosen = chosen
            .iter()
            .map(|&test| listing.tests[test].clone())
            .collect();
        self.offered = Some(listing.clone());
        if self.options.is_dry_run {
            Vec::new()
        } else {
            chosen
        }
    }
}

/// Runs some tests in the runner's own order.
pub struct InOwnOrder<'a> {
    /// As it was at first. Some runners put the tests that have just failed first.
    pub own: &'a Listing,
    /// `None` for all.
    pub wanted: Option<HashSet<&'a String>>,
}

impl Planner for InOwnOrder<'_> {
    fn order(&mut self, listing: &Listing) -> Option<Vec<usize>> {
        let ranks: HashMap<&String, usize> = self.own.tests.iter().zip(0..).collect();
        let mut order: Vec<usize> = (0..listing.tests.len()).collect();
        order.sort_by_key(|&test| ranks.get(&listing.tests[test]));
        (!order.is_sorted()).then_some(order)
    }

    fn select(&mut self, listing: &Listing) -> Vec<usize> {
        (0..listing.tests.len())
            .filter(|&test| {
                self.wanted
                    .as_ref()
                    .is_none_or(|wanted| wanted.contains(&listing.tests[test]))
            })
            .collect()
    }
}
