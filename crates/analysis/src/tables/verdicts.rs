//! The claims' verdicts, their evidence, and how they change when other algorithms stand in.

use super::field::Field;
use super::table::Table;
use crate::claims::{Verdict, judge_all};
use crate::scope::Scope;
use crate::words;

/// The name of the table that has each claim's findings.
pub const EVIDENCE: &str = "evidence";

pub fn tables(everything: &Scope, verdicts: &[Verdict]) -> Vec<Table> {
    vec![
        claims(verdicts),
        evidence(verdicts),
        variants(everything, verdicts),
    ]
}

fn holds(holds: Option<bool>) -> Field<'static> {
    Field::Named(
        holds.map_or("untested", |holds| if holds { "true" } else { "false" }),
        words::verdict(holds),
    )
}

/// The method, the finding that tells most, and the paired verdict.
fn in_short(verdict: &Verdict) -> String {
    let mut text = verdict.summary.clone();
    if let Some(finding) = verdict.evidence.first() {
        text += &format!(" First finding: {}.", finding.sentence());
    }
    if let Some(paired) = &verdict.paired {
        text += &format!(" With paired tests: {}.", paired.word().to_lowercase());
    }
    text
}

fn claims(verdicts: &[Verdict]) -> Table {
    let note = "Each verdict is computed from the runs. The table of evidence has its findings.";
    let mut table = Table::new("claims", "Claims", "claim,holds,evidence", note);
    for verdict in verdicts {
        let (claim, own) = (Field::text(&verdict.claim), holds(verdict.holds));
        table.record(&[], &[claim, own, Field::text(&in_short(verdict))]);
        let summary = Field::text(&verdict.summary);
        if verdicts.iter().any(|other| other.paired.is_some()) {
            let paired = verdict
                .paired
                .as_ref()
                .map_or(Field::BLANK, |paired| holds(paired.holds));
            table.show_fields(
                "",
                &["Claim", "Verdict", "Paired verdict", "Method"],
                &[claim, own, paired, summary],
            );
        } else {
            table.show_fields("", &["Claim", "Verdict", "Method"], &[claim, own, summary]);
        }
    }
    table
}

fn evidence(verdicts: &[Verdict]) -> Table {
    let note = "Where a case holds, its closest comparison is shown. Where it does not, those that fail are.";
    let mut table = Table::new(
        EVIDENCE,
        "Evidence",
        "claim,judged,case,comparison,values,test,n,p,holds",
        note,
    );
    for claim in verdicts {
        for (judged, verdict) in [
            ("as written", Some(claim)),
            ("paired", claim.paired.as_deref()),
        ] {
            let caption = format!(
                "{}{}",
                claim.claim,
                if judged == "paired" { " (paired)" } else { "" }
            );
            for finding in verdict.iter().flat_map(|verdict| &verdict.evidence) {
                let [case, about, values] =
                    [&finding.case, &finding.about, &finding.values].map(|text| Field::text(text));
                let test = Field::text(finding.test.map_or("", |test| test.name()));
                let (n, p) = (
                    Field::number(finding.n.map(|n| n as f64), words::count),
                    Field::number(finding.p, words::exact_p),
                );
                table.record(
                    &[&claim.claim, judged],
                    &[case, about, values, test, n, p, holds(finding.holds)],
                );
                let headings = ["Case", "Comparison", "Values", "n", "p", "Outcome"];
                table.show_fields(
                    &caption,
                    &headings,
                    &[case, about, values, n, p, Field::text(&finding.outcome())],
                );
            }
        }
    }
    table
}

fn variants(everything: &Scope, verdicts: &[Verdict]) -> Table {
    let note = "Each variant judges all claims again, with other algorithms standing in. These verdicts change.";
    let mut table = Table::new(
        "variants",
        "Verdicts under each variant",
        "variant,claim,holds,evidence,changed",
        note,
    );
    let headings = ["Variant", "Claim", "Verdict", "Evidence"];
    for variant in &everything.design().questions.variants {
        let shown_before = table.rows;
        for (verdict, original) in judge_all(everything, Some(variant)).iter().zip(verdicts) {
            let (has_changed, evidence) = (verdict.holds != original.holds, in_short(verdict));
            let row = [
                Field::text(&variant.name),
                Field::text(&verdict.claim),
                holds(verdict.holds),
                Field::text(&evidence),
            ];
            table.record(&[], &[&row[..], &[holds(Some(has_changed))]].concat());
            if has_changed {
                table.show_fields("", &headings, &row);
            }
        }
        if table.rows == shown_before {
            table.show_fields(
                "",
                &headings,
                &[&variant.name, "No verdict changes", "", ""].map(Field::text),
            );
        }
    }
    table
}
