//! A damaged `.forerun/` is read whole or set aside, and the next run mends it.

#[path = "../../formats/tests/readers/edits.rs"]
mod edits;

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use edits::{damaged, edits, rounds};
use flate2::read::GzDecoder;
use flate2::{Compression, GzBuilder};
use forerun_formats::TestResult;
use forerun_model::{Survey, Verdict};
use forerun_project::{Collected, Knowledge, Project, SuiteKey};
use proptest::prelude::*;

const FILES: [&str; 3] = ["builds", "coverage", "traces"];

fn fixture(name: &str) -> Vec<u8> {
    let state = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/state-2/state");
    let mut bytes = Vec::new();
    let mut decoder = GzDecoder::new(File::open(state.join(name)).unwrap());
    decoder.read_to_end(&mut bytes).unwrap();
    bytes
}

/// With a right checksum, which would otherwise stop all damage.
fn store(root: &Path, name: &str, bytes: &[u8]) {
    let file = File::create(root.join(".forerun").join(name)).unwrap();
    let mut encoder = GzBuilder::new()
        .comment("format 2")
        .write(file, Compression::none());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap();
}

/// Uses the state as a job with `--collect` does, and returns the number of remembered tests.
fn job(project: &Project) -> usize {
    let (knowledge, tree, survey) = (
        Knowledge::gather(project, None),
        project.tree(),
        Survey::default(),
    );
    let memory = &knowledge.memory;
    let subject = knowledge.about(memory.tests().to_vec());
    let tests = subject.tests.len();
    assert!(
        subject
            .coverage
            .iter()
            .all(|it| it.matrix.height() == tests)
    );
    assert!(
        subject
            .costs
            .iter()
            .flatten()
            .all(|cost| (0.0..=f64::MAX).contains(cost))
    );
    assert_eq!(memory.verdicts().len(), tests);
    memory.flaky_tests();
    memory.suite(&SuiteKey::new("pytest", "", &[]));
    knowledge.compared_measurements(project, knowledge.changed_files(&tree), &survey);
    let result = TestResult {
        name: "new".into(),
        verdict: Verdict::Passed,
        seconds: Some(1.0),
    };
    project
        .remember_run(&knowledge, vec![result], None, true)
        .unwrap();
    let collected = Collected {
        tree: &tree,
        survey: &survey,
        footprints: Vec::new(),
        failed: HashSet::new(),
        test_files: None,
    };
    project.remember_collected(collected).unwrap();
    tests
}

proptest! {
    #![proptest_config(rounds(100))]

    #[test]
    fn a_job_survives_any_damage(name in prop::sample::select(&FILES[..]), edits in edits()) {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        fs::create_dir(root.join(".forerun")).unwrap();
        fs::write(root.join("cart.py"), "def total():\n    return 4\n").unwrap();
        FILES.iter().for_each(|name| store(root, name, &fixture(name)));
        store(root, name, &damaged(&fixture(name), &edits));
        let project = Project::around(root);
        prop_assert!(job(&project) > 0 || name == "builds");
        let notes = Knowledge::gather(&project, None).notes.concat();
        prop_assert!(!notes.contains("damaged"), "{notes}");
    }
}
