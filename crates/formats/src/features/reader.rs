//! Reads the numbers of a table of features, and joins its rows to the subject's tests and builds.

use std::path::Path;

use forerun_model::{FeatureTable, History, limits};
use forerun_wording::{UnknownName, counted, quoted};

use super::leaks;
use crate::decimals::{DecimalMark, MarkEvidence};
use crate::error::{InFile, Problem, Result, ambiguous, invalid, mismatch};
use crate::history::{BUILD_HEADINGS, Columns};
use crate::known_tests::KnownTests;
use crate::log::Log;
use crate::names::Names;
use crate::table::{Row, Table, TestColumns};
use crate::text::Text;

const MISSING: [&str; 7] = ["", "na", "n/a", "#n/a", "nan", "null", "none"];

/// Which column says what.
struct Layout<'a> {
    build: Option<usize>,
    test: &'a TestColumns,
    features: Vec<usize>,
    /// A history may list a test twice in one build. Then the first row counts, since the second
    /// may tell how the first run ended.
    is_history: bool,
}

/// A table's rows, before they are joined to the subject.
#[derive(Default)]
struct Rows {
    builds: Names,
    tests: Names,
    /// The number of each row's build and test, and its line.
    keys: Vec<(Option<u32>, u32, u64)>,
    values: Vec<f64>,
    set_aside: Vec<String>,
}

/// Whether a heading is one of the `names`, in any letter case. A name may end in `*` for any ending.
pub fn is_named(heading: &[u8], names: &[String]) -> bool {
    names.iter().any(|name| match name.strip_suffix('*') {
        Some(start) => heading
            .get(..start.len())
            .is_some_and(|own| own.eq_ignore_ascii_case(start.as_bytes())),
        None => heading.eq_ignore_ascii_case(name.as_bytes()),
    })
}

/// Reads a table in which every column of numbers is a feature, but for those of the test and the build.
pub fn read_features(
    path: &Path,
    known: KnownTests,
    history: Option<&History>,
    log: &mut Log,
) -> Result<FeatureTable> {
    let no_table = || {
        invalid!(
            "is no table of features: head it `test` or `build,test`, and then each feature's name"
        )
    };
    let table =
        Table::new(Text::open(path, log)?, Table::SEPARATORS).map_err(|_| no_table().of(path))?;
    let header = table.top().clone();
    let in_header = |problem: Problem| problem.at(path, header.line());
    let test = TestColumns::of(&header, None)
        .ok_or_else(no_table)
        .map_err(in_header)?;
    let build = header.column(&BUILD_HEADINGS);
    let keys = Vec::from_iter(test.columns().chain(build));
    let is_feature = |column: &usize| !keys.contains(column) && !header.cell(*column).is_empty();
    let mut features = Vec::from_iter((0..header.width()).filter(is_feature));
    if build.is_some() {
        leaks::check_headings(&header, &features, None).map_err(in_header)?;
    }
    features.retain(|&column| !holds_only_text(&table, column));
    if features.is_empty() {
        return Err(in_header(no_table()));
    }
    let others = Vec::from_iter(header.describe_other_columns(&[&keys[..], &features].concat()));
    let layout = Layout {
        build,
        test: &test,
        features,
        is_history: false,
    };
    let mut rows = layout.read(table)?;
    rows.set_aside.extend(others);
    layout.join(rows, &header, path, known, history, log)
}

/// Reads the columns with these `names` from the table that `history` was read from.
pub fn read_history_features(
    path: &Path,
    names: &[String],
    history: &History,
    log: &mut Log,
) -> Result<FeatureTable> {
    let no_columns = || {
        invalid!("has no further columns, since it is no table with a result in each row: put the features into a table of their own").of(path)
    };
    let text = path.is_file().then(|| Text::open(path, log)).transpose()?;
    let table = text
        .and_then(|text| Table::with_heading(text, &BUILD_HEADINGS))
        .ok_or_else(no_columns)?;
    let columns = Columns::of(&table).in_file(path)?.ok_or_else(no_columns)?;
    let header = table.top().clone();
    let in_header = |problem: Problem| problem.at(path, header.line());
    let all = || 0..header.width();
    for name in names {
        if !all().any(|column| is_named(header.cell(column), std::slice::from_ref(name))) {
            let unknown = UnknownName::new("column", name, all().map(|column| header.text(column)));
            return Err(in_header(mismatch!("{unknown}")));
        }
    }
    let features = Vec::from_iter(all().filter(|&column| is_named(header.cell(column), names)));
    leaks::check_headings(&header, &features, Some(&columns)).map_err(in_header)?;
    let layout = Layout {
        build: Some(columns.build),
        test: &columns.test,
        features,
        is_history: true,
    };
    let known = KnownTests {
        tests: &history.tests,
        are_numbered: false,
    };
    layout.join(
        layout.read(table)?,
        &header,
        path,
        known,
        Some(history),
        log,
    )
}

