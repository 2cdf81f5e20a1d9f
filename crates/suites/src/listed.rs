//! Suites that a user lists, one a line.

use std::collections::{HashMap, HashSet};

use forerun_model::Test;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ListError {
    #[error("line {line}: the subject has no test `{name}`")]
    Unknown { line: usize, name: String },
    #[error("line {line}: `{name}` is in the suite twice")]
    Repeated { line: usize, name: String },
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
        let mut seen = HashSet::new();
        let members =
            readings
                .iter()
                .max_by_key(fit)
                .into_iter()
                .flatten()
                .map(|&name| match known.get(name) {
                    None => Err(ListError::Unknown {
                        line,
                        name: name.to_owned(),
                    }),
                    Some(&test) if !seen.insert(test) => Err(ListError::Repeated {
                        line,
                        name: name.to_owned(),
                    }),
                    Some(&test) => Ok(test),
                });
        suites.push(members.collect::<Result<_, _>>()?);
    }
    if suites.is_empty() {
        Err(ListError::Empty)
    } else {
        Ok(suites)
    }
}
