//! The stored CSV files, read and grouped by polars.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use forerun_store::{StoreError, rows};
use polars::prelude::*;

type Result<T> = std::result::Result<T, StoreError>;

pub struct Frame {
    path: PathBuf,
    frame: DataFrame,
}

/// The values of some key columns, and the positions of the rows that have them.
pub type Group = (Vec<String>, Vec<usize>);

impl Frame {
    /// Reads a file that must have exactly these `columns`, of which `numeric` hold numbers.
    pub fn read(path: PathBuf, columns: &[&str], numeric: &[&str]) -> Result<Self> {
        let io = |cause| StoreError::Io {
            path: path.clone(),
            cause,
        };
        let mut file = File::open(&path).map_err(io)?;
        let mut header = Vec::new();
        BufReader::new(&file)
            .read_until(b'\n', &mut header)
            .and_then(|_| file.rewind())
            .map_err(io)?;
        let expected = rows::csv([columns]);
        if String::from_utf8_lossy(&header)
            .trim_start_matches('\u{FEFF}')
            .trim_end()
            != expected.trim_end()
        {
            return Err(damaged(
                &path,
                format!("its header is not `{}`", expected.trim_end()),
            ));
        }
        let kind = |name: &str| {
            if numeric.contains(&name) {
                DataType::Float64
            } else {
                DataType::String
            }
        };
        let schema: Schema = columns
            .iter()
            .map(|&name| Field::new(name.into(), kind(name)))
            .collect();
        let options = CsvReadOptions::default()
            .with_schema(Some(Arc::new(schema)))
            .with_rechunk(true);
        let frame = options
            .into_reader_with_file_handle(file)
            .finish()
            .map_err(|error| damaged(&path, error))?;
        Ok(Self { path, frame })
    }

    pub fn height(&self) -> usize {
        self.frame.height()
    }

    pub fn damaged(&self, cause: impl Display) -> StoreError {
        damaged(&self.path, cause)
    }

    pub fn numbers(&self, column: &str) -> Result<Vec<Option<f64>>> {
        let values = self
            .frame
            .column(column)
            .and_then(|values| values.f64())
            .map_err(|error| self.damaged(error))?;
        Ok(values
            .iter()
            .map(|value| value.filter(|value| value.is_finite()))
            .collect())
    }

    /// The groups in order of their first rows.
    pub fn groups(&self, keys: &[&str]) -> Result<Vec<Group>> {
        let grouped = || -> PolarsResult<Vec<Group>> {
            let columns: Vec<&StringChunked> = keys
                .iter()
                .map(|key| self.frame.column(key)?.str())
                .collect::<PolarsResult<_>>()?;
            let group = |members: GroupsIndicator| {
                let first = members.first() as usize;
                let names = columns
                    .iter()
                    .map(|column| rows::name(column.get(first).unwrap_or_default()).to_owned());
                let positions = match members {
                    GroupsIndicator::Idx((_, positions)) => {
                        positions.iter().map(|&row| row as usize).collect()
                    }
                    GroupsIndicator::Slice([_, length]) => {
                        (first..first + length as usize).collect()
                    }
                };
                (names.collect(), positions)
            };
            Ok(self
                .frame
                .group_by_stable(keys.iter().copied())?
                .get_groups()
                .iter()
                .map(group)
                .collect())
        };
        if self.height() == 0 {
            Ok(Vec::new())
        } else {
            grouped().map_err(|error| self.damaged(error))
        }
    }
}

fn damaged(path: &Path, cause: impl Display) -> StoreError {
    let cause = cause.to_string();
    let cause = cause.lines().next().unwrap_or_default();
    StoreError::refused(
        path,
        format!("is not as forerun wrote it ({cause}): restore it, or run the experiment again"),
    )
}
