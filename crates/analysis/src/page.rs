//! `report.html`: one page that needs no other file.

use forerun_model::Metric;
use forerun_questions::spelled;
use forerun_store::Manifest;
use forerun_store::design::AlgorithmEntry;
use minijinja::{Environment, Value, context};

use crate::claims::ClaimVerdict;
use crate::figures::Drawing;
use crate::numbers;
use crate::tables::{EVIDENCE, Table};

/// The most cells of one table on the page, so that a browser opens it at once.
const MOST_CELLS: usize = 6000;
/// The most findings below one verdict.
const MOST_FINDINGS: usize = 6;
/// The most items of a list of files.
const MOST_FILES: usize = 200;

pub fn html(
    manifest: &Manifest,
    verdicts: &[ClaimVerdict],
    warnings: &[String],
    figures: &[Drawing],
    tables: &[Table],
) -> String {
    let design = &manifest.spec;
    let tables = tables
        .iter()
        .filter(|table| table.name != "claims" && table.rows > 0);
    let values = context! {
        title => design.questions.title,
        description => design.questions.description,
        version => manifest.version,
        seed => design.seed,
        runs => numbers::count(design.rows() as f64),
        kept => manifest.kept.values().flat_map(|names| &names.0).collect::<Vec<_>>(),
        verdicts => verdicts.iter().map(verdict).collect::<Value>(),
        notes => design.subjects.iter().filter(|subject| !subject.note.is_empty()).collect::<Vec<_>>(),
        warnings,
        figures,
        tables => tables.map(table).collect::<Value>(),
        suites => design.suites.iter().map(|(name, written)| (name, listed(written))).collect::<Vec<_>>(),
        algorithms => design.algorithms.iter().map(algorithm).collect::<Value>(),
        metrics => design.metrics.iter().map(|metric| metric.name()).collect::<Vec<_>>(),
        own_metrics => design.metrics.iter().filter_map(own_metric).collect::<Value>(),
        timing => design.timing,
        readings => design.notes.iter().take(10 * MOST_FILES).collect::<Vec<_>>(),
        inputs => manifest.provenance.inputs.iter().take(MOST_FILES).collect::<Vec<_>>(),
    };
    // The name's extension turns on escaping.
    Environment::new()
        .render_named_str("report.html", include_str!("report.html"), values)
        .expect("the template renders")
}

fn own_metric(metric: &Metric) -> Option<Value> {
    metric
        .is_own()
        .then(|| context!(name => metric.name(), is_more_better => metric.is_more_better()))
}

fn verdict(verdict: &ClaimVerdict) -> Value {
    let findings = verdict.evidence.iter().take(MOST_FINDINGS).map(|finding| {
        let p = finding.p.map(numbers::exact_p).unwrap_or_default();
        context!(case => finding.case, about => finding.about, found => finding.found(), p, outcome => finding.word())
    });
    context! {
        claim => verdict.claim,
        holds => verdict.outcome.name(),
        word => verdict.outcome.word(),
        difference => verdict.difference(),
        summary => verdict.summary,
        findings => findings.collect::<Value>(),
        more => verdict.evidence.len().saturating_sub(MOST_FINDINGS),
        paired => verdict.paired.as_deref().map(self::verdict),
    }
}

fn table(table: &Table) -> Value {
    let (mut room, mut shown, mut parts) = (MOST_CELLS, 0, Vec::new());
    for part in table.parts.values() {
        let rows = &part.rows[..part.rows.len().min(room / part.headings.len())];
        if rows.is_empty() {
            break;
        }
        room -= rows.len() * part.headings.len();
        shown += rows.len();
        parts.push(context!(caption => part.caption, headings => part.headings, rows));
    }
    let is_open = table.rows <= 100 && table.name != EVIDENCE;
    context!(name => table.name, title => table.title, note => table.note, parts, is_open, is_cut => shown < table.rows)
}

fn algorithm(entry: &AlgorithmEntry) -> Value {
    let mut settings = Some(listed(&entry.settings))
        .filter(|settings| !settings.is_empty())
        .unwrap_or("defaults".into());
    for (group, own) in &entry.groups {
        settings += &format!("; for {group}: {}", listed(own));
    }
    context!(label => entry.label, name => entry.name, kind => entry.kind, settings)
}

fn listed(settings: &serde_json::Value) -> String {
    let entries = settings.as_object().into_iter().flatten();
    entries
        .map(|(key, value)| format!("{key} = {}", spelled(value)))
        .collect::<Vec<_>>()
        .join(", ")
}
