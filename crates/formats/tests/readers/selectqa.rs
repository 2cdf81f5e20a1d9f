//! The files of SelectQA's repository.

use forerun_formats::{SubjectFiles, read_fronts};

use super::*;

fn read_program(coverage: &str, costs: &str) -> Result<Coverage, ReadError> {
    let files = Files::new();
    files.write("gzip_costs.txt", costs);
    let options = Options {
        format: Some(Format::Selectqa),
        ..Options::default()
    };
    read_with(&[files.write("gzip_coverage.txt", coverage)], options)
}

#[test]
fn the_tests_that_cost_nothing_are_put_back() {
    let coverage = read_program("4,7\n7,9\n", "0,62,0,46").unwrap();
    assert_eq!(shown(&coverage), ["1=", "2=4 7", "3=", "4=7 9"]);
    assert_eq!(coverage.costs.unwrap(), [0.0, 62.0, 0.0, 46.0]);
    assert_refused(read_program("4\n7\n", "0,62,0"), &["2 lines", "1 cost"]);
    assert_refused(read_program("4\n", "5,62"), &["1 line", "2 costs"]);
    assert_refused(read_program("4\n7;9\n", "5,6"), &["line 2", "7;9"]);
    assert_refused(read_program("4\n", "5,0\n6,0"), &["second line"]);
    assert_refused(read_program("4\n", "5\n6"), &["one column"]);
}

#[test]
fn one_line_of_numbers_fits_only_as_many_tests_without_names() {
    let lists = "4 7\n7 9 12\n5\n";
    for line in [
        "0, 1.5,3\r\n",
        "0;1,5;3;\n;;;\n",
        "Costs\n0\t1.5\t3",
        "\"0\",\"1.5\",\"3\"",
    ] {
        let coverage = with_costs(lists, line).unwrap();
        assert_eq!(coverage.costs.unwrap(), [0.0, 1.5, 3.0], "{line}");
    }
    assert_refused(with_costs(lists, "1,2,3,4"), &["4 numbers"]);
    assert_refused(with_costs(lists, "1,2,3,x"), &["place 4"]);
    let named = "test,e\na,1\nb,0\nc,1\n";
    assert_refused(with_costs(named, "1,2,3"), &["without names"]);
}

#[test]
fn earlier_failures_come_from_their_own_column() {
    let read = |table: &str| {
        let files = Files::new();
        let matrix = files.write("m.csv", "test,e\na,1\nb,0\n");
        let subject = SubjectFiles {
            coverage: vec![("statement".into(), vec![matrix])],
            failed_before: Some(files.write("failed.csv", table)),
            ..SubjectFiles::default()
        };
        let reading = subject.read(&mut Log::default());
        reading.map(|reading| reading.subject.failed_before.unwrap())
    };
    for table in [
        "test,failures,duration\na,0,1.5\nb,2,3\n",
        "test,count\nb,1\n",
        "a,0.0\nb,2.0\n",
    ] {
        assert_eq!(read(table).unwrap(), [false, true], "{table}");
    }
    for heading in ["passed", "verdict", "duration"] {
        assert_refused(
            read(&format!("test,{heading}\na,1\nb,0\n")),
            &["head one `failures`"],
        );
    }
}

#[test]
fn stored_fronts_keep_the_files_order() {
    let (files, mut log) = (Files::new(), Log::default());
    let mut read = |json: &str| read_fronts(&files.write("fronts.json", json), &mut log);
    let fronts = read(r#"{"z": [[0], [0, 2]], "times": [3, 4], "a": [[]], "mean": 3.5}"#);
    assert_eq!(fronts.unwrap(), [vec![vec![0], vec![0, 2]], vec![vec![]]]);
    let fronts = read(r#"{"run": [[0]], "times": [], "run": [[1]]}"#);
    assert_eq!(fronts.unwrap(), [[[0]], [[1]]]);
    assert_refused(read(r#"{"z": [[0], [-1]]}"#), &["`z`", "-1"]);
    assert_refused(read(r#"{"z": [0, 1]}"#), &["no front"]);
    assert_refused(read(r#"{"z": [[0"#), &["EOF"]);
    assert!(log.notes()[0].text.ends_with("set aside `times`, `mean`"));
}
