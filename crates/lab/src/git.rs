//! A bare repository in a scratch folder, through which a source's files come.
//!
//! Nothing is ever checked out, so no hook, filter or link of the source has any effect.

use std::io::{IsTerminal, Write};
use std::path::Path;
use std::process::{Command, Stdio};

/// Why git failed.
#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    #[error("git cannot be started: {0}")]
    Start(#[from] std::io::Error),
    #[error("git failed{}{}", if .0.is_empty() { "" } else { ": " }, .0)]
    Failed(String),
}

/// One file of a commit.
pub struct TreeEntry {
    pub path: String,
    pub object: String,
    /// Whether it is neither a link nor a submodule.
    pub is_plain: bool,
}

pub struct BareRepository<'a> {
    folder: &'a Path,
}

impl<'a> BareRepository<'a> {
    /// Gets one commit, and none of its files where the server allows that.
    pub fn with_commit(folder: &'a Path, url: &str, commit: &str) -> Result<Self, FetchError> {
        let repository = Self { folder };
        let hash = if commit.len() == 64 {
            "--object-format=sha256"
        } else {
            "--object-format=sha1"
        };
        repository.run(&["init", "--quiet", "--bare", "--template=", hash])?;
        repository.run(&["remote", "add", "--", "origin", url])?;
        // A repository on this machine sends all its files, unless it is told that it may filter them.
        let resolved = repository.run(&["remote", "get-url", "origin"])?;
        if resolved.starts_with("file://") || Path::new(resolved.trim_end()).is_absolute() {
            let sender = "git -c uploadpack.allowFilter=true -c uploadpack.allowAnySHA1InWant=true upload-pack";
            repository.run(&["config", "remote.origin.uploadpack", sender])?;
        }
        repository.fetch(&["--depth=1", "origin", commit], "")?;
        Ok(repository)
    }

    fn git(&self) -> Command {
        let mut git = Command::new("git");
        // These would point git at the user's own repository, when forerun runs in a hook.
        for variable in [
            "GIT_WORK_TREE",
            "GIT_INDEX_FILE",
            "GIT_OBJECT_DIRECTORY",
            "GIT_COMMON_DIR",
        ] {
            git.env_remove(variable);
        }
        // Any other protocol names a program to start.
        git.env("GIT_ALLOW_PROTOCOL", "https:http:ssh:git:file")
            .env("GIT_DIR", self.folder);
        git.arg("-c").arg(format!(
            "core.hooksPath={}",
            self.folder.join("no-hooks").display()
        ));
        git.args(["-c", "maintenance.auto=false", "-c", "gc.auto=0"])
            .stderr(Stdio::piped());
        git
    }

    fn run(&self, arguments: &[&str]) -> Result<String, FetchError> {
        output(self.git().args(arguments), "")
    }

    /// Fetches no file's contents, unless `objects` lists them, one a line.
    fn fetch(&self, arguments: &[&str], objects: &str) -> Result<(), FetchError> {
        let mut git = self.git();
        git.args(["-c", "fetch.negotiationAlgorithm=noop", "fetch"]);
        git.args(["--no-tags", "--no-recurse-submodules", "--filter=blob:none"]);
        // On a terminal, git shows its own progress and errors.
        if std::io::stderr().is_terminal() {
            git.stderr(Stdio::inherit());
        }
        output(git.args(arguments), objects).map(drop)
    }

    pub fn entries(&self, commit: &str) -> Result<Vec<TreeEntry>, FetchError> {
        let listing = self.run(&["ls-tree", "-r", "-z", commit])?;
        // Each entry is "mode type object", a tab, and its path. A plain file's mode starts with 100.
        let entry = |line: &str| {
            let (facts, path) = line.split_once('\t')?;
            Some(TreeEntry {
                path: path.into(),
                object: facts.rsplit(' ').next()?.into(),
                is_plain: facts.starts_with("100"),
            })
        };
        Ok(listing.split('\0').filter_map(entry).collect())
    }

    /// Gets these files' contents in one request, unless they came with the commit.
    pub fn download(&self, commit: &str, entries: &[TreeEntry]) -> Result<(), FetchError> {
        let listing = self.run(&["rev-list", "--objects", "--missing=print", commit])?;
        let missing: std::collections::HashSet<&str> = listing
            .lines()
            .filter_map(|line| line.strip_prefix('?'))
            .collect();
        let objects = entries.iter().map(|entry| entry.object.as_str());
        let wanted = Vec::from_iter(objects.filter(|object| missing.contains(object)));
        if wanted.is_empty() {
            return Ok(());
        }
        let arguments = ["--no-write-fetch-head", "--stdin", "origin"];
        self.fetch(&arguments, &(wanted.join("\n") + "\n"))
    }

    pub fn write(&self, entry: &TreeEntry, file: std::fs::File) -> Result<(), FetchError> {
        let written = self
            .git()
            .args(["cat-file", "blob", &entry.object])
            .stdout(file)
            .output()?;
        checked(written).map(drop)
    }
}

fn output(command: &mut Command, input: &str) -> Result<String, FetchError> {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    // If git has ended already, its own message says why.
    _ = child
        .stdin
        .take()
        .expect("piped")
        .write_all(input.as_bytes());
    checked(child.wait_with_output()?)
}

fn checked(output: std::process::Output) -> Result<String, FetchError> {
    if !output.status.success() {
        return Err(FetchError::Failed(
            String::from_utf8_lossy(&output.stderr).trim().into(),
        ));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
