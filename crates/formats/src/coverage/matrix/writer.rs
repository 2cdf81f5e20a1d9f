//! A matrix as CSV.

use std::io::{self, Write};

use forerun_model::Matrix;

/// Writes a matrix as CSV, with tests t1, t2, … and requirements r1, r2, …
pub fn write_matrix(matrix: &Matrix, out: &mut impl Write) -> io::Result<()> {
    write!(out, "test")?;
    for requirement in 1..=matrix.width() {
        write!(out, ",r{requirement}")?;
    }
    for (row, test) in matrix.rows().zip(1..) {
        let mut cells = b",0".repeat(matrix.width());
        for &column in row {
            cells[2 * column as usize + 1] = b'1';
        }
        write!(out, "\nt{test}")?;
        out.write_all(&cells)?;
    }
    writeln!(out)
}
