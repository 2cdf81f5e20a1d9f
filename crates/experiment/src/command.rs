//! The `command` kind: an algorithm in any language, as a process that answers lines of JSON.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use forerun_algorithms::{Algorithm, Context, Failure, Invalid, Learner, Meter, Need, Order};
use forerun_model::{
    Budget, Objectives, Solution, Suite, Task, Test, TestRun, is_permutation, subset_of_order,
};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::process::{Answer, Process, ProcessError};
use crate::request::{PreviousResult, SuiteRequest};

pub const KIND: &str = "command";
/// The keys that forerun reads itself. Every other key goes to the command.
pub const OWN_KEYS: [&str; 4] = ["command", "inputs", "timeout", "reuse"];

#[derive(Deserialize)]
pub struct CommandAlgorithm {
    /// The program and its arguments. No shell reads them.
    pub command: Vec<String>,
    /// Seconds for one answer.
    timeout: Option<f64>,
    /// Other files that the answers depend on.
    #[serde(default)]
    pub inputs: Vec<String>,
    /// Whether its rows may be taken from an earlier run, finished or not.
    #[serde(default)]
    pub reuse: bool,
    #[serde(flatten)]
    settings: Map<String, Value>,
    /// Its working folder.
    #[serde(skip)]
    pub folder: PathBuf,
    /// Its waiting processes. A thread starts one only if none waits, so each thread has one at most.
    #[serde(skip)]
    idle: Mutex<Vec<Process>>,
    #[serde(skip)]
    is_distrusted: AtomicBool,
}

#[derive(Debug, thiserror::Error)]
#[error("`{command}` {cause}\n{standard_error}")]
struct CommandError {
    command: String,
    cause: ProcessError,
    standard_error: String,
}

impl CommandAlgorithm {
    fn timeout(&self) -> f64 {
        self.timeout.unwrap_or(60.0)
    }

    /// Whether its rows must be discarded after a failure. That is so if an answer may belong to
    /// another suite, or if it does not allow reuse.
    pub fn is_distrusted(&self) -> bool {
        self.is_distrusted.load(Ordering::Relaxed)
    }

    /// Ends its processes, and fails if one prints a line too many.
    pub fn finish(&self) -> Result<(), Failure> {
        let idle = std::mem::take(&mut *self.idle.lock().expect("no holder panics"));
        idle.into_iter().try_for_each(|process| self.end(process))
    }

    fn end(&self, mut process: Process) -> Result<(), Failure> {
        process
            .finish()
            .map_err(|cause| self.failure(cause, Some(process)))
    }

    fn ask(
        &self,
        process: Option<Process>,
        request: &SuiteRequest,
        tests: usize,
        meter: &Meter,
    ) -> Result<(Process, Solution), Failure> {
        let mut process = match process {
            Some(process) => process,
            None => Process::start(&self.command, &self.folder)
                .map_err(|cause| self.failure(cause, None))?,
        };
        let answer = process.ask(
            request.for_command()?,
            Duration::from_secs_f64(self.timeout()),
        );
        let solution = answer.and_then(|Answer { line, wait }| {
            meter.spend_elsewhere(wait);
            parse_answer(&line, request.task, tests)
        });
        match solution {
            Ok(solution) => Ok((process, solution)),
            Err(cause) => Err(self.failure(cause, Some(process))),
        }
    }

    /// Asks an idle process, or else a new one.
    fn ask_any(
        &self,
        request: &SuiteRequest,
        tests: usize,
        meter: &Meter,
    ) -> Result<Solution, Failure> {
        let idle = self.idle.lock().expect("no holder panics").pop();
        let (process, solution) = self.ask(idle, request, tests, meter)?;
        self.idle.lock().expect("no holder panics").push(process);
        Ok(solution)
    }

    fn failure(&self, cause: ProcessError, process: Option<Process>) -> Failure {
        let is_out_of_step = matches!(
            cause,
            ProcessError::Surplus
                | ProcessError::NoList(_)
                | ProcessError::NoPermutation(..)
                | ProcessError::NoSolution(..)
        );
        if is_out_of_step || !self.reuse {
            self.is_distrusted.store(true, Ordering::Relaxed);
        }
        let standard_error = process.map(Process::last_words).unwrap_or_default();
        CommandError {
            command: self.command.join(" "),
            cause,
            standard_error,
        }
        .into()
    }
}

