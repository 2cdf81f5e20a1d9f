use forerun_model::{Objective, Rng, Suite, Test, limits};
use serde::Deserialize;

use crate::algorithm::{Algorithm, Failure, Nature, Order};
use crate::context::Context;
use crate::kernels::individual::{Evaluator, Individual};
use crate::kernels::position::{Position, fits_sixteen_bits};
use crate::kernels::selection::Selection;
use crate::meter::Meter;
use crate::settings::Invalid;

const DEFAULT_GENERATIONS: u64 = 100;

/// The Genetic Algorithm.
///
/// - Idea: choose parents by rank, cross them in random pairs, mutate the children, and let them
///   replace the population. The best order ever seen is the result.
/// - Parameters: the fields below. With a budget of evaluations, `generations` has no default.
/// - Cost: one pass over the tests and elements for each child.
/// - Source: Li, Harman and Hierons (2007), section 2.5.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Genetic {
    population: usize,
    generations: Option<u64>,
    selective_pressure: f64,
    crossover_probability: f64,
    mutation_probability: f64,
    mutation: Mutation,
    encoding: Encoding,
    /// How many of the best parents replace the worst children.
    elitism: usize,
    objective: Objective,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Mutation {
    /// A child may have one swap.
    PerIndividual,
    /// Each gene may be swapped with another.
    PerGene,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Encoding {
    /// Gene i is the test at position i.
    Sequence,
    /// Gene i is the position of test i.
    Positions,
}

impl Default for Genetic {
    fn default() -> Self {
        Self {
            population: 50,
            generations: None,
            selective_pressure: 2.0,
            crossover_probability: 0.8,
            mutation_probability: 0.1,
            mutation: Mutation::PerIndividual,
            encoding: Encoding::Sequence,
            elitism: 0,
            objective: Objective::Apxc,
        }
    }
}

impl Algorithm for Genetic {
    fn order<'a>(&'a self, suite: &'a Suite, context: Context<'a>) -> Result<Order<'a>, Failure> {
        limits::POPULATION_CELLS.check(self.population * (suite.len() + suite.weights().len()))?;
        let order = match suite.len() {
            0 | 1 => (0..suite.len()).collect(),
            _ if fits_sixteen_bits(suite) => self.evolve::<i16>(suite, context),
            _ => self.evolve::<i32>(suite, context),
        };
        Ok(Box::new(order.into_iter()))
    }

    fn nature(&self) -> Nature {
        Nature::Search
    }

    fn objective(&self) -> Objective {
        self.objective
    }

    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_within(
            "population",
            self.population as u64,
            1..=limits::POPULATION.most,
        )?;
        Invalid::unless_within("selective_pressure", self.selective_pressure, 1.0..=2.0)?;
        Invalid::unless_within(
            "crossover_probability",
            self.crossover_probability,
            0.0..=1.0,
        )?;
        Invalid::unless_within("mutation_probability", self.mutation_probability, 0.0..=1.0)?;
        Invalid::unless_within("elitism", self.elitism, 0..=self.population)
    }
}

impl Genetic {
    fn evolve<P: Position>(&self, suite: &Suite, context: Context) -> Vec<Test> {
        let meter = context.meter;
        let mut operators = Operators {
            settings: self,
            suite,
            evaluator: Evaluator::new(suite, self.objective, context.vectors),
            selection: Selection::new(self.population, self.selective_pressure),
            rng: context.rng,
        };
        let mut population: Vec<Individual<P>> = (0..self.population)
            .map(|_| operators.random_individual())
            .collect();
        let mut children = population.clone();
        let mut best = population[0].clone();
        evaluate(&population, &mut best, meter);

        for _ in 0..self
            .generations
            .or(meter.budget())
            .unwrap_or(DEFAULT_GENERATIONS)
        {
            if meter.is_spent() {
                break;
            }
            let parents = operators.select(&population);
            for (parents, children) in parents.chunks(2).zip(children.chunks_mut(2)) {
                operators.crossover(&population, parents, children);
                for child in children {
                    operators.mutate(child);
                }
            }
            evaluate(&children, &mut best, meter);
            operators.keep_elite(&population, &mut children);
            std::mem::swap(&mut population, &mut children);
        }
        operators.order_of(&best)
    }
}

