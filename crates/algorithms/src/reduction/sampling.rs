//! What FAST-R's two samplers share: the tests that may still be drawn, and their weights.

use forerun_model::{Budget, Matrix, Rng, Suite, Test};

/// The tests that may be drawn next: those that fit the budget, or without one those that add something.
pub struct Candidates<'a> {
    suite: &'a Suite,
    rule: Rule,
    is_open: Vec<bool>,
    pub kept: Vec<Test>,
}

enum Rule {
    Fits {
        budget: Budget,
        left: u64,
        cheapest_first: Vec<Test>,
    },
    Adds {
        holders: Matrix,
        is_covered: Vec<bool>,
        additions: Vec<usize>,
    },
}

impl<'a> Candidates<'a> {
    pub fn new(suite: &'a Suite, budget: Option<Budget>) -> Self {
        let tests = 0..suite.len();
        let (rule, is_open) = if let Some(budget) = budget {
            let left = budget.limit(suite);
            let mut cheapest_first = Vec::from_iter(tests.clone());
            cheapest_first.sort_by_key(|&test| budget.cost(suite, test));
            let is_open = tests.map(|test| budget.cost(suite, test) <= left).collect();
            (
                Rule::Fits {
                    budget,
                    left,
                    cheapest_first,
                },
                is_open,
            )
        } else {
            let additions = Vec::from_iter(tests.map(|test| suite.row(test).len()));
            let is_open = additions.iter().map(|&count| count > 0).collect();
            let (holders, is_covered) =
                (suite.tests_by_element(), vec![false; suite.weights().len()]);
            (
                Rule::Adds {
                    holders,
                    is_covered,
                    additions,
                },
                is_open,
            )
        };
        Self {
            suite,
            rule,
            is_open,
            kept: Vec::new(),
        }
    }

    /// An urn of the candidates, with these weights.
    pub fn urn(&self, weight: impl Fn(Test) -> f64) -> Urn {
        let weights = self.is_open.iter().enumerate();
        Urn::new(weights.map(|(test, &is_open)| if is_open { weight(test) } else { 0.0 }))
    }

    /// Keeps `test`, and gives the tests that are no longer candidates. It is one of them.
    pub fn keep(&mut self, test: Test) -> Vec<Test> {
        self.kept.push(test);
        let mut closed = vec![test];
        match &mut self.rule {
            Rule::Fits {
                budget,
                left,
                cheapest_first,
            } => {
                *left -= budget.cost(self.suite, test);
                while let Some(dear) =
                    cheapest_first.pop_if(|dear| budget.cost(self.suite, *dear) > *left)
                {
                    closed.push(dear);
                }
            }
            Rule::Adds {
                holders,
                is_covered,
                additions,
            } => {
                for element in self.suite.row(test).iter().map(|&at| at as usize) {
                    if !std::mem::replace(&mut is_covered[element], true) {
                        for holder in holders.row(element).iter().map(|&at| at as usize) {
                            additions[holder] -= 1;
                            closed.extend((additions[holder] == 0).then_some(holder));
                        }
                    }
                }
            }
        }
        closed.retain(|&test| std::mem::take(&mut self.is_open[test]));
        closed
    }
}

/// Draws tests in proportion to weights that change. It is a tree in which a node is the sum of its two children.
pub struct Urn {
    sums: Vec<f64>,
    leaves: usize,
}

impl Urn {
    fn new(weights: impl ExactSizeIterator<Item = f64>) -> Self {
        let leaves = weights.len().next_power_of_two();
        let mut sums = vec![0.0; leaves];
        sums.extend(weights);
        sums.resize(2 * leaves, 0.0);
        for node in (1..leaves).rev() {
            sums[node] = sums[2 * node] + sums[2 * node + 1];
        }
        Self { sums, leaves }
    }

    pub fn weight(&self, test: Test) -> f64 {
        self.sums[self.leaves + test]
    }

    pub fn set(&mut self, test: Test, weight: f64) {
        let mut node = self.leaves + test;
        self.sums[node] = weight;
        while node > 1 {
            node /= 2;
            self.sums[node] = self.sums[2 * node] + self.sums[2 * node + 1];
        }
    }

    /// There is none if all weights are 0.
    pub fn draw(&self, rng: &mut Rng) -> Option<Test> {
        let mut rest = (self.sums[1] > 0.0).then(|| rng.unit() * self.sums[1])?;
        let mut node = 1;
        while node < self.leaves {
            node *= 2;
            // Rounding must not lead to a test without weight.
            if rest >= self.sums[node] && self.sums[node + 1] > 0.0 {
                rest -= self.sums[node];
                node += 1;
            }
        }
        Some(node - self.leaves)
    }
}
