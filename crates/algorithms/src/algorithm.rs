//! The trait that every algorithm implements.

use forerun_model::{
    Budget, Metric, Objective, Objectives, Solution, Suite, Task, Test, TestRun, is_permutation,
    subset_of_order,
};

use crate::context::{Context, Need};
use crate::settings::Invalid;

/// Every test of a suite, once. Callers pull only as many as they need.
pub type Order<'a> = Box<dyn Iterator<Item = Test> + 'a>;

/// Why an algorithm gave no solution.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// A way to order or reduce a suite. The fields of the implementing type are its settings.
///
/// ```
/// use forerun_algorithms::{Algorithm, Context, Failure, Meter, Order, Registry};
/// use forerun_model::{Matrix, Rng, Suite};
///
/// /// The tests that cover least go first.
/// #[derive(serde::Deserialize)]
/// struct Smallest {}
///
/// impl Algorithm for Smallest {
///     fn order<'a>(&'a self, suite: &'a Suite, _: Context<'a>) -> Result<Order<'a>, Failure> {
///         let mut tests: Vec<usize> = (0..suite.len()).collect();
///         tests.sort_by_key(|&test| suite.size(test));
///         Ok(Box::new(tests.into_iter()))
///     }
/// }
///
/// let registry = Registry::default().with::<Smallest>("smallest");
/// let algorithm = registry.build("smallest", &serde_json::json!({}))?;
/// let suite = Suite::new(&Matrix::from_rows(3, [vec![0, 1, 2], vec![1]]), None);
/// let meter = Meter::new(None);
/// let context = Context::new(Rng::named(1, &[]), &meter, &["large", "small"]);
/// assert_eq!(Vec::from_iter(algorithm.order(&suite, context)?), [1, 0]);
/// # Ok::<(), Failure>(())
/// ```
pub trait Algorithm: Send + Sync {
    /// The suite's tests by their positions, each once, in the order in which to run them.
    fn order<'a>(&'a self, _suite: &'a Suite, _: Context<'a>) -> Result<Order<'a>, Failure> {
        Err("it gives no order".into())
    }

    /// The tests to keep: within the budget, or else enough to cover all that the suite covers.
    fn subset(
        &self,
        suite: &Suite,
        budget: Option<Budget>,
        context: Context,
    ) -> Result<Vec<Test>, Failure> {
        let mut order = CheckedOrder::new(self.order(suite, context)?, suite.len());
        let subset = subset_of_order(suite, budget, &mut order);
        order.finish()?;
        Ok(subset)
    }

    /// Subsets that trade the objectives against each other, or an order for its prefixes. The
    /// caller drops the subsets that are dominated.
    fn front(
        &self,
        suite: &Suite,
        objectives: &Objectives,
        context: Context,
    ) -> Result<Solution, Failure> {
        let mut order = CheckedOrder::new(self.order(suite, context)?, suite.len());
        // This pulls the order as far as any prefix gains something.
        objectives.prefixes(&mut order);
        Ok(Solution::Order(order.finish()?))
    }

    /// Whether it can be given this task. One that orders solves all tasks.
    fn solves(&self, _task: Task) -> bool {
        true
    }

    /// Whether its subset is the tests that a change can break. That subset is bound neither by a
    /// budget nor by the suite's coverage. In a replay, it comes from [`Learner::select`].
    fn selects(&self) -> bool {
        false
    }

    /// The metric whose least [loss](Metric::loss) it gives to [`crate::Meter::prove`], if any.
    fn bounded_metric(&self, task: Task, _has_budget: bool) -> Option<Metric> {
        (task == Task::Order && self.nature() == Nature::Exact).then(|| self.objective().into())
    }

    /// What a caller may assume about it.
    fn nature(&self) -> Nature {
        Nature::Random
    }

    /// What the fitness values that it gives the [`crate::Meter`] measure.
    fn objective(&self) -> Objective {
        Objective::Apxc
    }

    /// Checks the settings, before any work starts.
    fn check(&self) -> Result<(), Invalid> {
        Ok(())
    }

    /// The evidence without which it has no meaning. A suite that lacks some is refused.
    fn needs(&self) -> Vec<Need> {
        vec![Need::Coverage]
    }

    /// A fresh state for one replay, if it learns from earlier builds.
    fn learner(&self) -> Option<Box<dyn Learner + '_>> {
        None
    }
}

