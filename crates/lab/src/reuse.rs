//! Copies stored rows into a journal.

use std::collections::HashMap;

use forerun_store::plan::RowId;
use forerun_store::record::Record;
use forerun_store::{Journal, StoreError, Stored};

/// How many rows go into the journal in one write.
const BATCH: usize = 256;

/// Stored rows, and where they belong in another plan.
pub struct StoredRows<'a> {
    pub stored: &'a Stored,
    /// For each of the stored series, the first row of the same series in the other plan.
    pub series: Vec<Option<RowId>>,
    pub with_orders: bool,
}

impl<'a> StoredRows<'a> {
    /// The series whose fingerprints are among those of the journal's plan.
    pub fn matching(
        stored: &'a Stored,
        journal: &Journal,
        fingerprints: &[String],
        with_orders: bool,
    ) -> Self {
        let wanted: HashMap<&String, RowId> =
            fingerprints.iter().zip(journal.plan().series()).collect();
        let series = stored
            .manifest
            .provenance
            .fingerprints
            .iter()
            .map(|fingerprint| wanted.get(fingerprint).copied());
        Self {
            stored,
            series: series.collect(),
            with_orders,
        }
    }

    /// Shows `visit` each row that the journal's plan has and the journal lacks.
    pub fn for_each_lacking(
        &self,
        journal: &Journal,
        mut visit: impl FnMut(RowId, Record) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        let plan = self.stored.plan();
        self.stored.for_each_row(self.with_orders, |row, record| {
            let number = plan.design.cells[row.cell].suite_number(row.suite);
            let first = self.series.get(plan.series_of(row)).copied().flatten();
            let there =
                first.and_then(|first| journal.plan().locate(first, number, row.repetition));
            there
                .filter(|&there| !journal.has(there))
                .map_or(Ok(()), |there| visit(there, record))
        })
    }

    pub fn copy(
        &self,
        journal: &Journal,
        is_usable: impl Fn(RowId, &Record) -> bool,
    ) -> Result<(), StoreError> {
        let mut batch = Vec::new();
        self.for_each_lacking(journal, |row, record| {
            if is_usable(row, &record) {
                batch.push((row, record));
            }
            if batch.len() == BATCH {
                journal.append(&std::mem::take(&mut batch))?;
            }
            Ok(())
        })?;
        journal.append(&batch)
    }
}
