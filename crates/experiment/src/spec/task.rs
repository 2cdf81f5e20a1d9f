//! A spec's `task`, and the keys that must fit it: `metrics`, `budget` and `objectives`.

use forerun_model::{Budget, Goal, MOST_OBJECTIVES, Metric, Task, limits};
use forerun_store::dimension::KEY_COLUMNS;

use super::document::{Node, Result};
use super::written::WrittenSpec;

/// The budget of some suites.
#[derive(Clone, Copy, Default)]
pub struct SuitesBudget {
    pub budget: Option<Budget>,
    /// Whether it is one of a list, and so a part of the suites' name.
    pub is_swept: bool,
    /// Whether `runs.csv` has a column for it.
    pub has_column: bool,
}

/// Refuses what does not fit the task.
pub fn check(root: &Node, written: &WrittenSpec) -> Result<()> {
    let task = written.task.name();
    for (metric, node) in written.metrics().iter().zip(root.get("metrics").items()) {
        let (name, own) = (metric.name(), metric.task().name());
        node.ensure(
            metric.task() == written.task,
            format!("`{name}` is a metric of the task `{own}`, and this spec's task is `{task}`"),
        )?;
    }
    for (key, own) in [("objectives", Task::Front), ("landscape", Task::Order)] {
        root.get(key).ensure(
            written.task == own || !root.get(key).is_given(),
            format!(
                "`{key}` is for the task `{}`, and this spec's task is `{task}`",
                own.name()
            ),
        )?;
    }
    check_objectives(&root.get("objectives"))?;
    budgets(&root.get("budget"), written).map(drop)
}

fn check_objectives(objectives: &Node) -> Result<()> {
    let names = objectives.distinct_names()?;
    objectives.ensure(
        names.len() <= MOST_OBJECTIVES,
        format!(
            "there are {} objectives, and a front can have {MOST_OBJECTIVES}",
            names.len()
        ),
    )?;
    let usual = [Goal::Cost, Goal::Tests, Goal::Coverage, Goal::FailedBefore];
    for (name, node) in names {
        // Any other name is a criterion's, and `costs` would otherwise be read as coverage.
        let is_near = |goal: &Goal| strsim::damerau_levenshtein(goal.name(), &name) <= 1;
        if usual.iter().any(is_near) || KEY_COLUMNS.contains(&name.as_str()) {
            node.ensure_known("objective", &name, usual.iter().map(Goal::name))?;
        }
    }
    Ok(())
}

/// One for each share that `node` lists, or else the one that the task has without it.
pub fn budgets(node: &Node, written: &WrittenSpec) -> Result<Vec<SuitesBudget>> {
    let (task, is_swept) = (written.task, node.value.is_array());
    let of_share = |share| SuitesBudget {
        budget: Some(Budget {
            share,
            of: written.budget_of,
        }),
        is_swept,
        has_column: is_swept || task == Task::Subset,
    };
    if !node.is_given() {
        return Ok(vec![match task {
            Task::Order => of_share(Metric::DEFAULT_BUDGET),
            _ => SuitesBudget::default(),
        }]);
    }
    node.ensure(
        task != Task::Front,
        "a front has no budget: it holds the best subsets for every budget",
    )?;
    node.ensure(
        !is_swept || task == Task::Subset || written.metrics().contains(&Metric::Napfd),
        "these budgets would all give the same rows: add the metric `napfd`, or task = \"subset\"",
    )?;
    let items = node.items();
    node.ensure(
        !items.is_empty(),
        "the sweep of `budget` is empty: it has 0 values, and needs at least 1",
    )?;
    limits::SWEEP
        .check(items.len())
        .map_err(|error| node.error(error))?;
    let mut shares: Vec<f64> = Vec::new();
    for item in items {
        let share = item.parse()?;
        item.ensure(
            share > 0.0 && share <= 1.0,
            "a budget is a share of the time or the tests, above 0 and at most 1",
        )?;
        item.ensure(
            !shares.contains(&share),
            format!("the sweep of `budget` has {share} twice"),
        )?;
        shares.push(share);
    }
    Ok(shares.into_iter().map(of_share).collect())
}
