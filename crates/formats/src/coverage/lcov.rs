//! lcov tracefiles: a test is a `TN:` section, or a file that has none.

use std::collections::HashMap;
use std::path::Path;

use super::collector::{Collector, Criterion};
use crate::error::{ReadError, Result, quoted};
use crate::numbers::is_above_zero;
use crate::text::Text;

/// The file's name without `.gz` and its extension.
pub fn stem(path: &Path) -> String {
    let is_gzip = path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let plain = if is_gzip {
        path.with_extension("")
    } else {
        path.to_owned()
    };
    plain
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// `folder_test` is the test whose folder the file is in.
pub fn read(text: Text, folder_test: Option<usize>, collector: &mut Collector) -> Result<()> {
    let path = text.path.clone();
    let criterion = collector.criterion(&path)?;
    let (mut test, mut has_names) = (folder_test, false);
    let mut unnamed = Vec::new();
    let mut source: Option<Vec<u8>> = None;
    let mut function_lines = HashMap::new();
    text.for_each_line(|line| {
        let line = line.trim_ascii();
        let (tag, value) = split_once(line, b':').unwrap_or((line, b""));
        let (element, count): (&[u8], &[u8]) = match (tag, criterion) {
            (b"TN" | b"SF", _) if source.is_some() => return Err(TRUNCATED.into()),
            (b"TN", _) if folder_test.is_none() => {
                let name = value.strip_suffix(b",diff").unwrap_or(value).trim_ascii();
                test = if name.is_empty() {
                    None
                } else {
                    Some(collector.test(name)?)
                };
                has_names |= test.is_some();
                return Ok(());
            }
            (b"SF", _) => {
                source = Some(value.to_vec());
                function_lines.clear();
                return Ok(());
            }
            (b"end_of_record", _) => {
                source = None;
                return Ok(());
            }
            (b"DA", Criterion::Statement) => {
                let (number, rest) = split_once(value, b',').ok_or_else(|| malformed(line))?;
                (
                    number,
                    split_once(rest, b',').map_or(rest, |(count, _checksum)| count),
                )
            }
            (b"BRDA", Criterion::Decision) => {
                let comma = memchr::memrchr(b',', value).ok_or_else(|| malformed(line))?;
                (
                    &value[..comma],
                    if &value[comma + 1..] == b"-" {
                        b"0"
                    } else {
                        &value[comma + 1..]
                    },
                )
            }
            (b"FNDA", Criterion::Function) => split_once(value, b',')
                .map(|(count, name)| (name, count))
                .ok_or_else(|| malformed(line))?,
            (b"FNL", Criterion::Function) => {
                let (index, lines) = split_once(value, b',').ok_or_else(|| malformed(line))?;
                function_lines.insert(index.to_vec(), lines.to_vec());
                return Ok(());
            }
            // Aliases of one function share an index, which holds for this record only.
            (b"FNA", Criterion::Function) => {
                let (index, rest) = split_once(value, b',').ok_or_else(|| malformed(line))?;
                let (count, name) = split_once(rest, b',').ok_or_else(|| malformed(line))?;
                (function_lines.get(index).map_or(name, Vec::as_slice), count)
            }
            _ if line.starts_with(b"#")
                || line.is_empty()
                || (tag.len() < line.len() && tag.iter().all(u8::is_ascii_uppercase)) =>
            {
                return Ok(());
            }
            _ => return Err(malformed(line)),
        };
        let file = source
            .as_deref()
            .ok_or("this record belongs to no `SF:` line: collect the coverage again")?;
        let is_covered = is_above_zero(count)
            .filter(|_| !count.is_empty())
            .or(count.eq_ignore_ascii_case(b"nan").then_some(false));
        let covered = [collector.element(&[file, b":", element].concat())?];
        let covered = &covered[..usize::from(is_covered.ok_or_else(|| malformed(line))?)];
        match test {
            Some(test) => collector.cover(test, covered)?,
            None => unnamed.extend_from_slice(covered),
        }
        Ok(())
    })?;
    if source.is_some() {
        return Err(ReadError::of(&path, TRUNCATED));
    }
    if !has_names && folder_test.is_none() {
        let test = collector.test_named_after(&path, &stem(&path))?;
        collector
            .cover(test, &unnamed)
            .map_err(|message| ReadError::of(&path, message))?;
    } else if !unnamed.is_empty() {
        collector.notes.push(format!(
            "{}: the sections without a test name are left out",
            path.display()
        ));
    }
    Ok(())
}

const TRUNCATED: &str =
    "a record has no `end_of_record`, so the file is truncated: collect the coverage again";

fn malformed(line: &[u8]) -> String {
    format!(
        "{} is not an lcov record: the file may be truncated, so collect the coverage again",
        quoted(line)
    )
}

fn split_once(bytes: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    memchr::memchr(separator, bytes).map(|at| (&bytes[..at], &bytes[at + 1..]))
}
