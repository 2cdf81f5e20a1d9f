use forerun_model::{Objectives, Rng, Solution, Suite, Task, Test, limits};
use serde::Deserialize;

use super::weighted_sum;
use crate::algorithm::{Algorithm, Failure};
use crate::context::{Context, Need};
use crate::kernels::chromosomes::{Chromosome, Chromosomes};
use crate::kernels::layers::{Losses, layers};
use crate::settings::Invalid;

/// NSGA-II, on a bit for each test.
///
/// - Idea: choose parents by binary tournaments, cross them at one point, and flip each bit of a
///   child with the chance 1/n. Of parents and children, the best layers of non-domination survive,
///   and the least crowded of the layer that does not fit.
/// - Parameters: the fields below.
/// - Cost: for each child, one pass over the coverage of the parts that differ from its parents'.
/// - Source: Deb, Pratap, Agarwal and Meyarivan (2002), section III.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Nsga2 {
    population: usize,
    /// The first population counts as one.
    generations: u64,
    crossover_probability: f64,
    start: Start,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Start {
    /// Each test is in each subset with the chance 1/2.
    Random,
    /// Evenly spaced prefixes of a greedy order.
    Greedy,
}

impl Default for Nsga2 {
    fn default() -> Self {
        Self {
            population: 100,
            generations: 250,
            crossover_probability: 0.9,
            start: Start::Random,
        }
    }
}

struct Individual {
    chromosome: Chromosome,
    /// Its layer of non-domination, from 0.
    rank: usize,
    crowding_distance: f64,
}

impl Algorithm for Nsga2 {
    fn solves(&self, task: Task) -> bool {
        task == Task::Front
    }

    /// The objectives have their own needs.
    fn needs(&self) -> Vec<Need> {
        Vec::new()
    }

    fn front(
        &self,
        suite: &Suite,
        objectives: &Objectives,
        mut context: Context,
    ) -> Result<Solution, Failure> {
        limits::POPULATION_CELLS.check(self.population * (suite.len() + suite.weights().len()))?;
        let (rng, size) = (&mut context.rng, self.population);
        let chromosomes = Chromosomes::new(objectives, context.vectors);
        let first = self.first_subsets(objectives, rng);
        let first = first.iter().map(|subset| chromosomes.of(subset));
        let mut population = survivors(first.collect(), size);
        context.meter.count(size);
        for _ in 1..self.generations {
            let children = self.children(&population, &chromosomes, suite.len(), rng);
            let parents = population.into_iter().map(|parent| parent.chromosome);
            population = survivors(parents.chain(children).collect(), size);
            context.meter.count(size);
        }
        let best = population.iter().filter(|one| one.rank == 0);
        Ok(Solution::Front(
            best.map(|one| one.chromosome.tests()).collect(),
        ))
    }

    fn check(&self) -> Result<(), Invalid> {
        let population = self.population as u64;
        Invalid::unless_within("population", population, 2..=limits::POPULATION.most)?;
        Invalid::unless_within("generations", self.generations, 1..=u32::MAX.into())?;
        Invalid::unless_within(
            "crossover_probability",
            self.crossover_probability,
            0.0..=1.0,
        )
    }
}

impl Nsga2 {
    fn first_subsets(&self, objectives: &Objectives, rng: &mut Rng) -> Vec<Vec<Test>> {
        let individuals = 0..self.population;
        if self.start == Start::Greedy {
            let order = weighted_sum::order(objectives);
            let length = |individual: usize| order.len() * individual / (self.population - 1);
            return individuals.map(|at| order[..length(at)].to_vec()).collect();
        }
        let random = |_| {
            (0..objectives.tests())
                .filter(|_| rng.chance(0.5))
                .collect()
        };
        individuals.map(random).collect()
    }

    fn children(
        &self,
        population: &[Individual],
        chromosomes: &Chromosomes,
        tests: usize,
        rng: &mut Rng,
    ) -> Vec<Chromosome> {
        let mut children = Vec::with_capacity(self.population);
        while children.len() < self.population {
            let (mother, father) = (tournament(population, rng), tournament(population, rng));
            let is_crossed = rng.chance(self.crossover_probability) && tests > 1;
            let cut = if is_crossed {
                1 + rng.below(tests - 1)
            } else {
                tests
            };
            for (head, tail) in [(mother, father), (father, mother)] {
                if children.len() < self.population {
                    children.push(chromosomes.child(head, cut, tail, &flips(tests, rng)));
                }
            }
        }
        children
    }
}

/// The better of two random individuals, by the crowded comparison.
fn tournament<'a>(population: &'a [Individual], rng: &mut Rng) -> &'a Chromosome {
    let mut draw = || &population[rng.below(population.len())];
    let (one, other) = (draw(), draw());
    let other_wins = other.rank < one.rank
        || other.rank == one.rank && other.crowding_distance > one.crowding_distance;
    &if other_wins { other } else { one }.chromosome
}

/// Each of the `tests` with the chance 1/n. Drawing the gaps between them spares a draw for each.
fn flips(tests: usize, rng: &mut Rng) -> Vec<Test> {
    let log_of_staying = libm::log1p(-1.0 / tests as f64);
    let (mut flips, mut next) = (Vec::new(), 0);
    loop {
        next += (libm::log(1.0 - rng.unit()) / log_of_staying) as usize;
        if next >= tests {
            return flips;
        }
        flips.push(next);
        next += 1;
    }
}

/// The best `size` of the `candidates`, by layer and then by crowding distance.
fn survivors(candidates: Vec<Chromosome>, size: usize) -> Vec<Individual> {
    let losses = Vec::from_iter(candidates.iter().map(Chromosome::losses));
    let mut candidates = Vec::from_iter(candidates.into_iter().map(Some));
    let mut survivors = Vec::with_capacity(size);
    for (rank, layer) in layers(&losses).into_iter().enumerate() {
        let room = size - survivors.len();
        if room == 0 {
            break;
        }
        let distances = crowding_distances(&layer, &losses);
        let mut members = Vec::from_iter(layer.into_iter().zip(distances));
        if members.len() > room {
            members.sort_by(|one, other| other.1.total_cmp(&one.1));
            members.truncate(room);
        }
        for (member, crowding_distance) in members {
            survivors.push(Individual {
                chromosome: candidates[member].take().expect("it is in one layer"),
                rank,
                crowding_distance,
            });
        }
    }
    survivors
}

/// For each member of a layer, the sum of the gaps between its neighbours in each objective.
fn crowding_distances(layer: &[usize], losses: &[Losses]) -> Vec<f64> {
    let mut distances = vec![0.0; layer.len()];
    let along = |axis: usize| layer.iter().map(move |&member| losses[member][axis]);
    for axis in 0..Losses::default().len() {
        let mut sorted = Vec::from_iter(along(axis).zip(0..));
        sorted.sort_unstable();
        let ((least, first), (most, last)) = (sorted[0], sorted[sorted.len() - 1]);
        if least == most {
            continue;
        }
        (distances[first], distances[last]) = (f64::INFINITY, f64::INFINITY);
        for three in sorted.windows(3) {
            distances[three[1].1] += (three[2].0 - three[0].0) as f64 / (most - least) as f64;
        }
    }
    distances
}
