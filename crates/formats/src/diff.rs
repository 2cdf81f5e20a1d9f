//! Unified diffs, with git's renames and quoted paths.

use std::path::Path;

use diffy::Line;
use diffy::patch_set::{FileOperation, FilePatch, ParseOptions, PatchSet};
use forerun_model::{Change, ChangedFile, Hunk, limits};
use memchr::memmem;

use crate::error::{InFile, Problem, Result, invalid};
use crate::log::Log;
use crate::text::{decoded, read_to_end};

/// The version of the code on which the coverage was measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Before the change.
    Old,
    /// After it.
    New,
}

/// Reads a diff from a file, or from standard input for `-`.
pub fn read_change(path: &Path, side: Side, log: &mut Log) -> Result<Change> {
    let (path, bytes) = match path == "-" {
        true => (Path::new("standard input"), Box::new(std::io::stdin()) as _),
        false => (path, log.open(path)?),
    };
    let diff = read_to_end(path, decoded(path, bytes)?, limits::FILE_BYTES)?;
    parse_diff(&diff, side).in_file(path)
}

/// The change that a unified diff describes, in the line numbers of one side.
pub fn parse_diff(diff: &[u8], side: Side) -> Result<Change, Problem> {
    let diff = with_line_feeds(diff);
    if diff.trim_ascii().is_empty() {
        return Ok(Change::default());
    }
    let has_line = |start: &str| {
        diff.starts_with(start.as_bytes())
            || memmem::find(&diff, format!("\n{start}").as_bytes()).is_some()
    };
    if has_line("@@@ ") {
        return Err(invalid!(
            "is a merge's combined diff: make one between two versions, with `git diff BASE`"
        ));
    }
    let options = match (has_line("diff --git "), has_line("+++ ")) {
        (true, _) => ParseOptions::gitdiff(),
        (false, true) => ParseOptions::unidiff(),
        (false, false) => {
            return Err(invalid!(
                "is not a unified diff: make one with `git diff --no-color` or `diff -u`"
            ));
        }
    };
    let mut change = Change::default();
    for patch in PatchSet::parse_bytes(&diff, options) {
        let patch = patch
            .map_err(|error| invalid!("is truncated or damaged ({error}): make the diff again"))?;
        let mut file = named_file(patch.operation());
        add_hunks(&mut file, &patch, side)?;
        change.files.push(file);
    }
    Ok(change)
}

/// Only a carriage return before a line feed ends a line. Any other is a part of the code.
fn with_line_feeds(diff: &[u8]) -> Vec<u8> {
    let mut lines = Vec::with_capacity(diff.len() + 1);
    for line in diff
        .strip_suffix(b"\n")
        .unwrap_or(diff)
        .split(|&byte| byte == b'\n')
    {
        lines.extend_from_slice(line.strip_suffix(b"\r").unwrap_or(line));
        lines.push(b'\n');
    }
    lines
}

fn named_file(operation: &FileOperation<[u8]>) -> ChangedFile {
    let text = |path: &[u8]| String::from_utf8_lossy(path.trim_ascii_end()).into_owned();
    let (old, new) = match operation {
        FileOperation::Rename { from, to } => (text(from), text(to)),
        FileOperation::Copy { to, .. } => (text(to), text(to)),
        FileOperation::Create(path) | FileOperation::Delete(path) => {
            let path = text(path);
            let prefixed = path.split_once('/').filter(|(first, _)| first.len() == 1);
            return ChangedFile::named(prefixed.map_or(&*path, |(_, rest)| rest));
        }
        FileOperation::Modify { original, modified } => {
            let (old, new) = (text(original), text(modified));
            // The first folders are prefixes in `a/x b/y` and in `old/x new/x`. In
            // `src/x copies/y`, they belong to the paths.
            match (old.split_once('/'), new.split_once('/')) {
                (Some((a, old)), Some((b, new))) if a != b && (old == new || a.len() == 1) => {
                    (old.to_owned(), new.to_owned())
                }
                _ => (old, new),
            }
        }
    };
    ChangedFile {
        old_path: (old != new).then_some(old),
        ..ChangedFile::named(new)
    }
}

/// Splits each of the diff's hunks at its lines of context.
fn add_hunks(file: &mut ChangedFile, patch: &FilePatch<[u8]>, side: Side) -> Result<(), Problem> {
    for hunk in patch
        .patch()
        .as_text()
        .iter()
        .flat_map(|patch| patch.hunks())
    {
        let range = if side == Side::Old {
            hunk.old_range()
        } else {
            hunk.new_range()
        };
        limits::FILE_BYTES.check(range.start())?;
        // An empty range names the line before it.
        let mut next_line = (range.start() + usize::from(range.is_empty())).max(1) as u64;
        let mut heading = hunk.function_context().unwrap_or_default();
        let mut current: Option<Hunk> = None;
        for line in hunk.lines() {
            let (is_measured, text) = match *line {
                Line::Delete(text) => (side == Side::Old, text),
                Line::Insert(text) => (side == Side::New, text),
                Line::Context(text) => {
                    file.hunks.extend(current.take());
                    next_line += 1;
                    heading = if is_function_heading(text) {
                        text
                    } else {
                        heading
                    };
                    continue;
                }
            };
            let current = current.get_or_insert(Hunk {
                line: next_line - 1,
                removed: 0,
                added: 0,
            });
            if is_measured {
                current.line += u64::from(current.removed == 0);
                current.removed += 1;
                next_line += 1;
            } else {
                current.added += 1;
            }
            for part in [std::mem::take(&mut heading), b" ", text] {
                file.text += &String::from_utf8_lossy(part);
            }
        }
        file.hunks.extend(current);
    }
    Ok(())
}

fn is_function_heading(line: &[u8]) -> bool {
    let starts = [
        &b"def "[..],
        b"async def ",
        b"fn ",
        b"async fn ",
        b"void ",
        b"public void ",
        b"func ",
    ];
    starts
        .iter()
        .any(|start| line.trim_ascii_start().starts_with(start))
}
