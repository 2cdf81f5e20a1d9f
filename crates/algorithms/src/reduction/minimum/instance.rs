//! What is left of a covering problem once some tests are taken and others ruled out.

use forerun_model::{Matrix, Suite, Test};

use super::work::Work;

/// Tests of the suite, and their total cost.
#[derive(Clone, Default)]
pub struct Subset {
    pub tests: Vec<Test>,
    pub cost: u64,
}

impl Subset {
    pub fn extend(&mut self, other: &Self) {
        self.tests.extend(&other.tests);
        self.cost += other.cost;
    }
}

/// An element that is still to cover.
#[derive(Clone, Copy)]
pub struct Element {
    pub weight: u32,
    /// Its Lagrange multiplier. A smaller instance starts from that of the larger one.
    pub price: f64,
}

/// Open tests and elements, each numbered from 0.
#[derive(Clone)]
pub struct Instance {
    /// Each test's position in the suite.
    pub tests: Vec<Test>,
    pub costs: Vec<u64>,
    pub elements: Vec<Element>,
    pub rows: Matrix,
    /// For each element, the tests that cover it.
    pub holders: Matrix,
}

/// Which tests and elements of an instance stay open.
pub struct Open {
    pub tests: Vec<bool>,
    pub elements: Vec<bool>,
}

impl Open {
    pub fn all(instance: &Instance) -> Self {
        Self {
            tests: vec![true; instance.tests.len()],
            elements: vec![true; instance.elements.len()],
        }
    }

    pub fn is_all(&self) -> bool {
        !self.tests.contains(&false) && !self.elements.contains(&false)
    }

    /// Adds `test` to `taken`, and closes it and all that it covers.
    pub fn take(&mut self, instance: &Instance, test: usize, taken: &mut Subset) {
        taken.tests.push(instance.tests[test]);
        taken.cost += instance.costs[test];
        self.tests[test] = false;
        for &element in instance.rows.row(test) {
            self.elements[element as usize] = false;
        }
    }
}

impl Instance {
    pub fn new(suite: &Suite, costs: Vec<u64>) -> Self {
        let unpriced = |&weight| Element { weight, price: 0.0 };
        let rows = (0..suite.len()).map(|test| suite.row(test).iter().copied());
        Self {
            tests: (0..suite.len()).collect(),
            costs,
            elements: suite.weights().iter().map(unpriced).collect(),
            rows: Matrix::from_rows(suite.weights().len(), rows),
            holders: suite.tests_by_element(),
        }
    }

    /// The operations in one pass over it.
    pub fn size(&self) -> usize {
        self.rows.points() + 8 * (self.tests.len() + self.elements.len())
    }

    pub fn subset(&self, tests: &[usize]) -> Subset {
        Subset {
            tests: tests.iter().map(|&test| self.tests[test]).collect(),
            cost: tests.iter().map(|&test| self.costs[test]).sum(),
        }
    }

    pub fn plain_costs(&self) -> Vec<f64> {
        self.costs.iter().map(|&cost| cost as f64).collect()
    }

    pub fn has_cover(&self) -> bool {
        self.holders.rows().all(|holders| !holders.is_empty())
    }

    pub fn restricted(&self, open: &Open, work: &mut Work) -> Self {
        let positions = |flags: &[bool]| Vec::from_iter((0..flags.len()).filter(|&at| flags[at]));
        let (tests, elements) = (positions(&open.tests), positions(&open.elements));
        let mut numbers = vec![Matrix::DROPPED; self.elements.len()];
        for (number, &element) in elements.iter().enumerate() {
            numbers[element] = number as u32;
        }
        work.spend(2 * self.size());
        self.part(&tests, &elements, &numbers)
    }

    /// The parts that share no test, the smallest first.
    pub fn components(&self, work: &mut Work) -> Vec<Self> {
        let mut unseen = Open::all(self);
        let mut numbers = vec![Matrix::DROPPED; self.elements.len()];
        let mut components = Vec::new();
        for first in 0..self.elements.len() {
            if !std::mem::take(&mut unseen.elements[first]) {
                continue;
            }
            let (mut tests, mut elements, mut visited) = (Vec::new(), vec![first], 0);
            while let Some(&element) = elements.get(visited) {
                visited += 1;
                for &test in self.holders.row(element) {
                    if std::mem::take(&mut unseen.tests[test as usize]) {
                        tests.push(test as usize);
                        let row = self.rows.row(test as usize).iter().map(|&at| at as usize);
                        elements.extend(row.filter(|&at| std::mem::take(&mut unseen.elements[at])));
                    }
                }
            }
            tests.sort_unstable();
            elements.sort_unstable();
            for (number, &element) in elements.iter().enumerate() {
                numbers[element] = number as u32;
            }
            components.push(self.part(&tests, &elements, &numbers));
        }
        work.spend(4 * self.size());
        components.sort_by_key(Self::size);
        components
    }

    fn part(&self, tests: &[usize], elements: &[usize], numbers: &[u32]) -> Self {
        let rows = tests.iter().map(|&test| self.rows.row(test));
        let rows = Matrix::renumbered(rows, numbers, elements.len());
        Self {
            tests: tests.iter().map(|&test| self.tests[test]).collect(),
            costs: tests.iter().map(|&test| self.costs[test]).collect(),
            elements: elements.iter().map(|&at| self.elements[at]).collect(),
            holders: rows.transposed(),
            rows,
        }
    }
}
