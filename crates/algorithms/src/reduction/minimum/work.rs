//! How long an exact search may go on, counted in operations so that results repeat.

pub struct Work {
    left: u64,
}

impl Work {
    pub fn new(operations: u64) -> Self {
        Self { left: operations }
    }

    pub fn spend(&mut self, operations: usize) {
        self.left = self.left.saturating_sub(operations as u64);
    }

    pub fn left(&self) -> u64 {
        self.left
    }

    pub fn is_spent(&self) -> bool {
        self.left == 0
    }

    /// Lets `task` spend at most `allowance` of what is left.
    pub fn lend<T>(&mut self, allowance: u64, task: impl FnOnce(&mut Self) -> T) -> T {
        let lent = allowance.min(self.left);
        let mut part = Self::new(lent);
        let result = task(&mut part);
        self.left -= lent - part.left;
        result
    }
}
