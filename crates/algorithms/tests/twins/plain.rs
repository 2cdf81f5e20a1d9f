//! Each algorithm as its source states it, on the unmerged matrix.

use forerun_model::Rng;
use std::cmp::Reverse;
use std::collections::BTreeSet;

pub type Set = BTreeSet<u32>;

#[derive(Clone, Debug)]
pub struct Plain {
    pub rows: Vec<Set>,
    pub costs: Vec<u64>,
}

#[derive(Clone, Debug)]
pub struct Breeding {
    pub size: usize,
    pub generations: usize,
    pub elitism: usize,
    pub per_gene: bool,
    pub positions: bool,
}

impl Plain {
    pub fn with_unit_costs(&self) -> Self {
        Self {
            rows: self.rows.clone(),
            costs: vec![1; self.rows.len()],
        }
    }

    pub fn fitness(&self, order: &[usize]) -> u64 {
        let (mut seen, mut time, mut sum) = (Set::new(), 0, 0);
        for &t in order {
            time += self.costs[t];
            sum += time * self.rows[t].iter().filter(|&&e| seen.insert(e)).count() as u64;
        }
        sum
    }

    fn gain(&self, t: usize, seen: &Set) -> u64 {
        self.rows[t].difference(seen).count() as u64
    }

    fn split(&self) -> (Vec<usize>, Vec<usize>) {
        (0..self.rows.len()).partition(|&t| !self.rows[t].is_empty())
    }

