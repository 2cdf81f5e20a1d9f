//! One `<testcase>`, and the suites around it.

use std::sync::Arc;

use forerun_model::{Verdict, is_source_file};
use quick_xml::events::BytesStart;

use crate::error::Problem;
use crate::sources::{is_absolute, normal};
use crate::spelling::holds;
use crate::xml::attribute;

/// A `<testsuite>` or `<testsuites>`.
#[derive(Default)]
pub struct Suite {
    pub name: String,
    /// Its own, or that of a suite around it. A suite may also be named after its file.
    file: String,
    /// The modules, packages and names of the suites down to this one, outermost first.
    scopes: Vec<String>,
    pub is_from_pytest: bool,
}

impl Suite {
    pub fn new(tag: &BytesStart, outer: &Self) -> Result<Self, Problem> {
        let name = attribute(tag, "name")?.trim().to_owned();
        let mut scopes = outer.scopes.clone();
        scopes.extend(module_and_package(tag)?);
        scopes.push(name.clone());
        // A Java package may end in `.go` or `.js`, and a file of tests has a folder or says so.
        let is_file = is_source_file(&name)
            && (name.contains(['/', '\\']) || name.contains("test") || name.contains("spec"));
        let file = match file_attribute(tag)? {
            file if !file.is_empty() => file,
            _ if is_file => name.clone(),
            _ => outer.file.clone(),
        };
        Ok(Self {
            is_from_pytest: outer.is_from_pytest || matches!(&*name, "pytest" | "pytest tests"),
            name,
            file,
            scopes,
        })
    }
}

pub struct Case {
    pub class: String,
    pub name: String,
    pub file: String,
    /// The innermost.
    pub suite: Arc<Suite>,
    /// Its own module and package.
    scopes: Vec<String>,
    pub verdict: Verdict,
    /// `None` for a time that is missing, negative or no number.
    pub seconds: Option<f64>,
    pub written_time: String,
    /// pytest writes a case for a module that it skipped or could not load.
    pub is_module: bool,
}

impl Case {
    pub fn new(tag: &BytesStart, suite: Arc<Suite>) -> Result<Self, Problem> {
        // CTest and GoogleTest also give the verdict as an attribute.
        let verdict = match attribute(tag, "status")?.as_str() {
            "fail" | "failed" => Verdict::Failed,
            "notrun" | "disabled" | "skipped" => Verdict::Skipped,
            _ => Verdict::Passed,
        };
        let class = first_attribute(tag, ["classname", "class"])?;
        let name = attribute(tag, "name")?.trim().to_owned();
        let file = match file_attribute(tag)? {
            file if file.is_empty() => suite.file.clone(),
            file => file,
        };
        Ok(Self {
            is_module: suite.is_from_pytest && class.is_empty() && name == module(&file),
            class,
            name,
            file,
            suite,
            scopes: module_and_package(tag)?,
            verdict,
            seconds: None,
            written_time: attribute(tag, "time")?.trim().to_owned(),
        })
    }

    /// A case that stands for a suite with an `<error>` or `<failure>` of its own.
    pub fn of_failed_suite(tag: &BytesStart, suite: Arc<Suite>) -> Result<Self, Problem> {
        Ok(Self {
            class: suite.name.clone(),
            name: suite.name.clone(),
            verdict: Verdict::Failed,
            ..Self::new(tag, suite)?
        })
    }

    /// Its file, if that is the same on every machine and its class does not name it already.
    pub fn telling_file(&self) -> Option<String> {
        if self.file.is_empty() {
            return None;
        }
        let file = normal(&self.file);
        let file_name = file.rsplit('/').next().unwrap_or_default();
        let stem = file_name
            .rsplit_once('.')
            .map_or(file_name, |(stem, _)| stem);
        let is_in_project = !is_absolute(&file) && !file.starts_with("../");
        let is_named = holds(&self.class, stem) || self.name.starts_with(&file);
        (is_in_project && !is_named).then_some(file)
    }

    /// The suites, packages and modules around it, innermost first, but for those that only
    /// repeat its class or its file.
    pub fn scopes(&self) -> Vec<&str> {
        let all = self.suite.scopes.iter().chain(&self.scopes).rev();
        let is_telling = |scope: &&str| {
            !scope.is_empty() && *scope != self.file && !holds(&self.class, class_of_suite(scope))
        };
        let mut scopes: Vec<&str> = all.map(String::as_str).filter(is_telling).collect();
        scopes.dedup();
        scopes
    }
}

/// Surefire files a class's cases under its nested classes, and unittest-xml-reporting ends a
/// suite's name in the time of the run.
fn class_of_suite(suite: &str) -> &str {
    const STAMP: usize = "20240131093000".len();
    let is_stamp = |text: &str| text.len() == STAMP && text.parse::<u64>().is_ok();
    match (suite.split_once('$'), suite.rsplit_once('-')) {
        (Some((outer, _)), _) => outer,
        (_, Some((class, stamp))) if is_stamp(stamp) => class,
        _ => suite,
    }
}

/// The Python module that a file is.
pub fn module(file: &str) -> String {
    file.strip_suffix(".py")
        .unwrap_or(file)
        .replace(['/', '\\'], ".")
}

fn file_attribute(tag: &BytesStart) -> Result<String, Problem> {
    first_attribute(tag, ["file", "filepath"])
}

fn first_attribute(tag: &BytesStart, [usual, other]: [&str; 2]) -> Result<String, Problem> {
    let value = match attribute(tag, usual)? {
        value if value.is_empty() => attribute(tag, other)?,
        value => value,
    };
    Ok(value.trim().to_owned())
}

fn module_and_package(tag: &BytesStart) -> Result<Vec<String>, Problem> {
    let values = [attribute(tag, "module")?, attribute(tag, "package")?];
    Ok(values.into_iter().filter(|it| !it.is_empty()).collect())
}
