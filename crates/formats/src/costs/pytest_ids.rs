//! The way between pytest's ids and the class names and names in its JUnit XML.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::junit::Case;

pub struct PytestIds<'a> {
    by_case: HashMap<(String, &'a str), &'a str>,
    files_by_module: HashMap<String, &'a str>,
    report_folder: PathBuf,
}

fn module(file: &str) -> String {
    file.strip_suffix(".py")
        .unwrap_or(file)
        .replace(['/', '\\'], ".")
}

impl<'a> PytestIds<'a> {
    pub fn new(known: &'a [String], report: &Path) -> Self {
        let (mut by_case, mut files_by_module) = (HashMap::new(), HashMap::new());
        for id in known {
            let head = id.split('[').next().unwrap_or_default();
            let Some((scope, _)) = head.rsplit_once("::") else {
                continue;
            };
            let (file, classes) = scope.split_at(scope.find("::").unwrap_or(scope.len()));
            by_case.insert(
                (
                    module(file) + &classes.replace("::", "."),
                    &id[scope.len() + 2..],
                ),
                id.as_str(),
            );
            files_by_module.insert(module(file), file);
        }
        Self {
            by_case,
            files_by_module,
            report_folder: report.parent().unwrap_or(Path::new("")).to_owned(),
        }
    }

    /// `None` for a case without a class name, which is a module that was skipped or failed to load.
    pub fn id(&self, case: &Case) -> Option<String> {
        if let Some(&id) = self.by_case.get(&(case.class.clone(), case.name.as_str())) {
            return Some(id.to_owned());
        }
        if case.class.is_empty() {
            return None;
        }
        let parts: Vec<&str> = case.class.split('.').collect();
        let usual_file = |length: usize| parts[..length].join("/") + ".py";
        let longest = |file_of: &dyn Fn(usize) -> Option<String>| {
            (1..=parts.len())
                .rev()
                .find_map(|length| Some((length, file_of(length)?)))
        };
        // An inherited test's `file` is its base class's, so it must agree with the class name.
        let stated = |length: usize| {
            (module(&case.file) == parts[..length].join(".")).then(|| case.file.replace('\\', "/"))
        };
        let existing = |length: usize| {
            let known = self
                .files_by_module
                .get(&parts[..length].join("."))
                .map(|&file| file.to_owned());
            known.or(Some(usual_file(length)).filter(|file| {
                Path::new(file).is_file() || self.report_folder.join(file).is_file()
            }))
        };
        let (length, file) = longest(&stated)
            .or_else(|| longest(&existing))
            .unwrap_or_else(|| {
                let length = parts
                    .iter()
                    .rposition(|part| !part.starts_with(char::is_uppercase))
                    .map_or(1, |last| last + 1);
                (length, usual_file(length))
            });
        Some(
            [&[file.as_str()], &parts[length..], &[case.name.as_str()]]
                .concat()
                .join("::"),
        )
    }
}
