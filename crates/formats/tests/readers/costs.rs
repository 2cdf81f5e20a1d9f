use forerun_formats::{Coverage, Log, read_costs};

use crate::{Files, assert_refused, fixture, read, read_path, with_costs};

const MATRIX: &str = "test,x,y\na,1,0\nb,0,1\nc,1,1\n";

#[test]
fn a_table_of_costs_reads_the_same_however_it_is_saved() {
    for table in [
        "test,cost\nc,1250.5\na,0.25\nb,0\n",
        "a,0.25\nB,0\nc,1250.5",
        "\u{FEFF}Run times\r\n\r\nTEST;Time (s)\r\na;0,25\r\n;\r\nb;0\r\nc;1.250,5\r\nTotal;1.250,75\r\n",
        "test,start time,wall\na,17,0.25\nb,18,0\nc,19,1250.5\nSumme,,1250.75\n",
        "test,cost\na,\"0,25\"\nb,0\nc,\"1250,5\"\n",
        "test,cost\na,0.25\nb,0\nc,\"1,250.5\"\n",
        "duration\toutcome\tname\n2.5e-1\tpassed\ta\n0\tpassed\tb\n1250.5\tfailed\tc\n",
        "test,Time (ms)\na,250\nb,0\nc,1250500\n",
        "duration_us,test\n250000,a\n0,b\n1250500000,c\n",
    ] {
        assert_eq!(
            with_costs(MATRIX, table).unwrap().costs.unwrap(),
            [0.25, 0.005, 1250.5],
            "{table}"
        );
    }
}

#[test]
fn numbers_like_time_stamps_are_costs_only_if_their_heading_shows_it() {
    let costs = |heading: &str| {
        let rows = "a,1700000000\nb,1700000090\nc,1700000050\n";
        with_costs(MATRIX, &format!("test,{heading}\n{rows}")).map(|it| it.costs.unwrap()[0])
    };
    assert_eq!(costs("cost").unwrap(), 1.7e9);
    assert_eq!(costs("duration_ns").unwrap(), 1.7);
    assert_refused(costs("time"), &["head one `cost`"]);
}

#[test]
fn bad_costs_name_the_file_the_line_and_the_cause() {
    for (rows, phrase) in [
        ("a,1\nb,-2\n", "line 3: the cost `-2` is negative"),
        ("a,1\nb,NaN\n", "line 3: the cost `NaN` is not a number"),
        ("a,1\nb,\n", "line 3"),
        ("a,1\na,2\n", "line 3: `a` is a duplicate"),
        ("a,0\nb,0\nc,0\n", "all zero"),
        ("a,7\nb,\"1,250\"\n", "decimals or thousands"),
        ("x,1\n", "matches no test"),
        ("a,1\nb,5\nc,7\nd,2\n", "lacks: `d`"),
        ("a,0.5\nb,\"0,5\"\n", "different decimal marks"),
    ] {
        assert_refused(
            with_costs(MATRIX, &format!("test,cost\n{rows}")),
            &["costs", phrase],
        );
    }
}

#[test]
fn a_test_without_a_cost_gets_the_median_and_is_counted() {
    let (mut coverage, mut log) = (read(MATRIX).unwrap(), Log::default());
    read_costs(
        &[Files::new().write("costs", "test,cost\na,1\nb,4\n")],
        &mut coverage,
        &mut log,
    )
    .unwrap();
    assert_eq!(coverage.costs.unwrap(), [1.0, 4.0, 2.5]);
    assert!(log.notes()[1].text.contains("no cost for 1 test,"));
}

#[test]
fn a_zero_among_whole_numbers_is_rounded_only_if_they_are_times() {
    for (heading, zero) in [("cost", 0.0), ("seconds", 0.5)] {
        let table = format!("test,{heading}\na,0\nb,3\nc,7\n");
        let costs = with_costs(MATRIX, &table).unwrap().costs.unwrap();
        assert_eq!(costs, [zero, 3.0, 7.0]);
    }
}

