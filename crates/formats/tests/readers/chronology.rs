//! The order of a history's builds.

use forerun_formats::{Log, ReadError, read_history};

use crate::{Files, assert_refused};

/// The ids of the builds, from rows that start with a build's cells under the `headings`.
fn ids(headings: &str, rows: &[&str]) -> Result<Vec<String>, ReadError> {
    let mut table = format!("{headings};test;status;duration\n");
    table.extend(rows.iter().map(|row| format!("{row};a;ok;1\n")));
    let files = Files::new();
    let history = read_history(&[files.write("h.csv", table)], &[], &mut Log::default())?;
    Ok(history.builds.into_iter().map(|build| build.id).collect())
}

#[test]
fn builds_go_by_their_numbers_or_dates_whatever_the_order_of_the_rows() {
    for (headings, rows) in [
        ("build", ["9", "10", "11"]),
        ("build", ["999", "1,000", "1,001"]),
        ("build", ["999", "1.000", "1.001"]),
        ("build", ["#9", "#10", "#100"]),
        ("build", ["main-9-fe", "main-10-ab", "main-11-0c"]),
        ("build", ["v1.2.3", "v1.2.10", "v1.10.1"]),
        ("build", ["7.9", "7.10", "8.1"]),
        ("build", ["31.12.2023", "02.01.2024", "01.02.2024"]),
        ("build", ["on 12/31/2023", "on 1/2/2024", "on 2/1/2024"]),
        ("build", ["Dec 31, 2023", "Jan 2, 2024", "Feb 1, 2024"]),
        (
            "build;date",
            ["c;2023-12-31", "b;2024-01-02", "a;2024-02-01"],
        ),
        (
            "build;date",
            ["9;2024-01-01", "10;2024-01-01", "1;2024-01-02"],
        ),
        ("build;date", ["9;soon", "10;", "11;later"]),
        ("build;timestamp", ["c;900", "b;1000", "a;1100"]),
        (
            "build;time",
            ["c;1700000000", "b;1700000001", "a;1800000000"],
        ),
        (
            "build;started_at",
            [
                "c;2024-01-01T12:00+05:00",
                "b;2024-01-01T08:00Z",
                "a;2024-01-01T04:00-05:00",
            ],
        ),
        (
            "build;date;time",
            [
                "c;2024-01-01;9:00",
                "b;2024-01-01;10:00",
                "a;2024-01-02;8:00",
            ],
        ),
        ("build_id;build_number", ["c;9", "b;10", "a;11"]),
        (
            "build;last_failure_date",
            ["1;2024-03-01", "2;2024-02-01", "3;2024-01-01"],
        ),
    ] {
        let expected = rows.map(|row| row.split(';').next().unwrap());
        for order in [[0, 1, 2], [2, 0, 1], [2, 1, 0]] {
            assert_eq!(ids(headings, &order.map(|at| rows[at])).unwrap(), expected);
        }
    }
}

#[test]
fn hashes_go_by_their_first_rows() {
    let hashes = ["9f1c", "1234", "07ab"];
    assert_eq!(ids("build", &hashes).unwrap(), hashes);
}

#[test]
fn dates_that_leave_the_order_open_are_refused() {
    for (rows, phrase) in [
        (["b;01/02/2024", "a;02/01/2024"], "start with the day"),
        (["b;2024-01-01", "a;yesterday"], "`yesterday` is no date"),
        (["b;2024-01-01", "a;"], "`a` has no date"),
    ] {
        assert_refused(ids("build;date", &rows), &[phrase]);
    }
    assert_refused(ids("build", &["01/02/2024", "02/01/2024"]), &["the day"]);
}
