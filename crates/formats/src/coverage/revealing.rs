//! FAST-R's `fault_matrix.txt`: the numbers of the tests that reveal a subject's one fault.

use std::path::Path;

use forerun_model::limits;
use forerun_wording::quoted;

use super::collector::Collector;
use crate::error::{Result, invalid};
use crate::folders::name;
use crate::numbers::whole;
use crate::text::Text;

/// Its content would pass for lists of ids, so only its name tells.
pub fn is_named_so(path: &Path) -> bool {
    name(path).eq_ignore_ascii_case("fault_matrix.txt")
}

pub fn read(text: Text, collector: &mut Collector) -> Result<()> {
    text.for_each_line(|line| {
        let line = line.trim_ascii();
        if line.is_empty() {
            return Ok(());
        }
        let Some(test @ 1..) = whole(line) else {
            return Err(invalid!(
                "{} is not one test's number, from 1: mend it, or name the file's format",
                quoted(line)
            ));
        };
        limits::TESTS.check(test)?;
        while collector.test_count() < collector.known_tests.len().max(test as usize) {
            collector.next_test()?;
        }
        collector.record(test as usize - 1, b"1", true)
    })
}
