//! All cells of a matrix, held until it is known which rows and columns are data.

use forerun_model::limits;

use super::layout::Layout;
use crate::error::{Problem, Result};
use crate::numbers::Count;
use crate::table::{Row, Table};

/// A cell whose count is above zero.
#[derive(Clone, Copy)]
pub struct Cell {
    pub column: u32,
    /// `FRACTION` for one that is not whole.
    pub count: u32,
}

/// Cells of zero are not kept, so the count 0 can stand for a fraction.
pub const FRACTION: u32 = 0;

/// A row or a column.
#[derive(Default)]
pub struct Line {
    pub name: Vec<u8>,
    pub is_set_aside: bool,
}

/// What kinds of cell a column has.
#[derive(Clone, Default)]
pub struct Content {
    pub numbers: u32,
    /// TRUE and FALSE.
    pub words: u32,
    pub texts: u32,
    /// The first cell that is no count, with its row.
    pub first_text: Option<(usize, Vec<u8>)>,
}

pub struct Grid {
    pub rows: Vec<Line>,
    pub columns: Vec<Line>,
    /// For each row, its line in the file.
    pub line_numbers: Vec<u64>,
    pub contents: Vec<Content>,
    /// Describes each row or column that was left out.
    pub set_aside: Vec<String>,
    cells: Vec<Cell>,
    starts: Vec<usize>,
    /// The rows that are a name and plain 0s and 1s, which `contents` counts at the end.
    plain_rows: u32,
}

impl Grid {
    pub fn read(table: Table, layout: &Layout) -> Result<Self> {
        let column = |(index, heading): (usize, &Vec<u8>)| Line {
            name: heading.clone(),
            is_set_aside: Some(index) == layout.name_column,
        };
        let mut grid = Self {
            rows: Vec::new(),
            columns: layout.headings.iter().enumerate().map(column).collect(),
            line_numbers: Vec::new(),
            contents: vec![Content::default(); layout.headings.len()],
            set_aside: Vec::new(),
            cells: Vec::new(),
            starts: vec![0],
            plain_rows: 0,
        };
        grid.set_aside =
            table.for_each_row(layout.has_header, |row| grid.add(row, layout.name_column))?;
        for content in grid.contents.iter_mut().skip(1) {
            content.numbers += grid.plain_rows;
        }
        Ok(grid)
    }

    fn add(&mut self, row: &Row, name_column: Option<usize>) -> Result<(), Problem> {
        row.check_width(self.columns.len(), self.columns.len())?;
        if name_column != Some(0) || !self.add_plain_bits(row) {
            self.add_counts(row, name_column);
        }
        let name = match name_column {
            Some(column) => row.cell(column).into(),
            None => (self.rows.len() + 1).to_string().into(),
        };
        self.rows.push(Line {
            name,
            is_set_aside: false,
        });
        self.line_numbers.push(row.line());
        self.starts.push(self.cells.len());
        limits::ELEMENTS.check(self.rows.len())?;
        Ok(limits::POINTS.check(self.cells.len())?)
    }

    /// Reads the usual row without a branch for each cell. Returns `false` for any other row.
    fn add_plain_bits(&mut self, row: &Row) -> bool {
        let bits = &row.cells.as_slice()[row.cells[0].len()..];
        let is_plain = bits.len() + 1 == self.columns.len()
            && bits
                .iter()
                .fold(true, |is_plain, bit| is_plain & (bit | 1 == b'1'))
            && row.cells.iter().skip(1).all(|cell| cell.len() == 1);
        if !is_plain {
            return false;
        }
        let mut end = self.cells.len();
        self.cells.resize(
            end + bits.len(),
            Cell {
                column: 0,
                count: 1,
            },
        );
        for (bit, column) in bits.iter().zip(1..) {
            self.cells[end].column = column;
            end += usize::from(bit & 1);
        }
        self.cells.truncate(end);
        self.plain_rows += 1;
        true
    }

    fn add_counts(&mut self, row: &Row, name_column: Option<usize>) {
        for (column, (text, content)) in row.cells.iter().zip(&mut self.contents).enumerate() {
            if Some(column) == name_column {
                continue;
            }
            let count = match Count::read(text) {
                Some(Count::Whole(count)) => {
                    content.numbers += 1;
                    count
                }
                Some(Count::Word(is_true)) => {
                    content.words += 1;
                    is_true.into()
                }
                Some(Count::Fraction) => {
                    content.numbers += 1;
                    self.cells.push(Cell {
                        column: column as u32,
                        count: FRACTION,
                    });
                    continue;
                }
                Some(Count::Blank) => continue,
                None => {
                    content.texts += 1;
                    content
                        .first_text
                        .get_or_insert_with(|| (self.rows.len(), text.into()));
                    continue;
                }
            };
            if count > 0 {
                self.cells.push(Cell {
                    column: column as u32,
                    count,
                });
            }
        }
    }

    /// The row's cells that are above zero, in the columns that are not set aside.
    pub fn cells(&self, row: usize) -> impl Iterator<Item = Cell> {
        let cells = self.cells[self.starts[row]..self.starts[row + 1]]
            .iter()
            .copied();
        cells.filter(|cell| !self.columns[cell.column as usize].is_set_aside)
    }

    /// Whether any cell holds something else than 0 or 1.
    pub fn has_counts(&self) -> bool {
        self.cells.iter().any(|cell| cell.count != 1)
    }
}

/// The positions of the lines that are not set aside.
pub fn kept(lines: &[Line]) -> impl DoubleEndedIterator<Item = usize> + Clone {
    (0..lines.len()).filter(|&at| !lines[at].is_set_aside)
}
