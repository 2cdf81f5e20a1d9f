//! The line of JSON that asks a command for a solution.

use forerun_algorithms::Context;
use forerun_model::{Budget, BudgetOf, Change, Measure, Objectives, Suite, Task};
use serde::Serialize;
use serde_json::{Map, Value};

#[derive(Serialize)]
pub struct CommandRequest<'a> {
    tests: &'a [&'a str],
    coverage: Vec<Vec<u32>>,
    costs: &'a [u64],
    seed: usize,
    #[serde(skip_serializing_if = "Map::is_empty")]
    settings: &'a Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<&'a [&'a str]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<Vec<RequestedFile<'a>>>,
    /// For each test, how many changed lines it covers.
    #[serde(skip_serializing_if = "Option::is_none")]
    changed_lines: Option<Vec<usize>>,
    /// In a replay, the results of the build before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous: Option<&'a [PreviousResult]>,
    #[serde(skip_serializing_if = "is_order")]
    pub task: Task,
    /// The most that a subset may take: in the unit of `costs`, or in tests.
    #[serde(skip_serializing_if = "Option::is_none")]
    budget: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    budget_of: Option<BudgetOf>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    objectives: Vec<RequestedObjective<'a>>,
}

fn is_order(task: &Task) -> bool {
    *task == Task::Order
}

/// An objective of a front, with an item for each test.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum RequestedObjective<'a> {
    Minimize(&'a [u64]),
    Maximize(&'a [u64]),
    Cover(Vec<Vec<u32>>),
}

#[derive(Serialize)]
pub struct PreviousResult {
    pub test: String,
    pub failed: bool,
    pub duration: Option<f64>,
}

#[derive(Serialize)]
struct RequestedFile<'a> {
    file: &'a str,
    /// Each as its line, how many lines it removes, and how many it adds.
    hunks: Vec<[u64; 3]>,
}

impl<'a> CommandRequest<'a> {
    pub fn new(
        suite: &'a Suite,
        mut context: Context<'a>,
        settings: &'a Map<String, Value>,
    ) -> Self {
        let evidence = context.evidence;
        let changed = evidence
            .change
            .zip(evidence.lines)
            .map(|(change, lines)| change.covered_by(lines.coverage, lines.sources));
        Self {
            tests: context.names,
            coverage: unmerged(suite),
            costs: suite.costs(),
            seed: context.rng.below(1 << 31),
            settings,
            text: evidence.texts,
            change: evidence.change.map(changed_files),
            changed_lines: changed.map(|changed| changed.rows().map(<[u32]>::len).collect()),
            previous: None,
            task: Task::Order,
            budget: None,
            budget_of: None,
            objectives: Vec::new(),
        }
    }

    pub fn for_subset(self, suite: &Suite, budget: Option<Budget>) -> Self {
        Self {
            task: Task::Subset,
            budget: budget.map(|budget| budget.limit(suite)),
            budget_of: budget.map(|budget| budget.of),
            ..self
        }
    }

    pub fn for_front(self, objectives: &'a Objectives) -> Self {
        let requested = objectives.measures().iter().map(|measure| match measure {
            Measure::Spent(amounts) => RequestedObjective::Minimize(amounts),
            Measure::Earned(amounts) => RequestedObjective::Maximize(amounts),
            Measure::Covered(suite) => RequestedObjective::Cover(unmerged(suite)),
        });
        Self {
            task: Task::Front,
            objectives: requested.collect(),
            ..self
        }
    }
}

fn changed_files(change: &Change) -> Vec<RequestedFile<'_>> {
    let mut files = Vec::new();
    for file in &change.files {
        let hunks = file
            .hunks
            .iter()
            .map(|hunk| [hunk.line, hunk.removed, hunk.added]);
        files.push(RequestedFile {
            file: &file.path,
            hunks: hunks.collect(),
        });
    }
    files
}

/// Each merged element as that many plain ones, so that a command need know nothing of weights.
fn unmerged(suite: &Suite) -> Vec<Vec<u32>> {
    let mut ranges = Vec::new();
    let mut end = 0;
    for weight in suite.weights() {
        ranges.push(end..end + weight);
        end += weight;
    }
    let plain = |&element: &u32| ranges[element as usize].clone();
    (0..suite.len())
        .map(|test| suite.row(test).iter().flat_map(plain).collect())
        .collect()
}

#[cfg(test)]
mod tests {
    use forerun_model::Matrix;

    use super::*;

    #[test]
    fn a_command_gets_equal_columns_apart_and_no_uncovered_one() {
        let suite = Suite::new(
            &Matrix::from_rows(5, [vec![0, 4], vec![0, 2, 4], vec![]]),
            None,
        );
        assert_eq!(suite.weights(), [2, 1]);
        assert_eq!(unmerged(&suite), [vec![0, 1], vec![0, 1, 2], vec![]]);
    }
}
