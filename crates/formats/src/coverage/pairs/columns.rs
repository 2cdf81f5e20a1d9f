//! What each column of a pair list holds.

use std::collections::{HashMap, HashSet};

use forerun_wording::quoted;

use super::status::Status;
use crate::error::{Problem, ambiguous};
use crate::numbers::{is_bit, is_count};
use crate::table::headings::Role;
use crate::table::{Row, Table};

pub struct Columns {
    pub has_header: bool,
    pub test: usize,
    /// The parts of an element's name, the widest scope first.
    pub element: Vec<usize>,
    /// The count or status.
    pub status: Option<usize>,
    /// They describe the test, and change no reading.
    pub descriptions: Vec<usize>,
    /// Each is set aside if a test has one value in it, such as its class.
    pub same_for_test: Vec<usize>,
    /// Nothing tells what they are. Each is set aside if it has one value in all rows.
    pub unknown: Vec<usize>,
}

fn all_are(rows: &[Row], column: usize, fits: impl Fn(&[u8]) -> bool) -> bool {
    rows.iter().all(|row| fits(row.cell(column)))
}

/// The column of the tests. `name` and `id` count only if no column is headed `test`.
fn test_column(table: &Table, known: &[String]) -> usize {
    let known: HashSet<&[u8]> = known.iter().map(String::as_bytes).collect();
    let roles = table.top().roles();
    let has_known_tests =
        |&column: &usize| all_are(table.body(), column, |cell| known.contains(cell));
    let first_other = || {
        roles
            .iter()
            .position(|role| !role.names_element() && *role != Role::Scope)
    };
    let by_names = || (0..roles.len()).find(has_known_tests);
    table
        .top()
        .test_column()
        .or_else(by_names)
        .or_else(first_other)
        .unwrap_or(0)
}

/// Whether a table is a pair list and not a matrix.
pub fn is_pair_list(table: &Table, known: &[String]) -> Result<bool, Problem> {
    let (roles, rows) = (table.top().roles(), table.body());
    let test = test_column(table, known);
    let others: Vec<usize> = (0..roles.len()).filter(|&column| column != test).collect();
    let is_plain_count =
        |&&column: &&usize| roles[column] == Role::Unknown && all_are(rows, column, is_count);
    let has_only_bits = |column: usize| all_are(rows, column, is_bit);
    let is_text = |column: usize| rows.iter().any(|row| !is_count(row.cell(column)));
    let names: HashSet<&[u8]> = rows.iter().map(|row| row.cell(test)).collect();
    let repeats_names = names.len() < rows.len();

    let plain_counts = others.iter().filter(is_plain_count).count();
    // Beside a column of files, a column of 1s is line 1 of each, and not a column of bits.
    let is_first_line =
        |column: usize| roles.contains(&Role::Scope) && all_are(rows, column, |cell| cell == b"1");
    let is_element = |&column: &usize| {
        roles[column].names_element()
            && (is_text(column) || !has_only_bits(column) || is_first_line(column))
    };
    if let [other] = others[..]
        && roles[other].names_element()
        && roles[test] == Role::Test
    {
        return Ok(is_element(&other)
            || repeats_names
            || !table.top().cell(other).eq_ignore_ascii_case(b"line"));
    }
    if plain_counts > 1 || others.iter().all(|&column| has_only_bits(column)) {
        return Ok(false);
    }
    if repeats_names || (others.iter().any(is_element) && plain_counts == 0) {
        return Ok(true);
    }
    match others[..] {
        [other] if !is_text(other) => Err(ambiguous!(
            "has one number for each test: choose with --format `pairs` if they are elements or \
             `matrix` if they are counts; if they are costs, the file goes in --costs"
        )),
        [other] => Ok(all_are(rows, other, |cell| {
            cell.is_empty() || !is_count(cell)
        })),
        _ => Ok(false),
    }
}

