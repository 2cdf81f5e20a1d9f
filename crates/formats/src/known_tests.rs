//! Joins the tests of one file to those that the coverage has named.

use std::collections::HashSet;
use std::path::Path;

use forerun_wording::{counted, quoted, some_of};

use crate::error::{InFile, Problem, Result, ambiguous, mismatch};
use crate::log::Log;
use crate::numbers::{stem_and_number, whole};
use crate::spelling::respell;

/// The tests that are known so far.
#[derive(Clone, Copy)]
pub struct KnownTests<'a> {
    pub tests: &'a [String],
    /// Whether their file has no names, so that they are called 1, 2, 3 and so on.
    pub are_numbered: bool,
}

impl KnownTests<'_> {
    /// Changes `names` to the known tests that they stand for. A name that stands for none stays.
    pub fn rename(
        self,
        names: &mut [String],
        are_numbered: bool,
        path: &Path,
        log: &mut Log,
    ) -> Result<()> {
        if self.tests.is_empty() {
            return Ok(());
        }
        self.check_first_number(names).in_file(path)?;
        let unknown = self.unknown(names).len();
        let are_numerals = names.iter().all(|name| whole(name.as_bytes()).is_some());
        let goes_by_position = are_numbered
            || (self.are_numbered && (unknown == names.len() || (unknown > 0 && are_numerals)));
        if goes_by_position {
            self.check_positions(names).in_file(path)?;
            if names != self.tests {
                let (first, test) = (quoted(&names[0]), quoted(&self.tests[0]));
                log.note(
                    path,
                    format!("joined by position, so its {first} is the test {test}"),
                );
            }
            names.clone_from_slice(self.tests);
            return Ok(());
        }
        if let respelled @ 1.. = respell(names, self.tests) {
            let tests = counted(respelled, "test");
            log.note(
                path,
                format!("names {tests} in another letter case or punctuation"),
            );
        }
        if self.unknown(names).len() == names.len() {
            return Err(self.no_match(&names[0]).of(path));
        }
        Ok(())
    }

    /// The names that are no known test's.
    pub fn unknown(self, names: &[String]) -> Vec<&String> {
        let known: HashSet<&String> = self.tests.iter().collect();
        names.iter().filter(|name| !known.contains(name)).collect()
    }

    pub fn no_match(self, example: &str) -> Problem {
        mismatch!(
            "matches no test: it has names like {}, and the coverage has names like {}; use a \
             file from the same suite, with the same test names",
            quoted(example),
            quoted(&self.tests[0])
        )
    }

    /// Refuses `t0, t1, …` against `t1, t2, …`, where most names match and all are off by one.
    fn check_first_number(self, names: &[String]) -> Result<(), Problem> {
        let (Some(own), Some(known)) = (series(names), series(self.tests)) else {
            return Ok(());
        };
        let (own_least, known_least) = (own.numbers.iter().min(), known.numbers.iter().min());
        let is_shifted = match (own_least, known_least) {
            (Some(0), Some(1)) => true,
            (Some(1), Some(0)) => own.numbers.iter().max() > known.numbers.iter().max(),
            _ => false,
        };
        if own.stem != known.stem || !is_shifted {
            return Ok(());
        }
        let [own, known] = [own_least, known_least].map(|least| least.copied().unwrap_or_default());
        Err(ambiguous!(
            "numbers its tests from {own}, and the coverage from {known}: number both alike"
        ))
    }

    fn check_positions(self, names: &[String]) -> Result<(), Problem> {
        if names.len() != self.tests.len() {
            return Err(mismatch!(
                "has {} and the coverage has {}, so they cannot be joined by position: give \
                 both the same names, or the same tests in the same order",
                counted(names.len(), "test"),
                self.tests.len()
            ));
        }
        for side in [names, self.tests] {
            let numbers = series(side)
                .map(|series| series.numbers)
                .unwrap_or_default();
            if let Some(at) = numbers.windows(2).position(|two| two[0] > two[1]) {
                return Err(ambiguous!(
                    "can only be joined by position, but the names {} are out of order: sort \
                     the rows, or give both files the same names",
                    some_of(&side[at..at + 2])
                ));
            }
        }
        Ok(())
    }
}

/// Names that differ only in their last number.
struct Series<'a> {
    stem: &'a [u8],
    numbers: Vec<u64>,
}

fn series(names: &[String]) -> Option<Series<'_>> {
    let (stem, _) = stem_and_number(names.first()?.as_bytes())?;
    let mut numbers = Vec::new();
    for name in names {
        let (_, number) = stem_and_number(name.as_bytes()).filter(|(own, _)| *own == stem)?;
        numbers.push(number);
    }
    Some(Series { stem, numbers })
}
