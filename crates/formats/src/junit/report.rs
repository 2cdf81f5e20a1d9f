//! The cases of one or more JUnit files.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use forerun_model::{Verdict, limits};
use forerun_wording::{counted, quoted};
use quick_xml::events::BytesStart;

use super::case::{Case, Suite};
use super::copies::{ReportFile, Writer, remove_copies};
use crate::dates;
use crate::decimals::MarkEvidence;
use crate::error::{InFile, Problem, Result, invalid};
use crate::folders::{self, files_below, is_xml};
use crate::log::{Log, LooksAround};
use crate::names::NameList;
use crate::text::Text;
use crate::xml::{self, Node, attribute};

/// Each suite holds the names of all those around it.
const MOST_NESTED_SUITES: usize = 100;

/// The JUnit XML of one run of a suite.
#[derive(Default)]
pub struct Report {
    pub(super) cases: Vec<Case>,
    /// The first file or folder.
    pub(crate) path: PathBuf,
    /// The earliest time stamp, in seconds since 1970.
    pub(crate) start: Option<f64>,
    /// What its files hold that is no result of a test.
    pub set_aside: Vec<String>,
    pub(super) looks_around: LooksAround,
}

impl Report {
    /// Reads files, and the XML files at any depth in folders. A result that several of them hold
    /// counts once.
    pub fn read(paths: &[PathBuf], log: &mut Log) -> Result<Self> {
        let mut reader = Reader::default();
        for path in paths {
            if !path.is_dir() {
                reader.add(Text::open(path, log)?)?;
                continue;
            }
            for file in files_below(path)?.iter().filter(|file| is_xml(file)) {
                let text = Text::open(file, log)?;
                match xml::root(text.head()) {
                    Some(root) if !is_suite(&root) => {
                        // The log hashes what has been read.
                        text.for_each_line(|_| Ok(()))?;
                        let note = format!("{} (no JUnit XML)", quoted(folders::name(file)));
                        reader.set_aside.push(note);
                    }
                    _ => reader.add(text)?,
                }
            }
        }
        reader.finish(paths.first().cloned().unwrap_or_default(), log)
    }

    pub(crate) fn of_text(text: Text, log: &Log) -> Result<Self> {
        let path = text.path.clone();
        let mut reader = Reader::default();
        reader.add(text)?;
        reader.finish(path, log)
    }

    pub(crate) fn repeats_a_name(&self) -> bool {
        let mut seen = HashSet::new();
        let mut names = self
            .cases
            .iter()
            .map(|case| (&case.place.class, &case.name));
        names.any(|name| !seen.insert(name))
    }
}

#[derive(Default)]
struct Reader {
    files: Vec<ReportFile>,
    /// The time of each case as it is written.
    times: NameList,
    start: Option<f64>,
    set_aside: Vec<String>,
}

impl Reader {
    fn add(&mut self, text: Text) -> Result<()> {
        let path = text.path.clone();
        let not_junit = || {
            invalid!("is truncated, or not JUnit XML: make it with `pytest --junitxml` or its like")
        };
        let mut has_root = false;
        let writer = Writer::of(text.head(), &path);
        let mut open_suites: Vec<Arc<Suite>> = Vec::new();
        let mut cases: Vec<Case> = Vec::new();
        let mut is_in_case = false;
        xml::walk(text, &mut |node| {
            let tag = match node {
                Node::Open(tag) => tag,
                Node::Close(name, _) => {
                    is_in_case &= name != b"testcase";
                    open_suites.pop_if(|_| is_suite(name));
                    return Ok(());
                }
            };
            has_root |= is_suite(tag.local_name().as_ref());
            if !has_root {
                return Err(not_junit());
            }
            let suite = open_suites.last().cloned().unwrap_or_default();
            match tag.local_name().as_ref() {
                name if is_suite(name) => {
                    if open_suites.len() == MOST_NESTED_SUITES {
                        return Err(invalid!(
                            "suites are nested more than {MOST_NESTED_SUITES} deep: flatten them"
                        ));
                    }
                    self.see_stamp(&attribute(tag, "timestamp")?);
                    open_suites.push(Arc::new(Suite::new(tag, &suite)?));
                }
                b"testcase" => {
                    is_in_case = true;
                    cases.push(self.case(tag, suite, cases.last())?);
                }
                // Ant writes no case for a class that it could not load.
                b"failure" | b"error" if !is_in_case && !suite.name.is_empty() => {
                    let mut case = self.case(tag, suite, None)?;
                    case.stand_for_failed_suite();
                    cases.push(case);
                }
                _ => {
                    if let Some(case) = cases.last_mut().filter(|_| is_in_case) {
                        judge(case, tag);
                    }
                }
            }
            Ok(())
        })?;
        if !has_root {
            return Err(not_junit().of(&path));
        }
        cases.shrink_to_fit();
        self.files.push(ReportFile {
            path,
            writer,
            cases,
        });
        Ok(())
    }

