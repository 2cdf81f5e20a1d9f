//! PIT's `mutations.xml`, from a run with `fullMutationMatrix`: each mutant names all its killers.

use super::collector::Collector;
use crate::error::{Problem, Result, invalid};
use crate::text::Text;
use crate::wording::counted;
use crate::xml::{self, Node};

pub fn read(text: Text, collector: &mut Collector) -> Result<()> {
    let path = text.path.clone();
    let mut mutants = 0;
    let mut is_detected = false;
    let mut without_killer = 0;
    xml::walk(&text.into_bytes()?, &path, |node| {
        match node {
            Node::Open(tag) if tag.local_name().as_ref() == b"mutation" => {
                mutants += 1;
                is_detected = xml::attribute(tag, "detected")? == "true";
            }
            Node::Close(b"killingTest", _) => {
                return Err(invalid!(
                    "names only the first test that kills a mutant: run PIT with `fullMutationMatrix`"
                ));
            }
            Node::Close(list @ (b"killingTests" | b"succeedingTests"), content) => {
                let kills = list == b"killingTests";
                without_killer +=
                    usize::from(kills && is_detected && content.trim_ascii().is_empty());
                record(
                    &xml::text(content)?,
                    &format!("mutant {mutants}"),
                    kills,
                    collector,
                )?;
            }
            _ => {}
        }
        Ok(())
    })?;
    if without_killer > 0 {
        let mutants = counted(without_killer, "mutant");
        collector.set_aside.push(format!(
            "{mutants} that PIT counts as detected, by no named test"
        ));
    }
    Ok(())
}

fn record(
    tests: &str,
    mutant: &str,
    kills: bool,
    collector: &mut Collector,
) -> Result<(), Problem> {
    collector.element(mutant.as_bytes())?;
    for id in tests.split('|').map(str::trim).filter(|id| !id.is_empty()) {
        let test = collector.test(test_name(id).as_bytes())?;
        collector.record(test, mutant.as_bytes(), kills)?;
    }
    Ok(())
}

/// `a.B#c`, from JUnit 4's `a.B.c(a.B)` or JUnit 5's `a.B.[engine:…]/[class:a.B]/[method:c()]`.
fn test_name(id: &str) -> String {
    let Some((_, segments)) = id.split_once(".[engine:") else {
        let junit_4 = id.strip_suffix(')').and_then(|id| id.rsplit_once('('));
        let method = junit_4
            .and_then(|(head, class)| Some((class, head.strip_prefix(class)?.strip_prefix('.')?)));
        return method.map_or(id.to_owned(), |(class, method)| format!("{class}#{method}"));
    };
    let mut name = String::new();
    for segment in segments.trim_end_matches(']').split("]/[").skip(1) {
        let (kind, value) = segment.split_once(':').unwrap_or(("", segment));
        let method = value.split('(').next().unwrap_or_default();
        name += &match kind {
            "class" | "runner" => value.to_owned(),
            "nested-class" => format!("${value}"),
            "method" | "test" | "test-template" | "test-factory" => format!("#{method}"),
            _ => format!("[{}]", value.trim_start_matches('#')),
        };
    }
    name
}
