//! Matrices: a header, then a name and a count for each column in every row.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use forerun_model::Matrix;

use super::collector::Collector;
use crate::error::{ReadError, Result, quoted};
use crate::numbers::{is_above_zero, is_digits, whole};
use crate::table::{Row, Table, is_bit, is_heading, is_total};
use crate::text::Text;

const ELEMENT_CORNERS: [&str; 8] = [
    "element",
    "elements",
    "requirement",
    "requirements",
    "line",
    "statement",
    "branch",
    "fault",
];
const REMARKS: [&str; 6] = [
    "note",
    "notes",
    "comment",
    "comments",
    "description",
    "remarks",
];

/// Which cells of a row mean what.
struct Layout {
    name: usize,
    /// Each column of counts, with its heading.
    counts: Vec<(usize, Vec<u8>)>,
    width: usize,
    first_row: usize,
}

/// With `is_turned`, the rows are elements and the columns tests.
pub fn read(table: Table, is_turned: bool, collector: &mut Collector) -> Result<()> {
    let (path, start) = (table.text.path.clone(), table.start());
    let at_header = |message: String| ReadError::at(&path, table.sample[start].line(), message);
    let layout =
        layout(&table, start, is_turned, collector.options.format.is_some()).map_err(at_header)?;
    let number = |(_, heading): &(usize, Vec<u8>)| {
        if is_turned {
            collector.test(heading).map(|test| test as u32)
        } else {
            collector.element(heading)
        }
    };
    let numbers: Vec<u32> = layout
        .counts
        .iter()
        .map(number)
        .collect::<Result<_, _>>()
        .map_err(at_header)?;

    let mut lines: HashMap<Vec<u8>, u64> = HashMap::new();
    let mut column_sums = vec![0; numbers.len()];
    let mut covered = vec![0; numbers.len() + 1];
    let mut left_out = None;
    table.for_each_row(layout.first_row, |row| {
        row.check_width(layout.width, layout.width)?;
        let name = row.cell(layout.name);
        if is_total(name) && lines.len() > 1 && is_row_of_sums(row, &layout, &column_sums) {
            left_out = Some(row.line());
            return Ok(());
        }
        if let Some(earlier) = lines.insert(name.to_vec(), row.line()) {
            return Err(format!(
                "{} is a duplicate of the name on line {earlier}: give each row its own",
                quoted(name)
            ));
        }
        let mut count = 0;
        for (((column, heading), &number), sum) in
            layout.counts.iter().zip(&numbers).zip(&mut column_sums)
        {
            let cell = &row.cells[*column];
            let Some(is_covered) = is_above_zero(cell) else {
                return Err(format!(
                    "{} in the column {} is not a count: write a number, TRUE, FALSE or nothing",
                    quoted(cell),
                    quoted(heading)
                ));
            };
            covered[count] = number;
            count += usize::from(is_covered);
            *sum += u64::from(is_covered);
        }
        if is_turned {
            let element = collector.element(name)?;
            return covered[..count]
                .iter()
                .try_for_each(|&test| collector.cover(test as usize, &[element]));
        }
        let test = collector.test(name)?;
        collector.cover(test, &covered[..count])
    })?;
    collector.notes.extend(left_out.map(|line| {
        format!(
            "{}: line {line} holds totals, and is not a test",
            path.display()
        )
    }));
    Ok(())
}

/// A sum of counts is at least the number of tests that cover the element, and zero only with it.
fn is_row_of_sums(row: &Row, layout: &Layout, covering: &[u64]) -> bool {
    layout
        .counts
        .iter()
        .zip(covering)
        .all(|((column, _), &tests)| {
            let cell = row.cell(*column);
            cell.is_empty()
                || (is_above_zero(cell) == Some(tests > 0)
                    && whole(cell).is_none_or(|sum| sum >= tests))
        })
}

