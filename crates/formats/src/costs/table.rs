//! Tables of a name and a cost for each test.

use std::collections::HashMap;

use forerun_model::limits;

use crate::decimals::{MarkEvidence, is_decimal};
use crate::error::{InFile, Problem, Result, ambiguous, invalid};
use crate::join::Known;
use crate::spelling::check_test_name;
use crate::table::Table;
use crate::table::headings::{Role, is_one_of};
use crate::text::Text;
use crate::wording::quoted;

struct Columns {
    has_header: bool,
    name: usize,
    cost: usize,
}

/// A row as it is written.
struct Written {
    line: u64,
    name: String,
    cost: String,
}

type Costs = Vec<(String, f64)>;

/// Each test's name and cost, and what was set aside.
pub fn read(text: Text, known: Known) -> Result<(Costs, Vec<String>)> {
    let path = text.path.clone();
    let table = Table::new(text, Table::SEPARATORS).or_else(|text| Table::new(*text, b" "));
    let table = table.map_err(|_| {
        invalid!("has one column: write a test's name and its cost in each row, under `test,cost`")
            .of(&path)
    })?;
    let top = table.top().clone();
    let columns = Columns::of(&table).map_err(|problem| problem.at(&path, top.line()))?;
    // Where commas or spaces part the cells, the point is the decimal mark.
    let trusts_point = b", ".contains(&table.separator);

    let mut rows = Vec::new();
    let mut evidence = MarkEvidence::default();
    let mut set_aside = table.for_each_row(columns.has_header, |row| {
        row.check_width(columns.name.max(columns.cost) + 1, top.width())?;
        let name = match row.cell(columns.name) {
            b"" => "",
            name => check_test_name(name)?,
        };
        evidence.see(&row.text(columns.cost));
        rows.push(Written {
            line: row.line(),
            name: name.to_owned(),
            cost: row.text(columns.cost).into_owned(),
        });
        Ok(limits::TESTS.check(rows.len())?)
    })?;
    for column in
        (0..top.width()).filter(|&column| column != columns.name && column != columns.cost)
    {
        set_aside.push(if columns.has_header {
            top.describe_column(column)
        } else {
            format!("column {}", column + 1)
        });
    }

    let mark = evidence.mark(trusts_point).in_file(&path)?;
    let mut costs = Vec::new();
    for row in &rows {
        let problem = match mark.read(&row.cost) {
            Some(cost) if cost >= 0.0 => {
                costs.push((row.name.clone(), cost.abs()));
                continue;
            }
            Some(_) => invalid!(
                "the cost {} is negative: costs are zero or more",
                quoted(&row.cost)
            ),
            None => invalid!(
                "the cost {} is not a number: write one without a unit, as the others are",
                quoted(&row.cost)
            ),
        };
        return Err(problem.at(&path, row.line));
    }
    if let Some(total) = total_row(&costs, known) {
        costs.remove(total);
        set_aside.push(format!("the total on line {}", rows.remove(total).line));
    }
    let mut lines = HashMap::new();
    for row in &rows {
        check_test_name(row.name.as_bytes()).map_err(|problem| problem.at(&path, row.line))?;
        if let Some(earlier) = lines.insert(&row.name, row.line) {
            let problem = invalid!(
                "{} is a duplicate of the name on line {earlier}: give each test one cost",
                quoted(&row.name)
            );
            return Err(problem.at(&path, row.line));
        }
    }
    Ok((costs, set_aside))
}

/// The row that is no known test, and is named as a total or is the sum of the others.
fn total_row(costs: &Costs, known: Known) -> Option<usize> {
    const ROUNDING: f64 = 0.005;
    let (row, (name, cost)) = costs
        .iter()
        .enumerate()
        .max_by(|a, b| a.1.1.total_cmp(&b.1.1))?;
    let others = costs.iter().map(|(_, cost)| cost).sum::<f64>() - cost;
    let is_sum = costs.len() > 2 && (cost - others).abs() <= ROUNDING * cost;
    // Numbered tests may have any names here, so then the row must also be one too many.
    let is_unknown =
        !known.tests.contains(name) && (!known.are_numbered || costs.len() > known.tests.len());
    (is_unknown && (is_sum || Role::of(name.as_bytes()) == Role::Total)).then_some(row)
}

impl Columns {
    fn of(table: &Table) -> Result<Self, Problem> {
        let (top, rows) = (table.top(), table.body());
        let has_header =
            top.test_column().is_some_and(|name| name > 0) || !is_decimal(&top.text(1));
        let roles = if has_header {
            top.roles()
        } else {
            vec![Role::Unknown; top.width()]
        };
        let is_label =
            |&column: &usize| roles[column] != Role::Time && !top.cell(column).is_empty();
        let headed = top.test_column().filter(|_| has_header);
        let name = headed
            .or_else(|| {
                (0..roles.len())
                    .find(is_label)
                    .filter(|_| !top.cell(0).is_empty() || roles.len() > 2)
            })
            .unwrap_or(0);

        let others = || (0..roles.len()).filter(|&column| column != name);
        let mut candidates: Vec<usize> = others()
            .filter(|&column| roles[column] == Role::Time)
            .collect();
        if let Some(&cost) = candidates
            .iter()
            .find(|&&column| is_one_of(top.cell(column), &["cost", "costs"]))
        {
            candidates = vec![cost];
        }
        if candidates.is_empty() && (!has_header || roles.len() == 2) {
            // Without a heading for it, the cost is the one column of numbers that vary.
            let varies = |column: usize| {
                rows.iter().any(|row| {
                    row.cell(column) != top.cell(column) && is_decimal(&row.text(column))
                })
            };
            candidates.extend(others().filter(|&column| {
                roles[column] != Role::Date && (roles.len() == 2 || varies(column))
            }));
        }
        candidates.retain(|&column| !holds_timestamps(table, column));
        match candidates[..] {
            [cost] => Ok(Self {
                has_header,
                name,
                cost,
            }),
            _ => {
                let cells: Vec<String> = others()
                    .take(8)
                    .map(|column| quoted(top.cell(column)))
                    .collect();
                Err(ambiguous!(
                    "no column is plainly the cost, among {}: head one `cost`",
                    cells.join(", ")
                ))
            }
        }
    }
}

/// Whether all values lie within a month of each other, as seconds or milliseconds since 1970.
fn holds_timestamps(table: &Table, column: usize) -> bool {
    let values: Vec<f64> = table
        .body()
        .iter()
        .filter_map(|row| row.text(column).parse().ok())
        .collect();
    let least = values.iter().copied().fold(f64::INFINITY, f64::min);
    let most = values.iter().copied().fold(0.0, f64::max);
    let is_recent = (1e9..3e9).contains(&least) || (1e12..3e12).contains(&least);
    is_recent && most > least && most < 1.002 * least
}
