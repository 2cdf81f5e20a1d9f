//! `each`: one `[[subject]]` table that stands for many.

use std::path::Path;

use forerun_formats::file_stem;
use forerun_model::limits;
use forerun_wording::{counted, some_of};
use serde_json::Value;

use super::document::{Node, Result};

/// The table once for each match, or as it is if it has no `each`.
pub fn expand(table: &Node, notes: &mut Vec<String>) -> Result<Vec<Value>> {
    let each = table.get("each");
    if !each.is_given() {
        return Ok(vec![table.value.clone()]);
    }
    each.ensure(
        !each.items().is_empty(),
        "this list is empty: name at least one",
    )?;
    let mut tables = Vec::new();
    for pattern in each.items() {
        for found in matches(&pattern, notes)? {
            let path = table.folder().join(&found);
            let [folder_name, stem] = names(&path);
            let name = if path.is_dir() { folder_name } else { stem };
            tables.push(for_match(table, &found, &name));
        }
    }
    Ok(tables)
}

/// What `{name}` stands for if the match is a folder, and if it is a file.
pub fn names(path: &Path) -> [String; 2] {
    let whole = path.file_name().unwrap_or_default();
    [whole.to_string_lossy().into_owned(), file_stem(path)]
}

/// The table for one match, with `{each}` and `{name}` filled in.
pub fn for_match(table: &Node, found: &str, name: &str) -> Value {
    let mut own = table.value.clone();
    fill_in(&mut own, found, name);
    if own["name"].is_null() {
        own["name"] = name.into();
    }
    own["each"] = found.into();
    own
}

/// The matching paths from the spec's folder, sorted. If any is a folder, only folders count.
fn matches(pattern: &Node, notes: &mut Vec<String>) -> Result<Vec<String>> {
    let written = pattern.parse::<String>()?.replace('\\', "/");
    let folder = pattern.folder();
    let whole = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(&written);
    let options = glob::MatchOptions {
        require_literal_leading_dot: true,
        ..glob::MatchOptions::new()
    };
    let found = glob::glob_with(&whole.to_string_lossy(), options);
    let (mut folders, mut files) = (Vec::new(), Vec::new());
    for path in
        found.map_err(|error| pattern.error(format!("this is no pattern: {}", error.msg)))?
    {
        let path = path.map_err(|error| pattern.error(error))?;
        // glob drops a leading `./` from its matches, though the spec's folder may have one.
        let from_spec = path
            .strip_prefix(folder)
            .or(path.strip_prefix(folder.strip_prefix(".").unwrap_or(folder)));
        let from_spec = from_spec
            .unwrap_or(&path)
            .to_string_lossy()
            .replace('\\', "/");
        if path.is_dir() {
            folders.push(from_spec);
        } else {
            files.push(from_spec);
        }
        limits::SWEEP
            .check(folders.len() + files.len())
            .map_err(|error| pattern.error(error))?;
    }
    if folders.is_empty() {
        pattern.ensure(
            !files.is_empty(),
            format!("nothing matches `{written}`: patterns start from the spec's folder"),
        )?;
        return Ok(files);
    }
    if !files.is_empty() {
        let count = counted(files.len(), "file");
        notes.push(format!(
            "`{written}` matches folders, so it sets aside {count}: {}",
            some_of(&files)
        ));
    }
    Ok(folders)
}

fn fill_in(value: &mut Value, found: &str, name: &str) {
    match value {
        Value::String(text) => {
            let parts: Vec<String> = text
                .split("{each}")
                .map(|part| part.replace("{name}", name))
                .collect();
            *text = parts.join(found);
        }
        Value::Array(items) => items.iter_mut().for_each(|item| fill_in(item, found, name)),
        Value::Object(table) => table
            .values_mut()
            .for_each(|item| fill_in(item, found, name)),
        _ => {}
    }
}
