use forerun_model::{Covered, Suite, Test};
use serde::Deserialize;

use crate::algorithm::{Algorithm, Failure, Nature, NoPermutation, Order, checked};
use crate::context::{Context, Need};
use crate::coverage::additional::Additional;
use crate::coverage::ratio::Ratio;
use crate::sorting::sort_ascending;
use crate::ties::Ties;

/// The tests of changed lines first.
///
/// - Idea: first enough tests to cover each changed line, then the others that cover one, then
///   the rest. Each part is in the order of ratio greedy, or of Additional Greedy.
/// - Parameters: `per_cost`, `ties`.
/// - Cost: as Additional Greedy.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ChangedFirst {
    per_cost: bool,
    ties: Ties,
}

impl Default for ChangedFirst {
    fn default() -> Self {
        Self {
            per_cost: true,
            ties: Ties::default(),
        }
    }
}

impl Algorithm for ChangedFirst {
    fn order<'a>(&'a self, suite: &'a Suite, context: Context<'a>) -> Result<Order<'a>, Failure> {
        let order = if self.per_cost {
            changed_first(&Ratio::with(self.ties), suite, context)?
        } else {
            changed_first(&Additional::with(self.ties), suite, context)?
        };
        Ok(Box::new(order.into_iter()))
    }

    fn nature(&self) -> Nature {
        self.ties.nature()
    }

    fn needs(&self) -> Vec<Need> {
        vec![Need::Coverage, Need::Change]
    }
}

/// Any algorithm's order, with the tests of the context's changed lines moved to the front.
pub fn changed_first(
    algorithm: &dyn Algorithm,
    suite: &Suite,
    context: Context,
) -> Result<Vec<Test>, Failure> {
    let mut order = checked(algorithm.order(suite, context.clone())?, suite.len())?;
    let Some((change, lines)) = context.evidence.change.zip(context.evidence.lines) else {
        return Ok(order);
    };
    let changed = suite.with_coverage(&change.covered_by(lines.coverage, lines.sources));
    let mut ranks: Vec<usize> = (0..suite.len())
        .map(|test| usize::MAX - usize::from(changed.size(test) > 0))
        .collect();
    let mut covered = Covered::nothing(&changed);
    for (rank, test) in algorithm.order(&changed, context)?.enumerate() {
        if covered.is_complete() {
            break;
        }
        if test >= suite.len() {
            return Err(NoPermutation.into());
        }
        if changed.size(test) > 0 {
            covered.add(test);
            ranks[test] = rank;
        }
    }
    sort_ascending(&mut order, |test| ranks[test] as u64);
    Ok(order)
}
