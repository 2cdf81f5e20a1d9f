//! Checks that claims, variants, figures, tables and examples speak of things that the design has.

use forerun_model::Metric;
use forerun_questions::{
    Claim, ClaimKind, Example, Figure, FigureKind, Filter, TABLES, Unit, spelled,
};
use forerun_store::design::{Cell, Design};
use forerun_store::dimension::{BUDGET, Dimension};
use forerun_store::files::TIME_COLUMNS;
use indexmap::IndexSet;

use super::document::{Node, Result};

pub fn check(root: &Node, design: &Design) -> Result<()> {
    let questions = &design.questions;
    for (claim, node) in questions.claims.iter().zip(root.get("claim").items()) {
        check_claim(&node, claim, design)?;
    }
    for (figure, node) in questions.figures.iter().zip(root.get("figure").items()) {
        check_figure(&node, figure, design)?;
    }
    for (example, node) in questions.examples.iter().zip(root.get("example").items()) {
        check_example(&node, example)?;
    }
    for (variant, node) in questions.variants.iter().zip(root.get("variant").items()) {
        node.get("name").ensure_name(&variant.name)?;
        for (original, stand_in) in &variant.replace {
            check_algorithm(&node.get("replace").get(original), original, design)?;
            check_algorithm(&node.get("replace").get(original), stand_in, design)?;
        }
    }
    if let Some(control) = &questions.control {
        check_algorithm(&root.get("control"), control, design)?;
    }
    let mut tables = IndexSet::new();
    for (table, node) in questions.tables.iter().zip(root.get("table").items()) {
        let name = node.get("name");
        name.ensure_known("table", &table.name, TABLES)?;
        name.ensure(tables.insert(&table.name), "this table is named twice")?;
    }
    let mut names = IndexSet::new();
    for table in [root.get("figure").items(), root.get("example").items()].concat() {
        let name = table.get("name");
        name.ensure(
            names.insert(name.name_or("")?),
            "another figure or example has this name",
        )?;
    }
    Ok(())
}

fn check_algorithm(node: &Node, name: &str, design: &Design) -> Result<()> {
    node.ensure_known(
        "algorithm",
        name,
        design.algorithms.iter().map(|entry| &entry.name),
    )
}

fn check_dimension(node: &Node, name: &str, design: &Design) -> Result<()> {
    let named = Dimension::NAMED.map(Dimension::name);
    node.ensure_known("dimension", name, named.into_iter().chain(design.factors()))
}

pub fn check_filter(node: &Node, filter: &Filter, design: &Design) -> Result<()> {
    let series = design.series();
    for (name, wanted) in filter {
        check_dimension(&node.get(name), name, design)?;
        let dimension = Dimension::named(name);
        for wanted in &wanted.0 {
            if !series.iter().any(|key| key.has(dimension, wanted)) {
                node.get(name).ensure_known(
                    name,
                    wanted,
                    series.iter().filter_map(|key| key.value(dimension)),
                )?;
            }
        }
    }
    node.ensure(
        series.iter().any(|key| key.passes(filter)),
        "no run has all of these values",
    )
}

/// The values of a front that depend on the other algorithms, and so are in no row.
pub const AGAINST_RIVALS: [&str; 2] = ["igd", "non-dominated"];

/// Checks `where` and `value`, which claims and figures share.
fn check_selection(
    node: &Node,
    filter: &Filter,
    value: Option<&String>,
    design: &Design,
) -> Result<()> {
    check_filter(&node.get("where"), filter, design)?;
    let values = design
        .metrics
        .iter()
        .map(|metric| metric.name())
        .chain(TIME_COLUMNS)
        .chain(
            AGAINST_RIVALS
                .into_iter()
                .filter(|_| !design.objectives.is_empty()),
        );
    value.map_or(Ok(()), |value| {
        node.get("value").ensure_known("value", value, values)
    })
}

