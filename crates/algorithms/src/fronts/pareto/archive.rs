//! The cheapest subset found for each level of utility.

pub struct Archive {
    whole: u64,
    levels_per_utility: f64,
    /// For each level, the least price at which it or a higher one was reached.
    least_prices: Vec<u64>,
    /// Only the levels that are cheaper than all higher ones have a subset.
    subsets: Vec<Option<Vec<u32>>>,
    /// How often a price has fallen.
    pub improvements: u64,
}

impl Archive {
    /// An archive of the empty subset. Only the `whole` utility is on the last of the `levels`.
    pub fn new(whole: u64, levels: usize) -> Self {
        let mut archive = Self {
            whole,
            levels_per_utility: (levels - 1) as f64 / (whole + 1) as f64,
            least_prices: vec![u64::MAX; levels],
            subsets: vec![None; levels],
            improvements: 0,
        };
        archive.offer(0, 0, Vec::new);
        archive
    }

    #[inline]
    fn level(&self, utility: u64) -> usize {
        if utility == self.whole {
            return self.subsets.len() - 1;
        }
        (utility as i64 as f64 * self.levels_per_utility) as i64 as usize
    }

    /// Keeps a subset if it is the cheapest for its level.
    #[inline]
    pub fn offer(&mut self, price: u64, utility: u64, subset: impl FnOnce() -> Vec<u32>) {
        let level = self.level(utility);
        if price < self.least_prices[level] {
            self.keep(level, price, subset());
        }
    }

    /// As [`Self::offer`], and a subset also replaces its equal, so that a search crosses plateaus.
    pub fn visit(&mut self, price: u64, utility: u64, subset: &[u32]) {
        let level = self.level(utility);
        match &mut self.subsets[level] {
            Some(kept) if price == self.least_prices[level] => subset.clone_into(kept),
            _ => self.offer(price, utility, || subset.to_vec()),
        }
    }

    #[cold]
    fn keep(&mut self, level: usize, price: u64, subset: Vec<u32>) {
        for lower in (0..=level).rev() {
            if self.least_prices[lower] < price {
                break;
            }
            self.least_prices[lower] = price;
            self.subsets[lower] = None;
        }
        self.subsets[level] = Some(subset);
        self.improvements += 1;
    }

    /// The subsets, the cheapest first.
    pub fn subsets(&self) -> impl Iterator<Item = &Vec<u32>> {
        self.subsets.iter().flatten()
    }

    /// The levels that have a subset.
    pub fn levels(&self) -> Vec<usize> {
        let levels = 0..self.subsets.len();
        levels.filter(|&at| self.subsets[at].is_some()).collect()
    }

    /// The cheapest subset that reaches a level.
    pub fn reaching(&self, level: usize) -> &[u32] {
        let found = self.subsets[level..].iter().flatten().next();
        found.expect("the whole utility has been reached")
    }
}
