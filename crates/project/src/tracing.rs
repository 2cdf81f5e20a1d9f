//! Makes traces of what was measured, and moves older ones to today's version of the project.

use std::collections::{BTreeSet, HashMap, HashSet};

use forerun_model::{Alone, Footprint, Input, Setup, TestId};
use indexmap::IndexSet;
use rayon::prelude::*;

use crate::comparison::{ChangedFiles, Comparison, Compiles};
use crate::state::{FileVersion, Numbers, Trace, Traces, code_hash, now};
use crate::tree::{ABSENT, Tree};

/// The listings of older commands are forgotten.
const MOST_LISTINGS: usize = 20;

/// Traces of today's project that are being put together.
pub struct Tracing<'a> {
    tree: &'a Tree,
    traces: Traces,
    own_code: HashMap<String, Option<u32>>,
}

impl<'a> Tracing<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let mut traces = Traces::default();
        for (path, &digest) in &tree.files {
            let outline = None;
            traces
                .files
                .insert(path.clone(), FileVersion { digest, outline });
        }
        Self {
            tree,
            traces,
            own_code: HashMap::new(),
        }
    }

    pub fn finish(mut self) -> Traces {
        let listings = &mut self.traces.listings;
        listings.drain(..listings.len().saturating_sub(MOST_LISTINGS));
        self.traces
    }

    /// Moves the wanted traces to today's files. Of two with one name, the newer stays.
    pub fn add_older(&mut self, older: Traces, compiles: Compiles, wanted: &HashSet<String>) {
        let comparison = Comparison::of(ChangedFiles::of(&older, self.tree), compiles);
        let causes = comparison.causes(None);
        let listed =
            HashSet::<&String>::from_iter(older.listings.iter().flat_map(|(_, files)| files));
        if comparison.restructured.is_empty() {
            for (setup, files) in &older.listings {
                self.set_listing(*setup, Some(files.clone()));
            }
        }
        let (mut positions, mut modules) = (vec![None; older.inputs.len()], BTreeSet::new());
        for ((name, mut trace), cause) in older.by_name.into_iter().zip(causes) {
            let known = self.traces.by_name.get(&name);
            let is_wanted = wanted.contains(&name) || listed.contains(&name);
            if !is_wanted || known.is_some_and(|known| known.time > trace.time) {
                continue;
            }
            trace.is_stale = cause.is_some();
            let mut uses = Vec::new();
            // A stale trace will be measured again, so its inputs are dropped. No change has reached
            // the others, so they hold for today's files.
            if !trace.is_stale {
                trace.own_code = self.own_code(&name);
                for old in trace.uses.iter().map(|old| old as usize) {
                    let (input, _) = &older.inputs[old];
                    uses.push(*positions[old].get_or_insert_with(|| {
                        if let Input::Module(path) = input {
                            modules.insert(path);
                        }
                        self.position(input.clone())
                    }));
                }
            }
            trace.uses = uses.into_iter().collect();
            self.traces.by_name.insert(name, trace);
        }
        for path in &modules {
            let (today, before) = (&mut self.traces.files[*path], older.files.get(*path));
            if let Some(before) = before.filter(|before| before.digest == today.digest) {
                today.outline = before.outline.clone();
            }
        }
        self.add_outlines(modules.into_iter().cloned().collect());
    }

    /// Adds what a run has just measured. A name may have several footprints, and the last says
    /// how it fared.
    pub fn add_measured(&mut self, footprints: &[Footprint], setup: Setup, time: u64) {
        let names = self.outline_modules(footprints);
        let mut functions = HashMap::new();
        let mut uses: HashMap<&str, Vec<u32>> = HashMap::new();
        for footprint in footprints {
            let own = uses.entry(&footprint.name).or_default();
            own.extend(
                footprint
                    .inputs
                    .iter()
                    .map(|input| self.position(input.clone())),
            );
            for (file, lines) in footprint.entered.as_ref().unwrap_or(&footprint.lines) {
                for &line in lines {
                    let around = functions.entry((file, line));
                    own.extend(
                        &*around.or_insert_with(|| self.functions_around(&names[file], line)),
                    );
                }
            }
        }
        let of_all_files = uses.remove("").unwrap_or_default();
        // A file that was written during the run may have been used in either version.
        let mut has_moved_on = HashMap::new();
        let mut is_uncertain = vec![false; self.traces.inputs.len()];
        for input in
            HashSet::<u32>::from_iter(uses.values().flatten().chain(&of_all_files).copied())
        {
            if let (Input::File(path) | Input::Module(path), _) =
                &self.traces.inputs[input as usize]
            {
                let known = has_moved_on.entry(path);
                is_uncertain[input as usize] =
                    *known.or_insert_with(|| self.tree.has_moved_on(path));
            }
        }
        for (&name, own) in &uses {
            let shared = of_all_files.iter().filter(|_| TestId(name).path() == name);
            let uses = Numbers::from_iter(own.iter().chain(shared).copied());
            let is_stale = uses.iter().any(|input| is_uncertain[input as usize]);
            let trace = Trace {
                time,
                setup,
                uses,
                is_stale,
                own_code: self.own_code(name),
                ..Trace::default()
            };
            self.traces.by_name.insert(name.into(), trace);
        }
        let last = HashMap::<_, _>::from_iter(footprints.iter().map(|it| (&it.name, it)));
        for (name, footprint) in last {
            if let Some(trace) = self.traces.by_name.get_mut(name) {
                trace.alone = footprint.alone;
                trace.is_stale |= footprint.alone == Alone::Fails;
                trace.tests.clone_from(&footprint.tests);
            }
        }
    }

    /// A test that fails among the others, although it passes alone, can be judged only among them.
    pub fn add_failures(&mut self, tests: &HashSet<&str>) {
        for name in tests.iter().flat_map(|&test| [test, TestId(test).path()]) {
            if let Some(trace) = self.traces.by_name.get_mut(name) {
                if trace.alone.passes() || trace.alone == Alone::NeedsImports {
                    trace.alone = Alone::NeedsOthers;
                }
                (trace.is_stale, trace.time) = (true, now());
            }
        }
    }

    pub fn set_listing(&mut self, setup: Setup, files: Option<Vec<String>>) {
        self.traces.listings.retain(|(other, _)| *other != setup);
        self.traces
            .listings
            .extend(files.map(|files| (setup, files)));
    }

    /// Outlines the files that were loaded or entered. Returns the name of each that was entered.
    fn outline_modules<'f>(&mut self, footprints: &'f [Footprint]) -> HashMap<&'f String, String> {
        let (mut names, mut modules) = (HashMap::new(), IndexSet::new());
        for footprint in footprints {
            for file in footprint
                .entered
                .as_ref()
                .unwrap_or(&footprint.lines)
                .keys()
            {
                names.entry(file).or_insert_with(|| self.tree.name_of(file));
            }
            for input in &footprint.inputs {
                if let Input::Module(path) = input {
                    modules.insert(path);
                }
            }
        }
        modules.extend(names.values());
        let modules = Vec::from_iter(modules.into_iter().cloned());
        modules.iter().for_each(|path| self.add_file(path));
        self.add_outlines(modules);
        names
    }

    fn add_outlines(&mut self, mut paths: Vec<String>) {
        let files = &self.traces.files;
        paths.retain(|path| files[path].outline.is_none() && files[path].digest != ABSENT);
        let outline = |path: &String| self.tree.outline(path, files[path].digest);
        let outlines: Vec<_> = paths.par_iter().map(outline).collect();
        for (path, outline) in paths.iter().zip(outlines) {
            self.traces.files[path].outline = outline;
        }
    }

    /// The positions of a line's module, and of the functions that hold the line.
    fn functions_around(&mut self, path: &String, line: u32) -> Vec<u32> {
        let mut inputs = vec![Input::Module(path.clone())];
        for function in self.traces.files[path]
            .outline
            .iter()
            .flat_map(|it| &it.functions)
        {
            if function.lines.contains(&line) {
                inputs.push(Input::Function(path.clone(), function.name.clone()));
            }
        }
        inputs
            .into_iter()
            .map(|input| self.position(input))
            .collect()
    }

    fn position(&mut self, input: Input) -> u32 {
        if let Input::File(path) | Input::Module(path) = &input {
            self.add_file(path);
        }
        let digest = self.tree.state_of(&input);
        self.traces.inputs.insert_full((input, digest)).0 as u32
    }

    fn add_file(&mut self, path: &String) {
        if !self.traces.files.contains_key(path) {
            let (digest, outline) = (self.tree.digest(path), None);
            self.traces
                .files
                .insert(path.clone(), FileVersion { digest, outline });
        }
    }

    fn own_code(&mut self, name: &str) -> Option<u32> {
        let file = self.own_code.entry(TestId(name).path().into());
        *file.or_insert_with_key(|file| code_hash(&self.tree.root, file))
    }
}
