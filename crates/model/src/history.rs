//! What happened to tests in earlier builds.

/// How a test ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// It did not run.
    Skipped,
    /// It ran and passed.
    Passed,
    /// It failed or crashed. A test with several results has the greatest verdict.
    Failed,
}
