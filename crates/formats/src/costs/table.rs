//! Tables of a name and a cost for each test.

use std::collections::HashMap;
use std::path::Path;

use super::Entries;
use crate::coverage::collector::check_test_name;
use crate::error::{ReadError, Result, quoted};
use crate::numbers::DecimalMark::{self, Comma, Point};
use crate::table::{Row, Table};
use crate::text::Text;

const COST_WORDS: [&str; 8] = [
    "cost", "costs", "duration", "runtime", "time", "seconds", "elapsed", "ms",
];

struct Written {
    line: u64,
    name: String,
    cost: String,
}

pub fn read(text: Text) -> Result<Entries> {
    let path = text.path.clone();
    let table = Table::new(text, b"\t;,").or_else(|text| Table::new(*text, b" "));
    let table = table.map_err(|_| {
        ReadError::of(
            &path,
            "has one column: write a test's name and its cost in each row, under `test,cost`",
        )
    })?;
    let (start, separator) = (table.start(), table.separator);
    let top = table.sample[start].clone();
    let is_number = |cell: &[u8]| {
        [Point, Comma]
            .iter()
            .any(|mark| mark.read(&String::from_utf8_lossy(cell)).is_some())
    };
    let has_header = top.test_column().is_some_and(|name| name > 0) || !is_number(top.cell(1));
    let name = top
        .test_column()
        .filter(|_| has_header)
        .unwrap_or_else(|| usize::from(cost_column(&top) == Some(0) && has_header));
    let cost = match cost_column(&top).filter(|&cost| has_header && cost != name) {
        Some(cost) => cost,
        None if top.width() == 2 || !has_header => usize::from(name == 0),
        None => {
            return Err(ReadError::at(
                &path,
                top.line(),
                "no column is plainly the cost: head one `cost`",
            ));
        }
    };

    let mut rows: Vec<Written> = Vec::new();
    let mut lines: HashMap<String, u64> = HashMap::new();
    table.for_each_row(start + usize::from(has_header), |row| {
        row.check_width(name.max(cost) + 1, top.width())?;
        let name = check_test_name(row.cell(name))?.to_owned();
        if let Some(earlier) = lines.insert(name.clone(), row.line()) {
            return Err(format!(
                "{} is a duplicate of the name on line {earlier}: give each test one cost",
                quoted(name)
            ));
        }
        rows.push(Written {
            line: row.line(),
            name,
            cost: String::from_utf8_lossy(row.cell(cost)).into_owned(),
        });
        forerun_model::limits::TESTS
            .check(rows.len())
            .map_err(|error| error.to_string())
    })?;

    let mark = decimal_mark(&rows, separator, &path)?;
    let entry = |row: Written| match mark.read(&row.cost) {
        Some(cost) if cost >= 0.0 => Ok((row.name, Some(cost.abs()))),
        Some(_) => Err(ReadError::at(
            &path,
            row.line,
            format!(
                "the cost {} is negative: costs are zero or more",
                quoted(row.cost)
            ),
        )),
        None => Err(ReadError::at(
            &path,
            row.line,
            format!(
                "the cost {} is not a number: write one without a unit, as the others are",
                quoted(row.cost)
            ),
        )),
    };
    rows.into_iter().map(entry).collect()
}

/// The column whose heading is a word for cost, or else the only one that holds such a word.
fn cost_column(header: &Row) -> Option<usize> {
    let holds_word = |&column: &usize| {
        let mut words = header
            .cell(column)
            .split(|byte| !byte.is_ascii_alphabetic());
        words.any(|word| {
            COST_WORDS
                .iter()
                .any(|cost| word.eq_ignore_ascii_case(cost.as_bytes()))
        })
    };
    let holding: Vec<usize> = (0..header.width()).filter(holds_word).collect();
    header
        .column(&COST_WORDS)
        .or(holding.first().copied().filter(|_| holding.len() == 1))
}

/// The mark that some cost proves. Without proof it is the point, unless the costs have commas.
fn decimal_mark(rows: &[Written], separator: u8, path: &Path) -> Result<DecimalMark> {
    let proof = rows
        .iter()
        .find_map(|row| match (Point.read(&row.cost), Comma.read(&row.cost)) {
            (Some(_), None) => Some(Point),
            (None, Some(_)) => Some(Comma),
            _ => None,
        });
    let with = |mark: char| {
        rows.iter()
            .filter(move |row| row.cost.contains(mark) && Point.read(&row.cost).is_some())
    };
    match (proof, with(',').next()) {
        (Some(mark), _) => Ok(mark),
        (None, None) => Ok(Point),
        // Spreadsheets use semicolons where commas are decimal. If all have one, either reading gives the same proportions.
        (None, Some(_))
            if (separator == b';' && with('.').count() == 0) || with(',').count() == rows.len() =>
        {
            Ok(Comma)
        }
        (None, Some(row)) => Err(ReadError::at(
            path,
            row.line,
            format!(
                "the comma in {} could mark decimals or thousands: write costs with a decimal point only",
                quoted(&row.cost)
            ),
        )),
    }
}
