//! The words for how a test ended.

use forerun_model::Verdict;

use crate::error::{Problem, invalid};
use crate::wording::quoted;

const WORDS: [(Verdict, &[&str]); 3] = [
    (
        Verdict::Passed,
        &[
            "pass",
            "passed",
            "p",
            "ok",
            "success",
            "successful",
            "succeeded",
            "xfail",
            "xfailed",
            "xpassed",
        ],
    ),
    (
        Verdict::Failed,
        &[
            "fail",
            "failed",
            "f",
            "failure",
            "error",
            "errored",
            "broken",
            "crashed",
            "timeout",
            "timed out",
        ],
    ),
    (
        Verdict::Skipped,
        &[
            "skip", "skipped", "s", "ignored", "disabled", "pending", "notrun", "not run",
        ],
    ),
];

pub fn verdict(cell: &[u8]) -> Result<Verdict, Problem> {
    let is_cell = |word: &&str| cell.eq_ignore_ascii_case(word.as_bytes());
    match WORDS.iter().find(|(_, words)| words.iter().any(is_cell)) {
        Some((verdict, _)) => Ok(*verdict),
        None => Err(invalid!(
            "{} is no known verdict: write `passed`, `failed` or `skipped`, or head a column of \
             0 and 1 `failed` or `passed`",
            quoted(cell)
        )),
    }
}
