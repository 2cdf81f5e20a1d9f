//! A pytest plugin that runs the tests in an order.

/// The plugin's source, with the order in it.
pub fn pytest_plugin(order: &[&str]) -> String {
    // A JSON string is a Python string of the same text.
    let names: String = order
        .iter()
        .map(|&name| format!("    {},\n", serde_json::Value::from(name)))
        .collect();
    include_str!("forerun_rules.py").replacen(
        "ORDER: list[str] = []",
        &format!("ORDER: list[str] = [\n{names}]"),
        1,
    )
}
