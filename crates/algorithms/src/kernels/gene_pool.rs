//! The genes of all individuals, where a copy of an individual shares them.

use forerun_model::Fitness;

/// Which genes an individual has.
pub type Handle = usize;

/// Genes that nobody uses any more are overwritten. The last to be released are the first, while
/// they are still in the processor's cache.
pub struct GenePool<G> {
    genes: Vec<G>,
    pub fitness: Vec<Fitness>,
    users: Vec<u32>,
    /// A stack of `free_count` handles, with room for all and one more.
    free: Vec<Handle>,
    free_count: usize,
}

impl<G: Clone> GenePool<G> {
    pub fn new() -> Self {
        Self {
            genes: Vec::new(),
            fitness: Vec::new(),
            users: Vec::new(),
            free: vec![0],
            free_count: 0,
        }
    }

    pub fn add(&mut self, genes: G, fitness: Fitness) -> Handle {
        self.genes.push(genes);
        self.fitness.push(fitness);
        self.users.push(1);
        self.free.push(0);
        self.genes.len() - 1
    }

    #[inline]
    pub fn genes(&self, handle: Handle) -> &G {
        &self.genes[handle]
    }

    /// The genes of different handles. Only those that have one user may be changed.
    #[inline]
    pub fn genes_mut<const N: usize>(&mut self, handles: [Handle; N]) -> [&mut G; N] {
        self.genes
            .get_disjoint_mut(handles)
            .expect("the handles differ")
    }

    /// Counts one more user.
    #[inline]
    pub fn share(&mut self, handle: Handle) -> Handle {
        self.users[handle] += 1;
        handle
    }

    /// Makes `user` release its genes, and hold `new` ones.
    #[inline]
    pub fn replace(&mut self, user: &mut Handle, new: Handle) {
        let old = std::mem::replace(user, new);
        self.users[old] -= 1;
        // Writing every handle spares a branch that nothing could predict.
        self.free[self.free_count] = old;
        self.free_count += usize::from(self.users[old] == 0);
    }

    /// Genes to be overwritten.
    #[inline]
    pub fn spare(&mut self) -> Handle {
        if self.free_count == 0 {
            return self.add(self.genes[0].clone(), 0);
        }
        self.free_count -= 1;
        self.share(self.free[self.free_count])
    }

    /// Gives `user` genes of its own, which it may change.
    #[inline]
    pub fn unshare(&mut self, user: &mut Handle) -> &mut G {
        if self.users[*user] > 1 {
            let own = self.spare();
            let [copy, original] = self.genes_mut([own, *user]);
            copy.clone_from(original);
            self.replace(user, own);
        }
        &mut self.genes[*user]
    }
}
