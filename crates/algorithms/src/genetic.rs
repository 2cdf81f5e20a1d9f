use forerun_model::{Objective, Rng, Suite, Test, limits};
use serde::Deserialize;

use crate::kernels::candidate::{Candidate, Judge};
use crate::kernels::position::{Position, fits_sixteen_bits};
use crate::kernels::ranking::Ranking;
use crate::{Algorithm, Context, Failure, Invalid, Nature, Order};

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
        let Context {
            mut rng,
            meter,
            vectors,
            ..
        } = context;
        let mut judge = Judge::new(suite, self.objective, vectors);
        let mut ranking = Ranking::new(self.population, self.selective_pressure);
        let mut population: Vec<Candidate<P>> = (0..self.population)
            .map(|_| self.founder(suite, &mut judge, &mut rng))
            .collect();
        let mut children = population.clone();
        let mut best = population[0].clone();
        let mut is_over_after = |generation: &[Candidate<P>]| {
            generation.iter().any(|individual| {
                if meter.evaluated(individual.fitness) {
                    best.copy(individual);
                }
                meter.is_spent()
            })
        };

        let mut generations = 0..self
            .generations
            .or(meter.budget())
            .unwrap_or(DEFAULT_GENERATIONS);
        let mut is_over = is_over_after(&population);
        while !is_over && generations.next().is_some() {
            ranking.rank(&population);
            let parents = ranking.sample(&mut rng);
            for (pair, offspring) in parents.chunks(2).zip(children.chunks_mut(2)) {
                match (pair, &mut *offspring) {
                    (&[one, other], [first, second]) if rng.chance(self.crossover_probability) => {
                        let k = 1 + rng.below(suite.len() - 1);
                        judge.cross(&population[one], &population[other], k, first);
                        judge.cross(
                            &population[other],
                            &population[one],
                            suite.len() - k,
                            second,
                        );
                    }
                    (_, copies) => copies
                        .iter_mut()
                        .zip(pair)
                        .for_each(|(child, &parent)| child.copy(&population[parent])),
                }
                for child in offspring {
                    self.mutate(child, &mut judge, &mut rng);
                    self.decode(suite, child, &judge);
                }
            }
            is_over = is_over_after(&children);
            if self.elitism > 0 {
                let elite: Vec<usize> = ranking.worst_first().rev().take(self.elitism).collect();
                ranking.rank(&children);
                ranking
                    .worst_first()
                    .zip(elite)
                    .for_each(|(child, parent)| children[child].copy(&population[parent]));
            }
            std::mem::swap(&mut population, &mut children);
        }
        match self.encoding {
            Encoding::Sequence => judge.order(&best),
            Encoding::Positions => judge.positions(&best).collect(),
        }
    }

    fn founder<P: Position>(
        &self,
        suite: &Suite,
        judge: &mut Judge<P>,
        rng: &mut Rng,
    ) -> Candidate<P> {
        let mut founder = judge.candidate(&rng.permutation(suite.len()));
        self.decode(suite, &mut founder, judge);
        founder
    }

    #[inline]
    fn mutate<P: Position>(&self, child: &mut Candidate<P>, judge: &mut Judge<P>, rng: &mut Rng) {
        let length = judge.len();
        match self.mutation {
            Mutation::PerIndividual if rng.chance(self.mutation_probability) => {
                judge.swap(child, rng.pair(length))
            }
            Mutation::PerIndividual => {}
            Mutation::PerGene => {
                let mut genes = judge.order(child);
                for gene in 0..length {
                    if rng.chance(self.mutation_probability) {
                        genes.swap(gene, (gene + 1 + rng.below(length - 1)) % length);
                    }
                }
                *child = judge.candidate(&genes);
            }
        }
    }

    /// The judge takes genes for tests. Where they are positions, the order is their inverse.
    #[inline]
    fn decode<P: Position>(&self, suite: &Suite, individual: &mut Candidate<P>, judge: &Judge<P>) {
        if self.encoding == Encoding::Positions {
            individual.fitness = self.objective.fitness(suite, judge.positions(individual));
        }
    }
}
