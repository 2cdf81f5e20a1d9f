use crate::{Files, assert_refused, read, read_path, shown};

#[test]
fn lists_name_tests_by_line_and_an_empty_line_is_a_test() {
    assert_eq!(
        shown(&read("3 10 7 \n\n7 99999999999\r\n").unwrap()),
        ["1=3 7 10", "2=", "3=7 99999999999"]
    );
    assert_refused(read("1 2 3\n4\n5 x\n"), &["line 3", "`x`"]);
}

#[test]
fn raise_has_requirements_as_rows_and_checked_sums() {
    let matrix = "1 0 0 1\n1 1 0 2\n2 1 0 3\n";
    assert_eq!(shown(&read(matrix).unwrap()), ["1=1 2", "2=2", "3="]);
    assert_refused(read("1 0 0 1\n1 1 0 2\n0 1 1 2\n"), &["truncated"]);
}

#[test]
fn gzoltar_joins_names_and_nanoseconds_by_position() {
    let files = Files::new();
    let matrix = files.write("matrix.txt", "1 0 1 +\n0 1 0 -\n");
    let tests = "name,outcome,runtime,stacktrace\nA#adds[1,2],PASS,2000000,\nA#fails,FAIL,500000000,Error: a, b\n";
    files.write("tests.csv", tests);
    let coverage = read_path(matrix.parent().unwrap().into(), "statement").unwrap();
    assert_eq!(shown(&coverage), ["A#adds[1,2]=#0 #2", "A#fails=#1"]);
    assert_eq!(coverage.costs.unwrap(), [0.002, 0.5]);
    assert_refused(
        read_path(files.write("matrix.txt", "1 0 1 +\n"), "statement"),
        &["truncated"],
    );
}
