//! The claims' verdicts, their evidence, and how they change when other algorithms stand in.

use super::field::Field;
use super::table::Table;
use crate::claims::{ClaimVerdict, Difference, Outcome, judge_all};
use crate::numbers;
use crate::scope::Scope;

/// The name of the table that has each claim's findings.
pub const EVIDENCE: &str = "evidence";

pub fn tables(everything: &Scope, verdicts: &[ClaimVerdict]) -> Vec<Table> {
    vec![
        claims(verdicts),
        evidence(verdicts),
        variants(everything, verdicts),
    ]
}

fn holds(outcome: Outcome) -> Field<'static> {
    Field::Named(outcome.name(), outcome.word())
}

/// The method, the first finding, and the paired verdict.
fn in_short(verdict: &ClaimVerdict) -> String {
    let mut text = verdict.summary.clone();
    if let Some(finding) = verdict.evidence.first() {
        text += &format!(" First finding: {}.", finding.sentence());
    }
    if let Some(paired) = &verdict.paired {
        text += &format!(
            " With paired tests: {}.",
            paired.outcome.word().to_lowercase()
        );
    }
    text
}

fn claims(verdicts: &[ClaimVerdict]) -> Table {
    let note = "Each verdict is computed from the runs. The table of evidence has its findings.";
    let mut table = Table::new("claims", "Claims", "claim,holds,evidence", note);
    for verdict in verdicts {
        let (claim, own) = (Field::text(&verdict.claim), holds(verdict.outcome));
        table.record(&[], &[claim, own, Field::text(&in_short(verdict))]);
        let difference = verdict.difference().unwrap_or_default();
        let mut headings = vec!["Claim", "Verdict", "First finding", "Method"];
        let mut row = vec![
            claim,
            own,
            Field::text(&difference),
            Field::text(&verdict.summary),
        ];
        if verdicts.iter().any(|other| other.paired.is_some()) {
            let paired = verdict.paired.as_ref().map(|paired| holds(paired.outcome));
            headings.insert(2, "Paired verdict");
            row.insert(2, paired.unwrap_or(Field::BLANK));
        }
        table.show_fields("", &headings, &row);
    }
    table
}

fn evidence(verdicts: &[ClaimVerdict]) -> Table {
    let note = "Where a case holds, its closest comparison is shown. Otherwise those that stand in its way are. \
        A difference is the first value less the second. Each p is corrected for the claim's own pairs, but LSD's is not.";
    let mut table = Table::new(
        EVIDENCE,
        "Evidence",
        "claim,judged,case,comparison,values,test,n,p,holds,difference,low,high,level,caveat",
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
                    Field::number(finding.n.map(|n| n as f64), numbers::count),
                    Field::number(finding.p, numbers::exact_p),
                );
                let row = [case, about, values, test, n, p, holds(finding.outcome)];
                let (numbers, caveat) = (numbers(finding.difference), Field::text(finding.caveat));
                let fields = [&row[..], &numbers, &[caveat]].concat();
                table.record(&[&claim.claim, judged], &fields);
                // A further column would not fit across a page.
                let (found, word) = (finding.found(), finding.word());
                table.show_fields(
                    &caption,
                    &["Case", "Comparison", "Values", "n", "p", "Outcome"],
                    &[case, about, Field::text(&found), n, p, Field::text(&word)],
                );
            }
        }
    }
    table
}

/// The difference, the ends of its interval, and that interval's level.
fn numbers(difference: Option<Difference>) -> [Field<'static>; 4] {
    let interval = difference.and_then(Difference::interval);
    [
        difference.map(|difference| difference.estimate.value),
        interval.map(|[low, _]| low),
        interval.map(|[_, high]| high),
        interval.and(difference).map(|difference| difference.level),
    ]
    .map(Field::points)
}

fn variants(everything: &Scope, verdicts: &[ClaimVerdict]) -> Table {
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
            let (has_changed, evidence) = (verdict.outcome != original.outcome, in_short(verdict));
            let row = [
                Field::text(&variant.name),
                Field::text(&verdict.claim),
                holds(verdict.outcome),
                Field::text(&evidence),
            ];
            table.record(
                &[],
                &[&row[..], &[holds(Outcome::of(has_changed))]].concat(),
            );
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
