//! Small suites that a spec writes out, to draw their curves.

use forerun_model::{Matrix, Objective, Suite, Test, coverage_curve};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::width::Width;

/// A small suite, written out, whose orders are drawn as coverage curves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Example {
    /// Its figure's name.
    pub name: String,
    /// The text below the figure.
    #[serde(default)]
    pub caption: String,
    /// It decides what the score is called.
    pub criterion: Option<String>,
    /// The elements that each test covers.
    pub tests: IndexMap<String, Vec<u16>>,
    /// The orders, as lists of the tests' names.
    pub orders: Vec<Vec<String>>,
    /// Its room in a paper, if not the spec's.
    pub width: Option<Width>,
}

impl Example {
    /// The coverage curve of each order.
    pub fn curves(&self) -> Vec<Vec<(f64, f64)>> {
        let rows = self
            .tests
            .values()
            .map(|row| row.iter().copied().map(u32::from));
        let suite = Suite::new(&Matrix::from_rows(1 << u16::BITS, rows), None);
        let curve = |names: &Vec<String>| {
            let order: Vec<Test> = names
                .iter()
                .filter_map(|name| self.tests.get_index_of(name))
                .collect();
            coverage_curve(&suite, &order, Objective::Apxc)
        };
        self.orders.iter().map(curve).collect()
    }
}
