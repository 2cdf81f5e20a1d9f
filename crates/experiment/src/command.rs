//! The `command` kind: an algorithm in any language, as a process that answers lines of JSON.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use forerun_algorithms::{Algorithm, Context, Failure, Invalid, Learner, Meter, Need, Order};
use forerun_model::{Suite, Test, TestRun, is_permutation};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::process::{Answer, Process, ProcessError};
use crate::request::{Request, TestResult};

pub const KIND: &str = "command";
/// The keys that forerun reads itself. Every other key goes to the command.
pub const OWN_KEYS: [&str; 4] = ["command", "inputs", "timeout", "reuse"];

#[derive(Deserialize)]
pub struct Command {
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
    /// A worker takes one or starts one, so there are never more than workers.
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

impl Command {
    fn timeout(&self) -> f64 {
        self.timeout.unwrap_or(60.0)
    }

    /// Whether its rows must be discarded after a failure. That is so if an answer may belong to
    /// another suite, or if it does not allow reuse.
    pub fn is_distrusted(&self) -> bool {
        self.is_distrusted.load(Ordering::Relaxed)
    }

    /// Ends its processes, and fails if one had more to say.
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
        request: &Request,
        tests: usize,
        meter: &Meter,
    ) -> Result<(Process, Vec<Test>), Failure> {
        let mut process = match process {
            Some(process) => process,
            None => Process::start(&self.command, &self.folder)
                .map_err(|cause| self.failure(cause, None))?,
        };
        let request = serde_json::to_vec(request)?;
        let answer = process.ask(request, Duration::from_secs_f64(self.timeout()));
        let order = answer.and_then(|Answer { line, wait }| {
            meter.spend_elsewhere(wait);
            permutation(&line, tests)
        });
        match order {
            Ok(order) => Ok((process, order)),
            Err(cause) => Err(self.failure(cause, Some(process))),
        }
    }

    fn failure(&self, cause: ProcessError, process: Option<Process>) -> Failure {
        let is_out_of_step = matches!(
            cause,
            ProcessError::Surplus | ProcessError::NoList(_) | ProcessError::NoPermutation(..)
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

impl Algorithm for Command {
    fn order<'a>(&'a self, suite: &'a Suite, context: Context<'a>) -> Result<Order<'a>, Failure> {
        let meter = context.meter;
        let request = Request::new(suite, context, &self.settings);
        let idle = self.idle.lock().expect("no holder panics").pop();
        let (process, order) = self.ask(idle, &request, suite.len(), meter)?;
        self.idle.lock().expect("no holder panics").push(process);
        Ok(Box::new(order.into_iter()))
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
    command: &'a Command,
    process: Option<Process>,
    /// By the tests' numbers in the history.
    names: HashMap<u32, String>,
    previous: Vec<TestResult>,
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
        let mut request = Request::new(suite, context, &self.command.settings);
        request.previous = Some(&self.previous);
        let (process, order) =
            self.command
                .ask(self.process.take(), &request, suite.len(), meter)?;
        self.process = Some(process);
        self.previous.clear();
        Ok(order)
    }

    fn learn(&mut self, results: &[TestRun]) {
        for run in results {
            let test = self.names.get(&run.test).cloned().unwrap_or_default();
            self.previous.push(TestResult {
                test,
                failed: run.has_failed,
                duration: run.seconds(),
            });
        }
    }

    fn finish(&mut self) -> Result<(), Failure> {
        self.process
            .take()
            .map_or(Ok(()), |process| self.command.end(process))
    }
}

fn permutation(answer: &[u8], tests: usize) -> Result<Vec<Test>, ProcessError> {
    let shown = || {
        String::from_utf8_lossy(&answer[..answer.len().min(200)])
            .trim()
            .replace(char::is_control, " ")
    };
    let order: Vec<Test> =
        serde_json::from_slice(answer).map_err(|_| ProcessError::NoList(shown()))?;
    if !is_permutation(&order, tests) {
        return Err(ProcessError::NoPermutation(shown(), tests));
    }
    Ok(order)
}
