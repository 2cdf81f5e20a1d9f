//! FAST and AGA: a test a line, as element ids between spaces. An empty line covers nothing.

use super::collector::Collector;
use crate::error::{Result, quoted};
use crate::numbers::{is_digits, whole};
use crate::text::{Text, words};

/// Ids below this are looked up in an array, which is several times faster than hashing them.
const SMALL_IDS: u64 = 1 << 24;
const UNSEEN: u32 = u32::MAX;

pub fn read(text: Text, collector: &mut Collector) -> Result<()> {
    let takes_any_word = collector.options.format.is_some();
    let (mut small_ids, mut row) = (Vec::new(), Vec::new());
    text.for_each_line(|line| {
        row.clear();
        for word in words(line) {
            row.push(match whole(word).filter(|&id| id < SMALL_IDS) {
                Some(id) => {
                    small_ids.resize(small_ids.len().max(id as usize + 1), UNSEEN);
                    let element = &mut small_ids[id as usize];
                    if *element == UNSEEN {
                        *element = collector.element(id.to_string().as_bytes())?;
                    }
                    *element
                }
                None if takes_any_word || is_digits(word) => collector.element(word)?,
                None => {
                    return Err(format!(
                        "{} is not an element id: mend it, or allow any word with --format lists",
                        quoted(word)
                    ));
                }
            });
        }
        let test = collector.next_test()?;
        collector.cover(test, &row)
    })
}
