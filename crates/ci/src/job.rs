//! What a job knows before its first run.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::time::Instant;

use forerun_algorithms::Registry;
use forerun_formats::{Coverage, Log, ReadError, read_costs};
use forerun_model::TestId;
use forerun_project::{Knowledge, KnownSuite, Project, SuiteKey};
use forerun_runners::{Launch, Runner, pending_interruption};

use crate::message::Message;
use crate::options::JobOptions;

/// What a job works with.
pub struct JobContext<'a> {
    pub project: &'a Project,
    pub options: &'a JobOptions,
    pub registry: &'a Registry,
    /// Each test's seconds, as all workers have them.
    pub planned_seconds: HashMap<String, f64>,
    pub tell: &'a dyn Fn(Message),
    pub started: Instant,
}

impl<'a> JobContext<'a> {
    pub fn new(
        project: &'a Project,
        options: &'a JobOptions,
        registry: &'a Registry,
        tell: &'a dyn Fn(Message),
    ) -> Result<Self, ReadError> {
        let started = Instant::now();
        // The first call installs the handlers of signals.
        pending_interruption();
        let plan = options.plan.as_deref().map(read_plan).transpose()?;
        Ok(Self {
            project,
            options,
            registry,
            planned_seconds: plan.unwrap_or_default(),
            tell,
            started,
        })
    }
}

fn read_plan(path: &Path) -> Result<HashMap<String, f64>, ReadError> {
    let mut plan = HashMap::new();
    // From an empty cache, a plan has only its header.
    if fs::read(path).is_ok_and(|bytes| bytes.trim_ascii() == b"test,seconds") {
        return Ok(plan);
    }
    let mut timed = Coverage::of_names(Vec::new(), false);
    read_costs(&[path.to_owned()], &mut timed, &mut Log::default())?;
    for (test, seconds) in timed.tests.iter().zip(timed.costs.unwrap_or_default()) {
        *plan
            .entry(TestId(test).without_parameters().to_owned())
            .or_default() += seconds;
    }
    Ok(plan)
}

/// A command whose runner is known, with what is remembered of it.
pub struct Job<'a> {
    pub context: &'a JobContext<'a>,
    pub runner: &'a dyn Runner,
    pub launch: Launch<'a>,
    pub knowledge: Knowledge,
    pub key: SuiteKey,
    pub suite: Option<KnownSuite>,
}

impl<'a> Job<'a> {
    pub fn new(context: &'a JobContext, runner: &'a dyn Runner, launch: Launch<'a>) -> Self {
        let knowledge = Knowledge::gather(context.project, context.options.base.as_deref());
        for note in &knowledge.notes {
            (context.tell)(Message::Note(note));
        }
        let folder = context.project.prefix();
        let key = SuiteKey::new(runner.name(), &folder, &launch.invocation.arguments);
        Self {
            suite: knowledge.memory.suite(&key),
            context,
            runner,
            launch,
            knowledge,
            key,
        }
    }

    /// Whether a plugin chose among the collected tests in the last runs.
    pub fn was_sharded(&self) -> bool {
        self.suite.as_ref().is_some_and(|suite| suite.is_sharded)
    }

    pub fn tell(&self, message: Message) {
        (self.context.tell)(message);
    }
}
