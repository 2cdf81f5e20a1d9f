//! The words that say whether a test reached an element or killed a mutant.

use crate::numbers::is_above_zero;
use crate::table::headings::words_of;

const REACHED: &str =
    "killed detected caught covered hit timedout timeout time exc memoryerror runerror";
const NOT_REACHED: &str = "survived live alive missed undetected notdetected notkilled uncovered \
    notcovered nocoverage uncov nonviable";
const FAILED: &str = "fail failed failure error";
const PASSED: &str = "pass passed ok success skipped";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// It is about the pair.
    Reached(bool),
    /// It is about the test, and so counts only if the element is a fault.
    Failed(bool),
}

impl Status {
    pub fn read(cell: &[u8]) -> Option<Self> {
        if let Some(is_above_zero) = is_above_zero(cell) {
            return Some(Self::Reached(is_above_zero));
        }
        let word = words_of(cell).concat();
        let meanings = [
            (REACHED, Self::Reached(true)),
            (NOT_REACHED, Self::Reached(false)),
            (FAILED, Self::Failed(true)),
            (PASSED, Self::Failed(false)),
        ];
        let meaning = meanings
            .iter()
            .find(|(words, _)| words.split_ascii_whitespace().any(|known| known == word));
        meaning.map(|(_, status)| *status)
    }

    pub fn is_positive(self) -> bool {
        matches!(self, Self::Reached(true) | Self::Failed(true))
    }
}
