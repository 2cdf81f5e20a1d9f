//! The `where` of a question: which runs it is about.

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// For each dimension, the values to keep.
pub type Filter = IndexMap<String, Values>;

/// One value or a list of them, as `runs.csv` spells them.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Values(pub Vec<String>);

impl<'de> Deserialize<'de> for Values {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(match Value::deserialize(deserializer)? {
            Value::Array(values) => values.iter().map(spelled).collect(),
            value => vec![spelled(&value)],
        }))
    }
}

/// A factor's value as text, in which 1 and 1.0 are the same.
pub fn spelled(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::Values;

    #[test]
    fn a_value_needs_no_list_and_a_number_has_one_spelling() {
        let read = |value| from_value::<Values>(value).unwrap().0;
        assert_eq!(read(json!("small")), ["small"]);
        assert_eq!(read(json!([1, 1.0, 0.5, true])), ["1", "1", "0.5", "true"]);
    }
}
