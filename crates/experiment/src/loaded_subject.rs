//! A subject that is ready for suites to be drawn from it.

use forerun_formats::{Checkout, Digests, Log, ReadError, SubjectFiles, match_change};
use forerun_model::{Change, CoverageMatrix, Criterion, Digest, History, Matrix, Subject, Suite};
use indexmap::IndexMap;
use rayon::prelude::*;
use serde_json::json;

use crate::fingerprint;

/// All of a subject's tests as one suite: under one criterion, or with its faults as elements.
pub struct WholeSuite {
    pub suite: Suite,
    /// How many elements there are, with those that no test covers.
    pub elements: usize,
    pub digest: Digest,
}

pub struct LoadedSubject {
    /// Its unmerged coverage is kept only where changes, builds or algorithms need it.
    pub data: Subject,
    pub criteria: IndexMap<Criterion, WholeSuite>,
    pub faults: Option<WholeSuite>,
    /// Whether the text is for all algorithms, and not only for those that need it.
    pub shares_text: bool,
    pub digests: Digests,
    /// The digest of the tests' names and costs, and of how the files were read.
    pub tests_digest: Digest,
    pub checkout: Checkout,
}

impl LoadedSubject {
    pub fn load(files: &SubjectFiles, shares_text: bool) -> Result<(Self, Log), ReadError> {
        let mut log = Log::hashing();
        let reading = files.read(&mut log)?;
        let (mut data, digests) = (reading.subject, reading.digests);
        let whole = |matrix: &Matrix, digest: &Digest| WholeSuite {
            suite: Suite::new(matrix, data.costs.as_deref()),
            elements: matrix.width(),
            digest: digest.clone(),
        };
        let under = |(coverage, digest): (&CoverageMatrix, _)| {
            (coverage.criterion.clone(), whole(&coverage.matrix, digest))
        };
        let mut criteria: Vec<_> = data
            .coverage
            .par_iter()
            .zip(&digests.coverage)
            .map(under)
            .collect();
        if criteria.is_empty() {
            let no_coverage = Matrix::without_columns(data.tests.len());
            criteria.push((Criterion::None, whole(&no_coverage, &Digest::default())));
        }
        let faults = data.fault_suite().zip(data.faults.take());
        let faults = faults.map(|(suite, matrix)| WholeSuite {
            suite,
            elements: matrix.width(),
            digest: digests.faults.clone(),
        });
        if !files.needs_sources && !files.needs_names {
            data.coverage.clear();
        }
        let formats = format!("{:?}", (files.format, files.faults_format));
        let tests = json!([
            data.tests,
            data.costs,
            data.are_numbered,
            data.failed_before,
            formats,
            files.roots
        ]);
        let subject = Self {
            data,
            criteria: criteria.into_iter().collect(),
            faults,
            shares_text,
            digests,
            tests_digest: fingerprint::of(&tests),
            checkout: Checkout::new(None, &files.roots),
        };
        Ok((subject, log))
    }

    /// The history of a subject that is replayed.
    pub fn history(&self) -> &History {
        let history = self.data.history.as_ref();
        history.expect("a spec that replays no history is refused")
    }

    /// The change, with its files found among those that were measured.
    pub fn matched(&self, change: &Change, coverage: Option<&CoverageMatrix>) -> Change {
        let mut change = change.clone();
        if let Some(coverage) = coverage {
            match_change(&mut change, &coverage.sources, &self.checkout);
        }
        change
    }
}
