//! The cases of one or more JUnit files.

use std::path::{Path, PathBuf};

use forerun_model::{Verdict, limits};
use quick_xml::events::BytesStart;

use crate::decimals::{DecimalMark, MarkEvidence};
use crate::error::{InFile, Problem, Result, invalid};
use crate::folders::{self, ends_in, files_below};
use crate::log::Log;
use crate::text::Text;
use crate::wording::quoted;
use crate::xml::{self, Node, attribute};

/// One `<testcase>`.
pub struct Case {
    pub class: String,
    pub name: String,
    pub file: String,
    /// The name of the innermost `<testsuite>`.
    pub suite: String,
    pub verdict: Verdict,
    /// `None` for a time that is missing, negative or no number.
    pub seconds: Option<f64>,
    written_time: String,
}

/// The JUnit XML of one run of a suite.
#[derive(Default)]
pub struct Report {
    pub(super) cases: Vec<Case>,
    /// The first file or folder.
    pub(crate) path: PathBuf,
    pub(super) is_from_pytest: bool,
    /// Half the finest step of the times, which stands in for a time of zero.
    pub(super) least_time: f64,
    /// The earliest time stamp, as it is written.
    pub(crate) timestamp: Option<String>,
    pub(crate) set_aside: Vec<String>,
}

impl Report {
    /// Reads files, and the XML files at any depth in folders.
    pub fn read(paths: &[PathBuf], log: &mut Log) -> Result<Self> {
        let mut report = Self {
            path: paths.first().cloned().unwrap_or_default(),
            ..Self::default()
        };
        for path in paths {
            if !path.is_dir() {
                report.add(&Text::open(path, log)?.into_bytes()?, path)?;
                continue;
            }
            for file in files_below(path)?
                .iter()
                .filter(|file| ends_in(file, &[".xml", ".xml.gz"]))
            {
                let xml = Text::open(file, log)?.into_bytes()?;
                match xml::root(&xml) {
                    Some(root) if !is_suite(&root) => {
                        report
                            .set_aside
                            .push(format!("{} (no JUnit XML)", quoted(folders::name(file))));
                    }
                    _ => report.add(&xml, file)?,
                }
            }
        }
        report.finish()
    }

    pub(crate) fn of_text(text: Text) -> Result<Self> {
        let path = text.path.clone();
        let mut report = Self {
            path: path.clone(),
            ..Self::default()
        };
        report.add(&text.into_bytes()?, &path)?;
        report.finish()
    }

    fn add(&mut self, xml: &[u8], path: &Path) -> Result<()> {
        if !xml::root(xml).is_some_and(|root| is_suite(&root)) {
            let problem = invalid!(
                "is truncated, or not JUnit XML: make it with `pytest --junitxml` or its like"
            );
            return Err(problem.of(path));
        }
        // The name and file of each open suite.
        let mut suites: Vec<(String, String)> = Vec::new();
        let mut is_in_case = false;
        xml::walk(xml, path, |node| {
            let tag = match node {
                Node::Open(tag) => tag,
                Node::Close(name, _) => {
                    is_in_case &= name != b"testcase";
                    suites.pop_if(|_| is_suite(name));
                    return Ok(());
                }
            };
            let verdict = match tag.local_name().as_ref() {
                name if is_suite(name) => {
                    return self.open_suite(tag).map(|suite| suites.push(suite));
                }
                b"testcase" => {
                    is_in_case = true;
                    self.cases
                        .push(case(tag, suites.last().cloned().unwrap_or_default())?);
                    return Ok(limits::RUNS.check(self.cases.len())?);
                }
                b"failure" | b"error" => Verdict::Failed,
                b"skipped" => Verdict::Skipped,
                _ => return Ok(()),
            };
            if let Some(case) = self
                .cases
                .last_mut()
                .filter(|case| is_in_case && case.verdict != Verdict::Failed)
            {
                case.verdict = verdict;
            }
            Ok(())
        })
    }

    fn open_suite(&mut self, tag: &BytesStart) -> Result<(String, String), Problem> {
        let (name, timestamp) = (attribute(tag, "name")?, attribute(tag, "timestamp")?);
        self.is_from_pytest |= matches!(name.as_str(), "pytest" | "pytest tests");
        if !timestamp.is_empty()
            && self
                .timestamp
                .as_ref()
                .is_none_or(|earliest| timestamp < *earliest)
        {
            self.timestamp = Some(timestamp);
        }
        Ok((name, attribute(tag, "file")?))
    }

    fn finish(mut self) -> Result<Self> {
        let mut evidence = MarkEvidence::default();
        for case in &self.cases {
            evidence.see(&case.written_time);
        }
        let mark = evidence.mark(true).in_file(&self.path)?;
        let mut decimals = 0;
        for case in &mut self.cases {
            case.seconds = mark
                .read(&case.written_time)
                .filter(|seconds| *seconds >= 0.0)
                .map(f64::abs);
            let fraction = case
                .written_time
                .rsplit_once(if mark == DecimalMark::Point { '.' } else { ',' });
            decimals = decimals.max(fraction.map_or(0, |(_, digits)| digits.len()));
        }
        self.least_time = 0.5 / 10f64.powi(decimals.min(9) as i32);
        Ok(self)
    }
}

fn is_suite(tag: &[u8]) -> bool {
    matches!(tag, b"testsuites" | b"testsuite")
}

fn case(tag: &BytesStart, (suite, suite_file): (String, String)) -> Result<Case, Problem> {
    // CTest and GoogleTest also give the verdict as an attribute.
    let verdict = match attribute(tag, "status")?.as_str() {
        "fail" | "failed" => Verdict::Failed,
        "notrun" | "disabled" | "skipped" => Verdict::Skipped,
        _ => Verdict::Passed,
    };
    let file = attribute(tag, "file")?;
    Ok(Case {
        class: attribute(tag, "classname")?.trim().to_owned(),
        name: attribute(tag, "name")?.trim().to_owned(),
        file: if file.is_empty() { suite_file } else { file },
        suite,
        verdict,
        seconds: None,
        written_time: attribute(tag, "time")?.trim().to_owned(),
    })
}
