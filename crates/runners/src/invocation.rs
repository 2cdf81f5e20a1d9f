//! The user's test command, as words. No shell ever reads them.

use std::ffi::{OsStr, OsString};
use std::process::Command;

#[derive(Clone)]
pub struct Invocation {
    /// The words up to the runner's own name, such as `uv run pytest`.
    pub launcher: Vec<OsString>,
    /// The runner's arguments, up to a `--`.
    pub arguments: Vec<OsString>,
    /// The `--`, and all that follows it.
    pub rest: Vec<OsString>,
}

impl Invocation {
    /// The runner's arguments start at `start`.
    pub fn new(words: &[OsString], start: usize) -> Self {
        let end = words[start..]
            .iter()
            .position(|word| word == "--")
            .map_or(words.len(), |position| start + position);
        Self {
            launcher: words[..start].into(),
            arguments: words[start..end].into(),
            rest: words[end..].into(),
        }
    }

    pub fn with(&self, more: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let mut invocation = self.clone();
        invocation
            .arguments
            .extend(more.into_iter().map(|word| word.as_ref().to_owned()));
        invocation
    }

    /// Each of these options, with its value and the positions of its words.
    fn find(&self, names: &[&str]) -> Vec<(String, std::ops::Range<usize>)> {
        let mut found = Vec::new();
        for (position, word) in self
            .arguments
            .iter()
            .map(|word| word.to_string_lossy())
            .enumerate()
        {
            for name in names {
                let is_short = name.len() == 2;
                match word.strip_prefix(name) {
                    Some("") => {
                        let value = self
                            .arguments
                            .get(position + 1)
                            .map(|value| value.to_string_lossy().into_owned());
                        found.push((value.unwrap_or_default(), position..position + 2));
                    }
                    Some(value) if is_short || value.starts_with('=') => {
                        found.push((
                            value.strip_prefix('=').unwrap_or(value).into(),
                            position..position + 1,
                        ));
                    }
                    _ => {}
                }
            }
        }
        found
    }

    /// The last value of an option that has these names.
    pub fn value(&self, names: &[&str]) -> Option<String> {
        self.find(names).pop().map(|(value, _)| value)
    }

    pub fn has(&self, names: &[&str]) -> bool {
        !self.find(names).is_empty()
    }

    /// Without these options, each of which takes one value.
    pub fn without(&self, names: &[&str]) -> Self {
        let found = self.find(names);
        let is_kept = |&(position, _): &(usize, &OsString)| {
            found.iter().all(|(_, words)| !words.contains(&position))
        };
        Self {
            arguments: self
                .arguments
                .iter()
                .enumerate()
                .filter(is_kept)
                .map(|(_, word)| word.clone())
                .collect(),
            ..self.clone()
        }
    }

    /// Without these options, which take no value.
    pub fn without_flags(&self, names: &[&str]) -> Self {
        let mut invocation = self.clone();
        invocation
            .arguments
            .retain(|word| names.iter().all(|name| word != name));
        invocation
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.launcher[0]);
        command
            .args(&self.launcher[1..])
            .args(&self.arguments)
            .args(&self.rest);
        command
    }
}

/// `name=path`, as one word.
pub fn option(name: &str, path: &std::path::Path) -> OsString {
    let mut word = OsString::from(format!("{name}="));
    word.push(path);
    word
}
