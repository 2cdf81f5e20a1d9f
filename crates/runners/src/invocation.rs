//! The user's test command, as words. No shell ever reads them.

use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::path::Path;
use std::process::Command;

/// The user's test command, as words.
#[derive(Clone)]
pub struct Invocation {
    /// The words up to the runner's own name, such as `env CI=1 uv run pytest`.
    pub(crate) launcher: Vec<OsString>,
    /// The runner's arguments, up to a `--`.
    pub arguments: Vec<OsString>,
    /// The `--`, and all that follows it.
    pub(crate) rest: Vec<OsString>,
    /// The variables that forerun adds.
    variables: Vec<(OsString, OsString)>,
}

impl Invocation {
    /// The runner's arguments start at `start`.
    pub(crate) fn new(words: &[OsString], start: usize) -> Self {
        let end = words[start..]
            .iter()
            .position(|word| word == "--")
            .map_or(words.len(), |position| start + position);
        Self {
            launcher: words[..start].into(),
            arguments: words[start..end].into(),
            rest: words[end..].into(),
            variables: Vec::new(),
        }
    }

    pub(crate) fn with(&self, more: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let mut invocation = self.clone();
        invocation
            .arguments
            .extend(more.into_iter().map(|word| word.as_ref().to_owned()));
        invocation
    }

    /// With these words before the user's, whose last option might take one of them as its value.
    pub(crate) fn with_first(&self, more: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let mut invocation = self.clone();
        let words = more.into_iter().map(|word| word.as_ref().to_owned());
        invocation.arguments.splice(..0, words);
        invocation
    }

    /// The value that the runner will find in a variable, which a word such as `NAME=value` may set.
    pub(crate) fn variable(&self, name: &str) -> Option<OsString> {
        let assigned = self
            .assignment(name)
            .and_then(|at| self.launcher[at].to_str());
        let value = assigned.map(|word| word[name.len() + 1..].into());
        value.or_else(|| std::env::var_os(name))
    }

    fn assignment(&self, name: &str) -> Option<usize> {
        let start = format!("{name}=");
        let assigns = |word: &OsString| word.as_encoded_bytes().starts_with(start.as_bytes());
        self.launcher.iter().rposition(assigns)
    }

    /// Sets a variable for the runner, also where the command sets it too.
    pub(crate) fn with_variable(&self, name: &str, value: impl AsRef<OsStr>) -> Self {
        let mut invocation = self.clone();
        match self.assignment(name) {
            Some(at) => invocation.launcher[at] = option(name, value),
            None => invocation
                .variables
                .push((name.into(), value.as_ref().into())),
        }
        invocation
    }

    /// Each of these options, with its value and the positions of its words.
    fn find(&self, names: &[&str]) -> Vec<(String, Range<usize>)> {
        let mut found = Vec::new();
        for (position, word) in self.arguments.iter().enumerate() {
            let word = word.to_string_lossy();
            for name in names {
                let is_short = name.len() == 2;
                match word.strip_prefix(name) {
                    Some("") => {
                        let value = self
                            .arguments
                            .get(position + 1)
                            .cloned()
                            .unwrap_or_default();
                        found.push((value.to_string_lossy().into(), position..position + 2));
                    }
                    Some(value) if is_short || value.starts_with('=') => {
                        let value = value.strip_prefix('=').unwrap_or(value);
                        found.push((value.into(), position..position + 1));
                    }
                    _ => {}
                }
            }
        }
        found
    }

    /// The last value of an option that has these names.
    pub(crate) fn value(&self, names: &[&str]) -> Option<String> {
        self.find(names).pop().map(|(value, _)| value)
    }

    pub(crate) fn has(&self, names: &[&str]) -> bool {
        !self.find(names).is_empty()
    }

    /// Refuses a command that has one of these options.
    pub(crate) fn refuse(&self, names: &[&str]) -> Result<(), crate::Obstacle> {
        match names.iter().find(|name| self.has(&[name])) {
            Some(name) => Err(crate::Obstacle::Unsupported(format!(
                "the command has {name}"
            ))),
            None => Ok(()),
        }
    }

    /// Without these options, each of which takes one value.
    pub(crate) fn without(&self, names: &[&str]) -> Self {
        let mut invocation = self.clone();
        let (found, mut positions) = (self.find(names), 0..);
        invocation.arguments.retain(|_| {
            let position = positions.next().unwrap_or_default();
            found.iter().all(|(_, words)| !words.contains(&position))
        });
        invocation
    }

    /// Without these options, which take no value or have it after a `=`.
    pub(crate) fn without_flags(&self, names: &[&str]) -> Self {
        let mut invocation = self.clone();
        invocation.arguments.retain(|word| {
            let word = word.to_string_lossy();
            !names.contains(&word.split_once('=').map_or(&*word, |(name, _)| name))
        });
        invocation
    }

    /// Runs the command, and reads none of its results.
    pub fn run_unheard(&self) -> std::io::Result<crate::process::Ending> {
        crate::process::run(&mut self.command())
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.launcher[0]);
        command
            .args(&self.launcher[1..])
            .args(&self.arguments)
            .args(&self.rest)
            .envs(self.variables.iter().cloned());
        command
    }
}

/// `name=value`, as one word.
pub fn option(name: &str, value: impl AsRef<OsStr>) -> OsString {
    let mut word = OsString::from(format!("{name}="));
    word.push(value);
    word
}

/// The words of a list that has spaces between them.
pub fn words(list: &str) -> Vec<&str> {
    list.split_whitespace().collect()
}

/// Whether `word` is one of `words`, which have spaces between them.
pub fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}

/// A program's name without its folder, version or extension.
pub fn program(word: &OsString) -> String {
    if word.as_encoded_bytes().contains(&b'=') {
        return String::new();
    }
    let name = Path::new(word).file_name().unwrap_or_default();
    let name = name
        .to_string_lossy()
        .to_lowercase()
        .replace("py.test", "pytest");
    let stem = name.split(['.', '@']).next().unwrap_or_default();
    stem.trim_end_matches(|last: char| last.is_ascii_digit() || last == '-')
        .into()
}
