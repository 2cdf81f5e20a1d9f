//! Finds names in a list without a copy of them.

use std::hash::BuildHasher;

use hashbrown::HashTable;

/// Gives the name at a position of the list.
type NameAt<'f, 'a> = &'f dyn Fn(usize) -> &'a str;

/// The position at which each name of a list is first.
pub struct Firsts {
    table: HashTable<u32>,
    hasher: foldhash::fast::RandomState,
}

impl Firsts {
    /// None yet, with room for so many.
    pub fn with_capacity(names: usize) -> Self {
        Self {
            table: HashTable::with_capacity(names),
            hasher: Default::default(),
        }
    }

    /// Whether `name` has been added.
    pub fn has(&self, name: &str, name_at: NameAt) -> bool {
        let is_it = |&first: &u32| name_at(first as usize) == name;
        self.table.find(self.hasher.hash_one(name), is_it).is_some()
    }

    /// The first position of `name`, which is `next` if it is new.
    pub fn find_or_add(&mut self, name: &str, next: usize, name_at: NameAt) -> usize {
        let entry = self.table.entry(
            self.hasher.hash_one(name),
            |&first| name_at(first as usize) == name,
            |&first| self.hasher.hash_one(name_at(first as usize)),
        );
        *entry.or_insert(next as u32).get() as usize
    }
}
