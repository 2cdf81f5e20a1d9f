//! The files in which a user has the evidence about a suite.

use std::path::{Path, PathBuf};

use forerun_formats::{
    Checkout, Coverage, Format, Log, Options, Problem, ReadError, Side, Texts, match_change,
    read_change, read_costs, read_coverage, read_history,
};

use crate::known::{Known, Lines};

/// The files in which a user has the evidence about a suite. Any may be missing.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// Files or folders with each test's coverage.
    pub coverage: Vec<PathBuf>,
    /// Which coverage to take, where the input has several.
    pub criterion: Option<String>,
    /// The coverage's format, if it is not to be detected.
    pub format: Option<Format>,
    /// The project's folder on each machine that measured it.
    pub roots: Vec<String>,
    /// Whether coverage.py data counts in which tests share almost no lines.
    pub allow_disjoint: bool,
    /// Each test's time.
    pub costs: Vec<PathBuf>,
    /// Each test's source text.
    pub text: Option<PathBuf>,
    /// Earlier builds.
    pub history: Vec<PathBuf>,
    /// A diff, and the side of it that was measured.
    pub diff: Option<(PathBuf, Side)>,
}

impl Inputs {
    /// Whether none of the files names any test.
    pub fn is_empty(&self) -> bool {
        self.coverage.is_empty()
            && self.costs.is_empty()
            && self.history.is_empty()
            && self.text.is_none()
    }

    pub(crate) fn options<'a>(&'a self, working_folder: Option<&'a Path>) -> Options<'a> {
        Options {
            criterion: self
                .criterion
                .as_deref()
                .unwrap_or(Options::default().criterion),
            format: self.format,
            allow_disjoint: self.allow_disjoint,
            roots: &self.roots,
            working_folder,
            is_one_test: false,
        }
    }

    pub(crate) fn read_coverage(&self, log: &mut Log) -> Result<Coverage, ReadError> {
        let here = std::env::current_dir().ok();
        let coverage = read_coverage(&self.coverage, self.options(here.as_deref()), log)?;
        if let Some(criterion) = self.criterion.as_ref().filter(|_| !coverage.has_criteria) {
            log.note(
                &self.coverage[0],
                format!("has one criterion only, which is taken to be `{criterion}`"),
            );
        }
        Ok(coverage)
    }

    /// Reads all the files. The suite has every test that any of them names.
    pub fn read(&self, log: &mut Log) -> Result<Known, ReadError> {
        let texts = self
            .text
            .as_deref()
            .map(|path| Texts::read(path, log))
            .transpose()?;
        let mut coverage = match &texts {
            _ if !self.coverage.is_empty() => self.read_coverage(log)?,
            Some(texts) => texts.tests(),
            None => Coverage::of_names(Vec::new(), false),
        };
        read_costs(&self.costs, &mut coverage, log)?;
        let mut known = Known {
            are_numbered: coverage.are_tests_numbered(),
            ..Known::default()
        };
        if !self.history.is_empty() {
            let history = read_history(&self.history, &coverage.tests, log)?;
            add_tests(&mut coverage, &history.tests, &self.history[0], log)?;
            known.history = Some(history);
        }
        if let Some((texts, path)) = texts.zip(self.text.as_ref()) {
            known.texts = Some(texts.joined(&coverage, path, log)?);
        }
        if let Some((diff, _)) = self.diff.as_ref().filter(|_| !self.coverage.is_empty()) {
            known.lines = Some(self.lines(&coverage, diff)?);
        }
        known.coverage = (!self.coverage.is_empty()).then_some(coverage.matrix);
        (known.tests, known.costs) = (coverage.tests, coverage.costs);
        known.expect_earlier_durations();
        known.mark_vanished_failures();
        self.add_change(&mut known, log)?;
        Ok(known)
    }

    /// Reads the diff, if there is one, and finds its files among those that were measured.
    pub fn add_change(&self, known: &mut Known, log: &mut Log) -> Result<(), ReadError> {
        let Some((diff, side)) = &self.diff else {
            return Ok(());
        };
        let change = known.change.insert(read_change(diff, *side, log)?);
        if let Some(lines) = &known.lines {
            let checkout = Checkout::new(std::env::current_dir().ok().as_deref(), &self.roots);
            match_change(change, &lines.sources, &checkout);
            // A change to tests or documents alone is no mistake, so this is no refusal.
            if let (Some(changed), Some(measured)) =
                (change.files.first(), lines.sources.files().first())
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
        Ok(())
    }

    fn lines(&self, coverage: &Coverage, diff: &Path) -> Result<Lines, ReadError> {
        let here = std::env::current_dir().ok();
        let options = self.options(here.as_deref());
        let of_statements = Options {
            criterion: Options::default().criterion,
            ..options
        };
        let lines = if coverage.has_criteria && options.criterion != of_statements.criterion {
            let statements = read_coverage(&self.coverage, of_statements, &mut Log::default())?;
            Lines {
                matrix: Some(statements.rows_of(&coverage.tests)),
                sources: statements.source_map(),
            }
        } else {
            Lines {
                matrix: None,
                sources: coverage.source_map(),
            }
        };
        if lines.sources.files().is_empty() {
            let message = "the coverage names no source lines, which --changed needs: \
                use coverage.py, lcov or gcov data, or name a table's elements `file:line`";
            return Err(Problem::Mismatch(message.into()).of(diff));
        }
        Ok(lines)
    }
}

/// Adds the tests that only the history knows. Each covers nothing, and costs the median.
fn add_tests(
    coverage: &mut Coverage,
    tests: &[String],
    history: &Path,
    log: &mut Log,
) -> Result<(), ReadError> {
    let positions = coverage.positions_of(tests);
    let lacking: Vec<&String> = tests
        .iter()
        .zip(&positions)
        .filter(|(_, position)| position.is_none())
        .map(|(test, _)| test)
        .collect();
    if !coverage.tests.is_empty() && !lacking.is_empty() {
        if lacking.len() == tests.len() {
            return Err(Problem::Mismatch(
                "has none of the other inputs' tests: give all the same names".into(),
            )
            .of(history));
        }
        let (count, names) = (
            forerun_wording::counted(lacking.len(), "test"),
            forerun_wording::some_of(&lacking),
        );
        log.note(
            history,
            format!("names {count} that no other input has, which are ordered too: {names}"),
        );
    }
    for test in lacking {
        coverage.add_idle_test(test.clone());
    }
    if let Some(costs) = &mut coverage.costs {
        let mut sorted = costs.clone();
        sorted.sort_by(f64::total_cmp);
        costs.resize(coverage.tests.len(), sorted[sorted.len() / 2]);
    }
    Ok(())
}
