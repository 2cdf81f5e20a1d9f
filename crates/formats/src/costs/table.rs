//! Tables of a name and a number for each test: its cost, or how often it has failed.

use std::collections::HashMap;

use forerun_model::limits;
use forerun_wording::quoted;
use indexmap::IndexMap;

use crate::dates::is_recent;
use crate::decimals::{MarkEvidence, is_decimal};
use crate::error::{InFile, Problem, Result, ambiguous, invalid};
use crate::known_tests::KnownTests;
use crate::numbers::is_digits;
use crate::spelling::check_test_name;
use crate::table::headings::{Role, is_one_of};
use crate::table::{DurationHeading, Table, TestColumns, Unit};
use crate::text::Text;
use crate::times::time_of_a_zero;

struct Columns {
    has_header: bool,
    test: TestColumns,
    cost: usize,
    unit: Unit,
    /// Whether the heading says that the costs are times.
    is_time: bool,
}

/// A row as it is written.
struct Written {
    line: u64,
    /// The cells that say which test it is.
    identity: String,
    cost: String,
}

type Costs = Vec<(String, f64)>;

/// What a table's numbers are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    Cost,
    /// How often a test has failed.
    Failures,
}

impl Quantity {
    /// The headings that name it beyond doubt, the usual one first.
    pub fn headings(self) -> &'static [&'static str] {
        match self {
            Self::Cost => &["cost", "costs"],
            Self::Failures => &["failures", "failure", "failed", "failedbefore", "fails"],
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Cost => "cost",
            Self::Failures => "count of failures",
        }
    }

    /// Whether a column with this role may hold it, if no heading names it.
    fn may_have(self, role: Role) -> bool {
        match self {
            Self::Cost => role != Role::Date,
            Self::Failures => matches!(role, Role::Unknown | Role::Count | Role::Fault),
        }
    }
}

/// The text as a table, whose cells may also be parted by spaces.
pub fn open(text: Text, quantity: Quantity) -> Result<Table> {
    let (path, noun, heading) = (text.path.clone(), quantity.noun(), quantity.headings()[0]);
    let table = Table::new(text, Table::SEPARATORS).or_else(|text| Table::new(*text, b" "));
    table.map_err(|_| {
        invalid!(
            "has one column: write a test's name and its {noun} in each row, under `test,{heading}`"
        )
        .of(&path)
    })
}

