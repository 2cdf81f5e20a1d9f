//! Numbers names in the order of their first appearance, without an allocation for each.

use std::hash::BuildHasher;

use hashbrown::HashTable;

#[derive(Debug, Default)]
pub struct Names {
    bytes: Vec<u8>,
    ends: Vec<usize>,
    table: HashTable<u32>,
    hasher: foldhash::fast::RandomState,
}

impl Names {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn name(&self, number: usize) -> &[u8] {
        name(&self.bytes, &self.ends, number as u32)
    }

    /// The number of `new`, which is the present length if it has not been seen.
    pub fn number(&mut self, new: &[u8]) -> u32 {
        let Self { bytes, ends, table, hasher } = self;
        let hash = hasher.hash_one(new);
        if let Some(&number) = table.find(hash, |&number| name(bytes, ends, number) == new) {
            return number;
        }
        bytes.extend_from_slice(new);
        ends.push(bytes.len());
        *table.insert_unique(hash, ends.len() as u32 - 1, |&number| hasher.hash_one(name(bytes, ends, number))).get()
    }
}

fn name<'a>(bytes: &'a [u8], ends: &[usize], number: u32) -> &'a [u8] {
    let start = number.checked_sub(1).map_or(0, |before| ends[before as usize]);
    &bytes[start..ends[number as usize]]
}
