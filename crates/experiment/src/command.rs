//! The `command` kind: an algorithm in any language, as a process that answers lines of JSON.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use forerun_algorithms::{Algorithm, Context, Failure, Invalid, Order};
use forerun_model::{Suite, Test, is_permutation};
use serde::{Deserialize, Serialize};

use crate::process::Process;

pub const KIND: &str = "command";
pub const ARGUMENTS: &str = "command";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Command {
    /// The program and its arguments. No shell reads them.
    command: Vec<String>,
    /// Seconds for one answer.
    timeout: Option<f64>,
    /// Other files that the answers depend on.
    #[serde(default)]
    inputs: Vec<String>,
    #[serde(skip)]
    folder: PathBuf,
    /// A worker takes one or starts one, so there are never more than workers.
    #[serde(skip)]
    idle: Mutex<Vec<Process>>,
}

#[derive(Serialize)]
struct Request<'a> {
    tests: &'a [&'a str],
    coverage: Vec<Vec<u32>>,
    costs: &'a [u64],
    seed: usize,
}

impl Command {
    /// Makes `folder` its working folder, and returns the files there that it depends on.
    pub fn start_in(&mut self, folder: &Path) -> Vec<PathBuf> {
        self.folder = folder.to_owned();
        let named = self
            .command
            .iter()
            .map(|argument| folder.join(argument))
            .filter(|path| path.is_file());
        named
            .chain(self.inputs.iter().map(|input| folder.join(input)))
            .collect()
    }

    fn timeout(&self) -> f64 {
        self.timeout.unwrap_or(60.0)
    }
}

impl Algorithm for Command {
    fn order<'a>(
        &'a self,
        suite: &'a Suite,
        mut context: Context<'a>,
    ) -> Result<Order<'a>, Failure> {
        let request = Request {
            tests: context.names,
            coverage: unmerged(suite),
            costs: suite.costs(),
            seed: context.rng.below(1 << 31),
        };
        let request = serde_json::to_vec(&request)?;
        let idle = self.idle.lock().expect("no holder panics").pop();
        let mut process = idle.map_or_else(|| Process::start(&self.command, &self.folder), Ok)?;
        let asked = Instant::now();
        let answer = process.ask(request, Duration::from_secs_f64(self.timeout()));
        context.meter.spend_elsewhere(asked.elapsed());
        match answer.and_then(|answer| permutation(&answer, suite.len())) {
            Ok(order) => {
                self.idle.lock().expect("no holder panics").push(process);
                Ok(Box::new(order.into_iter()))
            }
            Err(problem) => Err(format!(
                "`{}` {problem}\n{}",
                self.command.join(" "),
                process.last_words()
            )
            .into()),
        }
    }

    fn check(&self) -> Result<(), Invalid> {
        if self.command.is_empty() {
            return Err(Invalid::new(
                ARGUMENTS,
                "list the program and its arguments",
            ));
        }
        Invalid::unless_within("timeout", self.timeout(), 0.001..=1e8)
    }
}

/// Each merged element as that many plain ones, so that a command need know nothing of weights.
fn unmerged(suite: &Suite) -> Vec<Vec<u32>> {
    let ranges: Vec<_> = suite
        .weights()
        .iter()
        .scan(0, |end, weight| {
            Some(std::mem::replace(end, *end + weight)..*end)
        })
        .collect();
    (0..suite.len())
        .map(|test| {
            suite
                .row(test)
                .iter()
                .flat_map(|&element| ranges[element as usize].clone())
                .collect()
        })
        .collect()
}

fn permutation(answer: &[u8], tests: usize) -> Result<Vec<Test>, String> {
    let shown = || {
        String::from_utf8_lossy(&answer[..answer.len().min(200)])
            .trim()
            .replace(char::is_control, " ")
    };
    let order: Vec<Test> = serde_json::from_slice(answer).map_err(|_| {
        format!(
            "printed `{}`, which is not a JSON list of positions",
            shown()
        )
    })?;
    match is_permutation(&order, tests) {
        true => Ok(order),
        false => Err(format!(
            "answered `{}`, which is no permutation of the {tests} positions from 0",
            shown()
        )),
    }
}
