//! `report.html`: one page that needs no other file.

use forerun_store::Manifest;
use forerun_store::questions::spelled;
use minijinja::{Environment, context};
use serde_json::Value;

use crate::claims::Verdict;
use crate::figures::Drawing;
use crate::results::Subset;
use crate::tables::Table;
use crate::words;

/// The most rows of one table on the page. Its own files have them all.
const MOST_ROWS: usize = 1500;

pub fn html(
    manifest: &Manifest,
    subset: &Subset,
    verdicts: &[Verdict],
    figures: &[Drawing],
    tables: &[Table],
) -> String {
    let design = &manifest.spec;
    let table = |table: &Table| {
        let rows: usize = table.parts.values().map(|part| part.rows.len()).sum();
        let mut room = MOST_ROWS;
        let parts = table.parts.values().map_while(|part| {
            let rows = &part.rows[..part.rows.len().min(room)];
            room -= rows.len();
            (!rows.is_empty())
                .then(|| context!(caption => part.caption, headings => part.headings, rows))
        });
        let parts: Vec<_> = parts.collect();
        context!(name => table.name, title => table.title, note => table.note, parts, rows, is_cut => rows > MOST_ROWS)
    };
    let algorithms = design.algorithms.iter().map(|entry| {
        let groups = entry.groups.iter().map(|(group, own)| format!("; for {group}: {}", listed(own)));
        let settings = Some(listed(&entry.settings)).filter(|settings| !settings.is_empty()).unwrap_or("defaults".into());
        context!(label => entry.label, name => entry.name, kind => entry.kind, settings => settings + &groups.collect::<String>())
    });
    let values = context! {
        title => design.title,
        description => design.description,
        version => manifest.version,
        seed => design.seed,
        runs => words::count(design.rows() as f64),
        kept => [&subset.subjects[..], &subset.algorithms].concat(),
        verdicts => verdicts.iter().map(|verdict| context!(word => verdict.word(), ..minijinja::Value::from_serialize(verdict))).collect::<Vec<_>>(),
        notes => design.subjects.iter().filter(|subject| !subject.note.is_empty()).collect::<Vec<_>>(),
        figures,
        tables => tables.iter().filter(|table| table.name != "claims").map(table).collect::<Vec<_>>(),
        suites => design.suites.iter().map(|(name, written)| (name, listed(written))).collect::<Vec<_>>(),
        algorithms => algorithms.collect::<Vec<_>>(),
        metrics => design.metrics,
        timing => design.timing,
        readings => design.notes,
        inputs => manifest.inputs.iter().take(200).collect::<Vec<_>>(),
    };
    // The name's extension turns on escaping.
    Environment::new()
        .render_named_str("report.html", include_str!("report.html"), values)
        .expect("the template renders")
}

fn listed(settings: &Value) -> String {
    let entries = settings.as_object().into_iter().flatten();
    entries
        .map(|(key, value)| format!("{key} = {}", spelled(value)))
        .collect::<Vec<_>>()
        .join(", ")
}
