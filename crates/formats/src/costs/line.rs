//! A number for each test, all on one line between commas.

use forerun_model::limits;
use forerun_wording::quoted;

use crate::decimals::is_decimal;
use crate::error::{Result, invalid};
use crate::text::Text;

/// Two numbers could also be one test's name and its cost, so it takes three.
pub fn is_one_line(text: &Text) -> bool {
    let [line] = Vec::from_iter(text.head_lines().take(2))[..] else {
        return false;
    };
    let line = String::from_utf8_lossy(line);
    let cells = || line.split(',').map(str::trim);
    cells().count() > 2 && cells().take(3).all(is_decimal)
}

pub fn read(text: Text) -> Result<Vec<f64>> {
    let mut numbers = Vec::new();
    text.for_each_line(|line| {
        let line = String::from_utf8_lossy(line.trim_ascii());
        if line.is_empty() {
            return Ok(());
        }
        if !numbers.is_empty() {
            return Err(invalid!(
                "is a second line: write all numbers on one, between commas"
            ));
        }
        for cell in line.split(',').map(str::trim) {
            let number = cell.parse::<f64>().ok();
            let Some(number) = number.filter(|number| (0.0..=f64::MAX).contains(number)) else {
                return Err(invalid!(
                    "{}, in place {}, is not a number of zero or more: mend it",
                    quoted(cell),
                    numbers.len() + 1
                ));
            };
            numbers.push(number.abs());
            limits::TESTS.check(numbers.len())?;
        }
        Ok(())
    })?;
    Ok(numbers)
}