#[test]
fn a_table_that_is_given_twice_is_read_once_and_loses_no_test() {
    let (files, mut coverage) = (Files::new(), Coverage::of_names(Vec::new(), false));
    let path = files.write("costs", "test,cost\na,1\nb,2\nc,3\n");
    read_costs(&[path.clone(), path], &mut coverage, &mut Log::default()).unwrap();
    assert_eq!(coverage.costs.unwrap(), [1.0, 2.0, 3.0]);
}

#[test]
fn numbered_tests_take_costs_by_position_where_the_ids_have_gaps() {
    assert_eq!(
        with_costs("1 2\n3\n4\n", "id time\n1 5\n4 6\n9 7\n")
            .unwrap()
            .costs
            .unwrap(),
        [5.0, 6.0, 7.0]
    );
    assert_eq!(
        with_costs("1 2\n3\n4\n", "test,cost\n3,7\n1,5\n2,6\n")
            .unwrap()
            .costs
            .unwrap(),
        [5.0, 6.0, 7.0]
    );
}

#[test]
fn pytests_report_adds_the_tests_without_a_context_and_gives_the_original_order() {
    let mut coverage = read_path(fixture("branches.coverage"), "statement").unwrap();
    read_costs(&[fixture("junit.xml")], &mut coverage, &mut Log::default()).unwrap();
    assert_eq!(coverage.tests.len(), 12);
    assert_eq!(
        coverage.tests[..2],
        [
            "tests/test_cart.py::test_nothing",
            "tests/test_cart.py::test_skipped"
        ]
    );
    assert_eq!(
        [0, 1, 11].map(|test| coverage.matrix.row(test).len()),
        [0, 0, 10]
    );
    assert!(coverage.costs.unwrap().iter().all(|&cost| cost >= 0.0005));
}

#[test]
fn junit_floors_zeros_adds_repeats_and_finds_the_way_back_to_an_id() {
    let report = r#"<testsuite>
        <testcase classname="t.test_a" name="one" time="0.000"/>
        <testcase classname="t.test_a.K" name="two[a::b]" time="0.250"/>
        <testcase classname="t.test_a.K" name="two[a::b]" time="0.500"><error/></testcase>
        <testcase classname="t.test_a.lower" name="three" time="1"/>
        <testcase classname="t.test_b.K" name="four" time="1"/>
        <testcase classname="v1.2.test_c" name="five" file="v1.2/test_c.py" time="1"/>
    </testsuite>"#;
    let matrix = "test,x,y\nt/test_a.py::one,1,0\nt/test_a.py::K::two[a::b],0,1\n";
    let coverage = with_costs(matrix, report).unwrap();
    assert_eq!(
        coverage.tests[2..],
        [
            "t/test_a.py::lower::three",
            "t/test_b.py::K::four",
            "v1.2/test_c.py::five"
        ]
    );
    assert_eq!(coverage.costs.unwrap()[..2], [0.005, 0.75]);
    assert_refused(with_costs(matrix, &report[..200]), &["truncated"]);
    let late = format!(
        "<!-- {} --><testsuite><testcase name='a' time='2'/></testsuite>",
        "x".repeat(70_000)
    );
    assert_eq!(
        with_costs("test,x\na,1\n", &late).unwrap().costs.unwrap(),
        [2.0]
    );
    assert_refused(with_costs(MATRIX, report), &["matches no test"]);
}

#[test]
fn times_in_an_unknown_unit_are_refused() {
    let costs = with_costs("test,x\na,1\nb,1\n", "test,Time (ticks)\na,5\nb,7\n");
    assert_refused(costs, &["`ticks`", "no known unit"]);
    for heading in ["time_required", "Duration (approx)"] {
        let coverage = with_costs("test,x\na,1\nb,1\n", &format!("test,{heading}\na,5\nb,7\n"));
        assert_eq!(coverage.unwrap().costs.unwrap(), [5.0, 7.0]);
    }
    let files = Files::new();
    let history = files.write(
        "builds",
        "build,test,verdict,duration_ticks\n1,a,passed,5\n",
    );
    let history = forerun_formats::read_history(&[history], &[], &mut Log::default());
    assert_refused(history, &["`ticks`", "no known unit"]);
}
