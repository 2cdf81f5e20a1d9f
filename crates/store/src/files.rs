//! The names and columns of the stored files.

/// A row for each run, with its scores.
pub const RUNS: &str = "runs.csv";
/// A row for each run, with its time.
pub const TIMINGS: &str = "timings.csv";
/// The size of each subject under each criterion.
pub const SUBJECTS: &str = "subjects.csv";
/// The curves that figures draw.
pub const CURVES: &str = "curves.csv";
/// A row for each hill climb of the landscape.
pub const LANDSCAPE: &str = "landscape.csv";
/// A row for each point of each run's front.
pub const FRONTS: &str = "fronts.csv";
/// A line for each run, with its order, subset or front.
pub const ORDERS: &str = "orders.jsonl";
/// The page for people.
pub const REPORT: &str = "report.html";
/// What the folder holds.
pub const MANIFEST: &str = "manifest.json";
/// Shards of format 1 have this file. Their other files hold the same.
const FORMAT_1_RECORDS: &str = "shard.records";

/// What runs store, as opposed to what a report makes of it.
pub const ROWS: [&str; 7] = [RUNS, TIMINGS, SUBJECTS, CURVES, LANDSCAPE, FRONTS, ORDERS];
pub(crate) const SUBFOLDERS: [&str; 2] = ["tables", "figures"];

/// The columns that `timings.csv` has after the keys.
pub const TIME_COLUMNS: [&str; 2] = ["seconds", "evaluations"];
/// The last columns of `runs.csv`, where an algorithm proves bounds.
pub const BOUND_COLUMNS: [&str; 2] = ["bound", "proof"];
/// The columns of `subjects.csv`.
pub const SUBJECT_COLUMNS: [&str; 5] = ["subject", "criterion", "tests", "elements", "covered"];
/// The columns of `curves.csv`.
pub const CURVE_COLUMNS: [&str; 7] = ["curve", "subject", "suites", "criterion", "name", "x", "y"];
/// The columns of `landscape.csv`.
pub const LANDSCAPE_COLUMNS: [&str; 6] = [
    "subject",
    "suites",
    "criterion",
    "climb",
    "score",
    "optimum",
];

/// The `criterion` of a subject's faults in `subjects.csv`.
pub const FAULTS: &str = "faults";
/// The `curve` of an `[[example]]`.
pub const EXAMPLE_CURVE: &str = "example";
/// The `curve` of a first run's coverage.
pub const COVERAGE_CURVE: &str = "coverage";
/// The `curve` of a search's best score. The next run's starts where `x` does not rise.
pub const CONVERGENCE_CURVE: &str = "convergence";
pub(crate) const PROOFS: [&str; 2] = ["not proven", "proven"];

/// Whether forerun could have written a file of this name. No such name leaves the folder.
pub(crate) fn is_own_name(name: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
    match name.split_once('/') {
        Some((folder, file)) => {
            SUBFOLDERS.contains(&folder)
                && !file.is_empty()
                && !file.starts_with('.')
                && file.bytes().all(is_plain)
        }
        None => ROWS.contains(&name) || [REPORT, FORMAT_1_RECORDS].contains(&name),
    }
}

#[cfg(test)]
mod tests {
    use super::is_own_name;

    #[test]
    fn no_own_name_leaves_the_folder() {
        for name in ["runs.csv", "tables/means.md"] {
            assert!(is_own_name(name), "{name}");
        }
        for name in [
            "notes.txt",
            "../runs.csv",
            "tables/../x",
            "tables/..",
            "tables/",
            "/runs.csv",
        ] {
            assert!(!is_own_name(name), "{name}");
        }
    }
}
