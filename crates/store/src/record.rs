//! Rows as typed values. They become text only in the stored files.

use forerun_model::Solution;
use serde::{Deserialize, Serialize};

/// The corners of a curve.
pub type Points = Vec<(f64, f64)>;

/// What is stored of one row of a plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Record {
    /// One algorithm on one suite.
    Run(Run),
    /// The climbs of the landscape on one suite.
    Climbs(Vec<Climb>),
}

/// One algorithm on one suite.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Run {
    /// The suite's size.
    pub tests: usize,
    /// For each metric of the design. `None` where the suite has no score.
    pub scores: Vec<Option<f64>>,
    /// CPU time.
    pub seconds: f64,
    /// What the algorithm counted as evaluations.
    pub evaluations: u64,
    /// What an exact search proved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound: Option<Bound>,
    /// The coverage curve of a first run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub coverage: Points,
    /// A traced search's best score against its evaluations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub convergence: Option<Points>,
    /// Each point of a front, as a share for each of the design's objectives.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub front: Vec<Vec<f64>>,
    /// The solution, if solutions are saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saved: Option<SavedSolution>,
}

/// A score that no solution can exceed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bound {
    /// `None` where the suite has no score.
    pub score: Option<f64>,
    /// Whether the run's own solution reaches it.
    pub is_proven: bool,
}

/// A suite and its solution, by the tests' names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedSolution {
    /// The tests in suite order.
    pub members: Vec<String>,
    /// Stored under the name of its task.
    #[serde(flatten)]
    pub solution: Solution<String>,
}

/// Where one hill climb ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Climb {
    /// `None` where the suite has no score.
    pub score: Option<f64>,
    /// The number of its local optimum, from 1.
    pub optimum: usize,
}

/// How large a subject is under one criterion, or in its faults.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SubjectSize {
    /// The subject's name.
    pub subject: String,
    /// The criterion, or [`crate::files::FAULTS`].
    pub criterion: String,
    /// The tests of its pool.
    pub tests: usize,
    /// The elements that were measured.
    pub elements: usize,
    /// Those that some test covers.
    pub covered: usize,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_solution_is_read_from_a_line_with_other_keys() {
        let line = r#"{"subject": "s", "tests": 2, "members": ["a", "b"], "subset": ["b"]}"#;
        let saved: SavedSolution = serde_json::from_str(line).unwrap();
        assert_eq!(saved.solution, Solution::Subset(vec!["b".into()]));
        assert_eq!(
            serde_json::to_string(&saved).unwrap(),
            r#"{"members":["a","b"],"subset":["b"]}"#
        );
    }
}
