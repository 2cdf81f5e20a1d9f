//! What git knows of a project: its root, its files and what has changed.

use std::path::{Path, PathBuf};
use std::process::Command;

use forerun_formats::{Side, parse_diff};
use forerun_model::{Change, ChangedFile, is_source_file};

use crate::process::output;

/// The branches that a change is usually meant for.
const USUAL_BASES: [&str; 5] = [
    "origin/HEAD",
    "origin/main",
    "origin/master",
    "main",
    "master",
];
/// Where CI services name the branch that a pull request is for.
const BASE_VARIABLES: [&str; 2] = ["GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME"];

pub struct Repository {
    pub root: PathBuf,
}

impl Repository {
    /// The repository that holds `folder`, if git is there and knows one.
    pub fn around(folder: &Path) -> Option<Self> {
        let root = Self {
            root: folder.to_owned(),
        }
        .text(&["rev-parse", "--show-toplevel"])?;
        Some(Self { root: root.into() })
    }

    fn bytes(&self, arguments: &[&str]) -> Option<Vec<u8>> {
        output(
            Command::new("git")
                .arg("--no-optional-locks")
                .args(arguments)
                .current_dir(&self.root),
            false,
        )
        .ok()
    }

    fn text(&self, arguments: &[&str]) -> Option<String> {
        Some(
            String::from_utf8(self.bytes(arguments)?)
                .ok()?
                .trim_end_matches(['\r', '\n'])
                .into(),
        )
    }

    /// The hash of the commit that `name` stands for.
    pub fn commit(&self, name: &str) -> Option<String> {
        self.text(&[
            "rev-parse",
            "--quiet",
            "--verify",
            "--end-of-options",
            &format!("{name}^{{commit}}"),
        ])
    }

    /// The first of the usual base branches that exists.
    pub fn usual_base(&self) -> Option<String> {
        let of_pull_request = BASE_VARIABLES
            .into_iter()
            .filter_map(|variable| std::env::var(variable).ok());
        let names = of_pull_request
            .map(|branch| format!("origin/{branch}"))
            .chain(USUAL_BASES.map(String::from));
        names.into_iter().find(|name| self.commit(name).is_some())
    }

    /// What the work tree has changed since it left `base`. A shallow clone may not know where
    /// that was, and then it is compared with `base` itself.
    pub fn change_since(&self, base: &str) -> Option<Change> {
        let base = self.commit(base)?;
        let fork = self.text(&["merge-base", &base, "HEAD"]).unwrap_or(base);
        let plain = [
            "--no-color",
            "--no-ext-diff",
            "--no-textconv",
            "--src-prefix=a/",
            "--dst-prefix=b/",
            "--submodule=short",
        ];
        let diff = self.bytes(
            &[
                &["diff", "--unified=0", "--find-renames"],
                &plain[..],
                &[&fork, "--"],
            ]
            .concat(),
        )?;
        let mut change = parse_diff(&diff, Side::New).ok()?;
        let untracked = self
            .files(&["--others"])
            .into_iter()
            .filter(|path| is_source_file(path));
        change.files.extend(untracked.map(ChangedFile::named));
        Some(change)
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
