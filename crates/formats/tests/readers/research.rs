use forerun_formats::{Log, Options, Texts, read_faults};

use crate::{Files, assert_refused, faults_of, read, read_path, shown};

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

#[test]
fn bit_strings_take_their_names_from_a_test_list() {
    let files = Files::new();
    let matrix = files.write("stateMatrix.txt", "0110\n1000\n");
    files.write("testList", "a/B/one\na/B/two\n");
    assert_eq!(
        shown(&read_path(matrix.clone(), "statement").unwrap()),
        ["a/B/one=2 3", "a/B/two=1"]
    );
    files.write("testList", "a/B/one\n");
    assert_refused(
        read_path(matrix, "statement"),
        &["testList", "names 1 tests"],
    );
    assert_refused(read("0110\n100\n"), &["line 2", "truncated"]);
    assert_refused(read("10\n11\n"), &["`bits`", "`lists`"]);
}

#[test]
fn majors_kill_map_takes_its_names_from_the_test_map() {
    let files = Files::new();
    let kills = files.write(
        "killMap.csv",
        "TestNo,MutantNo,[FAIL | TIME | EXC]\n3,4,FAIL\n1,7,TIME\n3,7,EXC\n",
    );
    files.write(
        "testMap.csv",
        "TestNo,TestName,Runtime\n1,a.B[x],5\n2,a.B[y],6\n3,a.B[z],7\n",
    );
    assert_eq!(
        shown(&read_path(kills, "statement").unwrap()),
        ["a.B[x]=7", "a.B[y]=", "a.B[z]=4 7"]
    );
}

#[test]
fn pits_full_matrix_gives_faults_and_its_usual_report_is_refused() {
    let coverage = "test,e,f\na.B.x,1,0\na.B.y,0,1\na.B.z,0,1\n";
    let five = "a.B.[engine:junit-jupiter]/[class:a.B]/[method:y(int)]";
    let report = format!(
        "<mutations><mutation detected='true'><killingTests>a.B.x(a.B)|{five}</killingTests><succeedingTests/></mutation>\
<mutation detected='false'><killingTests/><succeedingTests>{five}</succeedingTests></mutation></mutations>"
    );
    assert_eq!(
        shown(&faults_of(coverage, &report, None).unwrap()),
        ["a.B.x=mutant 1", "a.B.y=mutant 1", "a.B.z="]
    );
    assert_refused(
        faults_of(
            coverage,
            &report.replace("killingTests", "killingTest"),
            None,
        ),
        &["fullMutationMatrix"],
    );
}

#[test]
fn fast_r_lists_the_tests_that_reveal_one_fault() {
    let files = Files::new();
    let coverage = read("1 2\n3\n4 5\n6\n").unwrap();
    let faults = |text: &str| {
        let path = files.write("fault_matrix.txt", text);
        read_faults(
            &path,
            &coverage,
            Options::default(),
            None,
            &mut Log::default(),
        )
    };
    assert_eq!(
        shown(&faults("3\r\n2\n\n").unwrap()),
        ["1=", "2=1", "3=1", "4="]
    );
    assert_refused(faults("2\n1 3\n"), &["line 2", "`1 3`"]);
    assert_refused(faults("0\n"), &["from 1"]);
    assert_refused(faults("5\n"), &["has 5 tests"]);
}

#[test]
fn only_a_few_spare_lines_of_fasts_text_are_set_aside() {
    let files = Files::new();
    let coverage = read("1 2 3\n4 5\n".repeat(10)).unwrap();
    let joined = |name: &str, lines: usize| {
        let (path, mut log) = (files.write(name, "text\n".repeat(lines)), Log::default());
        let texts = Texts::read(&path, &mut log)
            .unwrap()
            .joined(&coverage, &path, &mut log)
            .ok()?;
        Some((
            texts.len(),
            log.notes().last()?.to_string().contains("1 line more"),
        ))
    };
    assert_eq!(joined("a-bbox.txt", 21), Some((20, true)));
    assert_eq!(joined("a-bbox.txt", 22), None);
    assert_eq!(joined("text.txt", 21), None);
}
