use forerun_model::{Chance, Objective, Rng, Suite, Test, limits};
use serde::Deserialize;

use crate::algorithm::{Algorithm, Failure, Nature, Order};
use crate::context::Context;
use crate::kernels::first_covers::FirstCovers;
use crate::kernels::gene_pool::{GenePool, Handle};
use crate::kernels::position::fits_sixteen_bits;
use crate::kernels::representation::Representation;
use crate::kernels::selection::Selection;
use crate::kernels::sequences::{Encoding, Sequences};
use crate::meter::Meter;
use crate::settings::Invalid;

const DEFAULT_GENERATIONS: u64 = 100;

/// The Genetic Algorithm.
///
/// - Idea: choose parents by rank, cross them in random pairs, mutate the children, and let them
///   replace the population. The best order ever seen is the result.
/// - Parameters: the fields below. With a budget of evaluations, `generations` has no default.
/// - Cost: one pass over the tests and elements for each child. With `per-gene` mutation or the
///   `positions` encoding, one pass over the coverage.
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
        let (tests, objective, vectors) = (suite.len(), self.objective, context.vectors);
        let order = if tests < 2 {
            (0..tests).collect()
        } else if self.mutation == Mutation::PerGene || self.encoding == Encoding::Positions {
            self.evolve(
                Sequences::new(suite, objective, self.encoding, vectors),
                tests,
                context,
            )
        } else if fits_sixteen_bits(suite) {
            self.evolve(
                FirstCovers::<i16>::new(suite, objective, vectors),
                tests,
                context,
            )
        } else {
            self.evolve(
                FirstCovers::<i32>::new(suite, objective, vectors),
                tests,
                context,
            )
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
    fn evolve<R: Representation>(
        &self,
        representation: R,
        tests: usize,
        context: Context,
    ) -> Vec<Test> {
        let meter = context.meter;
        let mut operators = Operators {
            settings: self,
            tests,
            representation,
            selection: Selection::new(self.population, self.selective_pressure, context.vectors),
            pool: GenePool::new(),
            crossing: Chance::of(self.crossover_probability),
            mutating: Chance::of(self.mutation_probability),
            rng: context.rng,
        };
        let mut population = operators.random_population();
        let mut best = operators.pool.share(population[0]);
        operators.evaluate(&population, &mut best, meter);

        let generations = self.generations.or(meter.budget());
        for _ in 0..generations.unwrap_or(DEFAULT_GENERATIONS) {
            if meter.is_spent() {
                break;
            }
            let elite = operators.select(&mut population);
            operators.breed(&mut population);
            operators.evaluate(&population, &mut best, meter);
            operators.keep_elite(elite, &mut population);
        }
        operators.representation.order(operators.pool.genes(best))
    }
}

/// The genetic operators, with what they need during one run.
struct Operators<'a, R: Representation> {
    settings: &'a Genetic,
    tests: usize,
    representation: R,
    selection: Selection,
    pool: GenePool<R::Genes>,
    crossing: Chance,
    mutating: Chance,
    rng: Rng,
}

impl<R: Representation> Operators<'_, R> {
    fn random_population(&mut self) -> Vec<Handle> {
        let mut population = Vec::new();
        for _ in 0..self.settings.population {
            let genes = self.representation.genes(&self.rng.permutation(self.tests));
            let fitness = self.representation.fitness(&genes);
            population.push(self.pool.add(genes, fitness));
        }
        population
    }

    /// Counts each individual against the budget, and keeps the best that was ever seen.
    fn evaluate(&mut self, population: &[Handle], best: &mut Handle, meter: &Meter) {
        for &individual in population {
            if meter.evaluated(self.pool.fitness[individual]) {
                self.pool.share(individual);
                self.pool.replace(best, individual);
            }
            if meter.is_spent() {
                return;
            }
        }
    }

    /// Selection: Baker's linear ranking, then stochastic universal sampling. The parents replace
    /// the population in random order, so neighbours are random pairs. Returns the elite, the best
    /// first.
    fn select(&mut self, population: &mut [Handle]) -> Vec<Handle> {
        let worst_first = self.selection.rank(population, &self.pool.fitness);
        let best = worst_first.iter().rev().take(self.settings.elitism);
        let elite = best
            .map(|&index| self.pool.share(population[index]))
            .collect();
        let parents = self.selection.sample(population, &mut self.rng);
        for &parent in parents {
            self.pool.share(parent);
        }
        for (individual, &parent) in population.iter_mut().zip(parents) {
            self.pool.replace(individual, parent);
        }
        elite
    }

    /// Replaces each pair of parents with their children.
    fn breed(&mut self, population: &mut [Handle]) {
        for pair in population.chunks_mut(2) {
            let is_crossed = self.crossover(pair);
            for child in pair {
                let is_mutated = self.mutate(child);
                if is_crossed || is_mutated {
                    self.pool.fitness[*child] =
                        self.representation.fitness(self.pool.genes(*child));
                }
            }
        }
    }

    /// Crossover at a random position k. The first child keeps the first k genes of one parent, and
    /// the second the first n − k of the other. The remaining genes follow in the mate's order.
    #[inline]
    fn crossover(&mut self, pair: &mut [Handle]) -> bool {
        let [one, other] = pair else { return false };
        if !self.rng.happens(self.crossing) {
            return false;
        }
        let k = 1 + self.rng.below(self.tests - 1);
        if one == other {
            return false;
        }
        let children = [self.pool.spare(), self.pool.spare()];
        let [head, tail, first, second] =
            self.pool
                .genes_mut([*one, *other, children[0], children[1]]);
        self.representation.cross([head, tail], k, [first, second]);
        self.pool.replace(one, children[0]);
        self.pool.replace(other, children[1]);
        true
    }

    /// Mutation: two random genes change places.
    #[inline]
    fn mutate(&mut self, child: &mut Handle) -> bool {
        if self.settings.mutation == Mutation::PerGene {
            self.mutate_each_gene(child);
            return true;
        }
        if !self.rng.happens(self.mutating) {
            return false;
        }
        let (one, other) = self.rng.pair(self.tests);
        self.representation
            .swap(self.pool.unshare(child), one, other);
        true
    }

    fn mutate_each_gene(&mut self, child: &mut Handle) {
        let genes = self.pool.unshare(child);
        // Local copies can stay in registers.
        let (n, mutating, mut rng) = (self.tests, self.mutating, self.rng.clone());
        for gene in 0..n {
            if rng.happens(mutating) {
                let other = gene + 1 + rng.below(n - 1);
                self.representation
                    .swap(genes, gene, if other < n { other } else { other - n });
            }
        }
        self.rng = rng;
    }

    /// Elitism: the best parents replace the worst children.
    fn keep_elite(&mut self, elite: Vec<Handle>, children: &mut [Handle]) {
        if elite.is_empty() {
            return;
        }
        for (&index, parent) in self
            .selection
            .rank(children, &self.pool.fitness)
            .iter()
            .zip(elite)
        {
            self.pool.replace(&mut children[index], parent);
        }
    }
}
