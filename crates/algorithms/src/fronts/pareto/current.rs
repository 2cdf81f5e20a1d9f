//! A subset that changes a test at a time, and knows what each change would bring.

use crate::fronts::weighted::Weighted;

pub struct CurrentSubset<'a> {
    problem: &'a Weighted<'a>,
    pub members: Vec<u32>,
    pub is_member: Vec<bool>,
    /// The utility that a member alone gives, or that another row would add.
    pub stakes: Vec<u64>,
    pub price: u64,
    pub utility: u64,
    /// For each element, how many members cover it, and the exclusive or of their numbers.
    /// Where one member is left, that is its number.
    covers: Vec<(u32, u32)>,
    /// The operations so far.
    pub work: u64,
}

impl<'a> CurrentSubset<'a> {
    pub fn empty(problem: &'a Weighted) -> Self {
        let rows = &problem.gains.rows;
        let worth = |row: &[u32]| row.iter().map(|&at| problem.worths[at as usize]).sum();
        Self {
            problem,
            members: Vec::new(),
            is_member: vec![false; rows.height()],
            stakes: rows.rows().map(worth).collect(),
            price: 0,
            utility: 0,
            covers: vec![(0, 0); rows.width()],
            work: 0,
        }
    }

    pub fn add(&mut self, row: usize) {
        let Weighted { gains, worths, .. } = self.problem;
        let stake = self.stakes[row];
        for &element in gains.rows.row(row) {
            let element = element as usize;
            let (count, sole) = self.covers[element];
            self.covers[element] = (count + 1, sole ^ row as u32);
            if count == 0 {
                for &holder in gains.holders.row(element) {
                    self.stakes[holder as usize] -= worths[element];
                }
                self.work += gains.holders.row(element).len() as u64;
            } else if count == 1 {
                self.stakes[sole as usize] -= worths[element];
            }
        }
        self.work += gains.rows.row(row).len() as u64;
        self.stakes[row] = stake;
        self.utility += stake;
        self.price += self.problem.prices[row];
        self.is_member[row] = true;
        self.members.push(row as u32);
    }

    /// Removes the member at this position of [`Self::members`].
    pub fn remove(&mut self, position: usize) {
        let Weighted { gains, worths, .. } = self.problem;
        let row = self.members.swap_remove(position) as usize;
        let stake = self.stakes[row];
        for &element in gains.rows.row(row) {
            let element = element as usize;
            let (count, sole) = self.covers[element];
            let (count, sole) = (count - 1, sole ^ row as u32);
            self.covers[element] = (count, sole);
            if count == 0 {
                for &holder in gains.holders.row(element) {
                    self.stakes[holder as usize] += worths[element];
                }
                self.work += gains.holders.row(element).len() as u64;
            } else if count == 1 {
                self.stakes[sole as usize] += worths[element];
            }
        }
        self.work += gains.rows.row(row).len() as u64;
        self.stakes[row] = stake;
        self.utility -= stake;
        self.price -= self.problem.prices[row];
        self.is_member[row] = false;
    }

    /// Removes members that give nothing alone, the dearest first.
    pub fn prune(&mut self) {
        loop {
            self.work += self.members.len() as u64;
            let row = |position: usize| self.members[position] as usize;
            let idle = (0..self.members.len()).filter(|&position| self.stakes[row(position)] == 0);
            match idle.max_by_key(|&position| self.problem.prices[row(position)]) {
                Some(position) => self.remove(position),
                None => return,
            }
        }
    }

    /// Becomes this subset.
    pub fn move_to(&mut self, subset: &[u32]) {
        let mut is_wanted = vec![false; self.is_member.len()];
        for &row in subset {
            is_wanted[row as usize] = true;
            if !self.is_member[row as usize] {
                self.add(row as usize);
            }
        }
        for position in (0..self.members.len()).rev() {
            if !is_wanted[self.members[position] as usize] {
                self.remove(position);
            }
        }
        self.work += 2 * subset.len() as u64;
    }
}
