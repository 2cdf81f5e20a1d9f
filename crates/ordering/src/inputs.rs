//! The files that a user names on the command line.

use std::path::PathBuf;

use forerun_formats::{
    Checkout, Log, Problem, ReadError, Side, SubjectFiles, SubjectReading, find_table,
    match_change, read_change, read_coverage,
};
use forerun_model::{CoverageMatrix, Criterion, Subject};

/// The files that a user names on the command line.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// Those of the subject, with one criterion at most.
    pub files: SubjectFiles,
    /// Whether the user named that criterion.
    pub names_criterion: bool,
    /// A diff, and the side of it that was measured.
    pub diff: Option<(PathBuf, Side)>,
}

impl Inputs {
    /// Whether none of the files names any test.
    pub fn is_empty(&self) -> bool {
        let files = &self.files;
        files.coverage.is_empty()
            && files.costs.is_empty()
            && files.history.is_empty()
            && files.text.is_none()
    }

    pub(crate) fn read_files(&self, log: &mut Log) -> Result<SubjectReading, ReadError> {
        let files = SubjectFiles {
            needs_sources: self.diff.is_some(),
            adds_history_tests: true,
            ..self.files.clone()
        };
        let reading = files.read(log)?;
        if let [(criterion, paths)] = &files.coverage[..]
            && self.names_criterion
            && !reading.has_criteria
        {
            let note = format!("has one criterion only, which is taken to be `{criterion}`");
            log.note(&paths[0], note);
        }
        // Costs change the default algorithm, so they count only where the user names them.
        let paths = files.coverage.iter().flat_map(|(_, paths)| paths);
        for folder in paths.filter(|_| reading.subject.costs.is_none()) {
            if let Ok(Some(costs)) = find_table(folder, "costs") {
                log.note(&costs, "is not read: pass it to --costs to use it");
            }
        }
        Ok(reading)
    }

    /// Reads all the files. The subject has every test that any of them names.
    pub fn read(&self, log: &mut Log) -> Result<Subject, ReadError> {
        let SubjectReading {
            mut subject,
            has_criteria,
            ..
        } = self.read_files(log)?;
        if let Some(((diff, _), (criterion, paths))) =
            self.diff.as_ref().zip(self.files.coverage.first())
        {
            // A change is matched to statements, whatever the criterion of the order is.
            if has_criteria && **criterion != *Criterion::USUAL {
                let options = self.files.options(Criterion::USUAL);
                let statements = read_coverage(paths, options, &mut Log::default())?;
                subject.coverage.push(CoverageMatrix {
                    criterion: Criterion::USUAL.into(),
                    matrix: statements.rows_of(&subject.tests),
                    sources: statements.source_map(),
                    names: Default::default(),
                });
            }
            if subject
                .lines()
                .is_none_or(|lines| lines.sources.files().is_empty())
            {
                let message = "the coverage names no source lines, which --changed needs: \
                    use coverage.py, lcov or gcov data, or name a table's elements `file:line`";
                return Err(Problem::Mismatch(message.into()).of(diff));
            }
        }
        subject.expect_earlier_durations();
        subject.may_name_removed_tests = subject.coverage.is_empty();
        self.add_change(&mut subject, log)?;
        Ok(subject)
    }

    /// Reads the diff, if there is one, and finds its files among those that were measured.
    pub fn add_change(&self, subject: &mut Subject, log: &mut Log) -> Result<(), ReadError> {
        let Some((diff, side)) = &self.diff else {
            return Ok(());
        };
        let mut change = read_change(diff, *side, log)?;
        if let Some(lines) = subject.lines() {
            let checkout = Checkout::new(self.files.working_folder.as_deref(), &self.files.roots);
            match_change(&mut change, &lines.sources, &checkout);
            // A change may touch only tests or documents, so this is a note and not an error.
            if let Some((changed, measured)) =
                change.files.first().zip(lines.sources.files().first())
                && change.files.iter().all(|file| file.measured.is_none())
            {
                let note = format!(
                    "changes no measured file: it has files like `{}`, and the coverage has files \
                     like `{}`",
                    changed.path, measured.path
                );
                log.note(diff, note);
            }
        }
        subject.change = Some(change);
        Ok(())
    }
}
