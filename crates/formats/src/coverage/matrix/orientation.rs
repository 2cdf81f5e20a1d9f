//! Whether the tests of a matrix are its rows or its columns.

use std::collections::HashSet;

use forerun_wording::quoted;

use super::grid::{Grid, Line, kept};
use super::layout::Layout;
use crate::coverage::options::Format;
use crate::error::{Problem, ambiguous};
use crate::numbers::stem_and_number;
use crate::spelling;
use crate::table::headings::{Role, words_of};

/// How many names are looked at to tell what they are.
const SAMPLED_NAMES: usize = 200;

/// `Matrix` or `Transposed`. The `known` tests decide, if there are any.
pub fn detect(grid: &Grid, layout: &Layout, known: &[String]) -> Result<Format, Problem> {
    let known: HashSet<String> = known.iter().map(|test| spelling::key(test)).collect();
    let is_known = |name: &[u8]| known.contains(&spelling::key(&String::from_utf8_lossy(name)));
    // Numbers that forerun gave to nameless rows or columns prove nothing.
    let known_rows = layout
        .name_column
        .map_or(0.0, |_| share(&grid.rows, is_known));
    let known_columns = if layout.has_header {
        share(&grid.columns, is_known)
    } else {
        0.0
    };
    let corner = layout
        .name_column
        .map_or(&[][..], |column| &layout.headings[column]);
    // A corner such as `test\line` names the rows first.
    let corner_role = match Role::of(corner) {
        Role::Unknown => words_of(corner)
            .first()
            .map_or(Role::Unknown, |word| Role::of(word.as_bytes())),
        role => role,
    };
    // Numbered faults share their names with numbered tests, so only the corner tells those apart.
    if known_rows == 0.0 || known_columns == 0.0 {
        if known_columns > 0.0 && corner_role != Role::Test {
            return Ok(Format::Transposed);
        }
        if known_rows > 0.0 {
            return Ok(Format::Matrix);
        }
    }

    let columns_are_like_tests =
        share(&grid.columns, is_like_test) > 0.5 && share(&grid.rows, is_like_test) < 0.5;
    let rows_are_like_lines =
        share(&grid.rows, is_like_element) > 0.5 && share(&grid.columns, is_like_element) < 0.5;
    let doubt = match corner_role {
        _ if layout.name_column.is_none() => "the rows have no names".to_owned(),
        Role::Element | Role::Fault => format!("the rows are headed {}", quoted(corner)),
        Role::Test if !(columns_are_like_tests && rows_are_like_lines) => {
            return Ok(Format::Matrix);
        }
        _ if columns_are_like_tests || rows_are_like_lines => {
            let [row, column] = [&grid.rows, &grid.columns]
                .map(|lines| kept(lines).next().map(|at| quoted(&lines[at].name)));
            format!(
                "the rows have names like {} and the columns like {}",
                row.unwrap_or_default(),
                column.unwrap_or_default()
            )
        }
        _ if known_rows > 0.0 && known_columns >= known_rows => {
            "rows and columns both have the tests' names".to_owned()
        }
        _ => return Ok(Format::Matrix),
    };
    Err(ambiguous!(
        "{doubt}, so the tests may be the columns: choose with --format `transposed` or `matrix`"
    ))
}

fn share(lines: &[Line], fits: impl Fn(&[u8]) -> bool) -> f64 {
    let sample = kept(lines).take(SAMPLED_NAMES);
    let fitting = sample.clone().filter(|&at| fits(&lines[at].name)).count();
    fitting as f64 / sample.count().max(1) as f64
}

/// As `test_add`, `CartTest#adds` or `t12`.
fn is_like_test(name: &[u8]) -> bool {
    let name = name.to_ascii_lowercase();
    let is_numbered_test =
        stem_and_number(&name).is_some_and(|(stem, _)| matches!(stem, b"t" | b"tc"));
    is_numbered_test || (name.windows(4).any(|part| part == b"test") && !is_like_element(&name))
}

/// As `cart.py:12`, `line 12` or `m12`.
fn is_like_element(name: &[u8]) -> bool {
    stem_and_number(name).is_some_and(|(stem, _)| {
        let is_initial = matches!(
            &stem.to_ascii_lowercase()[..],
            b"m" | b"f" | b"l" | b"s" | b"r" | b"e"
        );
        stem.ends_with(b":") || is_initial || Role::of(stem).names_element()
    })
}
