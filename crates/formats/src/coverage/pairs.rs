//! Pair lists: a test and one element that it covers in each row.

use std::collections::HashSet;
use std::mem::take;

use super::collector::Collector;
use crate::error::{ReadError, Result, quoted};
use crate::names::NameList;
use crate::numbers::is_above_zero;
use crate::table::{Row, Table, is_bit};

const ELEMENTS: [&str; 10] = [
    "element",
    "elements",
    "requirement",
    "line",
    "statement",
    "branch",
    "decision",
    "block",
    "function",
    "fault",
];
const COUNTS: [&str; 3] = ["count", "hits", "covered"];
/// How many rows are recorded at once.
const BATCH: usize = 512;

/// Whether a table is a pair list and not a matrix.
pub fn is_pair_list(table: &Table) -> Result<bool> {
    let start = table.start();
    let (top, rows) = (&table.sample[start], &table.sample[start + 1..]);
    let name = top.test_column();
    let is_all =
        |column: usize, fits: fn(&[u8]) -> bool| rows.iter().all(|row| fits(row.cell(column)));
    if let (Some(_), Some(element)) = (name, top.column(&ELEMENTS)) {
        let is_plain = top.column(&ELEMENTS[..1]).is_some() && top.width() == 2;
        let has_parts = top.column(&COUNTS).or(top.column(&["file"])).is_some();
        let is_text = !is_all(element, |cell| is_above_zero(cell).is_some());
        if is_plain || is_text || ((top.width() == 2 || has_parts) && !is_all(element, is_bit)) {
            return Ok(true);
        }
    }
    if top.width() != 2 {
        return Ok(false);
    }
    let (name, other) = if name == Some(1) { (1, 0) } else { (0, 1) };
    let names: HashSet<&[u8]> = rows.iter().map(|row| row.cell(name)).collect();
    if is_all(other, is_bit) {
        return Ok(false);
    }
    if names.len() < rows.len()
        || rows
            .iter()
            .all(|row| is_above_zero(row.cell(other)).is_none())
    {
        return Ok(true);
    }
    if !is_all(other, |cell| is_above_zero(cell).is_some()) {
        return Ok(false);
    }
    let readings = "`pairs` if they are elements or `matrix` if they are counts; if they are costs, the file goes in --costs";
    Err(ReadError::of(
        &table.text.path,
        format!("has one number for each test: choose with --format {readings}"),
    ))
}

pub fn read(table: Table, collector: &mut Collector) -> Result<()> {
    let start = table.start();
    let top = table.sample[start].clone();
    let name = top.test_column().unwrap_or(0);
    let element = top
        .column(&ELEMENTS)
        .filter(|&column| column != name)
        .unwrap_or(usize::from(name == 0));
    let (file, count) = (
        top.column(&["file"]).filter(|&file| file != element),
        top.column(&COUNTS).filter(|&count| count != element),
    );
    let recurs = |column: usize| {
        table.sample[start + 1..]
            .iter()
            .any(|row: &Row| row.cell(column) == top.cell(column))
    };
    let has_header = top.test_column().or(top.column(&ELEMENTS)).is_some();
    if !has_header && !recurs(name) && !recurs(element) && collector.options.format.is_none() {
        return Err(ReadError::at(
            &table.text.path,
            top.line(),
            "this could be a header or a pair: put `test,element` above the pairs",
        ));
    }
    let least = [Some(name), Some(element), file, count]
        .into_iter()
        .flatten()
        .max()
        .unwrap_or(1)
        + 1;
    let most = top.width().max(least);
    let (path, mut elements, mut tests) =
        (table.text.path.clone(), NameList::default(), Vec::new());
    table.for_each_row(start + usize::from(has_header), |row| {
        row.check_width(least, most)?;
        let test = collector.test(row.cell(name))?;
        let covered = row.cell(element);
        if covered.contains(&b'\n') {
            return Err(format!(
                "the element {} runs over its line: close the quote",
                quoted(covered)
            ));
        }
        if covered.is_empty() {
            return Ok(());
        }
        let is_covered = count
            .map_or(Some(true), |count| is_above_zero(row.cell(count)))
            .ok_or("the count is not a number")?;
        match file {
            Some(file) => elements.push(&[row.cell(file), b":", covered]),
            None => elements.push(&[covered]),
        }
        tests.push(is_covered.then_some(test));
        if tests.len() < BATCH {
            Ok(())
        } else {
            collector.record_all(&take(&mut elements), &take(&mut tests))
        }
    })?;
    collector
        .record_all(&elements, &tests)
        .map_err(|message| ReadError::of(&path, message))
}
