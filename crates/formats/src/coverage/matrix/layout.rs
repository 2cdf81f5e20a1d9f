//! Whether a matrix has a header and names, and where they are.

use crate::error::{Problem, ambiguous};
use crate::numbers::{are_of_one_series, is_bit, is_count, whole};
use crate::table::{Row, Table};

pub struct Layout {
    pub has_header: bool,
    /// `None` where the rows have no names.
    pub name_column: Option<usize>,
    /// For every column. Without a header, they are the columns' numbers.
    pub headings: Vec<Vec<u8>>,
}

impl Layout {
    /// `is_told` says that the user named the format. A doubtful top row is then a header.
    pub fn of(table: &Table, is_told: bool) -> Result<Self, Problem> {
        let (top, body) = (table.top(), table.body());
        let mut headings: Vec<Vec<u8>> = (0..top.width())
            .map(|column| top.cell(column).into())
            .collect();
        let (has_header, name_column) = if lacks_corner(top, body) {
            headings.insert(0, Vec::new());
            (true, Some(0))
        } else if let Some(column) = name_column(top, body) {
            (true, Some(column))
        } else if is_data(top, body, is_told)? {
            headings = Vec::from_iter((0..top.cells.len()).map(|column| column.to_string().into()));
            (false, Some(0))
        } else {
            (true, (!lacks_names(top, body)).then_some(0))
        };
        Ok(Self {
            has_header,
            name_column,
            headings,
        })
    }
}

/// R writes no heading above the rows' names.
fn lacks_corner(top: &Row, body: &[Row]) -> bool {
    let is_one_longer = |row: &Row| row.width() == top.cells.len() + 1;
    !body.is_empty()
        && body.iter().all(is_one_longer)
        && top.test_column().is_none()
        && !is_count(top.cell(1))
}

/// The column that is headed as the tests'. An element may be called `name` too.
fn name_column(top: &Row, body: &[Row]) -> Option<usize> {
    let holds_names =
        |column: usize| column == 0 || !body.iter().all(|row| is_count(row.cell(column)));
    let has_names_first =
        || !top.cell(0).is_empty() && body.iter().any(|row| !is_count(row.cell(0)));
    top.test_column()
        .filter(|&column| holds_names(column) || !has_names_first())
}

/// Whether the top row is a test like the others.
fn is_data(top: &Row, body: &[Row], is_told: bool) -> Result<bool, Problem> {
    let corner = top.cell(0);
    if corner.is_empty() || !(1..top.width()).all(|column| is_count(top.cell(column))) {
        return Ok(false);
    }
    let is_named_like_next = body
        .first()
        .is_some_and(|next| are_of_one_series(corner, next.cell(0)));
    if top.is_name_and_bits() || top.width() == 1 || is_named_like_next {
        return Ok(true);
    }
    let ids: Option<Vec<u64>> = (1..top.width())
        .map(|column| whole(top.cell(column)))
        .collect();
    let are_ids = ids.is_some_and(|ids| ids.is_sorted_by(|before, after| before < after));
    if is_told
        || (are_ids
            && body
                .iter()
                .all(|row| row.width() == 1 || row.is_name_and_bits()))
    {
        return Ok(false);
    }
    Err(ambiguous!(
        "this could be a header or a test: add a header, or head the names `test`"
    ))
}

/// Whether the first column holds counts like the others.
fn lacks_names(top: &Row, body: &[Row]) -> bool {
    let all_are = |fits: fn(&[u8]) -> bool| body.iter().all(|row| fits(row.cell(0)));
    !top.cell(0).is_empty()
        && !body.is_empty()
        && (all_are(is_bit) || (all_are(is_count) && are_of_one_series(top.cell(0), top.cell(1))))
}
