//! The files of `.forerun/` that hold data.

use std::path::Path;

use serde::{Serialize, de::DeserializeOwned};

use super::coverage::{MeasuredTest, StoredCoverage};
use super::format_1::{Builds, Coverage};
use super::memory::Memory;
use super::traces::Traces;

pub trait StateFile: Default + Serialize + DeserializeOwned {
    const FILE: &str;

    /// `None` if the old file is damaged. `root` is the project's folder.
    fn from_format_1(bytes: &[u8], root: &Path) -> Option<Self>;

    /// Whether every index in it has something to point at.
    fn is_sound(&self) -> bool;
}

impl StateFile for Memory {
    const FILE: &str = "builds";

    fn from_format_1(bytes: &[u8], root: &Path) -> Option<Self> {
        Builds::into_memory(postcard::from_bytes(bytes).ok()?, root)
    }

    fn is_sound(&self) -> bool {
        let mut results = self.builds.iter().flat_map(|build| &build.results);
        results.all(|result| (result.test as usize) < self.tests().len())
    }
}

impl StateFile for StoredCoverage {
    const FILE: &str = "coverage";

    fn from_format_1(bytes: &[u8], root: &Path) -> Option<Self> {
        Coverage::into_measured(postcard::from_bytes(bytes).ok()?, root)
    }

    fn is_sound(&self) -> bool {
        let (lines, files) = (self.width(), self.files.len());
        let is_sound =
            |entry: &MeasuredTest| entry.lines.are_below(lines) && entry.files.are_below(files);
        self.at_import.are_below(lines) && self.entries.iter().all(is_sound)
    }
}

impl StateFile for Traces {
    const FILE: &str = "traces";

    fn from_format_1(_: &[u8], _: &Path) -> Option<Self> {
        None
    }

    fn is_sound(&self) -> bool {
        let mut traces = self.by_name.values();
        traces.all(|trace| trace.uses.are_below(self.inputs.len()))
    }
}
