mod cheapest;
mod enumeration;
mod fullest;
mod greedy;
mod instance;
mod local_search;
mod relaxation;
mod simplify;
mod work;

use forerun_model::{Budget, Metric, Suite, Task, Test};
use serde::Deserialize;

use crate::algorithm::{Algorithm, Failure, Nature};
use crate::context::Context;
use crate::settings::Invalid;
use instance::Instance;
use work::Work;

/// The cheapest adequate subset, or the most coverage within a budget. If the work runs out, it is
/// the best found, with a bound on how much better any could be.
///
/// - Idea: take the essential tests, drop the dominated ones, and solve what is left in its
///   independent parts, by branch and bound on Lagrangian relaxations.
/// - Parameters: `least`, and `work`, the most operations.
/// - Cost: exponential in general, and so cut off by `work`.
/// - Source: these are weighted set cover (Beasley, 1990) and budgeted maximum coverage.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Minimum {
    least: Least,
    work: u64,
}

/// What an adequate subset is to have least of. Without costs, the two are the same.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Least {
    Time,
    Tests,
}

impl Default for Minimum {
    fn default() -> Self {
        Self {
            least: Least::Time,
            work: 6_000_000_000,
        }
    }
}

impl Algorithm for Minimum {
    fn subset(
        &self,
        suite: &Suite,
        budget: Option<Budget>,
        context: Context,
    ) -> Result<Vec<Test>, Failure> {
        let cost = |test: Test| match (budget, self.least) {
            (Some(budget), _) => budget.cost(suite, test),
            (None, Least::Time) => suite.costs()[test],
            (None, Least::Tests) => 1,
        };
        let instance = Instance::new(suite, (0..suite.len()).map(cost).collect());
        let mut work = Work::new(self.work);
        let (best, bound) = match budget {
            Some(budget) => fullest::within(budget.limit(suite), instance, &mut work),
            None => cheapest::cover(&instance, &mut work),
        };
        context.meter.prove(bound);
        let mut tests = greedy::without_spare_tests(
            best.tests,
            |test| suite.row(test),
            cost,
            suite.weights().len(),
        );
        tests.sort_unstable();
        Ok(tests)
    }

    fn solves(&self, task: Task) -> bool {
        task == Task::Subset
    }

    fn bounded_metric(&self, _: Task, has_budget: bool) -> Option<Metric> {
        Some(match self.least {
            _ if has_budget => Metric::Coverage,
            Least::Time => Metric::TimeSaved,
            Least::Tests => Metric::Reduction,
        })
    }

    fn nature(&self) -> Nature {
        Nature::Exact
    }

    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_within("work", self.work, 0..=1_000_000_000_000_000)
    }
}
