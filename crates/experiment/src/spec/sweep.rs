//! Expands lists of values into every combination.

use std::collections::HashSet;

use forerun_model::limits;
use forerun_questions::spelled;
use forerun_store::design::Factors;
use serde_json::Value;

use super::document::{Node, Result};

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
pub fn expand(table: &Node, can_sweep: impl Fn(&str) -> bool) -> Result<Vec<Combination>> {
    let swept: Vec<(&String, Node)> = table
        .entries()
        .filter(|(key, node)| node.value.is_array() && can_sweep(key))
        .collect();
    let count = swept
        .iter()
        .map(|(_, node)| node.value.as_array().map_or(0, Vec::len) as u128)
        .fold(1, u128::saturating_mul);
    limits::SWEEP
        .check(count)
        .map_err(|error| table.error(error))?;
    if let Some((key, node)) = swept.iter().find(|(_, node)| node.items().is_empty()) {
        return Err(node.error(format!(
            "the sweep of `{key}` is empty: it has 0 values, and needs at least 1"
        )));
    }
    let mut plain = table.value.clone();
    for (key, _) in &swept {
        plain[key] = Value::Null;
    }
    let mut combinations = vec![Combination {
        table: plain,
        factors: Factors::new(),
    }];
    for (key, node) in swept {
        let (values, mut seen) = (node.items(), HashSet::new());
        for value in &values {
            value.ensure(
                seen.insert(spelled(value.value)),
                format!("the sweep of `{key}` has {} twice", value.value),
            )?;
        }
        let mut expanded = Vec::new();
        for combination in &combinations {
            for value in &values {
                let mut combination = combination.clone();
                combination.table[key] = value.value.clone();
                combination
                    .factors
                    .insert(key.clone(), spelled(value.value));
                expanded.push(combination);
            }
        }
        combinations = expanded;
    }
    Ok(combinations)
}
