//! What git knows of a project: its root, its files and what has changed.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use flate2::CrcWriter;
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

/// To compare two files, git needs up to 50 times their size. With this, it only names a large one.
/// It also packs such a file just to hash it, which is quick only without compression.
const SMALL_FILES_ONLY: [&str; 4] = ["-c", "core.bigFileThreshold=1m", "-c", "pack.compression=0"];

/// Few enough for the shortest command line, which is Windows'.
const PATHS_IN_A_COMMAND: usize = 50;

/// Whether it matters which lines of a file have changed.
pub type NeedsLines<'a> = &'a dyn Fn(&ChangedFile) -> bool;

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

    /// Shows `read` what git prints, as it comes.
    fn stream(
        &self,
        arguments: &[&str],
        read: &mut dyn FnMut(&mut dyn Read),
    ) -> Result<(), GitError> {
        let start = |error: io::Error| GitError::Start(error.to_string());
        let mut git = Command::new("git")
            .arg("--no-optional-locks")
            .args(arguments)
            .current_dir(&self.root)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(start)?;
        let mut printed = git.stdout.take().expect("it is piped");
        // git would stop at a full pipe of warnings, if nobody read them meanwhile.
        let ending = std::thread::spawn(|| git.wait_with_output());
        read(&mut printed);
        io::copy(&mut printed, &mut io::sink()).map_err(start)?;
        let output = ending
            .join()
            .expect("waiting does not panic")
            .map_err(start)?;
        if output.status.success() {
            return Ok(());
        }
        let message = String::from_utf8_lossy(&output.stderr);
        let first_line = message.lines().next().unwrap_or_default();
        Err(GitError::Failed(first_line.into()))
    }

    fn bytes(&self, arguments: &[&str]) -> Result<Vec<u8>, GitError> {
        let mut bytes = Vec::new();
        self.stream(arguments, &mut |printed| {
            _ = printed.read_to_end(&mut bytes)
        })?;
        Ok(bytes)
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
    pub fn change_since(&self, base: &str, needs_lines: NeedsLines) -> Result<Change, GitError> {
        let base = self
            .commit(base)
            .ok_or_else(|| GitError::UnknownBase(base.into()))?;
        let fork = self.text(&["merge-base", &base, "HEAD"]).unwrap_or(base);
        let mut change = self.parsed_diff(&SMALL_FILES_ONLY, &fork, &[])?;
        let lacks_lines = |file: &&mut ChangedFile| file.hunks.is_empty() && needs_lines(file);
        let mut lacking = Vec::from_iter(change.files.iter_mut().filter(lacks_lines));
        for files in lacking.chunks_mut(PATHS_IN_A_COMMAND) {
            let paths = files
                .iter()
                .flat_map(|file| file.old_path.iter().chain([&file.path]));
            let paths = Vec::from_iter(paths.map(String::as_str));
            for detailed in self
                .parsed_diff(&["--literal-pathspecs"], &fork, &paths)?
                .files
            {
                if let Some(file) = files.iter_mut().find(|file| file.path == detailed.path) {
                    **file = detailed;
                }
            }
        }
        let untracked = self.untracked_sources().into_iter();
        change.files.extend(untracked.map(ChangedFile::named));
        Ok(change)
    }

    fn parsed_diff(
        &self,
        settings: &[&str],
        commit: &str,
        paths: &[&str],
    ) -> Result<Change, GitError> {
        let mut parsed = Ok(Change::default());
        self.diff(settings, commit, paths, &mut |diff| {
            parsed = parse_diff(diff, Side::New)
        })?;
        parsed.map_err(|problem| GitError::Failed(problem.to_string()))
    }

    fn diff(
        &self,
        settings: &[&str],
        commit: &str,
        paths: &[&str],
        read: &mut dyn FnMut(&mut dyn Read),
    ) -> Result<(), GitError> {
        self.stream(
            &[settings, &PLAIN_DIFF, &[commit, "--"], paths].concat(),
            read,
        )
    }

    fn untracked_sources(&self) -> Vec<String> {
        let mut untracked = self.files(&["--others"]);
        untracked.retain(|path| is_source_file(path));
        untracked
    }

    /// A hash of `head`, of the edits since, and of the untracked source files.
    pub fn version(&self, head: &str) -> Option<u32> {
        let mut hasher = CrcWriter::new(io::sink());
        let mut add = |bytes: &mut dyn Read| _ = io::copy(bytes, &mut hasher);
        add(&mut head.as_bytes());
        self.diff(&SMALL_FILES_ONLY, head, &[], &mut add).ok()?;
        for path in self.untracked_sources() {
            add(&mut path.as_bytes());
            if let Ok(mut file) = File::open(self.root.join(path)) {
                add(&mut file);
            }
        }
        Some(hasher.crc().sum())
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