impl Columns {
    /// `known` is not empty if the elements are faults.
    pub fn of(table: &Table, known: &[String], is_told: bool) -> Result<Self, Problem> {
        let (top, rows) = (table.top(), table.body());
        let test = test_column(table, known);
        let has_header = has_header(table, test, known, is_told)?;
        let mut roles = top.roles();
        if !has_header {
            roles.fill(Role::Unknown);
        }
        roles.resize(roles.len().max(2), Role::Unknown);
        let are_faults = !known.is_empty() || roles.contains(&Role::Fault);
        let named_element =
            (0..roles.len()).find(|&column| column != test && roles[column].names_element());
        let mut columns = Self {
            has_header,
            test,
            element: Vec::new(),
            status: None,
            descriptions: Vec::new(),
            same_for_test: Vec::new(),
            unknown: Vec::new(),
        };
        let mut statuses = Vec::new();
        for column in (0..roles.len()).filter(|&column| column != test) {
            let is_status = roles.len() > 2
                && !all_are(rows, column, <[u8]>::is_empty)
                && all_are(rows, column, |cell| Status::read(cell).is_some());
            let has_words = rows.iter().any(|row| !is_count(row.cell(column)));
            let is_verdict = rows
                .iter()
                .any(|row| matches!(Status::read(row.cell(column)), Some(Status::Failed(_))))
                || (roles[column] == Role::Failure && !has_words);
            let group = match roles[column] {
                _ if has_header && top.cell(column).is_empty() && column < test => {
                    &mut columns.descriptions
                }
                Role::Scope
                    if column < test && named_element.is_some_and(|element| element > test) =>
                {
                    &mut columns.same_for_test
                }
                Role::Element | Role::Fault | Role::Scope => &mut columns.element,
                Role::Test | Role::Name if named_element.is_some() => &mut columns.same_for_test,
                Role::Time | Role::Date | Role::Measure | Role::Remark => &mut columns.descriptions,
                Role::Success if !are_faults => &mut columns.same_for_test,
                Role::Success => &mut columns.unknown,
                _ if is_status && is_verdict && !are_faults => &mut columns.same_for_test,
                Role::Count | Role::Failure if roles.len() > 2 => &mut statuses,
                _ if is_status
                    && (has_words || all_are(rows, column, is_bit))
                    && !follows_test(rows, test, column) =>
                {
                    &mut statuses
                }
                _ => &mut columns.unknown,
            };
            group.push(column);
        }
        if let [one, other, ..] = statuses[..] {
            let (one, other) = (quoted(top.cell(one)), quoted(top.cell(other)));
            return Err(ambiguous!(
                "both {one} and {other} may say which pairs count: remove one"
            ));
        }
        columns.status = statuses.first().copied();
        if named_element.is_none() && !columns.unknown.is_empty() {
            columns.element.push(columns.unknown.remove(0));
        }
        if columns.element.is_empty() {
            return Err(ambiguous!(
                "no column is plainly the element: head one `element`"
            ));
        }
        columns
            .element
            .sort_by_key(|&column| roles[column] != Role::Scope);
        Ok(columns)
    }
}

/// Whether each test has one value in a column, though some have several rows.
fn follows_test(rows: &[Row], test: usize, column: usize) -> bool {
    let mut values = HashMap::new();
    let is_constant = rows
        .iter()
        .all(|row| *values.entry(row.cell(test)).or_insert(row.cell(column)) == row.cell(column));
    let distinct: HashSet<&&[u8]> = values.values().collect();
    is_constant && values.len() < rows.len() && distinct.len() > 1
}

fn has_header(
    table: &Table,
    test: usize,
    known: &[String],
    is_told: bool,
) -> Result<bool, Problem> {
    let top = table.top();
    let recurs = |column: usize| {
        table
            .body()
            .iter()
            .any(|row| row.cell(column) == top.cell(column))
    };
    let is_heading = |role: &Role| role.names_element() || matches!(role, Role::Test | Role::Name);
    if top.roles().iter().any(is_heading) {
        return Ok(true);
    }
    if (0..top.width()).any(recurs) || known.iter().any(|known| known.as_bytes() == top.cell(test))
    {
        return Ok(false);
    }
    if !known.is_empty() || is_told {
        return Ok(!known.is_empty());
    }
    Err(ambiguous!(
        "this could be a header or a pair: put `test,element` above the pairs"
    ))
}
