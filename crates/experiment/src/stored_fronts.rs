//! The `stored` kind: fronts that someone else has found, to be scored beside one's own.

use forerun_algorithms::{Algorithm, Context, Failure, Nature};
use forerun_model::{Objectives, Solution, Suite, Task, Test};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredFronts {
    /// Without it, the entry takes no part.
    pub file: Option<String>,
    /// One for all repetitions, or one for each.
    #[serde(skip)]
    pub fronts: Vec<Vec<Vec<Test>>>,
}

#[derive(Debug, thiserror::Error)]
#[error("its file has only {0} fronts: ask for no more `repetitions` than that")]
struct TooFewFronts(usize);

impl Algorithm for StoredFronts {
    fn solves(&self, task: Task) -> bool {
        task == Task::Front
    }

    fn front(&self, _: &Suite, _: &Objectives, context: Context) -> Result<Solution, Failure> {
        Ok(Solution::Front(match &self.fronts[..] {
            [] => Vec::new(),
            [only] => only.clone(),
            all => all
                .get(context.repetition)
                .ok_or(TooFewFronts(all.len()))?
                .clone(),
        }))
    }

    fn nature(&self) -> Nature {
        match self.fronts.len() {
            0 | 1 => Nature::Deterministic,
            _ => Nature::Random,
        }
    }
}
