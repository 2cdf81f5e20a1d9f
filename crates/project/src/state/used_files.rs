//! The changed files that tests load or read, as further elements of their coverage.

use std::collections::HashMap;

use forerun_model::{Change, Hunk, SourceMap};

use super::coverage::{StoredCoverage, UsedFile};
use super::snapshot::Followed;

impl StoredCoverage {
    /// Gives each changed file one more element, which all tests hold that load or read the file.
    /// In a module it is on the line nearest to the change that runs at import, and in any other
    /// file on the change itself.
    pub fn used_files(
        &self,
        change: &mut Change,
        followed: &Followed,
        sources: &mut SourceMap,
    ) -> Vec<UsedFile> {
        let paths = change.files.iter().map(|file| file.path.clone());
        let positions: HashMap<String, usize> = paths.zip(0..).collect();
        let (in_tests, at_import) = (self.covered_lines(), self.marked(self.at_import.iter()));
        let mut used_files = Vec::new();
        for (file, lines) in self.ranges().enumerate() {
            let today = followed.files[file].as_ref();
            let path = today.map_or(&self.files[file].0, |today| &today.path);
            let Some(changed) = positions.get(path).map(|&at| &mut change.files[at]) else {
                continue;
            };
            let imported = today
                .iter()
                .flat_map(|today| &today.lines)
                .zip(&at_import[lines.clone()]);
            let nearest = imported
                .filter(|(_, at_import)| **at_import)
                .map(|(line, _)| u64::from(line.index) + 1)
                .min_by_key(|&line| changed.distance(line));
            let line = match nearest {
                Some(line) => line,
                None if today.is_some() && in_tests[lines].contains(&true) => continue,
                None => {
                    // git gives no lines for a binary file.
                    changed
                        .hunks
                        .extend(changed.hunks.is_empty().then_some(FIRST_LINE));
                    changed.hunks[0].line
                }
            };
            let element = (in_tests.len() + used_files.len()) as u32;
            sources.add(path, line, element);
            used_files.push(UsedFile { file, element });
        }
        used_files
    }
}

const FIRST_LINE: Hunk = Hunk {
    line: 1,
    removed: 1,
    added: 1,
};
