//! Unified diffs, with git's renames and quoted paths. diffy reads the files' headers. Hunks are
//! read here as they come, since diffy would hold each line in up to ten times its size.

use std::collections::{HashSet, VecDeque};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};
use forerun_model::{Change, ChangedFile, Hunk, limits};
use forerun_wording::quoted;
use memchr::memmem;

use crate::error::{InFile, Problem, Result, invalid};
use crate::log::Log;
use crate::numbers::whole;
use crate::text::{decoded, problem_of};

const MISCOUNTED: &str = "a hunk has other lines than its header counts";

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
    parse_diff(&mut decoded(path, bytes)?, side).in_file(path)
}

/// The change that a unified diff describes, in the line numbers of one side.
pub fn parse_diff(diff: &mut dyn Read, side: Side) -> Result<Change, Problem> {
    let mut lines = Lines {
        reader: BufReader::new(diff),
        line: Vec::new(),
        ahead: VecDeque::new(),
        total: 0,
    };
    lines.advance()?;
    let is_mail = lines.line.starts_with(b"From ");
    if is_mail {
        lines.skip_message()?;
    }
    let (mut files, mut headers, mut written) = (Vec::new(), Vec::new(), HashSet::new());
    while !lines.line.is_empty() {
        if lines.line.starts_with(b"@@@ ") {
            return Err(invalid!(
                "is a merge's combined diff: make one between two versions, with `git diff BASE`"
            ));
        }
        if is_start_of_mail(&lines.line) {
            lines.skip_message()?;
            continue;
        }
        if !lines.line.starts_with(b"@@ -") {
            headers.extend_from_slice(&lines.line);
            lines.advance()?;
            continue;
        }
        let known = files.len();
        add_files(&mut files, &mut written, &std::mem::take(&mut headers))?;
        let file = files[known..].last_mut();
        let file =
            file.ok_or_else(|| damaged("a hunk follows neither a file's name nor a hunk"))?;
        add_hunks(file, &mut lines, side)?;
    }
    add_files(&mut files, &mut written, &headers)?;
    if files.is_empty() && (is_mail || !headers.trim_ascii().is_empty()) {
        return Err(invalid!(
            "is not a unified diff: make one with `git diff --no-color` or `diff -u`"
        ));
    }
    Ok(Change { files })
}

fn damaged(cause: impl std::fmt::Display) -> Problem {
    invalid!("is truncated or damaged ({cause}): make the diff again")
}

struct Lines<'a> {
    reader: BufReader<&'a mut dyn Read>,
    /// The one in hand, with a line feed. It is empty at the end.
    line: Vec<u8>,
    /// The next ones, where they have been read already.
    ahead: VecDeque<Vec<u8>>,
    total: u64,
}

impl Lines<'_> {
    /// Only a carriage return before a line feed ends a line. Any other is a part of the code.
    fn advance(&mut self) -> Result<(), Problem> {
        if let Some(line) = self.ahead.pop_front() {
            self.line = line;
            return Ok(());
        }
        self.line.clear();
        let mut reader = (&mut self.reader).take(limits::LINE_BYTES.most + 1);
        let length = reader
            .read_until(b'\n', &mut self.line)
            .map_err(problem_of)?;
        self.total += length as u64;
        limits::LINE_BYTES.check(length)?;
        limits::FILE_BYTES.check(self.total)?;
        if length > 0 {
            self.line.pop_if(|last| *last == b'\n');
            self.line.pop_if(|last| *last == b'\r');
            self.line.push(b'\n');
        }
        Ok(())
    }

    /// Passes over a mail's message, which may quote a diff. It ends at a line `---`. A mail
    /// without that line is all taken for its patch.
    fn skip_message(&mut self) -> Result<(), Problem> {
        let (mut message, mut has_hunk) = (VecDeque::<Vec<u8>>::new(), false);
        loop {
            self.advance()?;
            // In a hunk, `---` is a removed line. Only the message's is followed by the files' counts.
            let follows_dashes = message.back().is_some_and(|last| last == b"---\n");
            if follows_dashes && (!has_hunk || is_count_of_a_file(&self.line)) {
                return Ok(());
            }
            has_hunk |= self.line.starts_with(b"@@ -");
            message.push_back(self.line.clone());
            if self.line.is_empty() || is_start_of_mail(&self.line) {
                self.ahead = message;
                return self.advance();
            }
        }
    }
}

/// `git format-patch` gives every mail this date.
fn is_start_of_mail(line: &[u8]) -> bool {
    line.starts_with(b"From ") && line.ends_with(b" Mon Sep 17 00:00:00 2001\n")
}

/// ` src/a.py | 3 ++-`, as `git diff --stat` writes it.
fn is_count_of_a_file(line: &[u8]) -> bool {
    let Some(bar) = memmem::rfind(line, b" | ") else {
        return false;
    };
    let count = line[bar + 3..].trim_ascii();
    let is_number_and_signs = count.first().is_some_and(u8::is_ascii_digit)
        && count.iter().all(|byte| b"0123456789 +-".contains(byte));
    line.starts_with(b" ") && (is_number_and_signs || count.starts_with(b"Bin"))
}

fn has_line(text: &[u8], start: &str) -> bool {
    text.starts_with(start.as_bytes())
        || memmem::find(text, format!("\n{start}").as_bytes()).is_some()
}

