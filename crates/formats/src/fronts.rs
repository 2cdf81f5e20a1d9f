//! Stored fronts in JSON. A front is a list of subsets, and a subset a list of positions from 0.

use std::fmt;
use std::path::Path;

use forerun_model::{Test, limits};
use forerun_wording::{counted, quoted};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;

use crate::error::{Result, invalid};
use crate::log::Log;
use crate::text::read_text;

/// Reads the fronts among the values of an object, in the file's order. Values that hold no list
/// of lists, such as times, are set aside.
pub fn read_fronts(path: &Path, log: &mut Log) -> Result<Vec<Vec<Vec<Test>>>> {
    const SHAPE: &str = r#"write fronts as in {"first": [[0], [0, 2]], "second": [[1]]}"#;
    let text = read_text(path, limits::FRONTS_BYTES, log)?;
    let Entries(object) =
        serde_json::from_str(&text).map_err(|error| invalid!("{error}: {SHAPE}").of(path))?;
    let (mut fronts, mut set_aside) = (Vec::new(), Vec::new());
    for (key, value) in &object {
        if value
            .as_array()
            .is_some_and(|items| items.iter().any(Value::is_array))
        {
            let front = Vec::deserialize(value)
                .map_err(|error| invalid!("{} has an {error}: {SHAPE}", quoted(key)).of(path))?;
            fronts.push(front);
        } else {
            set_aside.push(quoted(key));
        }
    }
    if fronts.is_empty() {
        return Err(invalid!("has no front: {SHAPE}").of(path));
    }
    let read = format!("read as {}", counted(fronts.len(), "front"));
    log.note_reading(path, read, &set_aside);
    Ok(fronts)
}

/// All entries of an object. A map would keep only the last of those with one key.
struct Entries(Vec<(String, Value)>);

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(json: D) -> std::result::Result<Self, D::Error> {
        json.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Entries {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> std::result::Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