    pub fn greedy(&self) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.rows.len());
        order.sort_by_key(|&t| Reverse(self.rows[t].len()));
        order
    }

    pub fn ratio(&self) -> Vec<usize> {
        let ((mut rest, empty), mut seen, mut order) = (self.split(), Set::new(), vec![]);
        while !rest.is_empty() {
            let adding = rest.iter().copied().filter(|&t| self.gain(t, &seen) > 0);
            match adding.min_by(|&a, &b| {
                (self.gain(b, &seen) * self.costs[a]).cmp(&(self.gain(a, &seen) * self.costs[b]))
            }) {
                None => seen.clear(),
                Some(best) => {
                    seen.extend(&self.rows[best]);
                    rest.retain(|&t| t != best);
                    order.push(best);
                }
            }
        }
        [order, empty].concat()
    }

    pub fn two_optimal(&self, larger_first: bool) -> Vec<usize> {
        let ((mut rest, empty), mut seen, mut order) = (self.split(), Set::new(), vec![]);
        while rest.len() > 1 {
            if rest.iter().all(|&t| self.gain(t, &seen) == 0) {
                seen.clear();
            }
            let pairs = rest
                .iter()
                .flat_map(|&a| rest.iter().filter(move |&&b| a < b).map(move |&b| [a, b]));
            let joint = |&[a, b]: &[usize; 2]| {
                self.rows[a]
                    .union(&self.rows[b])
                    .filter(|e| !seen.contains(e))
                    .count()
            };
            let mut pair = pairs.min_by_key(|pair| Reverse(joint(pair))).unwrap();
            if larger_first {
                pair.sort_by_key(|&t| Reverse(self.gain(t, &seen)));
            }
            seen.extend(pair.iter().flat_map(|&t| &self.rows[t]));
            rest.retain(|t| !pair.contains(t));
            order.extend(pair);
        }
        [order, rest, empty].concat()
    }

    pub fn lexicographic(&self) -> Vec<usize> {
        let (mut rest, mut order) = (Vec::from_iter(0..self.rows.len()), Vec::<usize>::new());
        while !rest.is_empty() {
            let profile = |t: usize| {
                let mut counts = vec![0; order.len() + 1];
                self.rows[t].iter().for_each(|e| {
                    counts[order.iter().filter(|&&o| self.rows[o].contains(e)).count()] += 1
                });
                counts
            };
            let best = (0..rest.len())
                .min_by_key(|&i| Reverse(profile(rest[i])))
                .unwrap();
            order.push(rest.remove(best));
        }
        order
    }

    pub fn adaptive_random(&self, rng: &mut Rng) -> Vec<usize> {
        let ((mut rest, empty), mut order) = (self.split(), Vec::<usize>::new());
        let similarity =
            |a: &Set, b: &Set| a.intersection(b).count() as f64 / a.union(b).count() as f64;
        while !rest.is_empty() {
            let (drawn, left) = (rest.len().min(10), rest.len());
            (0..drawn).for_each(|i| rest.swap(i, i + rng.below(left - i)));
            let nearest = |i: usize| {
                order
                    .iter()
                    .map(|&o| similarity(&self.rows[rest[i]], &self.rows[o]))
                    .fold(0.0, f64::max)
            };
            let best = (0..drawn)
                .min_by(|&a, &b| nearest(a).total_cmp(&nearest(b)))
                .unwrap();
            order.push(rest.swap_remove(best));
        }
        [order, empty].concat()
    }

    pub fn hill_climb(&self, rng: &mut Rng, first_ascent: bool, swap_last: bool) -> Vec<usize> {
        let n = self.rows.len();
        let mut order = rng.permutation(n);
        loop {
            let neighbours = (0..n).map(|j| {
                let mut neighbour = order.clone();
                neighbour.swap(if swap_last { n - 1 } else { 0 }, j);
                neighbour
            });
            let mut better =
                neighbours.filter(|neighbour| self.fitness(neighbour) < self.fitness(&order));
            match if first_ascent {
                better.next()
            } else {
                better.min_by_key(|neighbour| self.fitness(neighbour))
            } {
                Some(neighbour) => order = neighbour,
                None => return order,
            }
        }
    }

    pub fn annealing(&self, rng: &mut Rng, evaluations: usize) -> Vec<usize> {
        let mut order = rng.permutation(self.rows.len());
        let mut best = order.clone();
        for step in (0..evaluations - 1).filter(|_| self.rows.len() > 1) {
            let temperature = 0.01 * 0.01f64.powf(step as f64 / (evaluations - 1) as f64);
            let (mut next, (i, j)) = (order.clone(), rng.pair(order.len()));
            next.swap(i, j);
            let (now, then) = (self.fitness(&order) as f64, self.fitness(&next) as f64);
            best = std::cmp::min_by_key(best, next.clone(), |order| self.fitness(order));
            if then <= now || rng.chance((-(then - now) / now / temperature).exp()) {
                order = next;
            }
        }
        best
    }

    pub fn genetic(&self, rng: &mut Rng, how: &Breeding) -> Vec<usize> {
        let (n, size) = (self.rows.len(), how.size);
        let decode = |genes: &Vec<usize>| {
            let mut order = genes.clone();
            if how.positions {
                genes
                    .iter()
                    .enumerate()
                    .for_each(|(t, &position)| order[position] = t);
            }
            order
        };
        let fitness = |genes: &Vec<usize>| self.fitness(&decode(genes));
        let cross = |a: &[usize], b: &[usize], k: usize| {
            let kept: BTreeSet<_> = a[..k].iter().collect();
            a[..k]
                .iter()
                .chain(b.iter().filter(|t| !kept.contains(t)))
                .copied()
                .collect::<Vec<_>>()
        };
        let mut population: Vec<_> = (0..size).map(|_| rng.permutation(n)).collect();
        let mut seen = population.clone();
        for _ in (0..how.generations).filter(|_| n > 1) {
            population.sort_by_cached_key(|genes| Reverse(fitness(genes)));
            let start = rng.unit();
            let reach = |rank: usize| {
                if size == 1 {
                    1.0
                } else {
                    (rank * (rank + 1)) as f64 / (size - 1) as f64
                }
            };
            let pointed = |k: usize| {
                (0..size)
                    .find(|&rank| start + (k as f64) < reach(rank))
                    .unwrap()
            };
            let mut parents: Vec<_> = (0..size).map(|k| population[pointed(k)].clone()).collect();
            rng.shuffle(&mut parents);
            for pair in parents.chunks_mut(2) {
                if pair.len() == 2 && rng.chance(0.8) {
                    let k = 1 + rng.below(n - 1);
                    pair.clone_from_slice(&[
                        cross(&pair[0], &pair[1], k),
                        cross(&pair[1], &pair[0], n - k),
                    ]);
                }
                for child in pair {
                    for gene in 0..if how.per_gene { n } else { 1 } {
                        if rng.chance(0.1) {
                            let (i, j) = if how.per_gene {
                                (gene, (gene + 1 + rng.below(n - 1)) % n)
                            } else {
                                rng.pair(n)
                            };
                            child.swap(i, j);
                        }
                    }
                }
            }
            seen.extend(parents.clone());
            let mut worst_first = Vec::from_iter(0..size);
            worst_first.sort_by_cached_key(|&i| Reverse(fitness(&parents[i])));
            (0..how.elitism)
                .for_each(|i| parents[worst_first[i]] = population[size - 1 - i].clone());
            population = parents;
        }
        decode(&seen.into_iter().min_by_key(fitness).unwrap())
    }

    /// The least fitness of any order, from the best way to reach each subset of the tests.
    pub fn brute_force(&self) -> u64 {
        let n = self.rows.len();
        let covered = |tests: usize| {
            (0..n)
                .filter(|t| tests >> t & 1 == 1)
                .flat_map(|t| &self.rows[t])
                .collect::<BTreeSet<_>>()
                .len()
        };
        let mut least = vec![u64::MAX; 1 << n];
        least[0] = 0;
        for tests in 0..1 << n {
            let missing = (covered((1 << n) - 1) - covered(tests)) as u64;
            for t in (0..n).filter(|t| tests >> t & 1 == 0) {
                least[tests | 1 << t] =
                    least[tests | 1 << t].min(least[tests] + missing * self.costs[t]);
            }
        }
        least[(1 << n) - 1]
    }
}
