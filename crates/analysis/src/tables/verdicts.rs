//! The claims' verdicts, and how they change when other algorithms stand in.

use super::table::{Field, Table};
use crate::claims::{Verdict, judge_all};
use crate::results::Results;

fn fields(verdict: &Verdict) -> [Field; 3] {
    let holds = verdict
        .holds
        .map_or("untested".into(), |holds| holds.to_string());
    [
        Field::text(&verdict.claim),
        Field::named(&holds, verdict.word()),
        Field::text(&verdict.evidence),
    ]
}

pub fn claims(verdicts: &[Verdict]) -> Table {
    let mut table = Table::new(
        "claims",
        "Claims",
        "claim,holds,evidence",
        "Each verdict is computed from the runs.",
    );
    for row in verdicts.iter().map(fields) {
        table.record(&[], &row);
        table.show(String::new(), &["Claim", "Verdict", "Evidence"], row.into());
    }
    table
}

pub fn variants(results: &Results, verdicts: &[Verdict]) -> Table {
    let note = "Each variant judges all claims again, with other algorithms standing in. These verdicts change.";
    let mut table = Table::new(
        "variants",
        "Verdicts under each variant",
        "variant,claim,holds,evidence,changed",
        note,
    );
    let headings = ["Variant", "Claim", "Verdict", "Evidence"];
    for variant in &results.design.variants {
        let (name, mut changes) = (Field::text(&variant.name), 0);
        for (verdict, original) in judge_all(results, Some(variant)).iter().zip(verdicts) {
            let has_changed = verdict.holds != original.holds;
            let row = [std::slice::from_ref(&name), &fields(verdict)].concat();
            table.record(
                &[],
                &[&row[..], &[Field::text(&has_changed.to_string())]].concat(),
            );
            if has_changed {
                table.show(String::new(), &headings, row);
                changes += 1;
            }
        }
        if changes == 0 {
            table.show(
                String::new(),
                &headings,
                [&variant.name, "No verdict changes", "", ""]
                    .map(Field::text)
                    .into(),
            );
        }
    }
    table
}