fn layout(table: &Table, start: usize, is_turned: bool, is_told: bool) -> Result<Layout, String> {
    let top = &table.sample[start];
    let named = top.test_column().filter(|_| !is_turned);
    let corner = top.cell(0);
    if named.is_none() && !is_told && is_heading(corner, &ELEMENT_CORNERS) {
        return Err(format!(
            "the rows are headed {}, so the tests may be the columns: choose with --format `transposed` or `matrix`",
            quoted(corner)
        ));
    }
    if named.is_none()
        && !corner.is_empty()
        && (1..top.width()).all(|column| is_above_zero(top.cell(column)).is_some())
    {
        let ids = (1..top.width()).map(|column| whole(top.cell(column)));
        if top.is_name_and_bits() {
            let counts = (1..top.cells.len())
                .map(|column| (column, column.to_string().into_bytes()))
                .collect();
            return Ok(Layout {
                name: 0,
                counts,
                width: top.cells.len(),
                first_row: start,
            });
        } else if !is_told && !ids.is_sorted_by(|before, after| before.is_some() && before < after)
        {
            return Err(
                "this could be a header or a test: add a header, or head the names `test`".into(),
            );
        }
    }
    let name = named.unwrap_or(0);
    let is_spare = |column: usize| {
        let heading = top.cell(column);
        let is_unused = || {
            column < name
                || table.sample[start..]
                    .iter()
                    .all(|row| row.cell(column).is_empty())
        };
        let is_remark = || {
            is_heading(heading, &REMARKS)
                && table.sample[start + 1..]
                    .iter()
                    .any(|row| is_above_zero(row.cell(column)).is_none())
        };
        column == name
            || (heading.is_empty() && is_unused())
            || is_remark()
            || is_column_of_sums(table, start, name, column)
    };
    let counts: Vec<(usize, Vec<u8>)> = (0..top.width())
        .filter(|&column| !is_spare(column))
        .map(|column| (column, top.cell(column).to_vec()))
        .collect();
    let mut seen = HashSet::new();
    if let Some((_, heading)) = counts.iter().find(|(_, heading)| !seen.insert(heading)) {
        return Err(format!(
            "the heading {} is a duplicate: give each column its own",
            quoted(heading)
        ));
    }
    Ok(Layout {
        name,
        counts,
        width: top.width(),
        first_row: start + 1,
    })
}

fn is_column_of_sums(table: &Table, start: usize, name: usize, column: usize) -> bool {
    let top = &table.sample[start];
    let adds_up = |row: &Row| {
        let others = (0..column)
            .filter(|&other| other != name)
            .map(|other| row.cell(other));
        let count =
            |cell: &[u8]| whole(cell).unwrap_or(u64::from(is_above_zero(cell) == Some(true)));
        others.map(count).fold(0, u64::saturating_add) == count(row.cell(column))
    };
    is_total(top.cell(column))
        && column + 1 == top.width()
        && table.sample[start + 1..].iter().all(adds_up)
}

fn bare_cells(line: &[u8]) -> Vec<&[u8]> {
    match b"\t;,".iter().find(|separator| line.contains(separator)) {
        Some(separator) => line
            .split(|byte| byte == separator)
            .map(<[u8]>::trim_ascii)
            .collect(),
        None => crate::text::words(line).collect(),
    }
}

/// Whether a table has numbers only, with no header and no names.
pub fn is_bare(text: &Text) -> bool {
    let has_blank_corner = text
        .head()
        .first()
        .is_some_and(|byte| b"\t;,".contains(byte));
    let is_bits = text.head_lines().flat_map(bare_cells).all(is_bit);
    is_bits || (!has_blank_corner && text.head_lines().flat_map(bare_cells).all(is_digits))
}

/// Tests are named by their number.
pub fn read_bare(text: Text, is_turned: bool, collector: &mut Collector) -> Result<()> {
    let (mut width, mut row) = (None, 0);
    text.for_each_line(|line| {
        let cells = bare_cells(line);
        if line.trim_ascii().is_empty() {
            return Ok(());
        }
        let width = *width.get_or_insert(cells.len());
        if cells.len() != width {
            return Err(format!(
                "the table has {width} cells a row, and this has {}",
                cells.len()
            ));
        }
        for (column, cell) in cells.into_iter().enumerate() {
            let (test, element) = if is_turned {
                (column, row)
            } else {
                (row, column)
            };
            if test == collector.test_count() {
                collector.next_test()?;
            }
            let is_covered =
                is_above_zero(cell).ok_or_else(|| format!("{} is not a count", quoted(cell)))?;
            collector.record(test, (element + 1).to_string().as_bytes(), is_covered)?;
        }
        row += 1;
        Ok(())
    })
}

/// Writes a matrix as CSV, with tests t1, t2, … and requirements r1, r2, …
pub fn write_matrix(matrix: &Matrix, out: &mut impl Write) -> io::Result<()> {
    write!(out, "test")?;
    (1..=matrix.width()).try_for_each(|requirement| write!(out, ",r{requirement}"))?;
    for (row, test) in matrix.rows().zip(1..) {
        let mut cells = b",0".repeat(matrix.width());
        row.iter()
            .for_each(|&column| cells[2 * column as usize + 1] = b'1');
        write!(out, "\nt{test}")?;
        out.write_all(&cells)?;
    }
    writeln!(out)
}