/// Adds the files that are named between two hunks. All but the last have no hunk.
/// `written` has the paths that the earlier ones leave behind.
fn add_files(
    files: &mut Vec<ChangedFile>,
    written: &mut HashSet<String>,
    headers: &[u8],
) -> Result<(), Problem> {
    let options = match (has_line(headers, "diff --git "), has_line(headers, "+++ ")) {
        (true, _) => ParseOptions::gitdiff(),
        (false, true) => ParseOptions::unidiff(),
        (false, false) => return Ok(()),
    };
    for patch in PatchSet::parse_bytes(headers, options) {
        let patch = patch.map_err(damaged)?;
        let file = named_file(patch.operation());
        // A second patch counts its lines in a version between the old and the new one.
        let source = file.old_path.as_ref().unwrap_or(&file.path);
        if written.contains(source) {
            return Err(invalid!(
                "changes {} twice, as a series of commits does: make one diff of them, with `git diff BASE`",
                quoted(source)
            ));
        }
        // A file that becomes a link is deleted, and then created.
        if !matches!(patch.operation(), FileOperation::Delete(_)) {
            written.insert(file.path.clone());
        }
        files.push(file);
    }
    Ok(())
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

/// The lines that a hunk has in one version.
#[derive(Clone, Copy)]
struct Span {
    start: u64,
    length: u64,
}

/// The old and the new span of `@@ -1,2 +1,3 @@ heading`, and the heading.
fn hunk_header(line: &[u8]) -> Option<([Span; 2], &[u8])> {
    let line = line.strip_prefix(b"@@ -")?;
    let (spans, rest) = line.split_at(memmem::find(line, b" @@")?);
    let (old, new) = std::str::from_utf8(spans).ok()?.split_once(" +")?;
    let span = |text: &str| {
        let (start, length) = text.split_once(',').unwrap_or((text, "1"));
        let number =
            |text: &str| whole(text.as_bytes()).filter(|&it| it <= limits::FILE_BYTES.most);
        Some(Span {
            start: number(start)?,
            length: number(length)?,
        })
    };
    let heading = rest.strip_prefix(b" @@ ").unwrap_or_default();
    Some(([span(old)?, span(new)?], heading))
}

fn add_hunks(file: &mut ChangedFile, lines: &mut Lines, side: Side) -> Result<(), Problem> {
    let (mut ends, mut text) = ([0; 2], String::new());
    while lines.line.starts_with(b"@@ ") {
        let no_header = || {
            damaged(format!(
                "{} starts no hunk",
                quoted(lines.line.trim_ascii())
            ))
        };
        let (spans, heading) = hunk_header(&lines.line).ok_or_else(no_header)?;
        if spans[0].start < ends[0] || spans[1].start < ends[1] {
            return Err(damaged("hunks overlap, or are out of order"));
        }
        let heading = heading.to_vec();
        let last_context = add_hunk(&mut file.hunks, &mut text, spans, heading, lines, side)?;
        // With `git diff -W`, the next hunk may start within that context.
        ends = spans.map(|span| span.start + span.length - last_context);
    }
    // Two dashes start the next file's name, or a mail's signature.
    let is_of_a_hunk = matches!(lines.line.trim_ascii_end(), [b'+' | b'-' | b'@' | b' ', ..]);
    if is_of_a_hunk && !lines.line.starts_with(b"--") {
        return Err(damaged(MISCOUNTED));
    }
    file.text = text.into();
    Ok(())
}

/// Splits one of the diff's hunks at its lines of context. Returns how many of those end it.
fn add_hunk(
    hunks: &mut Vec<Hunk>,
    changed_text: &mut String,
    [old, new]: [Span; 2],
    mut heading: Vec<u8>,
    lines: &mut Lines,
    side: Side,
) -> Result<u64, Problem> {
    let measured = if side == Side::Old { old } else { new };
    // An empty span names the line before it.
    let mut next_line = (measured.start + u64::from(measured.length == 0)).max(1);
    let (mut old_left, mut new_left) = (old.length, new.length);
    let (mut current, mut context): (Option<Hunk>, u64) = (None, 0);
    loop {
        lines.advance()?;
        let (is_old, is_new, text) = match &lines.line[..] {
            // `\ No newline at end of file`
            [b'\\', ..] => continue,
            _ if old_left == 0 && new_left == 0 => break,
            [b'-', text @ ..] if old_left > 0 => (true, false, text),
            [b'+', text @ ..] if new_left > 0 => (false, true, text),
            [b' ' | b'\n', text @ ..] if old_left > 0 && new_left > 0 => (true, true, text),
            _ => return Err(damaged(MISCOUNTED)),
        };
        old_left -= u64::from(is_old);
        new_left -= u64::from(is_new);
        context = if is_old && is_new { context + 1 } else { 0 };
        if context > 0 {
            hunks.extend(current.take());
            next_line += 1;
            if is_function_heading(text) {
                text.clone_into(&mut heading);
            }
            continue;
        }
        let current = current.get_or_insert(Hunk {
            line: next_line - 1,
            removed: 0,
            added: 0,
        });
        if is_old == (side == Side::Old) {
            current.line += u64::from(current.removed == 0);
            current.removed += 1;
            next_line += 1;
        } else {
            current.added += 1;
        }
        for part in [&heading[..], b" ", text] {
            changed_text.push_str(&String::from_utf8_lossy(part));
        }
        heading.clear();
    }
    hunks.extend(current);
    Ok(context)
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