/// Counts each individual against the budget, and keeps the best that was ever seen.
fn evaluate<P: Position>(generation: &[Individual<P>], best: &mut Individual<P>, meter: &Meter) {
    for individual in generation {
        if meter.evaluated(individual.fitness) {
            best.copy(individual);
        }
        if meter.is_spent() {
            return;
        }
    }
}

/// The genetic operators, with what they need during one run.
struct Operators<'a, P> {
    settings: &'a Genetic,
    suite: &'a Suite,
    evaluator: Evaluator<'a, P>,
    selection: Selection,
    rng: Rng,
}

impl<P: Position> Operators<'_, P> {
    fn random_individual(&mut self) -> Individual<P> {
        let mut individual = self
            .evaluator
            .individual(&self.rng.permutation(self.suite.len()));
        self.decode(&mut individual);
        individual
    }

    /// Selection: Baker's linear ranking, then stochastic universal sampling. The parents come in
    /// random order, so neighbours are random pairs.
    fn select(&mut self, population: &[Individual<P>]) -> Vec<usize> {
        self.selection.rank(population);
        self.selection.sample(&mut self.rng).to_vec()
    }

    /// Crossover at a random position k. The first child keeps the first k tests of one parent, and
    /// the second the first n − k of the other. The remaining tests follow in the mate's order.
    #[inline]
    fn crossover(
        &mut self,
        population: &[Individual<P>],
        parents: &[usize],
        children: &mut [Individual<P>],
    ) {
        let n = self.suite.len();
        if let (&[one, other], [first, second]) = (parents, &mut *children)
            && self.rng.chance(self.settings.crossover_probability)
        {
            let k = 1 + self.rng.below(n - 1);
            self.evaluator
                .cross(&population[one], &population[other], k, first);
            self.evaluator
                .cross(&population[other], &population[one], n - k, second);
            return;
        }
        for (child, &parent) in children.iter_mut().zip(parents) {
            child.copy(&population[parent]);
        }
    }

    /// Mutation: two random genes change places.
    #[inline]
    fn mutate(&mut self, child: &mut Individual<P>) {
        let (n, probability) = (self.suite.len(), self.settings.mutation_probability);
        match self.settings.mutation {
            Mutation::PerIndividual => {
                if self.rng.chance(probability) {
                    self.evaluator.swap(child, self.rng.pair(n));
                }
            }
            Mutation::PerGene => {
                let mut genes = self.evaluator.order(child);
                for gene in 0..n {
                    if self.rng.chance(probability) {
                        genes.swap(gene, (gene + 1 + self.rng.below(n - 1)) % n);
                    }
                }
                *child = self.evaluator.individual(&genes);
            }
        }
        self.decode(child);
    }

    /// Elitism: the best parents replace the worst children.
    fn keep_elite(&mut self, population: &[Individual<P>], children: &mut [Individual<P>]) {
        if self.settings.elitism == 0 {
            return;
        }
        let elite: Vec<usize> = self
            .selection
            .worst_first()
            .rev()
            .take(self.settings.elitism)
            .collect();
        self.selection.rank(children);
        for (child, parent) in self.selection.worst_first().zip(elite) {
            children[child].copy(&population[parent]);
        }
    }

    /// The evaluator takes genes for tests. Where they are positions, the order is their inverse.
    #[inline]
    fn decode(&self, individual: &mut Individual<P>) {
        if self.settings.encoding == Encoding::Positions {
            let order = self.evaluator.positions(individual);
            individual.fitness = self.settings.objective.fitness(self.suite, order);
        }
    }

    fn order_of(&self, individual: &Individual<P>) -> Vec<Test> {
        match self.settings.encoding {
            Encoding::Sequence => self.evaluator.order(individual),
            Encoding::Positions => self.evaluator.positions(individual).collect(),
        }
    }
}
