//! Matrices, amounts and names between Rust and numpy.

use std::sync::Arc;

use forerun_model::{Matrix, limits};
use forerun_wording::counted;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::errors::bad_input;

/// The parts of a CSR matrix of ones: where each row starts, the rows' columns, and the width.
pub type RowsIn<'py> = (
    PyReadonlyArray1<'py, i64>,
    PyReadonlyArray1<'py, i32>,
    usize,
);
/// The same, on the way to Python.
pub type RowsOut<'py> = (
    Bound<'py, PyArray1<usize>>,
    Bound<'py, PyArray1<u32>>,
    usize,
);

/// numpy takes over the matrix's memory, so nothing is copied.
pub fn rows_out(py: Python<'_>, matrix: Matrix) -> RowsOut<'_> {
    let width = matrix.width();
    let (starts, columns) = matrix.into_parts();
    (starts.into_pyarray(py), columns.into_pyarray(py), width)
}

/// The matrix of the argument that is called `what`, which must have a row for each test.
pub fn rows_in(what: &str, (starts, columns, width): RowsIn, tests: usize) -> PyResult<Matrix> {
    let (starts, columns) = (starts.as_slice()?, columns.as_slice()?);
    let rows = starts.len().saturating_sub(1);
    if rows != tests {
        return Err(bad_input(format!(
            "`{what}` has {} for {}: give it a row for each test",
            counted(rows, "row"),
            counted(tests, "test")
        )));
    }
    limits::ELEMENTS.check(width).map_err(bad_input)?;
    limits::POINTS.check(columns.len()).map_err(bad_input)?;
    let damaged = || {
        bad_input(format!(
            "`{what}` is no sound CSR matrix: an index is outside it"
        ))
    };
    let mut matrix = Matrix::new(width);
    matrix.reserve(columns.len());
    for ends in starts.windows(2) {
        let row = columns
            .get(ends[0] as usize..ends[1] as usize)
            .ok_or_else(damaged)?;
        let row = row.iter().map(|&column| column as u32);
        // A fold checks many columns at once, where `any` would stop and look at each.
        if row.clone().fold(false, |is_outside, column| {
            is_outside | (column >= width as u32)
        }) {
            return Err(damaged());
        }
        matrix.push(row);
    }
    Ok(matrix)
}

/// The costs or severities in the argument `what`, which must have one for each of `count` things.
pub fn amounts_in(
    what: &str,
    amounts: PyReadonlyArray1<f64>,
    thing: &str,
    count: usize,
) -> PyResult<Vec<f64>> {
    let amounts = amounts.as_slice()?;
    if amounts.len() != count {
        return Err(bad_input(format!(
            "`{what}` has {} for {}: give one for each {thing}",
            counted(amounts.len(), "value"),
            counted(count, thing)
        )));
    }
    for (position, amount) in amounts.iter().enumerate() {
        if !(0.0..=f64::MAX).contains(amount) {
            return Err(bad_input(format!(
                "`{what}[{position}]` is {amount}: each must be a finite number, and not below 0"
            )));
        }
    }
    if count > 0 && amounts.iter().all(|&amount| amount == 0.0) {
        return Err(bad_input(format!(
            "`{what}` are all 0, which tells no {thing} from another: leave them out"
        )));
    }
    Ok(amounts.into())
}

/// Names that become Python strings only if they are asked for.
#[pyclass(frozen)]
pub struct Names(pub Arc<[String]>);

#[pymethods]
impl Names {
    fn to_list(&self) -> &[String] {
        &self.0
    }
}
