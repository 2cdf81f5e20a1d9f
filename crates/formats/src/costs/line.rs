//! A number for each test, all in one row.

use forerun_model::limits;
use forerun_wording::quoted;

use crate::decimals::{MarkEvidence, is_decimal};
use crate::error::{InFile, Result, invalid};
use crate::table::Table;

/// Two numbers could also be one test's name and its cost, so it takes three.
pub fn is_one_line(table: &Table) -> bool {
    let top = table.top();
    let mut numbers = (0..top.width()).filter(|&column| is_decimal(&top.text(column)));
    table.body().is_empty() && numbers.nth(2).is_some()
}

/// The numbers, and what was set aside.
pub fn read(table: Table) -> Result<(Vec<f64>, Vec<String>)> {
    let (path, trusts_point) = (table.path().to_owned(), table.has_decimal_points());
    let mut cells = Vec::new();
    let set_aside = table.for_each_row(false, |row| {
        if !cells.is_empty() {
            return Err(invalid!("is a second line: write all numbers on one"));
        }
        limits::TESTS.check(row.width())?;
        cells.extend((0..row.width()).map(|column| row.text(column).into_owned()));
        Ok(())
    })?;
    let mut evidence = MarkEvidence::default();
    cells.iter().for_each(|cell| evidence.see(cell));
    let mark = evidence.mark(trusts_point).in_file(&path)?;
    let mut numbers = Vec::new();
    for (place, cell) in (1..).zip(&cells) {
        let Some(number) = mark.read(cell).filter(|&number| number >= 0.0) else {
            let cell = quoted(cell);
            let problem =
                invalid!("{cell}, in place {place}, is not a number of zero or more: mend it");
            return Err(problem.of(&path));
        };
        numbers.push(number.abs());
    }
    Ok((numbers, set_aside))
}
