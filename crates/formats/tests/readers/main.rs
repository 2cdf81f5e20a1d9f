//! The right reading of each format. scripts/make-format-fixtures.sh makes the fixtures.

mod chronology;
mod costs;
mod damage;
mod diffs;
mod edits;
mod features;
mod histories;
mod identities;
mod joins;
mod junit;
mod mutation;
mod research;
mod round_trips;
mod selectqa;
mod tables;
mod tools;

use std::path::{Path, PathBuf};

use forerun_formats::{
    Coverage, Format, Log, Options, ReadError, read_costs, read_coverage, read_faults,
};

struct Files(tempfile::TempDir);

impl Files {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(name)
}

fn read_with(paths: &[PathBuf], options: Options) -> Result<Coverage, ReadError> {
    read_coverage(paths, options, &mut Log::default())
}

fn with_costs(matrix: &str, costs: &str) -> Result<Coverage, ReadError> {
    let mut coverage = read(matrix).unwrap();
    read_costs(
        &[Files::new().write("costs", costs)],
        &mut coverage,
        &mut Log::default(),
    )?;
    Ok(coverage)
}

fn faults_of(
    coverage: &str,
    faults: &str,
    coverage_format: Option<Format>,
) -> Result<Coverage, ReadError> {
    let coverage = read_as(coverage, coverage_format).unwrap();
    let files = Files::new();
    read_faults(
        &files.write("faults", faults),
        &coverage,
        Options::default(),
        coverage_format,
        &mut Log::default(),
    )
}

fn read_path(path: PathBuf, criterion: &str) -> Result<Coverage, ReadError> {
    read_with(
        &[path],
        Options {
            criterion,
            ..Options::default()
        },
    )
}

fn read_as(bytes: impl AsRef<[u8]>, format: Option<Format>) -> Result<Coverage, ReadError> {
    read_with(
        &[Files::new().write("input", bytes)],
        Options {
            format,
            ..Options::default()
        },
    )
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Coverage, ReadError> {
    read_as(bytes, None)
}

/// Each test as `name=its elements`, without the elements' files.
fn shown(coverage: &Coverage) -> Vec<String> {
    let line = |(test, row): (&String, &[u32])| {
        let name = |&column: &u32| {
            coverage
                .element(column as usize)
                .rsplit(':')
                .next()
                .unwrap()
                .to_owned()
        };
        let mut elements: Vec<String> = row.iter().map(name).collect();
        elements.sort_by_key(|name| (name.len(), name.clone()));
        format!("{test}={}", elements.join(" "))
    };
    coverage
        .tests
        .iter()
        .zip(coverage.matrix.rows())
        .map(line)
        .collect()
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T, ReadError>, phrases: &[&str]) {
    let message = outcome.err().expect("a refusal").to_string();
    assert!(
        phrases.iter().all(|phrase| message.contains(phrase)),
        "{message}"
    );
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes.as_ref())
        .and_then(|()| encoder.finish())
        .unwrap()
}