impl Layout<'_> {
    fn read(&self, table: Table) -> Result<Rows> {
        let (path, header) = (table.path().to_owned(), table.top().clone());
        let trusts_point = table.separator == b',';
        let needed = Vec::from_iter(
            self.test
                .columns()
                .chain(self.build)
                .chain(self.features.clone()),
        );
        let (mut rows, mut test) = (Rows::default(), Vec::new());
        let (mut evidence, mut readings) = (MarkEvidence::default(), Vec::new());
        rows.set_aside = table.for_each_row(true, |row| {
            row.check_columns(&needed, &header)?;
            self.test.identify(row, &mut test);
            let build = self.build.map(|column| row.cell(column));
            if test.is_empty() || build.is_some_and(<[u8]>::is_empty) {
                return Err(invalid!("this row names no test or no build: fill it in"));
            }
            let build = build.map(|build| rows.builds.number(build));
            rows.keys
                .push((build, rows.tests.number(&test), row.line()));
            for &column in &self.features {
                let text = row.text(column);
                readings.push(readings_of(&text).ok_or_else(|| {
                    invalid!(
                        "{} has {}, which is no finite number: write one, or leave the cell blank",
                        header.describe_column(column),
                        quoted(&*text)
                    )
                })?);
                evidence.see(&text);
            }
            Ok(limits::FEATURE_VALUES.check(readings.len())?)
        })?;
        let mark = evidence.mark(trusts_point).in_file(&path)?;
        rows.values = readings
            .into_iter()
            .map(|[with_point, with_comma]| match mark {
                DecimalMark::Point => with_point,
                DecimalMark::Comma => with_comma,
            })
            .collect();
        Ok(rows)
    }

    fn join(
        &self,
        mut rows: Rows,
        header: &Row,
        path: &Path,
        known: KnownTests,
        history: Option<&History>,
        log: &mut Log,
    ) -> Result<FeatureTable> {
        if rows.keys.is_empty() {
            return Err(invalid!("has no row of features: export it again").of(path));
        }
        let history = history.filter(|_| self.build.is_some());
        if self.build.is_some() && history.is_none() {
            return Err(mismatch!(
                "has features by build, and the subject has no `history`: name one"
            )
            .of(path));
        }
        let mut tests = self
            .test
            .names(&rows.tests.texts(), known.tests)
            .in_file(path)?;
        known.rename(&mut tests, false, path, log)?;
        let builds = rows.builds.texts();
        let names = self
            .features
            .iter()
            .map(|&column| header.text(column).into_owned());
        let mut table = FeatureTable::new(names.collect());
        for (&(build, test, line), row) in rows
            .keys
            .iter()
            .zip(rows.values.chunks(self.features.len()))
        {
            let (build, test) = (
                build.map(|build| &*builds[build as usize]),
                &tests[test as usize],
            );
            let differs = |first: &[f64]| {
                first
                    .iter()
                    .zip(row)
                    .any(|(one, other)| one.total_cmp(other).is_ne())
            };
            if table.add(build, test, row).is_some_and(differs) && !self.is_history {
                let problem = ambiguous!(
                    "{} has other features in an earlier row: keep one row for each test, or for each `build` and test",
                    quoted(test)
                );
                return Err(problem.at(path, line));
            }
        }

        let (found, wanted) = count_rows(&table, known, history);
        if let Some(history) = history {
            if found == 0 {
                let (own, example) = (quoted(&builds[0]), quoted(&history.builds[0].id));
                return Err(mismatch!("matches no build: it has ids like {own}, and the history has ids like {example}").of(path));
            }
            leaks::check_values(&table, history).in_file(path)?;
        }
        let unit = if history.is_some() { "result" } else { "test" };
        let mut read = format!(
            "read as {} from {}, for {found} of {}",
            counted(table.names.len(), "feature"),
            quoted(&table.names[0]),
            counted(wanted, unit)
        );
        if found < wanted {
            read += ", so the others have missing values";
        }
        if let unused @ 1.. = rows.keys.len() - found {
            rows.set_aside.push(format!(
                "{} that are repeated, or of other tests or builds",
                counted(unused, "row")
            ));
        }
        log.note_reading(path, read, &rows.set_aside);
        Ok(table)
    }
}

/// Whether the first rows have text in the column, and no number.
fn holds_only_text(table: &Table, column: usize) -> bool {
    let is_missing = |readings: &Option<[f64; 2]>| {
        readings.is_some_and(|both| both.iter().all(|it| it.is_nan()))
    };
    let readings = table
        .body()
        .iter()
        .map(|row| readings_of(&row.text(column)));
    let mut filled = readings.filter(|readings| !is_missing(readings)).peekable();
    filled.peek().is_some() && filled.all(|readings| readings.is_none())
}

/// How many of the history's results, or else of the known tests, have a row, and how many there are.
fn count_rows(
    table: &FeatureTable,
    known: KnownTests,
    history: Option<&History>,
) -> (usize, usize) {
    let Some(history) = history else {
        let tests = Vec::from_iter(known.tests.iter().map(String::as_str));
        return (
            table.rows(None, &tests).iter().flatten().count(),
            tests.len(),
        );
    };
    let (mut found, mut results) = (0, 0);
    for (row, _) in table.rows_of_results(history) {
        found += usize::from(row.is_some());
        results += 1;
    }
    (found, results)
}

/// A cell's value with a decimal point, and with a decimal comma.
fn readings_of(text: &str) -> Option<[f64; 2]> {
    let readings = [DecimalMark::Point, DecimalMark::Comma].map(|mark| mark.read(text));
    if readings != [None; 2] {
        return Some(readings.map(|reading| reading.unwrap_or(f64::NAN)));
    }
    match &*text.to_lowercase() {
        "true" => Some([1.0; 2]),
        "false" => Some([0.0; 2]),
        word => MISSING.contains(&word).then_some([f64::NAN; 2]),
    }
}
