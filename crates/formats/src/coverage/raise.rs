//! RAISE and modificare: zeros and ones, a requirement a row, with sums in the last row and column.

use forerun_wording::quoted;

use super::collector::Collector;
use crate::error::{Problem, Result, invalid};
use crate::numbers::whole;
use crate::text::{Text, words};

const CURE: &str =
    "the file may be truncated; if it has no sums, choose --format `matrix` or `transposed`";

#[derive(Default)]
struct RaiseReader {
    column_sums: Vec<u64>,
    requirements: usize,
    /// A row is known to be a requirement only once another follows it.
    last_row: Vec<u64>,
    last_line: u64,
}

pub fn read(text: Text, collector: &mut Collector) -> Result<()> {
    let path = text.path.clone();
    let mut reader = RaiseReader::default();
    let mut line_number = 0;
    text.for_each_line(|line| {
        line_number += 1;
        let mut row = Vec::new();
        for word in words(line) {
            row.push(
                whole(word).ok_or_else(|| invalid!("{} is not a whole number", quoted(word)))?,
            );
        }
        if row.is_empty() {
            return Ok(());
        }
        if reader.last_row.is_empty() {
            for _ in 1..row.len() {
                collector.next_test()?;
                reader.column_sums.push(0);
            }
        } else {
            reader.add_requirement(collector)?;
        }
        (reader.last_row, reader.last_line) = (row, line_number);
        Ok(())
    })?;
    let RaiseReader {
        column_sums,
        last_row,
        ..
    } = reader;
    if !last_row.starts_with(&column_sums) || last_row.len() > column_sums.len() + 1 {
        return Err(
            invalid!("the last row is not the sums of the columns: {CURE}").at(&path, line_number),
        );
    }
    Ok(())
}

impl RaiseReader {
    fn add_requirement(&mut self, collector: &mut Collector) -> Result<(), Problem> {
        let (cells, sum) = self.last_row.split_at(self.last_row.len() - 1);
        let are_bits = cells.len() == self.column_sums.len() && cells.iter().all(|&cell| cell <= 1);
        if !are_bits || cells.iter().sum::<u64>() != sum[0] {
            return Err(invalid!(
                "the row before this, on line {}, is not {} zeros and ones and their sum: {CURE}",
                self.last_line,
                self.column_sums.len()
            ));
        }
        self.requirements += 1;
        let element = collector.element(self.requirements.to_string().as_bytes())?;
        for test in (0..cells.len()).filter(|&test| cells[test] == 1) {
            self.column_sums[test] += 1;
            collector.cover(test, &[element])?;
        }
        Ok(())
    }
}
