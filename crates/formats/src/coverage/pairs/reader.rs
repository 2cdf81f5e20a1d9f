//! From a table to the tests and elements of a pair list.

use std::mem::take;

use forerun_wording::quoted;

use super::columns::Columns;
use super::status::Status;
use crate::coverage::collector::Collector;
use crate::error::{InFile, Problem, Result, ambiguous, invalid};
use crate::names::NameList;
use crate::numbers::whole;
use crate::table::headings::Role;
use crate::table::{Row, Table};

/// How many rows are recorded at once.
const BATCH: usize = 512;

struct PairReader<'a, 'c> {
    collector: &'a mut Collector<'c>,
    columns: Columns,
    top: Row,
    rows: u64,
    first_row: Option<Row>,
    /// For each test, its cells in the columns that must be the same in all its rows.
    test_cells: Vec<Option<Vec<Vec<u8>>>>,
    elements: NameList,
    /// For each of the batch's elements, the test that covers it.
    tests: Vec<Option<usize>>,
    name: Vec<u8>,
}

pub fn read(table: Table, collector: &mut Collector) -> Result<()> {
    let path = table.path().to_owned();
    let top = table.top().clone();
    let is_told = collector.options.format.is_some();
    let columns = Columns::of(&table, collector.known_tests, is_told)
        .map_err(|problem| problem.at(&path, top.line()))?;
    let has_header = columns.has_header;
    for &column in [
        &columns.descriptions,
        &columns.same_for_test,
        &columns.unknown,
    ]
    .into_iter()
    .flatten()
    {
        collector.set_aside.push(top.describe_column(column));
    }
    let mut reader = PairReader {
        collector,
        columns,
        top,
        rows: 0,
        first_row: None,
        test_cells: Vec::new(),
        elements: NameList::default(),
        tests: Vec::new(),
        name: Vec::new(),
    };
    let set_aside = table.for_each_row(has_header, |row| reader.add(row))?;
    reader.record_batch().in_file(&path)?;
    collector.set_aside.extend(set_aside);
    Ok(())
}

impl PairReader<'_, '_> {
    fn add(&mut self, row: &Row) -> Result<(), Problem> {
        let needed = self
            .columns
            .element
            .iter()
            .chain(&self.columns.status)
            .chain([&self.columns.test]);
        let least = needed.max().map_or(2, |last| last + 1);
        row.check_width(least, self.top.width().max(least))?;
        self.join_element_parts(row)?;
        if self.is_total(row) {
            self.collector.set_aside.push(format!(
                "the row {} (totals)",
                quoted(row.cell(self.columns.test))
            ));
            return Ok(());
        }
        self.rows += 1;
        let test = self.collector.test(row.cell(self.columns.test))?;
        self.check_spare_cells(row, test)?;
        if self.name.is_empty() {
            return Ok(());
        }
        let counts = match self.columns.status {
            None => true,
            Some(column) => Status::read(row.cell(column))
                .map(Status::is_positive)
                .ok_or_else(|| {
                    invalid!(
                        "{} is no count or status: write a number, KILLED or SURVIVED",
                        quoted(row.cell(column))
                    )
                })?,
        };
        self.elements.push(&self.name);
        self.tests.push(counts.then_some(test));
        if self.tests.len() == BATCH {
            self.record_batch()?;
        }
        Ok(())
    }

    fn join_element_parts(&mut self, row: &Row) -> Result<(), Problem> {
        self.name.clear();
        for &column in &self.columns.element {
            if !self.name.is_empty() {
                self.name.push(b':');
            }
            self.name.extend_from_slice(row.cell(column));
        }
        if self.name.contains(&b'\n') {
            return Err(invalid!(
                "the element {} runs over its line: close the quote",
                quoted(&self.name)
            ));
        }
        Ok(())
    }

    /// A row of totals has the number of rows in place of an element, or a sum of counts alone.
    fn is_total(&self, row: &Row) -> bool {
        let has_only_count = self.name.is_empty()
            && self
                .columns
                .status
                .is_some_and(|column| !row.cell(column).is_empty());
        (has_only_count || whole(&self.name) == Some(self.rows))
            && Role::of(row.cell(self.columns.test)) == Role::Total
    }

    /// A column that is set aside must not tell pairs apart.
    fn check_spare_cells(&mut self, row: &Row, test: usize) -> Result<(), Problem> {
        for &column in &self.columns.unknown {
            if self
                .first_row
                .get_or_insert_with(|| row.clone())
                .cell(column)
                != row.cell(column)
            {
                return Err(ambiguous!(
                    "{} may be a part of the element, a count or neither: remove it, or head it \
                     `file`, `line` or `count`",
                    self.top.describe_column(column)
                ));
            }
        }
        if self.columns.same_for_test.is_empty() {
            return Ok(());
        }
        self.test_cells
            .resize(self.test_cells.len().max(test + 1), None);
        let cells = || {
            self.columns
                .same_for_test
                .iter()
                .map(|&column| row.cell(column).to_vec())
                .collect()
        };
        let first_cells = self.test_cells[test].get_or_insert_with(cells);
        for (&column, first) in self.columns.same_for_test.iter().zip(first_cells) {
            if row.cell(column) != first {
                return Err(ambiguous!(
                    "the test {} has two values in {}, so it may be two tests: remove that \
                     column, or make it a part of the tests' or elements' names",
                    quoted(row.cell(self.columns.test)),
                    self.top.describe_column(column)
                ));
            }
        }
        Ok(())
    }

    fn record_batch(&mut self) -> Result<(), Problem> {
        self.collector
            .record_all(&take(&mut self.elements), &take(&mut self.tests))
    }
}
