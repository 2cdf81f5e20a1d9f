//! The names and columns of the stored files, and how a cell is written.

use crate::design::Design;

pub const RUNS: &str = "runs.csv";
pub const TIMINGS: &str = "timings.csv";
pub const SUBJECTS: &str = "subjects.csv";
pub const CURVES: &str = "curves.csv";
pub const LANDSCAPE: &str = "landscape.csv";
pub const ORDERS: &str = "orders.jsonl";
/// A shard's finished runs, from which the other files of all shards are merged.
pub const RECORDS: &str = "shard.records";
pub const REPORT: &str = "report.html";

/// What runs store, as opposed to what a report makes of it.
pub const RAW: [&str; 7] = [RUNS, TIMINGS, SUBJECTS, CURVES, LANDSCAPE, ORDERS, RECORDS];

pub const KEYS: [&str; 8] = [
    "subject",
    "group",
    "suites",
    "suite",
    "repetition",
    "criterion",
    "algorithm",
    "tests",
];
pub const TIMES: [&str; 2] = ["seconds", "evaluations"];
pub const BOUND_COLUMNS: [&str; 2] = ["bound", "proof"];
pub const SUBJECT_COLUMNS: [&str; 5] = ["subject", "criterion", "tests", "elements", "covered"];
pub const CURVE_COLUMNS: [&str; 7] = ["curve", "subject", "suites", "criterion", "name", "x", "y"];
pub const LANDSCAPE_COLUMNS: [&str; 6] = [
    "subject",
    "suites",
    "criterion",
    "climb",
    "score",
    "optimum",
];

pub const PROVEN: &str = "proven";
pub const NOT_PROVEN: &str = "not proven";
/// The `criterion` of a subject's faults in `subjects.csv`.
pub const FAULTS: &str = "faults";
/// The kinds of `curve`. Each curve starts anew where its `x` does not rise.
pub const EXAMPLE_CURVE: &str = "example";
pub const COVERAGE_CURVE: &str = "coverage";
pub const CONVERGENCE_CURVE: &str = "convergence";

pub fn run_columns(design: &Design) -> Vec<&str> {
    let metrics: Vec<&str> = design.metrics.iter().map(|metric| metric.name()).collect();
    [
        &KEYS[..],
        &metrics,
        &design.factors(),
        if design.has_bounds() {
            &BOUND_COLUMNS
        } else {
            &[]
        },
    ]
    .concat()
}

pub fn timing_columns() -> Vec<&'static str> {
    [&KEYS[..], &TIMES].concat()
}

/// A name as a cell. An apostrophe keeps a spreadsheet from taking it for a formula.
pub fn text(name: &str) -> String {
    if name.starts_with(['=', '+', '-', '@', '\'', '\t']) {
        format!("'{name}")
    } else {
        name.to_owned()
    }
}

/// The name in a cell that [`text`] made.
pub fn name(cell: &str) -> &str {
    cell.strip_prefix('\'').unwrap_or(cell)
}

/// A number at full precision, or an empty cell.
pub fn number(value: impl Into<Option<f64>>) -> String {
    match value.into().filter(|value| value.is_finite()) {
        Some(value) if value != 0.0 && value.abs() < 1e-7 => format!("{value:e}"),
        Some(value) => (value + 0.0).to_string(),
        None => String::new(),
    }
}

/// Rows of cells as CSV.
pub fn csv<R: IntoIterator<Item: AsRef<[u8]>>>(rows: impl IntoIterator<Item = R>) -> String {
    let mut writer = csv::WriterBuilder::new()
        .buffer_capacity(256)
        .flexible(true)
        .from_writer(Vec::new());
    rows.into_iter()
        .for_each(|row| writer.write_record(row).expect("writing to memory"));
    String::from_utf8(writer.into_inner().expect("writing to memory")).expect("cells are text")
}
