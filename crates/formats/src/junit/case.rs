//! One `<testcase>`, and the suites around it.

use std::borrow::Cow;
use std::sync::Arc;

use forerun_model::{Verdict, is_source_file};
use quick_xml::events::BytesStart;

use crate::error::Problem;
use crate::sources::{is_absolute, normal};
use crate::spelling::holds;
use crate::xml::attributes;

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
        let [name, file, path, module, package] =
            attributes(tag, ["name", "file", "filepath", "module", "package"])?;
        let name = name.trim().to_owned();
        let mut scopes = outer.scopes.clone();
        scopes.extend(own_scopes([&module, &package]).map(String::from));
        scopes.push(name.clone());
        // A Java package may end in `.go` or `.js`, and a file of tests has a folder or says so.
        let is_file = is_source_file(&name)
            && (name.contains(['/', '\\']) || name.contains("test") || name.contains("spec"));
        let file = match either(&file, &path) {
            file if !file.is_empty() => file.into(),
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

/// Where a case is. Neighbours share it.
pub struct Place {
    pub class: String,
    pub file: String,
    /// The innermost.
    pub suite: Arc<Suite>,
    /// Its own module and package.
    scopes: Vec<String>,
}

pub struct Case {
    pub place: Arc<Place>,
    pub name: Box<str>,
    pub verdict: Verdict,
    /// `None` for a time that is missing, negative or no number.
    pub seconds: Option<f64>,
    /// pytest writes a case for a module that it skipped or could not load.
    pub is_module: bool,
}

impl Case {
    /// The case, and its time as it is written.
    pub fn new<'a>(
        tag: &'a BytesStart,
        suite: Arc<Suite>,
        last: Option<&Self>,
    ) -> Result<(Self, Cow<'a, str>), Problem> {
        const NAMES: [&str; 9] = [
            "name",
            "time",
            "status",
            "classname",
            "class",
            "file",
            "filepath",
            "module",
            "package",
        ];
        let [
            name,
            time,
            status,
            class_name,
            class,
            file,
            path,
            module,
            package,
        ] = attributes(tag, NAMES)?;
        // CTest and GoogleTest also give the verdict as an attribute.
        let verdict = match &*status {
            "fail" | "failed" => Verdict::Failed,
            "notrun" | "disabled" | "skipped" => Verdict::Skipped,
            _ => Verdict::Passed,
        };
        let file = Some(either(&file, &path)).filter(|file| !file.is_empty());
        let place = Place {
            class: either(&class_name, &class).into(),
            file: file.unwrap_or(&suite.file).into(),
            scopes: own_scopes([&module, &package]).map(String::from).collect(),
            suite,
        };
        let name = name.trim();
        let case = Self {
            is_module: place.suite.is_from_pytest
                && place.class.is_empty()
                && name == self::module(&place.file),
            place: match last.filter(|last| last.place.is(&place)) {
                Some(last) => last.place.clone(),
                None => Arc::new(place),
            },
            name: name.into(),
            verdict,
            seconds: None,
        };
        Ok((case, time))
    }

    /// Makes it stand for its suite, which has an `<error>` or `<failure>` of its own.
    pub fn stand_for_failed_suite(&mut self) {
        let Place {
            file,
            suite,
            scopes,
            ..
        } = &*self.place;
        (self.name, self.verdict) = (suite.name.as_str().into(), Verdict::Failed);
        self.place = Arc::new(Place {
            class: suite.name.clone(),
            file: file.clone(),
            suite: suite.clone(),
            scopes: scopes.clone(),
        });
    }

    /// Its file, if that is the same on every machine and its class does not name it already.
    pub fn telling_file(&self) -> Option<String> {
        if self.place.file.is_empty() {
            return None;
        }
        let file = normal(&self.place.file);
        let file_name = file.rsplit('/').next().unwrap_or_default();
        let stem = file_name
            .rsplit_once('.')
            .map_or(file_name, |(stem, _)| stem);
        let is_in_project = !is_absolute(&file) && !file.starts_with("../");
        let is_named = holds(&self.place.class, stem) || self.name.starts_with(&file);
        (is_in_project && !is_named).then_some(file)
    }
}

impl Place {
    fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.suite, &other.suite)
            && (&self.class, &self.file, &self.scopes) == (&other.class, &other.file, &other.scopes)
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

/// The value of an attribute that has two names.
fn either<'a>(usual: &'a str, other: &'a str) -> &'a str {
    if usual.is_empty() { other } else { usual }.trim()
}

fn own_scopes(module_and_package: [&str; 2]) -> impl Iterator<Item = &str> {
    module_and_package.into_iter().filter(|it| !it.is_empty())
}
