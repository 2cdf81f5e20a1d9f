//! A design's metrics in its manifest: a built-in one as its name, and a user's own as a table.

use forerun_model::{Metric, OwnMetric};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a metric is not known")]
enum StoredMetric {
    BuiltIn(Metric),
    Own(OwnMetric),
}

pub fn serialize<S: Serializer>(metrics: &[Metric], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(metrics.iter().map(|&metric| match metric {
        Metric::Own(own) => StoredMetric::Own(own),
        built_in => StoredMetric::BuiltIn(built_in),
    }))
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Metric>, D::Error> {
    let stored = Vec::deserialize(deserializer)?.into_iter();
    let metrics = stored.map(|metric| match metric {
        StoredMetric::Own(own) => Metric::Own(own),
        StoredMetric::BuiltIn(built_in) => built_in,
    });
    Ok(metrics.collect())
}
