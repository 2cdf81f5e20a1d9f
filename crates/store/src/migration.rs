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

const OLD_NAPFD: &str = "these rows have the `napfd` of forerun 0.2.0, which counts only the tests \
    within the budget, so that useless cheap tests raise it: `forerun run` computes them again";
const SEEN_LISTING: &str = "in these replays every algorithm saw the order in which a build lists \
    its tests, which may tell how it ended: `forerun run` computes them again";

/// `None` if a part is missing.
pub fn upgrade(manifest: &mut Value, format: u64) -> Option<()> {
    if format == 1 {
        from_format_1(manifest)?;
    }
    from_format_2(manifest)
}

/// Format 2 has another `napfd` and other replays. Its rows are kept, with a warning.
fn from_format_2(manifest: &mut Value) -> Option<()> {
    let metrics = manifest.pointer("/spec/metrics")?.as_array()?;
    let cells = manifest.pointer("/spec/cells")?.as_array()?;
    let mut warnings = Vec::new();
    if metrics.contains(&json!("napfd")) {
        warnings.push(OLD_NAPFD);
    }
    if cells
        .iter()
        .any(|cell| cell.pointer("/kind/builds").is_some())
    {
        warnings.push(SEEN_LISTING);
    }
    let provenance = manifest.get_mut("provenance")?.as_object_mut()?;
    provenance.insert("warnings".into(), json!(warnings));
    Some(())
}

/// Format 1 has no hashes of its files and no fingerprints, so its rows are never reused.
fn from_format_1(manifest: &mut Value) -> Option<()> {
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
