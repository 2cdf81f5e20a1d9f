//! What `cargo nextest list` prints.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct TestList {
    pub rust_build_meta: BuildMeta,
    pub rust_suites: BTreeMap<String, Binary>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Binary {
    pub binary_path: PathBuf,
    pub package_id: String,
    #[serde(default)]
    pub testcases: BTreeMap<String, serde_json::Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct BuildMeta {
    pub target_directory: PathBuf,
    pub non_test_binaries: BTreeMap<String, Vec<Program>>,
}

#[derive(Deserialize)]
pub struct Program {
    pub path: PathBuf,
}
