use forerun_formats::{Log, Side, read_change, read_costs};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Files, assert_refused, fixture, gzip, read};

#[test]
fn empty_and_unknown_files_name_the_cause_and_the_cure() {
    assert_refused(read(""), &["input", "is empty"]);
    assert_refused(read("test,a,b\n"), &["has no tests"]);
    assert_refused(read("Dear reader\n"), &["no known format", "--format"]);
    assert_refused(read(b"PK\x03\x04"), &["save the sheet as CSV"]);
    assert_refused(
        read("<?xml version=\"1.0\"?><coverage/>"),
        &["no per-test coverage"],
    );
    assert_refused(read(r#"{"meta": {}, "files": {}}"#), &[".coverage"]);
}

#[test]
fn no_part_of_a_file_that_marks_its_end_passes_for_the_whole() {
    let bytes = |name| std::fs::read(fixture(name)).unwrap();
    for (whole, from) in [
        (bytes("lines.coverage"), 16),
        (bytes("lcov/both.info"), 14),
        (gzip("test,a,b\none,1,0\ntwo,0,1\n"), 2),
    ] {
        assert!(read(&whole).is_ok());
        for length in (from..whole.len() - 1).step_by(1 + whole.len() / 100) {
            assert_refused(read(&whole[..length]), &["truncated"]);
        }
    }
}

#[test]
fn a_file_past_the_limit_is_refused_before_it_is_read() {
    let files = Files::new();
    let path = files.write("huge.csv", "");
    std::fs::File::options()
        .write(true)
        .open(&path)
        .and_then(|file| file.set_len(5 << 30))
        .unwrap();
    assert_refused(
        crate::read_path(path, "statement"),
        &["5368709120", "4294967296"],
    );
}

const SAMPLES: [&str; 9] = [
    "title\ntest,a,b,total\none,1,0,1\ntwo,0,1,1\ntotal,1,1,2\n",
    "test;file;line;count\none;a.c;1;2\ntwo;a.c;2;0\n",
    "1 0 0 1\n1 1 0 2\n2 1 0 3\n",
    "1 0 1 +\n0 1 0 -\n",
    "3 10 7\n\n7\n",
    "TN:a\nSF:x.c\nDA:2,1\nend_of_record\n",
    "test;cost\none;1.234,5\ntwo;3\n",
    "<testsuite><testcase classname='a.B' name='one' time='0.5'/></testsuite>",
    "--- a/a.c\n+++ \"b/\\141.c\"\n@@ -1,2 +1,2 @@\n same\n-a\n+b\n",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn damaged_text_is_read_whole_or_refused_by_name(
        sample in prop::sample::select(&SAMPLES[..]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..6usize, "[0-9a\n\t ,;:\"+.é-]{0,3}"), 1..5),
    ) {
        let mut bytes = sample.as_bytes().to_vec();
        for (place, length, text) in edits {
            let at = place.index(bytes.len() + 1);
            bytes.splice(at..bytes.len().min(at + length), text.bytes());
        }
        let files = Files::new();
        let path = files.write("input", &bytes);
        let mut known = read("test,element\none,a.c:1\ntwo,a.c:2\n").unwrap();
        let heights = [
            read(&bytes).map(|coverage| (coverage.tests.len(), coverage.matrix.height())),
            read_change(&path, Side::Old, &mut Log::default()).map(|change| (2, change.covered_by(&known.matrix, &known.source_map()).height())),
            read_costs(&[path], &mut known, &mut Log::default()).map(|()| (known.tests.len(), known.costs.unwrap().len())),
        ];
        for outcome in heights {
            prop_assert!(outcome.map_or_else(|error| error.path.ends_with("input"), |(tests, rows)| tests == rows));
        }
    }
}
