//! What has changed since the tests were measured, and which of them that reaches.

use std::fmt::{self, Display};

use foldhash::HashMap;
use forerun_algorithms::{Edit, reaching_edits};
use forerun_model::{Input, Setup, Survey, Untraced, is_script_test_file};
use forerun_outline::Outline;
use rayon::prelude::*;

use crate::state::Traces;
use crate::tree::{ABSENT, Tree};

/// Why a measurement no longer holds.
#[derive(Clone, Debug)]
pub enum Cause {
    /// Something that all tests depend on has changed.
    Setup(&'static str),
    /// It failed when it was measured, or an earlier change has reached it.
    Stale,
    /// This input has changed.
    Changed(Input),
    /// This file has changed, which it may use without a trace.
    Untraced(String),
}

impl Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Setup(part) => write!(f, "{part} changed"),
            Self::Stale => write!(
                f,
                "it has not been measured since it failed or was affected"
            ),
            Self::Changed(Input::Function(path, name)) => write!(f, "`{name}` in {path} changed"),
            Self::Changed(Input::Module(path)) => write!(f, "{path} changed outside its functions"),
            Self::Changed(Input::File(path)) => write!(f, "{path} changed"),
            Self::Changed(Input::Folder(path)) => {
                write!(f, "the names in the folder {path} changed")
            }
            Self::Changed(Input::Import(name)) => {
                write!(f, "`import {name}` may find another file")
            }
            Self::Changed(Input::Variable(name)) => write!(f, "the variable {name} changed"),
            Self::Changed(Input::Untraced(_)) => write!(f, "something changed"),
            Self::Untraced(path) => write!(f, "{path} changed, and its use cannot be traced"),
        }
    }
}

pub type Compiles<'a> = &'a (dyn Fn(&String) -> bool + Sync);

/// The difference between some traces and today's project.
pub struct Comparison<'a> {
    traces: &'a Traces,
    edits: Vec<Edit>,
    /// One for each edit.
    causes: Vec<Cause>,
    /// The files whose change may make a command find other tests. Edits of functions' bodies, of
    /// comments and of prose are not among them.
    pub restructured: Vec<String>,
}

/// The files that have been edited, added or removed since some traces were made.
pub struct ChangedFiles<'a> {
    traces: &'a Traces,
    tree: &'a Tree,
    /// Each with today's digest.
    files: Vec<(&'a String, u64)>,
}

impl<'a> ChangedFiles<'a> {
    pub(crate) fn of(traces: &'a Traces, tree: &'a Tree) -> Self {
        let known = Vec::from_iter(&traces.files).into_par_iter();
        let changed = known.filter_map(|(path, version)| {
            Some((path, tree.digest(path))).filter(|&(_, digest)| digest != version.digest)
        });
        let mut files: Vec<_> = changed.collect();
        let added = tree
            .files
            .iter()
            .filter(|(path, _)| !traces.files.contains_key(*path));
        files.extend(added.map(|(path, &digest)| (path, digest)));
        Self {
            traces,
            tree,
            files,
        }
    }

    /// Those that are measured modules.
    pub fn modules(&self) -> Vec<String> {
        let paths = self.files.iter().map(|&(path, _)| path);
        paths
            .filter(|path| self.traces.outline(path).is_some())
            .cloned()
            .collect()
    }
}

impl<'a> Comparison<'a> {
    /// `compiles` says whether the runner can compile an edited module.
    pub fn of(changed: ChangedFiles<'a>, compiles: Compiles) -> Self {
        let ChangedFiles {
            traces,
            tree,
            files,
        } = changed;
        let mut comparison = Self {
            traces,
            edits: Vec::new(),
            causes: Vec::new(),
            restructured: Vec::new(),
        };
        let with_outlines = |(path, digest): (&'_ String, u64)| {
            let before = traces.outline(path);
            let is_usable = digest != ABSENT && compiles(path);
            let outlines = before.filter(|_| is_usable).and_then(|before| {
                Some((before, tree.outline(path, digest)?))
                    .filter(|(_, after)| after.module == before.module)
            });
            (path.clone(), outlines)
        };
        let files: Vec<_> = files.into_par_iter().map(with_outlines).collect();
        for (path, outlines) in &files {
            comparison.add_input(Input::File(path.clone()));
            match outlines {
                Some((before, after)) => comparison.add_functions(path, before, after),
                None => comparison.add_input(Input::Module(path.clone())),
            }
        }
        for (position, (input, digest)) in (0..).zip(&traces.inputs) {
            if tree.state_of(input) != *digest {
                comparison.add(Cause::Changed(input.clone()), vec![position], Vec::new());
            }
        }
        // These come last, so that a test is given the more exact of its causes.
        for (path, outlines) in &files {
            let is_edited_prose =
                is_prose(path) && traces.files.contains_key(path) && tree.digest(path) != ABSENT;
            if outlines.is_none() && !is_edited_prose {
                comparison.restructured.push(path.clone());
            }
            comparison.add_untraced(path, outlines.is_some());
        }
        comparison
    }

