use forerun_formats::Format;

use crate::{assert_refused, gzip, read, read_as, shown};

const MATRIX: &str = "test,a,b,c\none,1,0,1\ntwo,0,1,0\nidle,0,0,0\n";
const EXPECTED: [&str; 3] = ["one=a c", "two=b", "idle="];

fn as_people_save(table: &str) -> Vec<Vec<u8>> {
    let texts = [
        table.to_owned(),
        table.trim_end().to_owned(),
        table.replace(',', ";"),
        table.replace(',', "\t"),
        table.replace(',', " , "),
        table.replace('\n', "\r\n"),
        table.replace('\n', "\r"),
        table.replace('\n', "\n\n,,\n"),
        table.replace('\n', ",,\n"),
        table.replacen("test", "Test Name", 1),
        table.replace("one", "\"one\""),
        format!("\u{FEFF}{table}"),
        format!("Coverage of the shop, March\n\n{table}"),
        format!("sep=;\n{}", table.replace(',', ";")),
    ];
    let utf16 = format!("\u{FEFF}{table}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    texts
        .into_iter()
        .map(String::into_bytes)
        .chain([utf16, gzip(table)])
        .collect()
}

#[test]
fn a_matrix_or_pair_list_reads_the_same_however_it_is_saved() {
    for table in [MATRIX, "test,element\none,a\ntwo,b\none,c\none,a\nidle,\n"] {
        for bytes in as_people_save(table) {
            assert_eq!(
                shown(&read(&bytes).unwrap()),
                EXPECTED,
                "{}",
                String::from_utf8_lossy(&bytes)
            );
        }
    }
}

#[test]
fn any_count_above_zero_is_covered_and_a_blank_is_not() {
    for (yes, no) in [
        ("TRUE", "FALSE"),
        ("1.0", "0.0"),
        ("1", ""),
        ("18446744073709551616", "0"),
        ("0.001", "0"),
    ] {
        let matrix = MATRIX
            .replace(",0", &format!(",{no}"))
            .replace(",1", &format!(",{yes}"));
        assert_eq!(shown(&read(matrix).unwrap()), EXPECTED, "{yes}");
    }
}

#[test]
fn totals_and_an_index_column_are_neither_tests_nor_elements() {
    let with_totals = "test,a,b,c,Total\none,1,0,1,2\ntwo,0,1,0,1\nidle,0,0,0,0\nTotal,1,1,1,3\n";
    for matrix in [
        with_totals,
        ",test,a,b,c\n0,one,1,0,1\n1,two,0,1,0\n2,idle,0,0,0\n",
        &MATRIX.replacen("test", "", 1),
    ] {
        assert_eq!(shown(&read(matrix).unwrap()), EXPECTED, "{matrix}");
    }
}

#[test]
fn a_mistake_is_named_with_its_line() {
    assert_refused(
        read(format!("{MATRIX}\none,0,0,0\n")),
        &["input, line 6", "duplicate", "line 2"],
    );
    assert_refused(read(format!("{MATRIX}cut,1")), &["line 5", "this has 2"]);
    assert_refused(
        read(format!("{MATRIX}long,1,0,0,1")),
        &["line 5", "this has 5"],
    );
    assert_refused(
        read(format!("{MATRIX}odd,1,perhaps,0")),
        &["line 5", "`perhaps`"],
    );
    assert_refused(
        read([MATRIX.as_bytes(), b"caf\xE9,1,0,0"].concat()),
        &["line 5", "UTF-8"],
    );
}

#[test]
fn readings_that_differ_are_never_guessed() {
    for bare in ["1 0 1\n0 1 1\n", "1,0,1\n0,1,1\n"] {
        assert_refused(
            read(bare),
            &["--format", "`matrix`", "`transposed`", "`lists`"],
        );
        assert_eq!(
            shown(&read_as(bare, Some(Format::Matrix)).unwrap()),
            ["1=1 3", "2=2 3"]
        );
        assert_eq!(
            shown(&read_as(bare, Some(Format::Transposed)).unwrap()),
            ["1=1", "2=2", "3=1 2"]
        );
    }
    let turned = "element,one,two,idle\na,1,0,0\nb,0,1,0\nc,1,0,0\n";
    assert_refused(read(turned), &["--format"]);
    assert_eq!(
        shown(&read_as(turned, Some(Format::Transposed)).unwrap()),
        EXPECTED
    );
}

#[test]
fn what_is_no_data_is_set_aside_in_any_language() {
    for matrix in [
        "test,a,b,c\nSumme,2,1,1\none,1,0,1\ntwo,0,1,0\nidle,0,0,0\nx,1,0,0\n",
        "test,合計,a,b,c\none,2,1,0,1\ntwo,1,0,1,0\nidle,0,0,0,0\nx,1,1,0,0\n,4,2,1,1\n",
        "test,suite,a,b,c,Time (s)\none,unit,1,0,1,0.5\ntwo,unit,0,1,0,2\nidle,slow,0,0,0,1.5\nx,slow,1,0,0,0\nMade in March\n",
        "a,b,c\none,1,0,1\ntwo,0,1,0\nidle,0,0,0\nx,1,0,0\n",
        "test,a,b,c\none,1,0,1\ntwo,0,1,0\ntest,a,b,c\nidle,0,0,0\nx,1,0,0\nAverage,0.5,0.25,0.25\n",
        "test,element,time\none,a,3\none,c,3\ntwo,b,1\nidle,,2\nx,a,9\n",
        "line,test,hits\na,one,4\nc,one,1\nb,one,0\nb,two,1\na,idle,0\na,x,1\n",
    ] {
        assert_eq!(
            shown(&read(matrix).expect(matrix)),
            [&EXPECTED[..], &["x=a"]].concat(),
            "{matrix}"
        );
    }
}

#[test]
fn a_column_or_row_that_may_be_data_or_not_is_refused_by_name() {
    for (table, phrase) in [
        ("test,Dauer,a,b\none,0.3,1,0\ntwo,1.5,0,1\n", "`Dauer`"),
        ("test,a,b,failed\none,1,0,1\ntwo,0,1,0\n", "`failed`"),
        (
            "test,a,b,c\none,1,0,1\ntwo,0,1,1\nx,0,0,1\nTotal,1,2,2\n",
            "`Total`",
        ),
        ("test,a,b,c\none,1,,1\ntwo,,l,1\n", "`l`"),
        ("test,fault,run\none,f,7\none,g,8\n", "`run`"),
        ("test,fault,passed\none,f,1\none,g,0\n", "`passed`"),
        ("class,test,element\nA,one,e\nB,one,f\n", "may be two tests"),
    ] {
        assert_refused(read(table), &[phrase]);
    }
}
