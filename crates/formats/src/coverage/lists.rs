//! FAST and AGA: a test a line, as element ids between spaces. An empty line covers nothing.

use forerun_wording::quoted;

use super::collector::Collector;
use crate::error::{Problem, Result, invalid};
use crate::numbers::{is_digits, whole};
use crate::text::{Text, words};

/// Ids below this are looked up in an array, which is several times faster than hashing them.
const SMALL_IDS: usize = 1 << 24;
const UNSEEN: u32 = u32::MAX;

#[derive(Default)]
struct ListReader {
    /// The element of each small id.
    elements: Vec<u32>,
    row: Vec<u32>,
}

pub fn read(text: Text, collector: &mut Collector) -> Result<()> {
    let mut reader = ListReader::default();
    text.for_each_line(|line| {
        if !reader.read_small_ids(line, collector)? {
            reader.read_words(line, collector)?;
        }
        let test = collector.next_test()?;
        collector.cover(test, &reader.row)
    })
}

impl ListReader {
    /// Reads the usual line in one pass. Returns `false` at the first thing that is no small id.
    fn read_small_ids(&mut self, line: &[u8], collector: &mut Collector) -> Result<bool, Problem> {
        self.row.clear();
        let mut id = None;
        for &byte in line {
            match (byte, id) {
                (b'0'..=b'9', None) => id = Some(usize::from(byte - b'0')),
                (b'0'..=b'9', Some(digits @ ..SMALL_IDS)) => {
                    id = Some(10 * digits + usize::from(byte - b'0'))
                }
                (b' ', None) => {}
                (b' ', Some(small @ ..SMALL_IDS)) => {
                    self.add_small_id(small, collector)?;
                    id = None;
                }
                _ => return Ok(false),
            }
        }
        match id {
            Some(SMALL_IDS..) => return Ok(false),
            Some(last) => self.add_small_id(last, collector)?,
            None => {}
        }
        Ok(true)
    }

    fn read_words(&mut self, line: &[u8], collector: &mut Collector) -> Result<(), Problem> {
        self.row.clear();
        let takes_any_word = collector.options.format.is_some();
        for word in words(line) {
            match whole(word).filter(|&id| id < SMALL_IDS as u64) {
                Some(id) => self.add_small_id(id as usize, collector)?,
                None if takes_any_word || is_digits(word) => {
                    self.row.push(collector.element(word)?)
                }
                None => {
                    let word = quoted(word);
                    return Err(invalid!(
                        "{word} is not an element id: mend it, or allow any word with --format lists"
                    ));
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn add_small_id(&mut self, id: usize, collector: &mut Collector) -> Result<(), Problem> {
        match self.elements.get(id) {
            Some(&element) if element != UNSEEN => self.row.push(element),
            _ => self.add_new_id(id, collector)?,
        }
        Ok(())
    }

    #[cold]
    fn add_new_id(&mut self, id: usize, collector: &mut Collector) -> Result<(), Problem> {
        self.elements
            .resize(self.elements.len().max(id + 1), UNSEEN);
        self.elements[id] = collector.new_element(itoa::Buffer::new().format(id).as_bytes())?;
        self.row.push(self.elements[id]);
        Ok(())
    }
}