    /// For each trace, why it no longer holds. Without a survey, its setup is taken to be the same.
    pub fn causes(&self, survey: Option<&Survey>) -> Vec<Option<Cause>> {
        let traces = &self.traces.by_name;
        // What one command's tests use says nothing of what another's runner can see.
        let mut by_setup: HashMap<Setup, Vec<usize>> = HashMap::default();
        for (position, trace) in traces.values().enumerate() {
            by_setup.entry(trace.setup).or_default().push(position);
        }
        let mut edits = vec![None; traces.len()];
        for members in by_setup.values() {
            let uses = |member: usize| traces[members[member]].uses.iter();
            let reaching =
                reaching_edits(members.len(), self.traces.inputs.len(), uses, &self.edits);
            for (&trace, edit) in members.iter().zip(reaching) {
                edits[trace] = edit;
            }
        }
        let mut causes = Vec::new();
        for (trace, edit) in traces.values().zip(edits) {
            let setup = survey.and_then(|survey| survey.setup.difference(&trace.setup));
            let edit = edit.map(|edit| self.causes[edit].clone());
            causes.push(
                setup
                    .map(Cause::Setup)
                    .or(edit)
                    .or(trace.is_stale.then_some(Cause::Stale)),
            );
        }
        causes
    }

    fn add(&mut self, cause: Cause, elements: Vec<u32>, surroundings: Vec<u32>) {
        if !elements.is_empty() || !surroundings.is_empty() {
            self.edits.push(Edit {
                elements,
                surroundings,
            });
            self.causes.push(cause);
        }
    }

    fn positions(&self, inputs: impl IntoIterator<Item = Input>) -> Vec<u32> {
        let inputs = inputs.into_iter();
        inputs
            .filter_map(|input| self.traces.position(input))
            .collect()
    }

    fn add_input(&mut self, input: Input) {
        let elements = self.positions([input.clone()]);
        self.add(Cause::Changed(input), elements, Vec::new());
    }

    fn add_functions(&mut self, path: &str, before: &Outline, after: &Outline) {
        let today = after.functions.iter().map(|it| (&it.name, it.digest));
        let today = HashMap::<_, _>::from_iter(today);
        for function in &before.functions {
            if today.get(&function.name) == Some(&function.digest) {
                continue;
            }
            let input = Input::Function(path.into(), function.name.clone());
            // Python's probes see each call. Other tools miss what a compiler or a bundler runs.
            let surroundings = match path.ends_with(".py") {
                true => self.positions([Input::Untraced(Untraced::Program)]),
                false => self.positions([
                    Input::Module(path.into()),
                    Input::Untraced(Untraced::Program),
                ]),
            };
            self.add(
                Cause::Changed(input.clone()),
                self.positions([input]),
                surroundings,
            );
        }
    }

    fn add_untraced(&mut self, path: &str, is_within_functions: bool) {
        let positions_of = |kinds: [(Untraced, bool); 2]| {
            let reached = kinds.into_iter().filter(|&(_, is_reached)| is_reached);
            self.positions(reached.map(|(kind, _)| Input::Untraced(kind)))
        };
        let always = positions_of([
            (Untraced::Everything, true),
            (Untraced::Program, !is_within_functions),
        ]);
        let is_test = is_script_test_file(path.trim_end_matches(".snap"));
        let if_unused = positions_of([
            (Untraced::UnusedFiles, !is_prose(path) && !is_test),
            (Untraced::Data, is_data(path)),
        ]);
        self.add(Cause::Untraced(path.into()), always, Vec::new());
        // A file has functions only if some test loads it.
        if !is_within_functions {
            let users = self.positions([Input::File(path.into()), Input::Module(path.into())]);
            self.add(Cause::Untraced(path.into()), users, if_unused);
        }
    }
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, extension)| extensions.contains(&extension))
}

/// Whether a file is for people, or for the CI service.
fn is_prose(path: &str) -> bool {
    has_extension(path, &["md", "rst", "adoc"])
        || path.starts_with(".github/")
        || path.starts_with("LICENSE")
}

/// Whether a file is neither code, nor prose, nor for the project's tools.
fn is_data(path: &str) -> bool {
    let is_for_tools =
        path.starts_with('.') || ["pyproject.toml", "setup.cfg", "tox.ini"].contains(&path);
    !is_for_tools && !is_prose(path) && !has_extension(path, &["py", "pyi", "lock"])
}
