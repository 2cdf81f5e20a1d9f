//! Puts a subject together from its files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::slice;

use forerun_model::{
    CoverageMatrix, Criterion, Digest, FeatureTable, History, Regression, SourceMap, Subject, Test,
};
use forerun_wording::{counted, quoted, some_of};
use rayon::prelude::*;
use serde_json::json;

use crate::costs::{read_costs, read_failed_before};
use crate::coverage::{Coverage, Options, read_coverage, read_faults};
use crate::error::{Problem, Result};
use crate::features::{read_features, read_history_features};
use crate::history::{read_build_changes, read_fault_changes, read_history_beside};
use crate::known_tests::KnownTests;
use crate::log::Log;
use crate::severities::read_severities;
use crate::subject_files::SubjectFiles;
use crate::texts::Texts;

/// A subject, with what its reading showed.
pub struct SubjectReading {
    /// The subject.
    pub subject: Subject,
    /// They tell files apart only if the log was [hashing](Log::hashing).
    pub digests: Digests,
    /// Whether the first coverage was chosen among several criteria that its files have.
    pub has_criteria: bool,
}

/// The digests of the bytes that each part of a subject was read from.
#[derive(Default)]
#[expect(missing_docs, reason = "each is named for its part of a subject")]
pub struct Digests {
    pub coverage: Vec<Digest>,
    pub faults: Digest,
    pub regressions: Digest,
    pub texts: Digest,
    pub history: Digest,
    pub features: Digest,
}

/// Gives `read` a log of its own, and returns its value with a digest of the bytes that it parsed.
fn digested<T>(
    paths: &[PathBuf],
    log: &mut Log,
    read: impl FnOnce(&mut Log) -> Result<T>,
) -> Result<(T, Digest)> {
    let mut own = log.branch();
    let value = read(&mut own)?;
    let digest = own.digest(paths);
    log.append(own);
    Ok((value, digest))
}

impl SubjectFiles {
    /// Reads all the files, and joins them by the tests' names.
    pub fn read(&self, log: &mut Log) -> Result<SubjectReading> {
        let (mut subject, mut digests) = (Subject::default(), Digests::default());
        let mut coverages = self.read_criteria(&mut digests, log)?.into_iter();
        let mut texts = None;
        if let Some(path) = &self.text {
            (texts, digests.texts) = digested(slice::from_ref(path), log, |log| {
                Texts::read(path, log).map(Some)
            })?;
        }
        let first = coverages
            .next()
            .or_else(|| texts.as_ref().map(Texts::tests));
        let mut first = first.unwrap_or_else(|| Coverage::of_names(Vec::new(), false));
        let others = Vec::from_iter(coverages);
        for (other, (_, paths)) in others.iter().zip(self.coverage.iter().skip(1)) {
            unite_tests(&mut first, other).map_err(|problem| problem.of(&paths[0]))?;
        }
        read_costs(&self.costs, &mut first, log)?;
        if !self.history.is_empty() {
            subject.history = Some(self.read_history(&mut first, &mut digests, log)?);
        }
        if let Some((texts, path)) = texts.zip(self.text.as_ref()) {
            subject.texts = Some(texts.joined(&first, path, log)?);
        }
        if let Some(path) = &self.faults {
            self.read_faults(path, &first, &mut subject, &mut digests, log)?;
        } else if let Some(path) = &self.severities {
            let message = "has severities, and there are no faults to weigh: name those too";
            return Err(Problem::Mismatch(message.into()).of(path));
        }

        if let Some(path) = &self.failed_before {
            subject.failed_before = Some(read_failed_before(path, &first, log)?);
        }

        let bytes;
        (subject.features, bytes) = digested(&self.features, log, |log| {
            self.read_features(&first, subject.history.as_ref(), log)
        })?;
        digests.features = Digest::of(json!([bytes, self.history_features]).to_string());

        let sources = |coverage: &Coverage| match self.needs_sources {
            true => coverage.source_map(),
            false => SourceMap::default(),
        };
        let names = |coverage: &Coverage| match self.needs_names {
            true => coverage.elements.texts(),
            false => Vec::new(),
        };
        let others: Vec<_> = others
            .into_par_iter()
            .map(|other| (sources(&other), names(&other), other.rows_of(&first.tests)))
            .collect();
        subject.are_numbered = first.are_tests_numbered();
        let matrices = [(sources(&first), names(&first), first.matrix)]
            .into_iter()
            .chain(others);
        for ((criterion, _), (sources, names, matrix)) in self.coverage.iter().zip(matrices) {
            let criterion = criterion.clone();
            subject.coverage.push(CoverageMatrix {
                criterion,
                matrix,
                sources,
                names: names.into(),
            });
        }
        (subject.tests, subject.costs) = (first.tests, first.costs);
        Ok(SubjectReading {
            subject,
            digests,
            has_criteria: first.has_criteria,
        })
    }

    fn read_criteria(&self, digests: &mut Digests, log: &mut Log) -> Result<Vec<Coverage>> {
        let read = |(criterion, paths): &(Criterion, Vec<PathBuf>)| {
            let mut own = log.branch();
            Ok((
                read_coverage(paths, self.options(criterion), &mut own)?,
                own,
            ))
        };
        let readings: Vec<Result<_>> = self.coverage.par_iter().map(read).collect();
        let mut coverages = Vec::new();
        for (reading, (criterion, paths)) in readings.into_iter().zip(&self.coverage) {
            let (coverage, own) = reading?;
            let twin = self.coverage[..coverages.len()]
                .iter()
                .find(|(_, earlier)| earlier == paths);
            if let Some((twin, _)) = twin.filter(|_| !coverage.has_criteria) {
                let message = format!(
                    "holds one criterion, so it cannot be both `{twin}` and `{criterion}`: \
                     give each its own, as in path = {{ {twin} = \"…\", {criterion} = \"…\" }}"
                );
                return Err(Problem::Invalid(message).of(&paths[0]));
            }
            coverages.push(coverage);
            digests.coverage.push(own.digest(paths));
            log.append(own);
        }
        Ok(coverages)
    }