/// An algorithm's state during one replay of a history.
///
/// It orders a build before it is told that build's results, so it cannot see them.
pub trait Learner {
    /// Orders the next build. [`crate::Evidence::ids`] gives its tests' numbers in the history.
    fn order(&mut self, suite: &Suite, context: Context) -> Result<Vec<Test>, Failure>;

    /// The tests to run in the next build, if its algorithm [selects](Algorithm::selects).
    fn select(&mut self, _suite: &Suite, _: Context) -> Result<Vec<Test>, Failure> {
        Err("it selects no tests".into())
    }

    /// Takes in the results of one build, which it may or may not have ordered.
    fn learn(&mut self, results: &[TestRun]);

    /// Why a test has its position in the last order, in plain words.
    fn reasons(&self, _test: Test) -> Vec<String> {
        Vec::new()
    }

    /// Ends the replay. An error here means that its orders cannot be trusted.
    fn finish(&mut self) -> Result<(), Failure> {
        Ok(())
    }
}

/// What a caller may assume about an algorithm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    /// One suite always gives one order, so repetitions can be copies.
    Deterministic,
    /// Deterministic, and gives the [`crate::Meter`] a bound on the optimum.
    Exact,
    /// Its order depends on the random stream.
    Random,
    /// Random, evaluates whole orders, and stops when the [`crate::Meter`]'s budget is spent.
    Search,
}

impl Nature {
    /// Whether one suite always gives one order.
    pub fn is_deterministic(self) -> bool {
        matches!(self, Self::Deterministic | Self::Exact)
    }
}

/// An order that does not hold each test once.
#[derive(Debug, thiserror::Error)]
#[error("its order is no permutation: it repeats, invents or leaves out a test")]
pub struct NoPermutation;

/// An order that is checked as it is pulled, and ends at a test that is repeated or invented.
pub struct CheckedOrder<'a> {
    rest: Order<'a>,
    is_placed: Vec<bool>,
    pulled: Vec<Test>,
    is_broken: bool,
}

impl<'a> CheckedOrder<'a> {
    /// The order of a suite of this many tests.
    pub fn new(order: Order<'a>, tests: usize) -> Self {
        Self {
            rest: order,
            is_placed: vec![false; tests],
            pulled: Vec::new(),
            is_broken: false,
        }
    }

    /// The tests that were pulled, unless the order is by now known to be no permutation.
    pub fn finish(self) -> Result<Vec<Test>, NoPermutation> {
        let (least, most) = self.rest.size_hint();
        let left = self.is_placed.len() - self.pulled.len();
        if self.is_broken || left < least || most.is_some_and(|most| left > most) {
            return Err(NoPermutation);
        }
        Ok(self.pulled)
    }
}

impl Iterator for CheckedOrder<'_> {
    type Item = Test;

    fn next(&mut self) -> Option<Test> {
        if self.is_broken || self.pulled.len() == self.is_placed.len() {
            return None;
        }
        let test = self
            .rest
            .next()
            .filter(|&test| self.is_placed.get(test) == Some(&false));
        self.is_broken = test.is_none();
        self.is_placed[test?] = true;
        self.pulled.extend(test);
        test
    }
}

/// The whole order, if it holds each of a suite's `tests` once.
pub fn checked(order: impl IntoIterator<Item = Test>, tests: usize) -> Result<Vec<Test>, Failure> {
    let order: Vec<Test> = order.into_iter().take(tests + 1).collect();
    if !is_permutation(&order, tests) {
        return Err(NoPermutation.into());
    }
    Ok(order)
}

/// The order of an algorithm that learns, before it has learned anything.
pub(crate) fn without_history<'a>(
    algorithm: &impl Algorithm,
    suite: &Suite,
    context: Context,
) -> Result<Order<'a>, Failure> {
    let mut learner = algorithm.learner().ok_or("the algorithm does not learn")?;
    Ok(Box::new(learner.order(suite, context)?.into_iter()))
}

/// The evidence that an algorithm needs, with the costs that its objective may need.
pub fn all_needs(algorithm: &dyn Algorithm) -> impl Iterator<Item = Need> {
    let of_objective = (algorithm.objective() == Objective::Ce).then_some(Need::Costs);
    algorithm.needs().into_iter().chain(of_objective)
}
