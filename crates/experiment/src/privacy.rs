//! Keeps the folders of this machine out of results, which get passed around.

use std::path::Path;

use forerun_store::design::Design;
use serde_json::Value;

/// A file's path from the spec's folder, or only its end if it is absolute.
pub fn shown_path(path: &Path, spec_folder: &Path) -> String {
    let from_spec = path.strip_prefix(spec_folder).unwrap_or(path);
    shortened(&from_spec.to_string_lossy().replace('\\', "/"))
}

pub fn hide_paths(design: &mut Design) {
    for subject in &mut design.subjects {
        hide_in(&mut subject.written);
    }
    for suites in design.suites.values_mut() {
        hide_in(suites);
    }
    for entry in &mut design.algorithms {
        for settings in entry.groups.values_mut().chain([&mut entry.settings]) {
            hide_in(settings);
        }
    }
    for note in &mut design.notes {
        // Notes quote the names that they take from a file.
        *note = note.split('`').map(shortened).collect::<Vec<_>>().join("`");
    }
}

pub fn hide_in(value: &mut Value) {
    match value {
        Value::String(text) => *text = text.split('=').map(shortened).collect::<Vec<_>>().join("="),
        Value::Array(items) => items.iter_mut().for_each(hide_in),
        Value::Object(table) => table.values_mut().for_each(hide_in),
        _ => {}
    }
}

fn shortened(text: &str) -> String {
    const SEPARATORS: [char; 2] = ['/', '\\'];
    let has_drive = text
        .get(1..3)
        .is_some_and(|start| [":/", ":\\"].contains(&start));
    match text.trim_end_matches(SEPARATORS).rsplit_once(SEPARATORS) {
        Some((_, name)) if has_drive || text.starts_with(SEPARATORS) => format!("…/{name}"),
        _ => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn absolute_paths_keep_only_their_ends() {
        let mut settings =
            json!({ "command": ["/home/ann/rank", "--model=C:\\ann\\m.bin", "a/b", 3] });
        hide_in(&mut settings);
        assert_eq!(
            settings,
            json!({ "command": ["…/rank", "--model=…/m.bin", "a/b", 3] })
        );
        assert_eq!(
            shown_path(Path::new("/study/data/x.csv"), Path::new("/study")),
            "data/x.csv"
        );
    }
}
