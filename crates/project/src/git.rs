//! What git knows of a project: its root, its files and what has changed.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use forerun_formats::{Side, parse_diff};
use forerun_model::{Change, ChangedFile, is_source_file};

use crate::error::GitError;

/// A user's settings must not change how a diff is written.
const PLAIN_DIFF: [&str; 9] = [
    "diff",
    "--unified=0",
    "--find-renames",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--src-prefix=a/",
    "--dst-prefix=b/",
    "--submodule=short",
];

pub struct Repository {
    pub root: PathBuf,
}

impl Repository {
    /// The repository that holds `folder`.
    pub fn around(folder: &Path) -> Result<Self, GitError> {
        let here = Self {
            root: folder.to_owned(),
        };
        let way_up = here.text(&["rev-parse", "--show-cdup"])?;
        let depth = Path::new(&way_up).components().count();
        let root = folder.ancestors().nth(depth).unwrap_or(folder);
        Ok(Self { root: root.into() })
    }

    fn bytes(&self, arguments: &[&str]) -> Result<Vec<u8>, GitError> {
        let output = Command::new("git")
            .arg("--no-optional-locks")
            .args(arguments)
            .current_dir(&self.root)
            .stdin(Stdio::null())
            .output()
            .map_err(|error| GitError::Start(error.to_string()))?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let message = String::from_utf8_lossy(&output.stderr);
        let first_line = message.lines().next().unwrap_or_default();
        Err(GitError::Failed(first_line.into()))
    }

    fn text(&self, arguments: &[&str]) -> Result<String, GitError> {
        let bytes = self.bytes(arguments)?;
        Ok(String::from_utf8_lossy(bytes.trim_ascii_end()).into())
    }

    /// The hash of the commit that `name` stands for.
    pub fn commit(&self, name: &str) -> Option<String> {
        let commit = format!("{name}^{{commit}}");
        self.text(&[
            "rev-parse",
            "--quiet",
            "--verify",
            "--end-of-options",
            &commit,
        ])
        .ok()
    }

    /// What the work tree has changed since it left `base`. A shallow clone may not know where
    /// that was, and then it is compared with `base` itself.
    pub fn change_since(&self, base: &str) -> Result<Change, GitError> {
        let base = self
            .commit(base)
            .ok_or_else(|| GitError::UnknownBase(base.into()))?;
        let fork = self.text(&["merge-base", &base, "HEAD"]).unwrap_or(base);
        let mut change = parse_diff(&self.diff(&fork)?, Side::New)
            .map_err(|problem| GitError::Failed(problem.to_string()))?;
        let untracked = self.untracked_sources().into_iter();
        change.files.extend(untracked.map(ChangedFile::named));
        Ok(change)
    }

    fn diff(&self, commit: &str) -> Result<Vec<u8>, GitError> {
        self.bytes(&[&PLAIN_DIFF[..], &[commit, "--"]].concat())
    }

    fn untracked_sources(&self) -> Vec<String> {
        let mut untracked = self.files(&["--others"]);
        untracked.retain(|path| is_source_file(path));
        untracked
    }

    /// A hash of `head`, of the edits since, and of the untracked source files.
    pub fn version(&self, head: &str) -> Option<u32> {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(head.as_bytes());
        hasher.update(&self.diff(head).ok()?);
        for path in self.untracked_sources() {
            hasher.update(path.as_bytes());
            hasher.update(&std::fs::read(self.root.join(path)).unwrap_or_default());
        }
        Some(hasher.finalize())
    }

    /// The files of these kinds that are not ignored.
    pub fn files(&self, kinds: &[&str]) -> Vec<String> {
        let listing = self
            .bytes(&[&["ls-files", "-z", "--exclude-standard"], kinds].concat())
            .unwrap_or_default();
        String::from_utf8_lossy(&listing)
            .split_terminator('\0')
            .map(String::from)
            .collect()
    }
}
