//! The lines that each of CTest's tests runs, from gcov.

use std::fs;
use std::path::Path;
use std::process::Command;

use forerun_model::Footprint;
use rayon::prelude::*;

use super::listing::ListedTest;
use super::scratch::literal;
use crate::error::Obstacle;
use crate::process::answer;
use crate::reports::{files_below, footprint, modified};

/// CMake code that makes each test write its counts into a folder of its own below `folder`.
pub fn properties(tests: &[&ListedTest], folder: &Path) -> String {
    let mut code = String::new();
    for (position, test) in tests.iter().enumerate() {
        let counts = format!(
            "GCOV_PREFIX=set:{}",
            folder.join(position.to_string()).display()
        );
        let own = test.values("ENVIRONMENT_MODIFICATION");
        let changes = Vec::from_iter(own.chain([&counts, "GCOV_PREFIX_STRIP=set:0"])).join(";");
        code += &format!(
            "set_tests_properties({} PROPERTIES ENVIRONMENT_MODIFICATION {})\n",
            literal(&test.name),
            literal(&changes)
        );
    }
    code
}

pub fn footprints(
    tests: &[&ListedTest],
    folder: &Path,
    prefix: &str,
) -> Result<Vec<Footprint>, Obstacle> {
    let of_test = |(position, test): (usize, &&ListedTest)| {
        let name = format!("{prefix}{}", test.name);
        test_footprint(name, &folder.join(position.to_string())).transpose()
    };
    tests.par_iter().enumerate().filter_map(of_test).collect()
}

fn test_footprint(name: String, folder: &Path) -> Result<Option<Footprint>, Obstacle> {
    let counts = files_below(folder, "gcda");
    if counts.is_empty() {
        return Ok(None);
    }
    // gcov looks for the compiler's notes beside the counts, so they are copied there from the build.
    let mut built = None;
    for notes in counts.iter().map(|counts| counts.with_extension("gcno")) {
        let in_build = Path::new("/").join(notes.strip_prefix(folder).unwrap_or(&notes));
        built = built.max(modified(&in_build));
        fs::copy(in_build, &notes)?;
    }
    let mut gcov = Command::new(std::env::var_os("GCOV").unwrap_or("gcov".into()));
    gcov.args(["--json-format", "--stdout"])
        .args(counts)
        .current_dir(folder);
    let file = folder.join("test.gcov.json");
    fs::write(&file, answer(&mut gcov)?)?;
    let footprint = footprint(name, file);
    fs::remove_dir_all(folder)?;
    let footprint = footprint?;
    // CTest builds nothing, so the program may be older than its source.
    match footprint
        .lines
        .keys()
        .find(|file| modified(file.as_ref()) > built)
    {
        Some(newer) => Err(Obstacle::Outdated(newer.clone())),
        None => Ok(Some(footprint)),
    }
}
