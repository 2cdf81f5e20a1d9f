//! The `python` kind: an algorithm that is a function of the host.

use forerun_algorithms::{Algorithm, Context, Failure, Learner, Meter, Need, Order};
use forerun_model::{Budget, Objectives, Solution, Suite, Test, TestRun};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::command::{parse_answer, subset_of_answer};
use crate::host::{Function, HostAlgorithm};
use crate::process::ProcessError;
use crate::request::{PreviousResult, SuiteRequest};

pub const KIND: &str = "python";
/// The keys that forerun reads itself. Every other key goes to the function.
pub const OWN_KEYS: [&str; 2] = ["inputs", "reuse"];

#[derive(Deserialize)]
pub struct FunctionSettings {
    /// Files that the answers depend on.
    #[serde(default)]
    pub inputs: Vec<String>,
    /// Whether its rows may be taken from an earlier run, finished or not.
    #[serde(default)]
    pub reuse: bool,
    #[serde(flatten)]
    pub others: Map<String, Value>,
}

pub struct FunctionAlgorithm {
    pub host: HostAlgorithm,
    pub settings: Map<String, Value>,
}

fn ask(function: &dyn Function, request: SuiteRequest, meter: &Meter) -> Result<Solution, Failure> {
    let (task, tests) = (request.task, request.tests.len());
    let (answer, time) = function.solve(request.for_host()?)?;
    meter.spend_elsewhere(time);
    parse_answer(answer.as_bytes(), task, tests).map_err(|flaw| match flaw {
        ProcessError::NoList(answer) => {
            format!("it returned `{answer}`, which is not a list of positions").into()
        }
        other => format!("it {other}").into(),
    })
}

impl FunctionAlgorithm {
    fn order_with(
        &self,
        function: &dyn Function,
        suite: &Suite,
        context: Context,
    ) -> Result<Vec<Test>, Failure> {
        let meter = context.meter;
        let request = SuiteRequest::new(suite, context, &self.settings);
        Ok(ask(function, request, meter)?
            .tests()
            .unwrap_or_default()
            .into())
    }
}

impl Algorithm for FunctionAlgorithm {
    fn order<'a>(&'a self, suite: &'a Suite, context: Context<'a>) -> Result<Order<'a>, Failure> {
        let order = self.order_with(&*self.host.function, suite, context)?;
        Ok(Box::new(order.into_iter()))
    }

    fn subset(
        &self,
        suite: &Suite,
        budget: Option<Budget>,
        context: Context,
    ) -> Result<Vec<Test>, Failure> {
        let meter = context.meter;
        let request = SuiteRequest::new(suite, context, &self.settings).for_subset();
        let answer = ask(&*self.host.function, request, meter)?;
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
        ask(&*self.host.function, request, meter)
    }

    fn needs(&self) -> Vec<Need> {
        Vec::new()
    }

    fn learner(&self) -> Option<Box<dyn Learner + '_>> {
        self.host.learns.then(|| -> Box<dyn Learner> {
            Box::new(FunctionLearner {
                algorithm: self,
                copy: None,
                names: Vec::new(),
                failure: None,
            })
        })
    }
}

/// A function during one replay, which has a copy of its own.
struct FunctionLearner<'a> {
    algorithm: &'a FunctionAlgorithm,
    copy: Option<Box<dyn Function>>,
    /// The tests of the build that it ordered last.
    names: Vec<String>,
    /// `learn` cannot return an error, so the next `order` or `finish` returns this one.
    failure: Option<Failure>,
}

impl Learner for FunctionLearner<'_> {
    fn order(&mut self, suite: &Suite, context: Context) -> Result<Vec<Test>, Failure> {
        self.finish()?;
        let copy = match &self.copy {
            Some(copy) => copy,
            None => self.copy.insert(self.algorithm.host.function.fresh()?),
        };
        self.names = context.names.iter().map(|&name| name.into()).collect();
        self.algorithm.order_with(&**copy, suite, context)
    }

    fn learn(&mut self, results: &[TestRun]) {
        let named = self.names.drain(..).zip(results);
        let results = named.map(|(test, run)| PreviousResult::new(test, run));
        if let Some(copy) = &self.copy {
            self.failure = copy.learn(results.collect()).err();
        }
    }

    fn finish(&mut self) -> Result<(), Failure> {
        self.failure.take().map_or(Ok(()), Err)
    }
}
