//! What a test preset asks for, which CTest itself does not tell.

use std::collections::HashSet;
use std::path::PathBuf;

use serde_json::Value;

use crate::error::Obstacle;

#[derive(Default)]
pub struct Preset {
    pub report: Option<String>,
    pub stops_on_failure: bool,
}

impl Preset {
    /// The preset of this name, among those of the current folder.
    pub fn named(name: &str) -> Result<Self, Obstacle> {
        let presets = test_presets();
        let setting = |pointer| inherited(&presets, name, pointer, 0);
        let source = std::env::current_dir()?;
        let report = setting("/output/outputJUnitFile")
            .and_then(Value::as_str)
            .map(|path| {
                path.replace("${sourceDir}", &source.to_string_lossy())
                    .replace("${presetName}", name)
            });
        let is_found = presets.iter().any(|preset| preset["name"] == name);
        if !is_found || report.as_ref().is_some_and(|path| path.contains('$')) {
            let reason = format!("the report of the preset `{name}` cannot be found");
            return Err(Obstacle::Unsupported(reason));
        }
        let stops_on_failure = setting("/execution/stopOnFailure").is_some_and(|it| *it == true);
        Ok(Self {
            report,
            stops_on_failure,
        })
    }
}

fn test_presets() -> Vec<Value> {
    let mut files = Vec::from(["CMakePresets.json", "CMakeUserPresets.json"].map(PathBuf::from));
    let (mut presets, mut seen) = (Vec::new(), HashSet::new());
    while let Some(file) = files.pop() {
        let Some(file) = file
            .canonicalize()
            .ok()
            .filter(|file| seen.insert(file.clone()))
        else {
            continue;
        };
        let text = std::fs::read(&file).unwrap_or_default();
        let json: Value = serde_json::from_slice(&text).unwrap_or_default();
        let included = json["include"].as_array().into_iter().flatten();
        files.extend(included.filter_map(|path| Some(file.with_file_name(path.as_str()?))));
        presets.extend(
            json["testPresets"]
                .as_array()
                .into_iter()
                .flatten()
                .cloned(),
        );
    }
    presets
}

/// A preset's own value, or else that of its first parent that has one.
fn inherited<'a>(
    presets: &'a [Value],
    name: &str,
    pointer: &str,
    depth: usize,
) -> Option<&'a Value> {
    const MOST_PARENTS: usize = 20;
    let preset = presets
        .iter()
        .find(|it| it["name"] == name && depth < MOST_PARENTS)?;
    let parents = &preset["inherits"];
    let parents = parents
        .as_array()
        .map_or(std::slice::from_ref(parents), Vec::as_slice);
    let of_parent = |parent: &Value| inherited(presets, parent.as_str()?, pointer, depth + 1);
    preset
        .pointer(pointer)
        .or_else(|| parents.iter().find_map(of_parent))
}