/// Each test's name and number, and what was set aside.
pub fn read(table: Table, known: KnownTests, quantity: Quantity) -> Result<(Costs, Vec<String>)> {
    let (path, noun) = (table.path().to_owned(), quantity.noun());
    let top = table.top().clone();
    let columns = Columns::of(&table, quantity).map_err(|problem| problem.at(&path, top.line()))?;
    columns.unit.check_against(&table).in_file(&path)?;
    let trusts_point = table.has_decimal_points();

    let mut rows = Vec::new();
    let mut evidence = MarkEvidence::default();
    let used: Vec<usize> = columns.test.columns().chain([columns.cost]).collect();
    let mut identity = Vec::new();
    let mut set_aside = table.for_each_row(columns.has_header, |row| {
        row.check_columns(&used, &top)?;
        columns.test.identify(row, &mut identity);
        let identity = match &identity[..] {
            b"" => "",
            identity => check_test_name(identity)?,
        };
        evidence.see(&row.text(columns.cost));
        rows.push(Written {
            line: row.line(),
            identity: identity.to_owned(),
            cost: row.text(columns.cost).into_owned(),
        });
        Ok(limits::TESTS.check(rows.len())?)
    })?;
    for column in (0..top.width()).filter(|column| !used.contains(column)) {
        set_aside.push(if columns.has_header {
            top.describe_column(column)
        } else {
            format!("column {}", column + 1)
        });
    }

    let mark = evidence.mark(trusts_point).in_file(&path)?;
    let identities: Vec<String> = rows.iter().map(|row| row.identity.clone()).collect();
    let names = columns.test.names(&identities, known.tests);
    let mut costs = Vec::new();
    for (row, name) in rows.iter().zip(names.in_file(&path)?) {
        let problem = match mark.read(&row.cost) {
            Some(cost) if cost >= 0.0 => {
                costs.push((name, columns.unit.in_seconds(cost.abs())));
                continue;
            }
            Some(_) => invalid!(
                "the {noun} {} is negative: write zero or more",
                quoted(&row.cost)
            ),
            None => invalid!(
                "the {noun} {} is not a number: write one without a unit, as the others are",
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
    for (row, (name, _)) in rows.iter().zip(&costs) {
        check_test_name(name.as_bytes()).map_err(|problem| problem.at(&path, row.line))?;
        if let Some(earlier) = lines.insert(&row.identity, row.line) {
            let problem = invalid!(
                "{} is a duplicate of the name on line {earlier}: give each test one {noun}",
                quoted(name)
            );
            return Err(problem.at(&path, row.line));
        }
    }
    // Whole numbers that are not headed as times are counts, and those are exact.
    let are_times = columns.is_time || rows.iter().any(|row| !is_digits(row.cost.as_bytes()));
    let is_timed =
        quantity == Quantity::Cost && are_times && costs.iter().any(|(_, cost)| *cost > 0.0);
    let least = time_of_a_zero(costs.iter().map(|(_, cost)| *cost));
    let mut costs = added_by_name(costs);
    for (_, cost) in costs.iter_mut().filter(|it| is_timed && it.1 == 0.0) {
        *cost = least;
    }
    Ok((costs, set_aside))
}

/// Where the tests are whole classes or files, each has several rows.
fn added_by_name(rows: Costs) -> Costs {
    let mut sums: IndexMap<String, f64> = IndexMap::new();
    for (name, cost) in rows {
        let sum = sums.entry(name).or_default();
        *sum = (*sum + cost).min(f64::MAX);
    }
    sums.into_iter().collect()
}

/// A row of totals. It names no known test, and has a total's name or the sum of the others.
fn total_row(costs: &Costs, known: KnownTests) -> Option<usize> {
    const ROUNDING: f64 = 0.005;
    let (row, (name, cost)) = costs
        .iter()
        .enumerate()
        .max_by(|a, b| a.1.1.total_cmp(&b.1.1))?;
    let others = costs.iter().map(|(_, cost)| cost).sum::<f64>() - cost;
    // Costs of 1, 2 and 3 add up by chance, so without known tests a sum needs more rows.
    let least_rows = if known.tests.is_empty() && !name.is_empty() {
        10
    } else {
        3
    };
    let is_sum = costs.len() >= least_rows && (cost - others).abs() <= ROUNDING * cost;
    // If the tests are joined by position, no name is known. Then a total must be a spare row.
    let is_unknown =
        !known.tests.contains(name) && (!known.are_numbered || costs.len() > known.tests.len());
    (is_unknown && (is_sum || Role::of(name.as_bytes()) == Role::Total)).then_some(row)
}

impl Columns {
    fn of(table: &Table, quantity: Quantity) -> Result<Self, Problem> {
        let (top, rows) = (table.top(), table.body());
        let has_header =
            top.test_column().is_some_and(|name| name > 0) || !is_decimal(&top.text(1));
        let roles = if has_header {
            top.roles()
        } else {
            vec![Role::Unknown; top.width()]
        };
        let duration = |column: usize| DurationHeading::of(top.cell(column)).filter(|_| has_header);
        let is_label = |&column: &usize| duration(column).is_none() && !top.cell(column).is_empty();
        let first_label = (0..roles.len())
            .find(is_label)
            .filter(|&column| {
                !top.cell(0).is_empty() || (roles.len() > 2 && !holds_fractions(table, column))
            })
            .unwrap_or(0);
        let test = TestColumns::of(top, Some(first_label))
            .filter(|_| has_header)
            .unwrap_or(TestColumns::only(first_label));

        let others = || (0..roles.len()).filter(|&column| test.columns().all(|it| it != column));
        let is_named = |column: usize| is_one_of(top.cell(column), quantity.headings());
        let mut candidates =
            Vec::from_iter(others().find(|&column| has_header && is_named(column)));
        if candidates.is_empty() && quantity == Quantity::Cost {
            candidates.extend(others().filter(|&column| duration(column).is_some()));
        }
        if candidates.is_empty() && (!has_header || roles.len() == 2) {
            // Without a heading for it, the cost is the one column of numbers that vary.
            let varies = |column: usize| {
                rows.iter().any(|row| {
                    row.cell(column) != top.cell(column) && is_decimal(&row.text(column))
                })
            };
            candidates.extend(others().filter(|&column| {
                quantity.may_have(roles[column]) && (roles.len() == 2 || varies(column))
            }));
        }
        let unit = |column: usize| duration(column).map_or(Unit::SECOND, |heading| heading.unit);
        candidates.retain(|&it| is_named(it) || !holds_timestamps(table, it, unit(it)));
        if let [cost] = candidates[..]
            && let Some(heading) = duration(cost)
        {
            heading.check_unit()?;
        }
        match candidates[..] {
            [cost] => Ok(Self {
                has_header,
                test,
                cost,
                unit: unit(cost),
                is_time: duration(cost).is_some() && !is_named(cost),
            }),
            _ => {
                let cells: Vec<String> = (0..roles.len())
                    .take(8)
                    .map(|column| quoted(top.cell(column)))
                    .collect();
                Err(ambiguous!(
                    "no column is plainly the {}, among {}: head one `{}`",
                    quantity.noun(),
                    cells.join(", "),
                    quantity.headings()[0]
                ))
            }
        }
    }
}

/// Fractions are measurements and not names, so the names must be in another column.
fn holds_fractions(table: &Table, column: usize) -> bool {
    let mut rows = table.body().iter();
    rows.clone().all(|row| is_decimal(&row.text(column)))
        && rows.any(|row| !is_digits(row.cell(column)))
}

/// Whether all values lie within a month of each other, as seconds or milliseconds since 1970.
fn holds_timestamps(table: &Table, column: usize, unit: Unit) -> bool {
    let values: Vec<f64> = table
        .body()
        .iter()
        .filter_map(|row| row.text(column).parse().ok())
        .collect();
    let least = values.iter().copied().fold(f64::INFINITY, f64::min);
    let most = values.iter().copied().fold(0.0, f64::max);
    is_recent(unit.in_seconds(least)) && most > least && most < 1.002 * least
}
