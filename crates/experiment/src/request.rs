//! What a command or a function is told of a suite.

use forerun_algorithms::{Context, Elements, Evidence};
use forerun_model::{Budget, BudgetOf, Change, Matrix, Measure, Objectives, Suite, Task, TestRun};
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::host::HostSuite;

/// Its JSON has the keys that commands and functions share. `for_command` and `for_host` add the rest.
#[derive(Serialize)]
pub struct SuiteRequest<'a> {
    #[serde(skip)]
    suite: &'a Suite,
    #[serde(skip)]
    evidence: Evidence<'a>,
    #[serde(skip)]
    pub tests: &'a [&'a str],
    seed: usize,
    subject: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    build: Option<&'a str>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    budget_of: Option<BudgetOf>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    objectives: Vec<RequestedObjective<'a>>,
}

#[derive(Serialize)]
struct CommandRequest<'a> {
    tests: &'a [&'a str],
    coverage: Vec<Vec<u32>>,
    elements: Vec<&'a str>,
    costs: &'a [u64],
    /// A missing value is `null`.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    features: IndexMap<&'a str, &'a [f64]>,
    /// In the unit of `costs`, or in tests.
    #[serde(skip_serializing_if = "Option::is_none")]
    budget: Option<u64>,
    #[serde(flatten)]
    others: &'a SuiteRequest<'a>,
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

/// How a test did in a build that has been ordered.
#[derive(Serialize)]
pub struct PreviousResult {
    /// Its name.
    pub test: String,
    /// Whether it failed.
    pub failed: bool,
    /// What it took, if that was measured.
    pub duration: Option<f64>,
}

impl PreviousResult {
    pub(crate) fn new(test: String, run: &TestRun) -> Self {
        Self {
            test,
            failed: run.has_failed,
            duration: run.seconds(),
        }
    }
}

#[derive(Serialize)]
struct RequestedFile<'a> {
    file: &'a str,
    /// Each as its line, how many lines it removes, and how many it adds.
    hunks: Vec<[u64; 3]>,
}

impl<'a> SuiteRequest<'a> {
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
            suite,
            evidence,
            tests: context.names,
            seed: context.rng.below(1 << 31),
            subject: evidence.subject,
            build: evidence.build,
            settings,
            text: evidence.texts,
            change: evidence.change.map(changed_files),
            changed_lines: changed.map(|changed| changed.rows().map(<[u32]>::len).collect()),
            previous: None,
            task: Task::Order,
            budget_of: evidence.budget.map(|budget| budget.of),
            objectives: Vec::new(),
        }
    }

    pub fn for_subset(self) -> Self {
        Self {
            task: Task::Subset,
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

    /// The line that a command reads.
    pub fn for_command(&self) -> serde_json::Result<Vec<u8>> {
        let (coverage, elements) = match self.evidence.elements {
            Some(elements) => covered_only(elements),
            None => (unmerged(self.suite), Vec::new()),
        };
        let features = self
            .evidence
            .features
            .iter()
            .flat_map(|features| &features.columns);
        serde_json::to_vec(&CommandRequest {
            features: features
                .map(|(name, values)| (&**name, &**values))
                .collect(),
            tests: self.tests,
            others: self,
            coverage,
            elements,
            costs: self.suite.costs(),
            budget: self.evidence.budget.map(|budget| budget.limit(self.suite)),
        })
    }

    pub fn for_host(&self) -> serde_json::Result<HostSuite> {
        let (tests, evidence) = (self.tests.len(), self.evidence);
        let costs = evidence.costs.map_or_else(|| vec![1.0; tests], Vec::from);
        let limit = |budget: Budget| match budget.of {
            BudgetOf::Time => budget.share * costs.iter().sum::<f64>(),
            BudgetOf::Tests => budget.limit(self.suite) as f64,
        };
        let (coverage, elements) = match evidence.elements {
            Some(own) => (own.matrix.select(own.members), own.names.clone()),
            None => (Matrix::without_columns(tests), Default::default()),
        };
        Ok(HostSuite {
            request: serde_json::to_string(self)?,
            tests: self.tests.iter().map(|&test| test.into()).collect(),
            coverage,
            elements,
            budget: evidence.budget.map(limit),
            costs,
            features: evidence.features.cloned(),
            faults: None,
        })
    }
}

/// The rows and the names of those elements that some test covers, numbered from 0.
fn covered_only(elements: Elements<'_>) -> (Vec<Vec<u32>>, Vec<&str>) {
    let mut numbers = vec![Matrix::DROPPED; elements.matrix.width()];
    for &column in elements.rows().flatten() {
        numbers[column as usize] = 0;
    }
    let mut covered = Vec::new();
    for (number, name) in numbers.iter_mut().zip(elements.names.iter()) {
        if *number != Matrix::DROPPED {
            *number = covered.len() as u32;
            covered.push(name.as_str());
        }
    }
    let renumbered = |row: &[u32]| row.iter().map(|&column| numbers[column as usize]).collect();
    (elements.rows().map(renumbered).collect(), covered)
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
pub fn unmerged(suite: &Suite) -> Vec<Vec<u32>> {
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
    use super::*;

    #[test]
    fn a_command_gets_the_names_of_the_covered_elements_by_their_numbers() {
        let elements = Elements {
            matrix: &Matrix::from_rows(4, [vec![2], vec![1], vec![0, 3], vec![]]),
            members: &[2, 0, 3],
            names: &["a", "b", "c", "d"].map(String::from).into(),
        };
        let (rows, names) = covered_only(elements);
        assert_eq!(rows, [vec![0, 2], vec![1], vec![]]);
        assert_eq!(names, ["a", "c", "d"]);
    }

    #[test]
    fn equal_columns_are_set_apart_and_uncovered_ones_left_out() {
        let suite = Suite::new(
            &Matrix::from_rows(5, [vec![0, 4], vec![0, 2, 4], vec![]]),
            None,
        );
        assert_eq!(suite.weights(), [2, 1]);
        assert_eq!(unmerged(&suite), [vec![0, 1], vec![0, 1, 2], vec![]]);
    }
}
