//! From a table to the tests and elements of a matrix.

use std::collections::HashMap;
use std::path::Path;

use forerun_wording::quoted;

use super::grid::{Grid, kept};
use super::layout::Layout;
use super::margins::Margins;
use super::orientation;
use crate::coverage::collector::Collector;
use crate::coverage::options::Format;
use crate::error::{InFile, Problem, Result, invalid};
use crate::table::Table;

/// Returns `Matrix` or `Transposed`.
pub fn read(table: Table, collector: &mut Collector) -> Result<Format> {
    let path = table.path().to_owned();
    let header_line = table.top().line();
    let told = collector.options.format;
    let layout =
        Layout::of(&table, told.is_some()).map_err(|problem| problem.at(&path, header_line))?;
    let mut grid = Grid::read(table, &layout)?;
    Margins {
        grid: &mut grid,
        path: &path,
        is_told: told.is_some(),
    }
    .set_aside()?;
    let format = match told {
        Some(format) => format,
        None => orientation::detect(&grid, &layout, collector.known_tests)
            .map_err(|problem| problem.at(&path, header_line))?,
    };
    check_distinct(&grid, &path, header_line)?;

    let is_transposed = format == Format::Transposed;
    collector.are_tests_numbered |= if is_transposed {
        !layout.has_header
    } else {
        layout.name_column.is_none()
    };
    let mut numbers = vec![0; grid.columns.len()];
    for column in kept(&grid.columns) {
        let name = &grid.columns[column].name;
        let number = if is_transposed {
            collector.test(name).map(|test| test as u32)
        } else {
            collector.element(name)
        };
        numbers[column] = number.map_err(|problem| problem.at(&path, header_line))?;
    }
    for row in kept(&grid.rows) {
        let crossed: Vec<u32> = grid
            .cells(row)
            .map(|cell| numbers[cell.column as usize])
            .collect();
        record(&grid.rows[row].name, &crossed, is_transposed, collector)
            .map_err(|problem| problem.at(&path, grid.line_numbers[row]))?;
    }
    if kept(&grid.columns).next().is_none() {
        return Err(invalid!("has no column of counts: export it again")).in_file(&path);
    }
    collector.set_aside.append(&mut grid.set_aside);
    Ok(format)
}

fn record(
    name: &[u8],
    crossed: &[u32],
    is_transposed: bool,
    collector: &mut Collector,
) -> Result<(), Problem> {
    if !is_transposed {
        let test = collector.test(name)?;
        return collector.cover(test, crossed);
    }
    let element = collector.element(name)?;
    for &test in crossed {
        collector.cover(test as usize, &[element])?;
    }
    Ok(())
}

fn check_distinct(grid: &Grid, path: &Path, header_line: u64) -> Result<()> {
    let mut headings = HashMap::new();
    for column in kept(&grid.columns) {
        let heading = &grid.columns[column].name;
        if headings.insert(heading, column).is_some() {
            let problem = invalid!(
                "the heading {} is a duplicate: give each column its own",
                quoted(heading)
            );
            return Err(problem.at(path, header_line));
        }
    }
    let mut lines = HashMap::new();
    for row in kept(&grid.rows) {
        let (name, line) = (&grid.rows[row].name, grid.line_numbers[row]);
        if let Some(earlier) = lines.insert(name, line) {
            let problem = invalid!(
                "{} is a duplicate of the name on line {earlier}: give each row its own",
                quoted(name)
            );
            return Err(problem.at(path, line));
        }
    }
    Ok(())
}
