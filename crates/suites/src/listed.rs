//! Suites that a user lists, one a line.

use std::collections::{HashMap, HashSet};

use forerun_model::Test;

/// A mistake in a list of suites.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ListError {
    /// A line, from 1, has a name that is no test's.
    #[error("line {0}: the subject has no test `{1}`")]
    Unknown(usize, String),
    /// A line has a name twice.
    #[error("line {0}: `{1}` is in the suite twice")]
    Repeated(usize, String),
    /// No line has a name.
    #[error("it lists no suite: write a suite a line, as test names between spaces")]
    Empty,
}

/// Each line's tests. Spaces, commas, semicolons or tabs stand between the names, which may
/// themselves hold the separators that the line does not use.
pub fn listed(text: &str, pool: &[String]) -> Result<Vec<Vec<Test>>, ListError> {
    let known: HashMap<&str, Test> = pool.iter().map(String::as_str).zip(0..).collect();
    let mut suites = Vec::new();
    for (text, line) in text.lines().flat_map(|line| line.split('\r')).zip(1..) {
        let readings = ['\t', ';', ',', ' '].map(|separator| {
            text.split(separator)
                .map(str::trim)
                .filter(|name| !name.is_empty())
                .collect::<Vec<_>>()
        });
        if readings.iter().any(Vec::is_empty) {
            continue;
        }
        let fit = |names: &&Vec<&str>| {
            let found = names
                .iter()
                .filter(|name| known.contains_key(*name))
                .count();
            (found == names.len(), found)
        };
        let (mut members, mut seen) = (Vec::new(), HashSet::new());
        for &name in readings.iter().max_by_key(fit).into_iter().flatten() {
            let &test = known
                .get(name)
                .ok_or_else(|| ListError::Unknown(line, name.to_owned()))?;
            if !seen.insert(test) {
                return Err(ListError::Repeated(line, name.to_owned()));
            }
            members.push(test);
        }
        suites.push(members);
    }
    if suites.is_empty() {
        Err(ListError::Empty)
    } else {
        Ok(suites)
    }
}
