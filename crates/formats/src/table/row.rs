//! One row of a table.

use csv::ByteRecord;
use forerun_wording::quoted;

use super::headings::{Role, is_one_of};
use crate::error::{Problem, invalid};
use crate::numbers::is_bit;

#[derive(Clone, Default)]
pub struct Row {
    pub cells: ByteRecord,
    pub(super) last_line: u64,
}

impl Row {
    pub fn line(&self) -> u64 {
        let inner_lines = memchr::memchr_iter(b'\n', self.cells.as_slice()).count();
        self.last_line.saturating_sub(inner_lines as u64).max(1)
    }

    /// The trimmed cell, which is blank past the row's end.
    #[inline]
    pub fn cell(&self, column: usize) -> &[u8] {
        self.cells.get(column).unwrap_or_default().trim_ascii()
    }

    pub fn text(&self, column: usize) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(self.cell(column))
    }

    /// The number of cells up to the last that is not blank.
    pub fn width(&self) -> usize {
        let last = (0..self.cells.len()).rfind(|&column| !self.cell(column).is_empty());
        last.map_or(0, |last| last + 1)
    }

    /// What each cell would say about its column, if this were the header.
    pub fn roles(&self) -> Vec<Role> {
        (0..self.width())
            .map(|column| Role::of(self.cell(column)))
            .collect()
    }

    /// The first column with the earliest of these headings.
    pub fn column(&self, headings: &[&str]) -> Option<usize> {
        headings.iter().find_map(|heading| {
            self.cells
                .iter()
                .position(|cell| is_one_of(cell, &[heading]))
        })
    }

    /// The column that is headed as the tests'. Of `TestNo` and `TestName`, it is the name.
    pub fn test_column(&self) -> Option<usize> {
        let roles = self.roles();
        [Role::Test, Role::Name].into_iter().find_map(|wanted| {
            let columns = (0..roles.len()).filter(|&column| roles[column] == wanted);
            columns
                .min_by_key(|&column| !is_one_of(self.cell(column), &["test", "testname", "name"]))
        })
    }

    /// What a message calls a column of which this is the header.
    pub fn describe_column(&self, column: usize) -> String {
        match self.cell(column) {
            b"" => format!("column {}", column + 1),
            heading => format!("the column {}", quoted(heading)),
        }
    }

    /// The same for each column that is not `used`.
    pub fn describe_other_columns(&self, used: &[usize]) -> impl Iterator<Item = String> {
        let others = (0..self.width()).filter(|column| !used.contains(column));
        others.map(|column| self.describe_column(column))
    }

    /// Whether all but the first cell are zeros, ones or blank, and not all blank.
    pub fn is_name_and_bits(&self) -> bool {
        self.width() > 1 && (1..self.width()).all(|column| is_bit(self.cell(column)))
    }

    /// Whether it is one cell of prose, such as a footnote, in a table whose names have no spaces.
    pub fn is_remark(&self, names_have_spaces: bool) -> bool {
        !names_have_spaces
            && self.cell(1).is_empty()
            && self.width() == 1
            && self.cell(0).contains(&b' ')
    }

    pub fn has_cells_of(&self, other: &Self) -> bool {
        self.cell(0) == other.cell(0)
            && (1..self.width().max(other.width()))
                .all(|column| self.cell(column) == other.cell(column))
    }

    /// Refuses a row that ends before one of the `needed` columns, or goes on past the `header`.
    pub fn check_columns(&self, needed: &[usize], header: &Self) -> Result<(), Problem> {
        let least = needed.iter().max().map_or(0, |last| last + 1);
        self.check_width(least, header.width())
    }

    pub fn check_width(&self, least: usize, most: usize) -> Result<(), Problem> {
        let found = self.cells.len();
        if found < least || (found > most && self.width() > most) {
            return Err(invalid!(
                "the table has {most} cells a row, and this has {found}: mend it, or export the \
                 file again if it is truncated"
            ));
        }
        Ok(())
    }
}
