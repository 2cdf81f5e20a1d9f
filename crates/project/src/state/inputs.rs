//! Which measured tests a change reaches: through their lines, their imports or the files they read.

use std::collections::HashMap;

use forerun_model::{Change, Hunk, SourceMap};

use super::footprints::{Footprints, UsedFile};
use super::snapshot::{Followed, FollowedFile};

impl Footprints {
    /// For each entry, whether something that it used has changed since it was measured.
    pub fn are_stale(&self, followed: &Followed) -> Vec<bool> {
        let (in_tests, at_import) = (self.covered_lines(), self.marked(self.at_import.iter()));
        let mut is_line_changed = Vec::with_capacity(in_tests.len());
        let mut reaches_all_users = Vec::new();
        for (lines, file) in self.ranges().zip(&followed.files) {
            let Some(file) = file else {
                is_line_changed.extend(lines.map(|_| true));
                reaches_all_users.push(true);
                continue;
            };
            let (in_tests, at_import) = (&in_tests[lines.clone()], &at_import[lines]);
            let is_changed = changed_lines(file, in_tests);
            // Nothing is known of the lines of a data file, so each of them counts.
            let has_no_code = !in_tests.contains(&true) && !at_import.contains(&true);
            let mut lines = is_changed.iter().zip(at_import);
            reaches_all_users.push(
                lines.any(|(&is_changed, &at_import)| is_changed && (at_import || has_no_code)),
            );
            is_line_changed.extend(is_changed);
        }
        let mut are_stale = Vec::new();
        for entry in &self.entries {
            let ran_change = entry.lines.iter().any(|it| is_line_changed[it as usize]);
            let loaded_change = entry.files.iter().any(|it| reaches_all_users[it as usize]);
            are_stale.push(entry.is_stale || ran_change || loaded_change);
        }
        are_stale
    }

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

/// The measured lines that were edited or removed, and those beside an insertion. Beside a line
/// that tests run, the insertion is inside a function, and so its other neighbour is not changed.
fn changed_lines(file: &FollowedFile, in_tests: &[bool]) -> Vec<bool> {
    let mut is_changed = Vec::from_iter(file.lines.iter().map(|line| !line.is_unchanged));
    for position in (0..=file.lines.len()).filter(|&at| file.has_insertion_before(at)) {
        let neighbours = position.saturating_sub(1)..(position + 1).min(file.lines.len());
        let is_in_function = in_tests[neighbours.clone()].contains(&true);
        for line in neighbours {
            is_changed[line] |= in_tests[line] || !is_in_function;
        }
    }
    is_changed
}

#[cfg(test)]
mod tests {
    use forerun_model::Footprint;

    use super::*;

    const MODULE: &str = "MOST = 5\ndef f():\n    return 1\ndef g():\n    return 2\n";

    /// Whether the tests of `f`, of `g` and of the data are stale once `file` has this text.
    fn stale_after(file: &str, text: &str) -> Vec<bool> {
        let root = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| std::fs::write(root.path().join(name), text).unwrap();
        write("m.py", MODULE);
        write("data.txt", "one\n");
        let footprint = |name: &str, lines: &[u32], file: &str| Footprint {
            name: name.into(),
            lines: [("m.py".into(), lines.into())].into(),
            files: vec![file.into()],
            ..Footprint::default()
        };
        let footprints = vec![
            footprint("", &[1, 2, 4], "m.py"),
            footprint("f", &[3], "m.py"),
            footprint("g", &[5], "m.py"),
            footprint("data", &[], "data.txt"),
        ];
        let measured = Footprints::of(footprints, root.path(), 0);
        write(file, text);
        let follow = |it: &Footprints| Followed::of(&it.files, root.path(), Vec::new);
        let followed = follow(&measured);
        let are_stale = measured.are_stale(&followed);
        let renumbered = Footprints::merged(vec![(measured, followed)], |_| true);
        assert_eq!(renumbered.are_stale(&follow(&renumbered)), are_stale);
        are_stale
    }

    #[test]
    fn a_change_reaches_the_tests_that_ran_loaded_or_read_it() {
        let edited = |old, new| stale_after("m.py", &MODULE.replace(old, new));
        assert_eq!(edited("1", "1"), [false, false, false]);
        assert_eq!(edited("2", "22"), [false, true, false]);
        assert_eq!(edited("f():\n", "f():\n    log()\n"), [true, false, false]);
        assert_eq!(edited("5", "6"), [true, true, false]);
        assert_eq!(edited("MOST", "import os\nMOST"), [true, true, false]);
        assert_eq!(stale_after("data.txt", "one\ntwo\n"), [false, false, true]);
    }
}
