//! Durations from JUnit XML.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::Entries;
use super::pytest_ids::PytestIds;
use crate::coverage::collector::check_test_name;
use crate::error::{ReadError, Result, quoted};
use crate::numbers::DecimalMark;
use crate::text::Text;

#[derive(Default)]
pub struct Case {
    pub class: String,
    pub name: String,
    pub file: String,
    seconds: Option<f64>,
    decimals: usize,
}

/// The cases under the naming that matches most of the `known` tests.
pub fn read(text: Text, known: &[String]) -> Result<Entries> {
    let path = text.path.clone();
    let cases = cases(&text.into_bytes()?, &path)?;
    let pytest = PytestIds::new(known, &path);
    let joined = |glue: &str| {
        cases
            .iter()
            .map(|case| Some(format!("{}{glue}{}", case.class, case.name)))
            .collect()
    };
    let namings: [Vec<Option<String>>; 6] = [
        cases.iter().map(|case| Some(case.name.clone())).collect(),
        joined("."),
        joined("#"),
        joined("::"),
        // As nextest prints a test: its binary, a space and its name.
        joined(" "),
        cases.iter().map(|case| pytest.id(case)).collect(),
    ];
    let known: HashSet<&String> = known.iter().collect();
    let names = namings
        .into_iter()
        .max_by_key(|names| {
            names
                .iter()
                .flatten()
                .filter(|name| known.contains(name))
                .count()
        })
        .unwrap_or_default();

    let mut entries = Entries::new();
    let mut positions = HashMap::new();
    for (case, name) in cases
        .iter()
        .zip(names)
        .filter_map(|(case, name)| Some((case, name?)))
    {
        check_test_name(name.as_bytes()).map_err(|message| ReadError::of(&path, message))?;
        let position = *positions.entry(name.clone()).or_insert(entries.len());
        if position == entries.len() {
            entries.push((name, None));
        }
        // A test that also fails in its teardown has two cases.
        entries[position].1 = [entries[position].1, case.seconds]
            .into_iter()
            .flatten()
            .reduce(|sum, seconds| (sum + seconds).min(f64::MAX));
    }
    let decimals = cases
        .iter()
        .map(|case| case.decimals)
        .max()
        .unwrap_or(0)
        .min(9);
    let floor = 0.5 / 10f64.powi(decimals as i32);
    entries
        .iter_mut()
        .filter(|entry| entry.1 == Some(0.0))
        .for_each(|entry| entry.1 = Some(floor));
    Ok(entries)
}

fn cases(xml: &[u8], path: &Path) -> Result<Vec<Case>> {
    let mut reader = Reader::from_reader(xml);
    let (mut cases, mut depth) = (Vec::new(), 0usize);
    loop {
        let event = reader.read_event();
        let refuse = |message: String| {
            let before = &xml[..xml.len().min(reader.buffer_position() as usize)];
            ReadError::at(
                path,
                1 + memchr::memchr_iter(b'\n', before.trim_ascii_end()).count() as u64,
                message,
            )
        };
        let event = event.map_err(|error| {
            refuse(format!(
                "the XML is truncated or damaged ({error}): run the tests again"
            ))
        })?;
        match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                match tag.local_name().as_ref() {
                    b"testcase" if depth > 0 => cases.push(case(tag).map_err(refuse)?),
                    b"testsuites" | b"testsuite" => {}
                    other if depth == 0 => {
                        return Err(refuse(format!(
                            "the root is {}, so this is not JUnit XML: use `pytest --junitxml` or its like",
                            quoted(other)
                        )));
                    }
                    _ => {}
                }
                depth += usize::from(matches!(event, Event::Start(_)));
            }
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Eof if depth > 0 => {
                return Err(refuse("the XML is truncated: run the tests again".into()));
            }
            Event::Eof => return Ok(cases),
            _ => {}
        }
    }
}

fn case(tag: &BytesStart) -> Result<Case, String> {
    let mut case = Case::default();
    for attribute in tag.attributes() {
        let attribute = attribute
            .map_err(|error| format!("the XML is damaged ({error}): run the tests again"))?;
        let value = attribute
            .unescape_value()
            .map_err(|error| {
                format!("an attribute cannot be read ({error}): save the file as UTF-8")
            })?
            .into_owned();
        match attribute.key.as_ref() {
            b"classname" => case.class = value,
            b"name" => case.name = value,
            b"file" => case.file = value,
            b"time" if !value.trim().is_empty() => {
                let time = value.trim();
                let seconds = DecimalMark::Point
                    .read(time)
                    .or(DecimalMark::Comma.read(time))
                    .filter(|seconds| *seconds >= 0.0);
                case.seconds = Some(
                    seconds
                        .ok_or(format!(
                            "the time {} is negative or not a number",
                            quoted(time)
                        ))?
                        .abs(),
                );
                case.decimals = time
                    .rsplit_once(['.', ','])
                    .map_or(0, |(_, fraction)| fraction.len());
            }
            _ => {}
        }
    }
    Ok(case)
}
