//! lcov tracefiles: a test is a `TN:` section, or a file that has no name of its own.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use forerun_model::limits;
use forerun_wording::quoted;

use super::collector::Collector;
use super::options::{Criterion, Format};
use crate::error::{InFile, Problem, Result, invalid};
use crate::folders;
use crate::numbers::is_above_zero;
use crate::text::Text;

/// gcovr writes this into every file.
const GCOVR_NAME: &[u8] = b"GCOVR_report";

/// The files so far. Whether a name is a test's is known only once all are read.
#[derive(Default)]
pub struct Tracefiles {
    files: Vec<Tracefile>,
    points: usize,
}

struct Tracefile {
    path: PathBuf,
    /// The first section is what precedes any `TN:` line. An empty file has no sections.
    sections: Vec<Section>,
}

#[derive(Default)]
struct Section {
    name: Vec<u8>,
    covered: Vec<u32>,
}

impl Tracefiles {
    /// A test that aborts leaves an empty file.
    pub fn add_empty(&mut self, path: &Path) {
        self.files.push(Tracefile {
            path: path.to_owned(),
            sections: Vec::new(),
        });
    }

    /// `folder_test` is the test whose folder the file is in.
    pub fn read(
        &mut self,
        text: Text,
        folder_test: Option<usize>,
        collector: &mut Collector,
    ) -> Result<()> {
        let path = text.path.clone();
        let mut parser = Parser {
            criterion: collector.criterion(&path)?,
            sections: vec![Section::default()],
            source: None,
            function_lines: HashMap::new(),
        };
        text.for_each_line(|line| {
            self.points += usize::from(parser.read_line(line.trim_ascii(), collector)?);
            Ok(limits::POINTS.check(self.points)?)
        })?;
        parser.check_record_is_closed().in_file(&path)?;
        match folder_test {
            Some(test) => {
                for section in parser.sections {
                    collector.cover(test, &section.covered).in_file(&path)?;
                }
            }
            None => self.files.push(Tracefile {
                path,
                sections: parser.sections,
            }),
        }
        Ok(())
    }

    pub fn finish(self, collector: &mut Collector) -> Result<()> {
        let sections = self.files.iter().flat_map(|file| &file.sections);
        let names: HashSet<&[u8]> = sections
            .map(|section| &section.name[..])
            .filter(|name| !name.is_empty())
            .collect();
        // One name in all of several files is the tool's or the project's, and not a test's.
        let is_named =
            |file: &&Tracefile| file.sections.iter().any(|section| !section.name.is_empty());
        let are_names_tests = names.len() > 1 || self.files.iter().filter(is_named).count() == 1;
        for file in &self.files {
            let path = &file.path;
            if file.sections.is_empty() && !collector.formats.contains(&Format::Lcov) {
                return Err(invalid!("is empty: collect or export it again").of(path));
            }
            let file_test = match are_names_tests && is_named(&file) {
                true => None,
                false => Some(collector.test_named_after(path, &folders::stem(path))?),
            };
            for section in &file.sections {
                let test = match file_test {
                    Some(test) => test,
                    None if !section.name.is_empty() => {
                        collector.test(&section.name).in_file(path)?
                    }
                    None if section.covered.is_empty() => continue,
                    None => {
                        let name = quoted(folders::name(path));
                        collector
                            .set_aside
                            .push(format!("a section without a test name in {name}"));
                        continue;
                    }
                };
                collector.cover(test, &section.covered).in_file(path)?;
            }
        }
        Ok(())
    }
}

struct Parser {
    criterion: Criterion,
    sections: Vec<Section>,
    source: Option<Vec<u8>>,
    /// Aliases of one function share an index, which holds for one record only.
    function_lines: HashMap<Vec<u8>, Vec<u8>>,
}

impl Parser {
    /// Returns whether the line says that an element is covered.
    fn read_line(&mut self, line: &[u8], collector: &mut Collector) -> Result<bool, Problem> {
        let (tag, value) = split_once(line, b':').unwrap_or((line, b""));
        let fields = |value| split_once(value, b',').ok_or_else(|| malformed(line));
        let (place, count): (&[u8], &[u8]) = match (tag, self.criterion) {
            (b"DA", Criterion::Statement) => {
                let (number, rest) = fields(value)?;
                (
                    number,
                    split_once(rest, b',').map_or(rest, |(count, _checksum)| count),
                )
            }
            (b"BRDA", Criterion::Decision) => {
                let comma = memchr::memrchr(b',', value).ok_or_else(|| malformed(line))?;
                (&value[..comma], &value[comma + 1..])
            }
            (b"FNDA", Criterion::Function) => {
                let (count, name) = fields(value)?;
                (name, count)
            }
            (b"FNA", Criterion::Function) => {
                let (index, rest) = fields(value)?;
                let (count, name) = fields(rest)?;
                (
                    self.function_lines.get(index).map_or(name, Vec::as_slice),
                    count,
                )
            }
            _ => return self.read_other_line(line, tag, value).map(|()| false),
        };
        let Some(file) = &self.source else {
            return Err(invalid!(
                "this record belongs to no `SF:` line: collect the coverage again"
            ));
        };
        let is_covered = match count {
            b"" => return Err(malformed(line)),
            b"-" | b"nan" | b"NaN" => false,
            _ => is_above_zero(count).ok_or_else(|| malformed(line))?,
        };
        let element = collector.element(&[file, &b":"[..], place].concat())?;
        if let Some(section) = self.sections.last_mut().filter(|_| is_covered) {
            section.covered.push(element);
        }
        Ok(is_covered)
    }

    fn read_other_line(&mut self, line: &[u8], tag: &[u8], value: &[u8]) -> Result<(), Problem> {
        match tag {
            b"TN" => {
                self.check_record_is_closed()?;
                let name = value.strip_suffix(b",diff").unwrap_or(value).trim_ascii();
                let name = if name == GCOVR_NAME {
                    Vec::new()
                } else {
                    name.to_vec()
                };
                self.sections.push(Section {
                    name,
                    covered: Vec::new(),
                });
            }
            b"SF" => {
                self.check_record_is_closed()?;
                self.source = Some(value.to_vec());
                self.function_lines.clear();
            }
            b"end_of_record" => self.source = None,
            b"FNL" => {
                let (index, lines) = split_once(value, b',').ok_or_else(|| malformed(line))?;
                self.function_lines.insert(index.to_vec(), lines.to_vec());
            }
            _ if line.is_empty() || line.starts_with(b"#") => {}
            _ if tag.len() < line.len() && tag.iter().all(u8::is_ascii_uppercase) => {}
            _ => return Err(malformed(line)),
        }
        Ok(())
    }

    fn check_record_is_closed(&self) -> Result<(), Problem> {
        match self.source {
            Some(_) => Err(invalid!(
                "a record has no `end_of_record`, so the file is truncated: collect the coverage again"
            )),
            None => Ok(()),
        }
    }
}

fn malformed(line: &[u8]) -> Problem {
    invalid!(
        "{} is not an lcov record: the file may be truncated, so collect the coverage again",
        quoted(line)
    )
}

fn split_once(bytes: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    memchr::memchr(separator, bytes).map(|at| (&bytes[..at], &bytes[at + 1..]))
}
