//! Numbers names in the order of their first appearance, without an allocation for each.

use std::hash::BuildHasher;

use hashbrown::HashTable;

/// A name's length and its last bytes. With a million names, cache misses take most of the time.
/// A short name fits in its key, so it is found without a second miss for its text.
type Key = [u8; 12];

#[derive(Debug, Default)]
pub struct Names {
    list: NameList,
    /// The first names of the list. Those from [`Self::add_new`] join it at the next look-up.
    table: HashTable<(Key, u32)>,
    hasher: foldhash::fast::RandomState,
}

impl Names {
    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn name(&self, number: usize) -> &[u8] {
        self.list.get(number)
    }

    pub fn texts(&self) -> Vec<String> {
        let text = |number| String::from_utf8_lossy(self.name(number)).into_owned();
        (0..self.len()).map(text).collect()
    }

    /// The number of `name`, which is the present length if it has not been seen.
    pub fn number(&mut self, name: &[u8]) -> u32 {
        self.complete_table();
        self.number_hashed(name, self.hasher.hash_one(name), key(name))
    }

    /// Numbers a name that is known to be new, which spares its hashing.
    pub fn add_new(&mut self, name: &[u8]) -> u32 {
        self.list.push(name);
        self.list.len() as u32 - 1
    }

    /// Numbers many names, in a loop that is short enough for their cache misses to overlap.
    pub fn numbers(&mut self, names: &NameList) -> Vec<u32> {
        self.complete_table();
        let names = (0..names.len()).map(|at| names.get(at));
        let hashed: Vec<_> = names
            .map(|name| (name, self.hasher.hash_one(name), key(name)))
            .collect();
        hashed
            .into_iter()
            .map(|(name, hash, key)| self.number_hashed(name, hash, key))
            .collect()
    }

    #[inline]
    fn number_hashed(&mut self, name: &[u8], hash: u64, key: Key) -> u32 {
        let is_it = |known: &(Key, u32)| {
            known.0 == key && (name.len() < key.len() || self.list.get(known.1 as usize) == name)
        };
        if let Some(&(_, number)) = self.table.find(hash, is_it) {
            return number;
        }
        let number = self.add_new(name);
        self.insert(hash, key, number);
        number
    }

    #[inline]
    fn complete_table(&mut self) {
        for number in self.table.len()..self.list.len() {
            let name = self.list.get(number);
            self.insert(self.hasher.hash_one(name), key(name), number as u32);
        }
    }

    fn insert(&mut self, hash: u64, key: Key, number: u32) {
        let rehash = |known: &(Key, u32)| self.hasher.hash_one(self.list.get(known.1 as usize));
        self.table.insert_unique(hash, (key, number), rehash);
    }
}

fn key(name: &[u8]) -> Key {
    let mut key = Key::default();
    let last = &name[name.len().saturating_sub(key.len() - 1)..];
    key[0] = name.len().min(key.len()) as u8;
    key[1..=last.len()].copy_from_slice(last);
    key
}

/// Names one after another, in one buffer.
#[derive(Debug, Default)]
pub struct NameList {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl NameList {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn push(&mut self, name: &[u8]) {
        self.bytes.extend_from_slice(name);
        self.ends.push(self.bytes.len());
    }

    pub fn get(&self, at: usize) -> &[u8] {
        &self.bytes[at.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[at]]
    }
}

#[cfg(test)]
mod tests {
    use super::Names;

    #[test]
    fn names_that_end_alike_stay_apart() {
        let all: Vec<String> = (0..3000)
            .map(|at| format!("{}{}", at / 20, "\0".repeat(at % 20)))
            .collect();
        let mut names = Names::default();
        for (name, number) in all.iter().zip(0..).cycle().take(6000) {
            assert_eq!(names.number(name.as_bytes()), number);
        }
    }

    #[test]
    fn a_name_that_was_added_as_new_is_found() {
        let mut names = Names::default();
        let numbers = [
            names.number(b"a"),
            names.add_new(b"b"),
            names.number(b"c"),
            names.number(b"b"),
        ];
        assert_eq!(numbers, [0, 1, 2, 1]);
    }
}