    fn read_faults(
        &self,
        path: &PathBuf,
        tests: &Coverage,
        subject: &mut Subject,
        digests: &mut Digests,
        log: &mut Log,
    ) -> Result<()> {
        let options = Options {
            format: self.faults_format,
            working_folder: None,
            ..self.options(Criterion::USUAL)
        };
        let faults;
        (faults, digests.faults) = digested(slice::from_ref(path), log, |log| {
            read_faults(path, tests, options, self.format, log)
        })?;
        if let Some(path) = &self.severities {
            let severities = read_severities(path, &faults, log)?;
            digests.faults = Digest::of(json!([digests.faults, severities]).to_string());
            subject.severities = Some(severities);
        }
        if let Some(path) = &self.fault_changes {
            let changes;
            (changes, digests.regressions) = digested(slice::from_ref(path), log, |log| {
                read_fault_changes(path, &faults, log)
            })?;
            let tests_by_fault = faults.matrix.transposed();
            for (fault, change) in changes {
                let failing = tests_by_fault.row(fault as usize).iter();
                let failing = failing.map(|&test| test as Test).collect();
                subject.regressions.push(Regression { change, failing });
            }
        }
        subject.faults = Some(faults.matrix);
        Ok(())
    }

    fn read_features(
        &self,
        tests: &Coverage,
        history: Option<&History>,
        log: &mut Log,
    ) -> Result<Vec<FeatureTable>> {
        let mut tables = Vec::new();
        if let Some(history) = history.filter(|_| !self.history_features.is_empty()) {
            let path = &self.history[0];
            tables.push((
                path,
                read_history_features(path, &self.history_features, history, log)?,
            ));
        }
        for path in &self.features {
            let mut names = tests.tests.clone();
            names.extend(
                history
                    .into_iter()
                    .flat_map(|history| lacking(tests, &history.tests)),
            );
            let known = KnownTests {
                tests: &names,
                are_numbered: tests.are_tests_numbered(),
            };
            tables.push((path, read_features(path, known, history, log)?));
        }
        let mut names = HashSet::new();
        for (path, table) in &tables {
            if let Some(name) = table.names.iter().find(|&name| !names.insert(name)) {
                let message = format!("{} is the name of two features: rename one", quoted(name));
                return Err(Problem::Ambiguous(message).of(path));
            }
        }
        Ok(tables.into_iter().map(|(_, table)| table).collect())
    }

    fn read_history(
        &self,
        tests: &mut Coverage,
        digests: &mut Digests,
        log: &mut Log,
    ) -> Result<History> {
        let paths = [&self.history[..], &self.build_changes].concat();
        let (history, bytes) = digested(&paths, log, |log| {
            let mut history =
                read_history_beside(&self.history_features, &self.history, &tests.tests, log)?;
            if !self.build_changes.is_empty() {
                read_build_changes(&self.build_changes, &mut history, log)?;
            }
            Ok(history)
        })?;
        // The names of its files can decide the order of the builds, and the project's files the tests' names.
        let ids = Vec::from_iter(history.builds.iter().map(|build| &build.id));
        digests.history = Digest::of(json!([bytes, ids, history.tests]).to_string());
        let lacking = lacking(tests, &history.tests);
        if !tests.tests.is_empty() && lacking.len() == history.tests.len() {
            let message = "has none of the other inputs' tests: give all the same names";
            return Err(Problem::Mismatch(message.into()).of(&self.history[0]));
        }
        if self.adds_history_tests {
            add_tests(tests, lacking, &self.history[0], log);
        }
        Ok(history)
    }
}

/// Adds the tests that only a history names. Each covers nothing, and costs the median.
fn add_tests(coverage: &mut Coverage, tests: Vec<String>, history: &Path, log: &mut Log) {
    if !coverage.tests.is_empty() && !tests.is_empty() {
        let (count, names) = (counted(tests.len(), "test"), some_of(&tests));
        let note = format!("names {count} that no other input has, which are ordered too: {names}");
        log.note(history, note);
    }
    for test in tests {
        coverage.add_idle_test(test);
    }
    if let Some(costs) = &mut coverage.costs {
        let mut sorted = costs.clone();
        sorted.sort_by(f64::total_cmp);
        costs.resize(coverage.tests.len(), sorted[sorted.len() / 2]);
    }
}

/// Criteria must have the same tests, unless a format leaves out those that cover nothing.
fn unite_tests(first: &mut Coverage, other: &Coverage) -> std::result::Result<(), Problem> {
    for (one, full) in [(&*first, other), (other, &*first)] {
        if one.names_every_test()
            && let Some(test) = lacking(one, &full.tests).first()
        {
            return Err(Problem::Mismatch(format!(
                "one criterion lacks the test `{test}`: every criterion needs the same tests"
            )));
        }
    }
    for test in lacking(first, &other.tests) {
        first.add_idle_test(test);
    }
    Ok(())
}

/// Those of `tests` that the coverage does not have.
fn lacking(coverage: &Coverage, tests: &[String]) -> Vec<String> {
    let positions = tests.iter().zip(coverage.positions_of(tests));
    positions
        .filter(|(_, position)| position.is_none())
        .map(|(test, _)| test.clone())
        .collect()
}
