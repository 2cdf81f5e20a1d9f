//! Brings the manifest of an earlier format up to the present one. The rows need no change.

use serde_json::{Value, json};

/// The kinds that were deterministic when format 1 was written.
const DETERMINISTIC: [&str; 8] = [
    "greedy",
    "additional",
    "two-optimal",
    "ratio",
    "optimal",
    "original",
    "quickest",
    "lexicographic",
];

/// Format 1 has no hashes of its files, and nothing by which its rows could be reused.
pub fn from_format_1(manifest: &mut Value) -> Option<()> {
    let program = manifest
        .pointer("/shard/program")
        .cloned()
        .unwrap_or(json!(""));
    let fields = manifest.as_object_mut()?;
    fields.insert(
        "provenance".into(),
        json!({ "program": program, "inputs": fields.get("inputs")?, "fingerprints": [] }),
    );
    fields.insert("hashes".into(), json!({}));
    let spec = fields.get_mut("spec")?.as_object_mut()?;
    spec.insert("published".into(), json!([]));
    spec.insert("notes".into(), json!([]));
    for cell in spec.get_mut("cells")?.as_array_mut()? {
        cell.as_object_mut()?.insert("kind".into(), json!("suites"));
    }
    for entry in spec.get_mut("algorithms")?.as_array_mut()? {
        let entry = entry.as_object_mut()?;
        let is_deterministic = DETERMINISTIC.contains(&entry.get("kind")?.as_str()?);
        entry.insert("is_deterministic".into(), json!(is_deterministic));
        entry.insert("is_oracle".into(), json!(false));
    }
    Some(())
}
