//! PIT's `mutations.xml`, from a run with `fullMutationMatrix`: each mutant names all its killers.

use forerun_wording::counted;

use super::collector::Collector;
use super::undetected::{Cause, Undetected};
use crate::error::{Problem, Result, invalid};
use crate::text::Text;
use crate::xml::{self, Node};

pub fn read(text: Text, collector: &mut Collector) -> Result<()> {
    let mut mutants = 0;
    let mut is_detected = false;
    let mut without_killer = 0;
    let mut undetected = Undetected::default();
    xml::walk(text, &mut |node| {
        match node {
            Node::Open(tag) if tag.local_name().as_ref() == b"mutation" => {
                mutants += 1;
                is_detected = xml::attribute(tag, "detected")? == "true";
                if !is_detected {
                    undetected.add(Cause::Survival, &format!("mutant {mutants}"));
                }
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
    collector.set_aside.extend(undetected.describe());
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
    for id in ids(tests).into_iter().filter(|id| !id.is_empty()) {
        let test = collector.test(test_name(id).as_bytes())?;
        collector.record(test, mutant.as_bytes(), kills)?;
    }
    Ok(())
}

/// PIT puts a `|` between ids, and does not escape one in a name or a parameter. The ends of
/// JUnit's ids tell the two apart.
fn ids(list: &str) -> Vec<&str> {
    let mut ids = Vec::new();
    // The start and the text of each piece since the last end of an id.
    let mut pieces: Vec<(usize, &str)> = Vec::new();
    let mut junit_5_piece = None;
    let mut start = 0;
    for written in list.split('|') {
        let (piece, end) = (written.trim(), start + written.len());
        if piece.contains(".[engine:") {
            junit_5_piece = Some(pieces.len());
        }
        pieces.push((start, piece));
        start = end + 1;
        let first = match (junit_5_piece, junit_4_class(piece)) {
            (Some(first), _) if piece.ends_with(']') => first,
            (None, Some(class)) => {
                let starts_id = |(_, piece): &(usize, &str)| piece.starts_with(class);
                let first = pieces.iter().rposition(starts_id);
                first.unwrap_or(pieces.len() - 1)
            }
            _ => continue,
        };
        ids.extend(pieces[..first].iter().map(|(_, piece)| piece));
        ids.push(list[pieces[first].0..end].trim());
        pieces.clear();
        junit_5_piece = None;
    }
    ids.extend(pieces.iter().map(|(_, piece)| piece));
    ids
}

/// The class in brackets at the end of an id.
fn junit_4_class(id: &str) -> Option<&str> {
    let (_, class) = id.strip_suffix(')')?.rsplit_once('(')?;
    let is_name = class
        .chars()
        .all(|it| it.is_alphanumeric() || "._$".contains(it));
    (is_name && class.contains(char::is_uppercase)).then_some(class)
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

#[cfg(test)]
mod tests {
    #[test]
    fn a_bar_inside_an_id_does_not_end_it() {
        let ids = [
            "a.B.plain",
            "a.B.c[x|y.z||(1)|[](a.B)",
            "a.B.either | or(a.B)",
            "a.Suite.d(a.Other)",
            "a.B.[engine:junit-jupiter]/[class:a.B]/[method:f(X)|g()]",
            "a.B.e[0]",
            "a.B",
        ];
        assert_eq!(super::ids(&ids.join("|")), ids);
        assert_eq!(super::test_name(ids[2]), "a.B#either | or");
    }
}
