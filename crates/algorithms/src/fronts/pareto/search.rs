//! Pareto local search in two objectives, a price and a utility.

use forerun_model::Rng;

use super::archive::Archive;
use super::current::CurrentSubset;
use crate::fronts::weighted::Weighted;
use crate::fronts::weighted_sum;

/// The search ends after this many sweeps in a row without a better subset.
const PATIENCE: usize = 30;
/// The most members that one shake removes.
const MOST_REMOVED: usize = 4;
/// The most subsets that one sweep starts from, so that it passes the whole front soon.
const MOST_STARTS: usize = 64;

/// The cheapest subsets that `work` operations find for some `levels` of utility.
pub fn search(problem: &Weighted, levels: usize, work: u64, rng: &mut Rng) -> Archive {
    let whole = problem.worths.iter().sum();
    let mut search = Search {
        problem,
        whole,
        archive: Archive::new(whole, levels),
        current: CurrentSubset::empty(problem),
        rng,
    };
    for row in weighted_sum::picks(problem) {
        search.current.add(row);
        search.visit();
    }
    let limit = search.current.work.saturating_add(work);
    let (mut sweeps, mut idle_sweeps) = (0, 0);
    while idle_sweeps < PATIENCE && search.current.work < limit && whole > 0 {
        let before = search.archive.improvements;
        let mut starts = search.archive.levels();
        let stride = starts.len().div_ceil(MOST_STARTS);
        // Going down and up in turn keeps each start near the last one.
        if sweeps % 2 == 0 {
            starts.reverse();
        }
        for levels in starts.chunks(stride) {
            if search.current.work < limit {
                let level = levels[search.rng.below(levels.len())];
                search.explore(level);
            }
        }
        sweeps += 1;
        let has_improved = search.archive.improvements > before;
        idle_sweeps = if has_improved { 0 } else { idle_sweeps + 1 };
    }
    search.archive
}

struct Search<'a> {
    problem: &'a Weighted<'a>,
    whole: u64,
    archive: Archive,
    current: CurrentSubset<'a>,
    rng: &'a mut Rng,
}

impl Search<'_> {
    /// Shakes a subset of the archive, and mends it greedily from below and from above.
    fn explore(&mut self, level: usize) {
        self.current.move_to(self.archive.reaching(level));
        let target = self.current.utility;
        let mut removed = Vec::new();
        for _ in 0..self.rng.below(MOST_REMOVED + 1) {
            if !self.current.members.is_empty() {
                let position = self.rng.below(self.current.members.len());
                removed.push(self.current.members[position] as usize);
                self.current.remove(position);
                self.visit();
            }
        }
        let mut added = Vec::new();
        while self.current.utility <= target && self.current.utility < self.whole {
            let Some(row) = self.best_addition(&removed) else {
                break;
            };
            // The first addition must be a new test. After it, the removed ones may return.
            removed.clear();
            added.push(row);
            self.current.add(row);
            self.current.prune();
            self.visit();
        }
        while self.current.utility >= target {
            let Some(position) = self.best_removal(&added) else {
                break;
            };
            self.current.remove(position);
            self.visit();
        }
        // This offers the archive the last subset's neighbours.
        self.best_addition(&[]);
    }

    fn visit(&mut self) {
        let CurrentSubset { price, utility, .. } = self.current;
        self.archive.visit(price, utility, &self.current.members);
    }

    /// Offers the archive every subset with one more test. Returns the best addition that is not
    /// `barred`, or at times the runner-up.
    fn best_addition(&mut self, barred: &[usize]) -> Option<usize> {
        let current = &self.current;
        let mut best = [(0.0, None); 2];
        for (row, &gain) in current.stakes.iter().enumerate() {
            if gain == 0 || current.is_member[row] {
                continue;
            }
            let price = current.price + self.problem.prices[row];
            self.archive.offer(price, current.utility + gain, || {
                [&current.members[..], &[row as u32]].concat()
            });
            let ratio = self.problem.per_price(gain, row);
            if ratio > best[1].0 && !barred.contains(&row) {
                best[1] = (ratio, Some(row));
                if ratio > best[0].0 {
                    best.swap(0, 1);
                }
            }
        }
        self.current.work += 4 * self.current.stakes.len() as u64;
        best[usize::from(self.rng.chance(0.2))].1.or(best[0].1)
    }

    /// Offers the archive every subset with one test fewer. Returns the position of the member
    /// that gives least for its price, and is not `barred`.
    fn best_removal(&mut self, barred: &[usize]) -> Option<usize> {
        let current = &self.current;
        let mut best = (f64::INFINITY, None);
        for (position, &row) in current.members.iter().enumerate() {
            let (row, loss) = (row as usize, current.stakes[row as usize]);
            let price = current.price - self.problem.prices[row];
            self.archive.offer(price, current.utility - loss, || {
                let mut rest = current.members.clone();
                rest.swap_remove(position);
                rest
            });
            let ratio = self.problem.per_price(loss, row);
            if ratio < best.0 && !barred.contains(&row) {
                best = (ratio, Some(position));
            }
        }
        self.current.work += 4 * self.current.members.len() as u64;
        best.1
    }
}
