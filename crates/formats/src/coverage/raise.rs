//! RAISE and modificare: zeros and ones, a requirement a row, with sums in the last row and column.

use super::collector::Collector;
use crate::error::{ReadError, Result, quoted};
use crate::numbers::whole;
use crate::text::{Text, words};

const CURE: &str =
    "the file may be truncated; if it has no sums, choose --format `matrix` or `transposed`";

pub fn read(text: Text, collector: &mut Collector) -> Result<()> {
    let path = text.path.clone();
    let mut column_sums: Vec<u64> = Vec::new();
    // A row is known to be a requirement only once another follows it.
    let mut last: Option<(Vec<u64>, u64)> = None;
    let (mut requirements, mut line_number) = (0, 0);
    text.for_each_line(|line| {
        line_number += 1;
        let number = |word| whole(word).ok_or_else(|| format!("{} is not a whole number", quoted(word)));
        let numbers: Vec<u64> = words(line).map(number).collect::<Result<_, _>>()?;
        if numbers.is_empty() {
            return Ok(());
        }
        let width = numbers.len();
        let Some((row, row_line)) = last.replace((numbers, line_number)) else {
            column_sums = vec![0; width - 1];
            return (1..width).try_for_each(|_| collector.next_test().map(drop));
        };
        let (cells, sum) = row.split_at(row.len() - 1);
        if cells.len() != column_sums.len() || cells.iter().any(|&cell| cell > 1) || cells.iter().sum::<u64>() != sum[0]
        {
            return Err(format!(
                "the row before this, on line {row_line}, is not {} zeros and ones and their sum: {CURE}",
                column_sums.len()
            ));
        }
        requirements += 1;
        let element = collector.element(requirements.to_string().as_bytes())?;
        for test in (0..cells.len()).filter(|&test| cells[test] == 1) {
            column_sums[test] += 1;
            collector.cover(test, &[element])?;
        }
        Ok(())
    })?;
    match last {
        Some((sums, _))
            if sums.starts_with(&column_sums) && sums.len() <= column_sums.len() + 1 =>
        {
            Ok(())
        }
        _ => Err(ReadError::at(
            &path,
            line_number,
            format!("the last row is not the sums of the columns: {CURE}"),
        )),
    }
}
