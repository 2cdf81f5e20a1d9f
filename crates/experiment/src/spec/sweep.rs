//! Expands lists of values into every combination.

use std::collections::HashSet;

use forerun_model::limits;
use forerun_store::design::Factors;
use forerun_store::questions::spelled;
use serde_json::Value;

use super::document::{At, Result};

/// A table with one value for each swept key.
#[derive(Clone)]
pub struct Combination {
    pub table: Value,
    pub factors: Factors,
}

impl Combination {
    /// `family`, then the swept values.
    pub fn name(&self, family: &str) -> String {
        let values: Vec<String> = self
            .factors
            .iter()
            .map(|(key, value)| format!("{key}={value}"))
            .collect();
        if values.is_empty() {
            family.to_owned()
        } else {
            format!("{family}[{}]", values.join(" "))
        }
    }
}

/// The first key varies slowest.
pub fn expand(table: &At, can_sweep: impl Fn(&str) -> bool) -> Result<Vec<Combination>> {
    let swept: Vec<(&String, At)> = table
        .entries()
        .filter(|(key, at)| at.value.is_array() && can_sweep(key))
        .collect();
    let count = swept
        .iter()
        .map(|(_, at)| at.value.as_array().map_or(0, Vec::len) as u128)
        .fold(1, u128::saturating_mul);
    limits::SWEEP
        .check(count)
        .map_err(|error| table.error(error))?;
    if let Some((key, at)) = swept.iter().find(|(_, at)| at.items().is_empty()) {
        return Err(at.error(format!(
            "the sweep of `{key}` is empty: it has 0 values, and needs at least 1"
        )));
    }
    let mut plain = table.value.clone();
    swept.iter().for_each(|(key, _)| plain[key] = Value::Null);
    let mut combinations = vec![Combination {
        table: plain,
        factors: Factors::new(),
    }];
    for (key, at) in swept {
        let (values, mut seen) = (at.items(), HashSet::new());
        for value in &values {
            value.ensure(
                seen.insert(spelled(value.value)),
                format!("the sweep of `{key}` has {} twice", value.value),
            )?;
        }
        let with = |mut combination: Combination, value: &At| {
            combination.table[key] = value.value.clone();
            combination
                .factors
                .insert(key.clone(), spelled(value.value));
            combination
        };
        combinations = combinations
            .iter()
            .flat_map(|combination| values.iter().map(|value| with(combination.clone(), value)))
            .collect();
    }
    Ok(combinations)
}
