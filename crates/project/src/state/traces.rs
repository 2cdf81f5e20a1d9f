//! What each measured test depends on, and the state of those inputs when it was measured.

use foldhash::fast::RandomState;
use forerun_model::{Alone, Input, Setup};
use forerun_outline::Outline;
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use super::numbers::Numbers;

/// All traces refer to one version of the project. A later measurement moves them to its own
/// version, and marks those that the difference has reached.
#[derive(Default, Serialize, Deserialize)]
pub struct Traces {
    /// Each file of the project, and each other file that a test has used.
    pub files: IndexMap<String, FileVersion, RandomState>,
    /// Each input, with its digest if it is no file.
    pub inputs: IndexSet<(Input, u64), RandomState>,
    /// By the names of tests, and of files for what their tests share.
    pub by_name: IndexMap<String, Trace, RandomState>,
    /// For the last few commands, the files of tests that each finds in this version.
    pub listings: Vec<(Setup, Vec<String>)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FileVersion {
    pub digest: u64,
    /// That of a file that tests load, if it has one.
    pub outline: Option<Outline>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Trace {
    /// When it was measured.
    pub time: u64,
    pub setup: Setup,
    /// Positions among the inputs.
    pub uses: Numbers,
    pub alone: Alone,
    /// For a file of several tests, their ids.
    pub tests: Vec<String>,
    /// A hash of the file that it is in, if its name tells that.
    pub own_code: Option<u32>,
    /// Whether it must be measured again, whatever changes next.
    pub is_stale: bool,
}

impl Traces {
    pub fn outline(&self, path: &str) -> Option<&Outline> {
        self.files.get(path)?.outline.as_ref()
    }

    /// The position of an input that is a file or a part of one.
    pub fn position(&self, input: Input) -> Option<u32> {
        Some(self.inputs.get_index_of(&(input, 0))? as u32)
    }
}