impl Algorithm for CommandAlgorithm {
    fn order<'a>(&'a self, suite: &'a Suite, context: Context<'a>) -> Result<Order<'a>, Failure> {
        let meter = context.meter;
        let request = SuiteRequest::new(suite, context, &self.settings);
        let solution = self.ask_any(&request, suite.len(), meter)?;
        Ok(Box::new(
            Vec::from(solution.tests().unwrap_or_default()).into_iter(),
        ))
    }

    fn subset(
        &self,
        suite: &Suite,
        budget: Option<Budget>,
        context: Context,
    ) -> Result<Vec<Test>, Failure> {
        let meter = context.meter;
        let request = SuiteRequest::new(suite, context, &self.settings).for_subset();
        let answer = self.ask_any(&request, suite.len(), meter)?;
        Ok(subset_of_answer(answer, suite, budget))
    }

    fn front(
        &self,
        suite: &Suite,
        objectives: &Objectives,
        context: Context,
    ) -> Result<Solution, Failure> {
        let meter = context.meter;
        let request = SuiteRequest::new(suite, context, &self.settings).for_front(objectives);
        self.ask_any(&request, suite.len(), meter)
    }

    fn check(&self) -> Result<(), Invalid> {
        if self.command.is_empty() {
            return Err(Invalid::new(
                "command",
                "list the program and its arguments",
            ));
        }
        Invalid::unless_within("timeout", self.timeout(), 0.001..=1e8)
    }

    fn needs(&self) -> Vec<Need> {
        Vec::new()
    }

    fn learner(&self) -> Option<Box<dyn Learner + '_>> {
        Some(Box::new(CommandLearner {
            command: self,
            process: None,
            names: HashMap::new(),
            previous: Vec::new(),
        }))
    }
}

/// A command during one replay, which has a process of its own.
struct CommandLearner<'a> {
    command: &'a CommandAlgorithm,
    process: Option<Process>,
    /// By the tests' numbers in the history.
    names: HashMap<u32, String>,
    previous: Vec<PreviousResult>,
}

impl Learner for CommandLearner<'_> {
    fn order(&mut self, suite: &Suite, context: Context) -> Result<Vec<Test>, Failure> {
        for (&id, &name) in context
            .evidence
            .ids
            .into_iter()
            .flatten()
            .zip(context.names)
        {
            self.names.entry(id).or_insert_with(|| name.to_owned());
        }
        let meter = context.meter;
        let mut request = SuiteRequest::new(suite, context, &self.command.settings);
        request.previous = Some(&self.previous);
        let (process, solution) =
            self.command
                .ask(self.process.take(), &request, suite.len(), meter)?;
        self.process = Some(process);
        self.previous.clear();
        Ok(solution.tests().unwrap_or_default().into())
    }

    fn learn(&mut self, results: &[TestRun]) {
        for run in results {
            let test = self.names.get(&run.test).cloned().unwrap_or_default();
            self.previous.push(PreviousResult::new(test, run));
        }
    }

    fn finish(&mut self) -> Result<(), Failure> {
        self.process
            .take()
            .map_or(Ok(()), |process| self.command.end(process))
    }
}

pub fn subset_of_answer(answer: Solution, suite: &Suite, budget: Option<Budget>) -> Vec<Test> {
    match answer {
        Solution::Order(order) => subset_of_order(suite, budget, order),
        subset => subset.tests().unwrap_or_default().into(),
    }
}

/// A plain list is always an order, since a subset of all tests would look the same.
pub fn parse_answer(answer: &[u8], task: Task, tests: usize) -> Result<Solution, ProcessError> {
    let shown = || {
        String::from_utf8_lossy(&answer[..answer.len().min(200)])
            .trim()
            .replace(char::is_control, " ")
    };
    let list = serde_json::from_slice(answer).map(Solution::Order);
    match (task, list.or_else(|_| serde_json::from_slice(answer))) {
        (_, Ok(Solution::Order(order))) if is_permutation(&order, tests) => {
            Ok(Solution::Order(order))
        }
        (Task::Subset, Ok(solution @ Solution::Subset(_)))
        | (Task::Front, Ok(solution @ Solution::Front(_))) => Ok(solution),
        (Task::Order, Ok(Solution::Order(_))) => Err(ProcessError::NoPermutation(shown(), tests)),
        (Task::Order, _) => Err(ProcessError::NoList(shown())),
        _ => Err(ProcessError::NoSolution(shown(), task.name())),
    }
}
