//! Checks that claims, variants, figures and examples speak of things that the design has.

use forerun_store::design::{Design, Example};
use forerun_store::questions::{Claim, ClaimKind, Figure, FigureKind, Filter, spelled};
use forerun_store::rows;
use indexmap::IndexSet;

use super::document::{At, Result};

const DIMENSIONS: [&str; 5] = ["subject", "group", "suites", "criterion", "algorithm"];

pub fn check(root: &At, design: &Design) -> Result<()> {
    design
        .claims
        .iter()
        .enumerate()
        .try_for_each(|(index, claim)| check_claim(&root.get("claim").get(index), claim, design))?;
    design
        .figures
        .iter()
        .enumerate()
        .try_for_each(|(index, figure)| {
            check_figure(&root.get("figure").get(index), figure, design)
        })?;
    design
        .examples
        .iter()
        .enumerate()
        .try_for_each(|(index, example)| check_example(&root.get("example").get(index), example))?;
    for (variant, at) in design.variants.iter().zip(root.get("variant").items()) {
        at.get("name").ensure_name(&variant.name)?;
        for (original, stand_in) in &variant.replace {
            [original, stand_in].iter().try_for_each(|name| {
                check_algorithm(&at.get("replace").get(original), name, design)
            })?;
        }
    }
    let mut names = IndexSet::new();
    for name in ["figure", "example"]
        .iter()
        .flat_map(|key| root.get(key).items())
        .map(|at| at.get("name"))
    {
        name.ensure_name(&spelled(name.value))?;
        name.ensure(
            names.insert(spelled(name.value)),
            "another figure or example has this name",
        )?;
    }
    Ok(())
}

fn check_algorithm(at: &At, name: &str, design: &Design) -> Result<()> {
    at.ensure_known(
        "algorithm",
        name,
        design.algorithms.iter().map(|entry| &entry.name),
    )
}

fn check_dimension(at: &At, name: &str, design: &Design) -> Result<()> {
    let of_cells = design
        .cells
        .iter()
        .flat_map(|cell| cell.factors.keys().map(String::as_str));
    at.ensure_known(
        "dimension",
        name,
        DIMENSIONS
            .into_iter()
            .chain(of_cells)
            .chain(design.factors()),
    )
}

/// Checks `where` and `value`, which claims and figures share.
fn check_selection(
    at: &At,
    filter: &Filter,
    value: Option<&String>,
    design: &Design,
) -> Result<()> {
    for (dimension, wanted) in filter {
        let at = at.get("where").get(dimension);
        check_dimension(&at, dimension, design)?;
        if let Some(wanted) = wanted
            .0
            .iter()
            .find(|wanted| !design.places().any(|place| place.has(dimension, wanted)))
        {
            at.ensure_known(
                dimension,
                wanted,
                design.places().filter_map(|place| place.value(dimension)),
            )?;
        }
    }
    at.get("where").ensure(
        design.places().any(|place| place.passes(filter)),
        "no run has all of these values",
    )?;
    let values = design
        .metrics
        .iter()
        .map(|metric| metric.name())
        .chain(rows::TIMES);
    value.map_or(Ok(()), |value| {
        at.get("value").ensure_known("value", value, values)
    })
}

fn check_claim(at: &At, claim: &Claim, design: &Design) -> Result<()> {
    let (needed, optional): (&[&str], &[&str]) = match claim.kind {
        ClaimKind::Better | ClaimKind::Best | ClaimKind::Worst => (&["algorithms"], &["than"]),
        ClaimKind::Close => (&["algorithms", "margin"], &["than"]),
        ClaimKind::VariesMore => (&["algorithms"], &["than", "factor"]),
        ClaimKind::LeadShrinks => (&["algorithms", "across"], &["than"]),
        ClaimKind::Alike => (&["algorithms"], &[]),
        ClaimKind::AllDiffer => (&[], &["except"]),
        ClaimKind::SameRanking => (&["across"], &[]),
        ClaimKind::SizeDrivesTime => (&[], &["factor"]),
    };
    let common = ["text", "kind", "value", "where", "each", "share", "paired"];
    at.entries().try_for_each(|(key, value)| {
        value.ensure_known(
            "key for this kind",
            key,
            [&common, needed, optional].concat(),
        )
    })?;
    needed.iter().try_for_each(|key| {
        at.ensure(
            !at.get(key).items().is_empty(),
            format!("missing key `{key}`"),
        )
    })?;
    at.get("text").ensure_name(&claim.text)?;
    at.get("algorithms").ensure(
        claim.kind != ClaimKind::Alike || claim.algorithms.0.len() > 1,
        "name at least two algorithms",
    )?;
    at.get("share").ensure(
        claim.share.is_none_or(|share| (0.0..1.0).contains(&share)),
        "`share` is from 0 to below 1",
    )?;
    check_selection(at, &claim.filter, claim.value.as_ref(), design)?;
    for item in ["each", "across"]
        .iter()
        .flat_map(|key| at.get(key).items())
    {
        check_dimension(&item, &spelled(item.value), design)?;
    }
    let named = ["algorithms", "than", "except"]
        .iter()
        .flat_map(|key| at.get(key).items())
        .flat_map(|item| item.items());
    named
        .into_iter()
        .try_for_each(|item| check_algorithm(&item, &spelled(item.value), design))
}

fn check_figure(at: &At, figure: &Figure, design: &Design) -> Result<()> {
    check_selection(at, &figure.filter, figure.value.as_ref(), design)?;
    for item in ["rows", "columns", "x"]
        .iter()
        .flat_map(|key| at.get(key).items())
    {
        check_dimension(&item, &spelled(item.value), design)?;
    }
    at.get("x").ensure(
        (figure.kind == FigureKind::Means) == figure.x.is_some(),
        "a figure of the kind `means` needs `x`, and no other takes it",
    )?;
    at.get("kind").ensure(
        figure.kind != FigureKind::Landscape || design.landscape.is_some(),
        "this figure needs a [landscape] table",
    )
}

fn check_example(at: &At, example: &Example) -> Result<()> {
    at.get("tests").ensure(
        example.tests.values().any(|row| !row.is_empty()),
        "these tests cover nothing",
    )?;
    at.get("tests")
        .entries()
        .try_for_each(|(name, at)| at.ensure_name(name))?;
    at.get("orders").ensure(
        (1..=4).contains(&example.orders.len()),
        "an example has 1 to 4 orders",
    )?;
    for (order, at) in example.orders.iter().zip(at.get("orders").items()) {
        at.ensure(
            order.len() == example.tests.len()
                && example.tests.keys().all(|test| order.contains(test)),
            "an order lists each test once",
        )?;
    }
    Ok(())
}
