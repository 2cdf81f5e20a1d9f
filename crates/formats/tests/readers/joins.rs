use forerun_formats::Format;

use crate::{assert_refused, faults_of, shown, with_costs};

const NAMED: &str = "test,a,b\nx,1,0\ny,0,1\nz,1,1\n";
const NUMBERED: &str = "1\n2 3\n4\n";

#[test]
fn faults_join_by_name_in_any_order_and_either_way_up() {
    for faults in [
        "test;1;2\nz;0;1\nX;1;0\ny;0;0\n",
        ",z,y,x\n1,0,0,1\n2,1,0,0\n",
        "z,x,y\n0,1,0\n1,0,0\n",
        "bug,test\n1,x\n2,z\n",
        "10\n00\n01\n",
    ] {
        assert_eq!(
            shown(&faults_of(NAMED, faults, None).expect(faults)),
            ["x=1", "y=", "z=2"],
            "{faults}"
        );
    }
}

#[test]
fn the_coverages_format_settles_faults_that_have_several_readings() {
    let faults = "1 0 0\n0 0 1\n";
    assert_refused(faults_of(NAMED, faults, None), &["--faults-format"]);
    assert_refused(
        faults_of(NUMBERED, "1 0\n0 0\n0 1\n", Some(Format::Lists)),
        &["--faults-format"],
    );
    let transposed = faults_of("0 1 1\n1 1 0\n", faults, Some(Format::Transposed)).unwrap();
    assert_eq!(shown(&transposed), ["1=1", "2=", "3=2"]);
}

#[test]
fn a_join_that_names_or_numbers_contradict_is_refused() {
    for (coverage, rows, phrase) in [
        (NAMED, "q,1,0\n", "matches no test"),
        (NAMED, "x,1,0\ny,1,0\nq,1,1\n", "`q`"),
        (NUMBERED, "0,1,0\n1,1,1\n2,1,0\n", "from 0"),
        (
            "test,a,b\nt0,1,0\nt1,0,1\n",
            "t1,1,0\nt2,1,1\n",
            "the coverage from 0",
        ),
        (NUMBERED, "t3,1,0\nt1,1,1\nt2,1,0\n", "out of order"),
        (NUMBERED, "p,1,0\nq,1,1\n", "by position"),
    ] {
        assert_refused(
            with_costs(coverage, &format!("test,cost,runs\n{rows}")),
            &[phrase],
        );
        assert_refused(
            faults_of(coverage, &format!("test,f,g\n{rows}"), None),
            &[phrase],
        );
    }
    assert_refused(
        faults_of("test,a,b\nt2,1,0\nt1,0,1\n", "01\n10\n", None),
        &["out of order"],
    );
}
