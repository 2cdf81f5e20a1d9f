//! AGA and OCP: a test a line, as one string of 0s and 1s.

use super::collector::Collector;
use crate::error::{Problem, Result, ambiguous, invalid};
use crate::text::Text;

/// An id has fewer digits than this.
const LONGER_THAN_IDS: usize = 10;

fn is_bit_string(line: &[u8]) -> bool {
    line.iter().all(|byte| b"01".contains(byte))
}

pub fn are_bit_strings(text: &Text) -> Result<bool, Problem> {
    let is_no_id =
        |line: &[u8]| line.len() >= LONGER_THAN_IDS || (line.len() > 1 && line[0] == b'0');
    if text
        .head_lines()
        .take_while(|line| is_bit_string(line))
        .any(is_no_id)
    {
        return Ok(true);
    }
    let width = text.head_lines().next().map_or(0, <[u8]>::len);
    if width > 1
        && text
            .head_lines()
            .all(|line| is_bit_string(line) && line.len() == width)
    {
        return Err(ambiguous!(
            "each line may be a string of bits or one element's id: choose with --format `bits` or `lists`"
        ));
    }
    Ok(false)
}

pub fn read(text: Text, collector: &mut Collector) -> Result<()> {
    let mut elements = Vec::new();
    text.for_each_line(|line| {
        let line = line.trim_ascii();
        if line.is_empty() {
            return Ok(());
        }
        if elements.is_empty() {
            for number in 1..=line.len() {
                elements.push(collector.element(number.to_string().as_bytes())?);
            }
        }
        if line.len() != elements.len() || !is_bit_string(line) {
            return Err(invalid!(
                "this is not a string of {} bits, as the first line is: the file may be truncated",
                elements.len()
            ));
        }
        let covered: Vec<u32> = memchr::memchr_iter(b'1', line)
            .map(|column| elements[column])
            .collect();
        let test = collector.next_test()?;
        collector.cover(test, &covered)
    })
}
