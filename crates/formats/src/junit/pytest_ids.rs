//! Finds pytest's id of a test from the class name and the name in its JUnit XML.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::case::{Case, module};

pub struct PytestIds<'a> {
    by_case: HashMap<(String, &'a str), &'a str>,
    files_by_module: HashMap<String, &'a str>,
    /// What `--junit-prefix` put before each class name.
    prefix: String,
    report_folder: PathBuf,
}

impl<'a> PytestIds<'a> {
    pub fn new(known: &'a [String], cases: &[Case], report: &Path) -> Self {
        let mut ids = Self {
            by_case: HashMap::new(),
            files_by_module: HashMap::new(),
            prefix: String::new(),
            report_folder: report.parent().unwrap_or(Path::new("")).to_owned(),
        };
        for id in known {
            let head = id.split('[').next().unwrap_or_default();
            let Some((scope, _)) = head.rsplit_once("::") else {
                continue;
            };
            let (file, classes) = scope.split_at(scope.find("::").unwrap_or(scope.len()));
            let class = module(file) + &classes.replace("::", ".");
            ids.by_case.insert((class, &id[scope.len() + 2..]), id);
            ids.files_by_module.insert(module(file), file);
        }
        ids.prefix = ids.find_prefix(cases);
        ids
    }

    /// The start of all class names without which most cases are known tests.
    fn find_prefix(&self, cases: &[Case]) -> String {
        let classes = || {
            cases
                .iter()
                .map(|case| case.class.as_str())
                .filter(|class| !class.is_empty())
        };
        let first = classes().next().unwrap_or_default();
        let starts = first.match_indices('.').map(|(dot, _)| &first[..=dot]);
        let shared = starts.take_while(|start| classes().all(|class| class.starts_with(start)));
        let known_without = |prefix: &&str| {
            cases
                .iter()
                .filter(|case| self.known_id(case, prefix).is_some())
                .count()
        };
        let prefix = std::iter::once("")
            .chain(shared)
            .min_by_key(|prefix| std::cmp::Reverse(known_without(prefix)));
        prefix.unwrap_or_default().to_owned()
    }

    fn known_id(&self, case: &Case, prefix: &str) -> Option<&'a str> {
        let class = case.class.strip_prefix(prefix)?.to_owned();
        self.by_case.get(&(class, case.name.as_str())).copied()
    }

    /// Whether some case is a known test of pytest's, so that the report must be pytest's too.
    pub fn knows_any(&self, cases: &[Case]) -> bool {
        cases
            .iter()
            .filter_map(|case| self.known_id(case, &self.prefix))
            .any(|id| id.contains(".py::"))
    }

    pub fn id(&self, case: &Case) -> String {
        if let Some(id) = self.known_id(case, &self.prefix) {
            return id.to_owned();
        }
        let class = case.class.strip_prefix(&self.prefix).unwrap_or(&case.class);
        if class.is_empty() {
            return match case.file.replace('\\', "/") {
                file if file.is_empty() || case.name.starts_with(&file) => case.name.clone(),
                file => format!("{file}::{}", case.name),
            };
        }
        // A doctest in a text file is named after that file.
        if let Some(folder) = class
            .strip_suffix(&case.name)
            .filter(|_| case.name.contains('.'))
        {
            return format!("{}{1}::{1}", folder.replace('.', "/"), case.name);
        }
        let parts: Vec<&str> = class.split('.').collect();
        let (length, file) = self.file_of(&parts, case);
        [&[file.as_str()], &parts[length..], &[case.name.as_str()]]
            .concat()
            .join("::")
    }

    /// How many parts of a class name stand for the file, and that file.
    fn file_of(&self, parts: &[&str], case: &Case) -> (usize, String) {
        let usual_file = |length: usize| parts[..length].join("/") + ".py";
        let longest_first = || (1..=parts.len()).rev();
        // An inherited test's `file` is its base class's, so it must agree with the class name.
        if let Some(length) =
            longest_first().find(|&length| module(&case.file) == parts[..length].join("."))
        {
            return (length, case.file.replace('\\', "/"));
        }
        for length in longest_first() {
            if let Some(&file) = self.files_by_module.get(&parts[..length].join(".")) {
                return (length, file.to_owned());
            }
            let file = usual_file(length);
            if Path::new(&file).is_file() || self.report_folder.join(&file).is_file() {
                return (length, file);
            }
        }
        let last_module = parts
            .iter()
            .rposition(|part| !part.starts_with(char::is_uppercase));
        let length = last_module.map_or(1, |last| last + 1);
        (length, usual_file(length))
    }
}
