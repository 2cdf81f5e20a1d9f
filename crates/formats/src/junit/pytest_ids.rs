//! Finds pytest's id of a test from the class name and the name in its JUnit XML.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::case::{Case, Place, module};
use super::report::Report;
use crate::log::LooksAround;

pub struct PytestIds<'a> {
    /// A number for each class name that a known test would have.
    classes: HashMap<String, u32>,
    /// In order of class and name.
    by_case: Vec<KnownId<'a>>,
    files_by_module: HashMap<String, &'a str>,
    /// What `--junit-prefix` put before each class name.
    prefix: String,
    report_folder: PathBuf,
    looks_around: LooksAround,
    /// The last place of an unknown test, with the start of the ids there.
    last_scope: RefCell<Option<(Arc<Place>, String)>>,
}

struct KnownId<'a> {
    id: &'a String,
    class: u32,
    name_start: u32,
}

impl<'a> KnownId<'a> {
    fn case(&self) -> (u32, &'a str) {
        (self.class, &self.id[self.name_start as usize..])
    }
}

impl<'a> PytestIds<'a> {
    pub fn new(known: &'a [String], report: &Report) -> Self {
        let mut ids = Self {
            classes: HashMap::default(),
            by_case: Vec::with_capacity(known.len()),
            files_by_module: HashMap::default(),
            prefix: String::new(),
            last_scope: RefCell::default(),
            report_folder: report.path.parent().unwrap_or(Path::new("")).to_owned(),
            looks_around: report.looks_around.clone(),
        };
        let mut last = None;
        for id in known {
            let head = id.split('[').next().unwrap_or_default();
            let Some((scope, _)) = head.rsplit_once("::") else {
                continue;
            };
            let class = match last {
                Some((same, class)) if same == scope => class,
                _ => ids.add_class(scope),
            };
            last = Some((scope, class));
            let name_start = (scope.len() + 2) as u32;
            ids.by_case.push(KnownId {
                id,
                class,
                name_start,
            });
        }
        ids.by_case.sort_by_key(KnownId::case);
        ids.prefix = ids.find_prefix(&report.cases);
        ids
    }

    /// The number of the class name for an id's file and classes.
    fn add_class(&mut self, scope: &'a str) -> u32 {
        let (file, classes) = scope.split_at(scope.find("::").unwrap_or(scope.len()));
        self.files_by_module.insert(module(file), file);
        let (class, next) = (
            module(file) + &classes.replace("::", "."),
            self.classes.len() as u32,
        );
        *self.classes.entry(class).or_insert(next)
    }

    /// The start of all class names without which most cases are known tests.
    fn find_prefix(&self, cases: &[Case]) -> String {
        let classes = || {
            cases
                .iter()
                .map(|case| case.place.class.as_str())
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
            .min_by_key(|prefix| Reverse(known_without(prefix)));
        prefix.unwrap_or_default().to_owned()
    }

    fn known_id(&self, case: &Case, prefix: &str) -> Option<&'a str> {
        let class = *self.classes.get(case.place.class.strip_prefix(prefix)?)?;
        let wanted = (class, &*case.name);
        let end = self.by_case.partition_point(|it| it.case() <= wanted);
        let found = self.by_case[..end].last()?;
        (found.case() == wanted).then_some(found.id)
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
        let class = case
            .place
            .class
            .strip_prefix(&self.prefix)
            .unwrap_or(&case.place.class);
        if class.is_empty() {
            return match case.place.file.replace('\\', "/") {
                file if file.is_empty() || case.name.starts_with(&file) => case.name.to_string(),
                file => format!("{file}::{}", case.name),
            };
        }
        // A doctest in a text file is named after that file.
        if let Some(folder) = class
            .strip_suffix(&*case.name)
            .filter(|_| case.name.contains('.'))
        {
            return format!("{}{1}::{1}", folder.replace('.', "/"), case.name);
        }
        // Finding the file may ask the disk, so neighbours share the answer.
        let mut last = self.last_scope.borrow_mut();
        last.take_if(|(place, _)| !Arc::ptr_eq(place, &case.place));
        let (_, scope) = last.get_or_insert_with(|| {
            let parts: Vec<&str> = class.split('.').collect();
            let (length, file) = self.file_of(&parts, case);
            let scope = [&[file.as_str()], &parts[length..]].concat().join("::");
            (case.place.clone(), scope)
        });
        [scope, "::", &case.name].concat()
    }

    /// How many parts of a class name stand for the file, and that file.
    fn file_of(&self, parts: &[&str], case: &Case) -> (usize, String) {
        let usual_file = |length: usize| parts[..length].join("/") + ".py";
        let longest_first = || (1..=parts.len()).rev();
        // An inherited test's `file` is its base class's, so it must agree with the class name.
        if let Some(length) =
            longest_first().find(|&length| module(&case.place.file) == parts[..length].join("."))
        {
            return (length, case.place.file.replace('\\', "/"));
        }
        for length in longest_first() {
            if let Some(&file) = self.files_by_module.get(&parts[..length].join(".")) {
                return (length, file.to_owned());
            }
            let file = usual_file(length);
            _ = self.looks_around.set(());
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