/// Refuses a key that the claim's kind does not take. serde ignores such keys in a flattened enum,
/// and forgets where a wrong value stood, so the values of the kinds' keys are checked here first.
pub fn check_claim_keys(node: &Node) -> Result<()> {
    node.get("kind").parse::<Option<String>>()?;
    node.get("across").parse::<Option<String>>()?;
    node.get("except").parse::<Option<Vec<[String; 2]>>>()?;
    for number in [node.get("margin"), node.get("factor")] {
        let is_sound = |number: f64| number.is_finite() && number >= 0.0;
        number.ensure(
            number.parse::<Option<f64>>()?.is_none_or(is_sound),
            "this is a number from 0 on",
        )?;
    }
    let needed: &[&str] = match node.parse::<ClaimKind>()? {
        kind if kind.sides().is_some() => &["algorithms"],
        _ => &[],
    };
    // Written out again, the claim has exactly the keys of its kind.
    let claim = serde_json::json!(node.parse::<Claim>()?);
    let keys = claim
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, _)| key.as_str());
    node.ensure_keys("key for this kind", needed, &Vec::from_iter(keys))
}

fn check_claim(node: &Node, claim: &Claim, design: &Design) -> Result<()> {
    node.get("text").ensure_name(&claim.text)?;
    if let ClaimKind::Alike { algorithms, .. } = &claim.kind {
        let distinct: IndexSet<&String> = algorithms.0.iter().collect();
        node.get("algorithms")
            .ensure(distinct.len() > 1, "name at least two algorithms")?;
    }
    node.get("share").ensure(
        claim.share.is_none_or(|share| (0.0..1.0).contains(&share)),
        "`share` is from 0 to below 1",
    )?;
    check_selection(node, &claim.filter, claim.value.as_ref(), design)?;
    for item in ["each", "across"]
        .iter()
        .flat_map(|key| node.get(key).items())
    {
        check_dimension(&item, &spelled(item.value), design)?;
    }
    for key in ["algorithms", "than", "except"] {
        for item in node.get(key).items().iter().flat_map(Node::items) {
            check_algorithm(&item, &spelled(item.value), design)?;
        }
    }
    let is_across_subjects = claim.unit == Unit::Subject;
    node.get("paired").ensure(
        claim.paired || !is_across_subjects,
        "a test across subjects is always paired",
    )
}

fn check_figure(node: &Node, figure: &Figure, design: &Design) -> Result<()> {
    check_selection(node, &figure.filter, figure.value.as_ref(), design)?;
    for item in ["rows", "columns", "x"]
        .iter()
        .flat_map(|key| node.get(key).items())
    {
        check_dimension(&item, &spelled(item.value), design)?;
    }
    node.get("x").ensure(
        (figure.kind == FigureKind::Means) == figure.x.is_some(),
        "a figure of the kind `means` needs `x`, and no other takes it",
    )?;
    let has_builds = design.cells.iter().any(Cell::is_replay);
    let need = match figure.kind {
        FigureKind::History if !has_builds => "suites with the method `replay`",
        FigureKind::Budgets if !design.factors().contains(&BUDGET) => {
            "a list of shares in `budget`"
        }
        FigureKind::Failures if !design.metrics.contains(&Metric::FirstFailure) => {
            "`first-failure` among the metrics"
        }
        FigureKind::Savings
            if ![Metric::TimeSaved, Metric::FaultLoss]
                .iter()
                .all(|metric| design.metrics.contains(metric)) =>
        {
            "`time-saved` and `fault-loss` among the metrics"
        }
        FigureKind::Fronts if design.objectives.len() < 2 => {
            "the task `front`, with two objectives or more"
        }
        FigureKind::Landscape if design.landscape.is_none() => "a [landscape] table",
        _ => return Ok(()),
    };
    Err(node.get("kind").error(format!("this figure needs {need}")))
}

fn check_example(node: &Node, example: &Example) -> Result<()> {
    node.get("tests").ensure(
        example.tests.values().any(|row| !row.is_empty()),
        "these tests cover nothing",
    )?;
    for (name, test) in node.get("tests").entries() {
        test.ensure_name(name)?;
    }
    node.get("orders").ensure(
        (1..=4).contains(&example.orders.len()),
        "an example has 1 to 4 orders",
    )?;
    for (order, node) in example.orders.iter().zip(node.get("orders").items()) {
        node.ensure(
            order.len() == example.tests.len()
                && example.tests.keys().all(|test| order.contains(test)),
            "an order lists each test once",
        )?;
    }
    Ok(())
}
