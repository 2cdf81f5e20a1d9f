//! What a test's result can depend on.

use serde::{Deserialize, Serialize};

/// One thing that a test has used. A path starts at the repository's root, unless it lies outside.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Input {
    /// The body of a function: its file and its name.
    Function(String, String),
    /// The code of a file outside its functions.
    Module(String),
    /// Each byte of a file, or that there is none.
    File(String),
    /// The names in a folder.
    Folder(String),
    /// Which of the project's files an import of this name could find.
    Import(String),
    /// An environment variable.
    Variable(String),
    /// What it may have used without a trace.
    Untraced(Untraced),
}

/// What a test may have used without a trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Untraced {
    /// Any data file that no test is known to use. Native code opens files unseen.
    Data,
    /// Any file that no test is known to use, but for prose. A bundler reads files unseen.
    UnusedFiles,
    /// Anything but the bodies of functions. In a compiled program only those are traced.
    Program,
    /// Anything, as in a program that the test has started.
    Everything,
}

/// Digests of what all tests of a command depend on. They are short, since a command may hold a secret.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Setup {
    /// The command and its folder, without the options that change no result.
    pub command: u32,
    /// The interpreter or compiler, and the installed packages.
    pub tools: u32,
    /// The runner's settings, in files and in variables.
    pub settings: u32,
}

impl Setup {
    /// What differs from another, in words.
    pub fn difference(&self, other: &Self) -> Option<&'static str> {
        let parts = [
            (self.command != other.command, "the command"),
            (self.tools != other.tools, "the tools or the packages"),
            (self.settings != other.settings, "the settings"),
        ];
        parts
            .into_iter()
            .find_map(|(differs, part)| differs.then_some(part))
    }
}

/// What a runner says of today's project, without running a test.
#[derive(Debug, Default)]
pub struct Survey {
    /// What all its tests depend on.
    pub setup: Setup,
    /// The edited files that it cannot compile.
    pub broken: Vec<String>,
}