    fn case(
        &mut self,
        tag: &BytesStart,
        suite: Arc<Suite>,
        last: Option<&Case>,
    ) -> Result<Case, Problem> {
        limits::RUNS.check(self.times.len() + 1)?;
        let (case, time) = Case::new(tag, suite, last)?;
        self.times.push(time.trim().as_bytes());
        Ok(case)
    }

    fn see_stamp(&mut self, stamp: &str) {
        if let [Some(one), Some(other), _] = dates::readings(stamp)
            && one == other
        {
            self.start = Some(one.min(self.start.unwrap_or(one)));
        }
    }

    fn finish(mut self, path: PathBuf, log: &Log) -> Result<Report> {
        let mut evidence = MarkEvidence::default();
        let times = (0..self.times.len()).map(|case| String::from_utf8_lossy(self.times.get(case)));
        times.clone().for_each(|time| evidence.see(&time));
        let mark = evidence.mark(true).in_file(&path)?;
        for (case, time) in self
            .files
            .iter_mut()
            .flat_map(|file| &mut file.cases)
            .zip(times)
        {
            case.seconds = mark
                .read(&time)
                .filter(|seconds| *seconds >= 0.0)
                .map(f64::abs);
        }
        self.set_aside.extend(remove_copies(&mut self.files));
        let count: usize = self.files.iter().map(|file| file.cases.len()).sum();
        let mut files = self.files.into_iter().map(|file| file.cases);
        let mut cases = files.next().unwrap_or_default();
        cases.reserve_exact(count - cases.len());
        cases.extend(files.flatten());
        let modules = cases.extract_if(.., |case| case.is_module).count();
        if modules > 0 {
            let modules = counted(modules, "module");
            self.set_aside
                .push(format!("{modules} that pytest did not load"));
        }
        Ok(Report {
            cases,
            path,
            start: self.start,
            set_aside: self.set_aside,
            looks_around: log.looks_around.clone(),
        })
    }
}

fn is_suite(tag: &[u8]) -> bool {
    matches!(tag, b"testsuites" | b"testsuite")
}

/// Takes in what an element inside the case says of its verdict.
fn judge(case: &mut Case, tag: &BytesStart) {
    match tag.local_name().as_ref() {
        b"failure" | b"error" => case.verdict = Verdict::Failed,
        b"skipped" if is_unable_to_start(tag) => case.verdict = Verdict::Failed,
        b"skipped" if case.verdict != Verdict::Failed => case.verdict = Verdict::Skipped,
        _ => return,
    }
    if case.place.class.is_empty() {
        // A failure's message may be damaged, and the result still counts.
        let message = attribute(tag, "message").unwrap_or_default();
        case.is_module |= matches!(&*message, "collection failure" | "collection skipped");
    }
}

/// CTest reports such a test as skipped, and counts it as failed.
fn is_unable_to_start(skipped: &BytesStart) -> bool {
    const CAUSES: [&str; 5] = [
        "Unable to find executable",
        "Required Files Missing",
        "Missing Configuration",
        "Fixture dependency failed",
        "Failed to change working directory",
    ];
    attribute(skipped, "message").is_ok_and(|message| CAUSES.contains(&&*message))
}
