//! Finds the rows and columns of a matrix that are no data: text, totals and measurements.
//!
//! A line is a row or a column. It is set aside if its numbers prove that it is no data, or if both
//! its name and its numbers suggest so. If only one of them does, the matrix is refused.

use std::path::Path;

use forerun_wording::quoted;

use super::grid::{FRACTION, Grid, Line, kept};
use crate::error::{Problem, Result, ambiguous, invalid};
use crate::table::headings::Role;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Axis {
    Rows,
    Columns,
}

impl Axis {
    fn other(self) -> Self {
        match self {
            Self::Rows => Self::Columns,
            Self::Columns => Self::Rows,
        }
    }
}

/// The numbers of one row or column.
#[derive(Clone, Default)]
struct Profile {
    sum: u64,
    above_zero: u64,
    /// The cells that are neither 0 nor 1.
    beyond_bits: u64,
    fractions: u64,
    most: u32,
}

pub struct Margins<'a> {
    pub grid: &'a mut Grid,
    pub path: &'a Path,
    /// Whether the user has named the format, and so says that doubtful lines are data.
    pub is_told: bool,
}

impl Margins<'_> {
    pub fn set_aside(mut self) -> Result<()> {
        self.set_aside_text()?;
        self.set_aside_total(Axis::Rows);
        self.set_aside_total(Axis::Columns);
        self.check_unlike_lines(Axis::Columns)?;
        self.check_unlike_lines(Axis::Rows)
    }

    fn lines(&self, axis: Axis) -> &[Line] {
        match axis {
            Axis::Rows => &self.grid.rows,
            Axis::Columns => &self.grid.columns,
        }
    }

    fn describe(&self, axis: Axis, line: usize) -> String {
        match (axis, &self.lines(axis)[line].name) {
            (Axis::Rows, name) if name.is_empty() => {
                format!("the row on line {}", self.grid.line_numbers[line])
            }
            (Axis::Rows, name) => format!("the row {}", quoted(name)),
            (Axis::Columns, name) if name.is_empty() => format!("column {}", line + 1),
            (Axis::Columns, name) => format!("the column {}", quoted(name)),
        }
    }

    fn remove(&mut self, axis: Axis, line: usize, reason: &str) {
        self.grid
            .set_aside
            .push(format!("{} ({reason})", self.describe(axis, line)));
        match axis {
            Axis::Rows => self.grid.rows[line].is_set_aside = true,
            Axis::Columns => self.grid.columns[line].is_set_aside = true,
        }
    }

    /// Shows `visit` each kept cell: its line on `axis`, its line on the other axis, and its count.
    fn for_each_cell(&self, axis: Axis, mut visit: impl FnMut(usize, usize, u32)) {
        for row in kept(&self.grid.rows) {
            for cell in self.grid.cells(row) {
                match axis {
                    Axis::Rows => visit(row, cell.column as usize, cell.count),
                    Axis::Columns => visit(cell.column as usize, row, cell.count),
                }
            }
        }
    }

    fn profiles(&self, axis: Axis) -> Vec<Profile> {
        let mut profiles = vec![Profile::default(); self.lines(axis).len()];
        self.for_each_cell(axis, |line, _, count| {
            let profile = &mut profiles[line];
            profile.sum += u64::from(count);
            profile.above_zero += 1;
            profile.beyond_bits += u64::from(count != 1);
            profile.fractions += u64::from(count == FRACTION);
            profile.most = profile.most.max(count);
        });
        profiles
    }

    /// Columns of text, columns of nothing, and the row numbers that pandas and R write first.
    fn set_aside_text(&mut self) -> Result<()> {
        let contents = self.grid.contents.clone();
        let has_counts = |column: &usize| contents[*column].numbers + contents[*column].words > 0;
        let first_counts = (0..contents.len()).find(has_counts).unwrap_or(usize::MAX);
        let last_counts = (0..contents.len()).rfind(has_counts).unwrap_or(usize::MAX);
        let names = self
            .grid
            .columns
            .iter()
            .position(|column| column.is_set_aside)
            .unwrap_or(0);
        for column in kept(&self.grid.columns).collect::<Vec<_>>() {
            let heading = &self.grid.columns[column].name;
            let Some((row, text)) = &contents[column].first_text else {
                if heading.is_empty() && !has_counts(&column) {
                    self.grid.columns[column].is_set_aside = true;
                } else if column < names && (heading.is_empty() || self.counts_up(column)) {
                    self.remove(Axis::Columns, column, "row numbers");
                }
                continue;
            };
            // One stray letter among blanks in the middle of the matrix is a mistyped count.
            let stands_apart = !(first_counts..=last_counts).contains(&column)
                || contents[column].texts as usize == self.grid.rows.len();
            let is_text = !has_counts(&column) && stands_apart && first_counts != usize::MAX;
            if is_text || Role::of(heading) == Role::Remark {
                self.remove(Axis::Columns, column, "text");
                continue;
            }
            let problem = invalid!(
                "{} in the column {} is not a count: write a number, TRUE, FALSE or nothing",
                quoted(text),
                quoted(heading)
            );
            return Err(problem.at(self.path, self.grid.line_numbers[*row]));
        }
        Ok(())
    }

    /// Whether a column reads 0, 1, 2 or 1, 2, 3 and so on.
    fn counts_up(&self, column: usize) -> bool {
        let count = |row: usize| {
            let cell = self
                .grid
                .cells(row)
                .find(|cell| cell.column as usize == column);
            cell.map_or(0, |cell| cell.count as usize)
        };
        self.grid.rows.len() > 2
            && (1..self.grid.rows.len()).all(|row| count(row) == count(0) + row)
    }

    /// Sets aside a line that is the sum of the others, if its name or its size also marks it out.
    fn set_aside_total(&mut self, axis: Axis) {
        let lines = self.lines(axis);
        let is_named = |line: usize| Role::of(&lines[line].name) == Role::Total;
        let ends = [kept(lines).next(), kept(lines).next_back()];
        if !self.grid.has_counts() && !ends.into_iter().flatten().any(is_named) {
            return;
        }
        let profiles = self.profiles(axis);
        let describes_test =
            |line: usize| axis == Axis::Columns && Role::of(&lines[line].name).describes_test();
        let candidates: Vec<usize> = kept(lines).filter(|&line| !describes_test(line)).collect();
        let named = candidates.iter().rfind(|&&line| is_named(line));
        let heaviest = candidates.iter().max_by_key(|&&line| profiles[line].sum);
        let is_total = |&&total: &&usize| {
            let stands_out = candidates.len() > 2
                && candidates
                    .iter()
                    .all(|&line| line == total || profiles[line].most < profiles[total].most);
            let is_unnamed = lines[total].name.is_empty();
            (is_named(total) || is_unnamed || stands_out)
                && candidates.len() > 1
                && self.is_sum(axis, total)
        };
        if let Some(&total) = [named, heaviest].into_iter().flatten().find(is_total) {
            self.remove(axis, total, "totals");
        }
    }

    /// Whether each cell of a line is the sum of the other lines' cells, or how many are above zero.
    fn is_sum(&self, axis: Axis, total: usize) -> bool {
        let across = self.lines(axis.other());
        let describes_test: Vec<bool> = self
            .grid
            .columns
            .iter()
            .map(|column| Role::of(&column.name).describes_test())
            .collect();
        let mut own = vec![0; across.len()];
        let mut others = vec![Profile::default(); across.len()];
        self.for_each_cell(axis, |line, other, count| {
            if describes_test[if axis == Axis::Rows { other } else { line }] {
                return;
            }
            others[other].fractions += u64::from(count == FRACTION);
            if line == total {
                own[other] = u64::from(count);
            } else {
                others[other].sum += u64::from(count);
                others[other].above_zero += 1;
            }
        });
        // Where the two lines of totals meet, the cell may be blank.
        let corner = kept(across)
            .max_by_key(|&at| (others[at].sum, Role::of(&across[at].name) == Role::Total));
        let grand_total: u64 = others.iter().map(|profile| profile.sum).sum();
        let adds_up = |at: usize| own[at] == others[at].sum || own[at] == others[at].above_zero;
        own.iter().any(|&count| count > 0)
            && kept(across).all(|at| {
                let is_blank_corner =
                    own[at] == 0 && Some(at) == corner && 2 * others[at].sum == grand_total;
                adds_up(at) || others[at].fractions > 0 || is_blank_corner
            })
    }

    /// Sets aside or refuses each line whose name or numbers are unlike a test's or an element's.
    fn check_unlike_lines(&mut self, axis: Axis) -> Result<()> {
        let oddities = self.oddities(axis);
        for line in kept(self.lines(axis)).collect::<Vec<_>>() {
            let name = &self.lines(axis)[line].name;
            // A test may have any name, so a row's name counts only if its numbers are odd too.
            let role = if axis == Axis::Columns || oddities[line].is_some() {
                Role::of(name)
            } else {
                Role::Unknown
            };
            let doubt = match (oddities[line], role) {
                (Some(_), Role::Total) => "has a total's name, and is not the sum of the others",
                (Some(_), role) if role.describes_test() => {
                    self.remove(axis, line, "no counts");
                    continue;
                }
                _ if self.is_told => continue,
                (Some(oddity), _) => oddity,
                (None, role) if role.describes_test() => "may describe the tests, by its heading",
                (None, _) => continue,
            };
            let problem: Problem = ambiguous!(
                "{} {doubt}: remove it, or if it is data, name the --format (`matrix` or \
                 `transposed`) or rename it",
                self.describe(axis, line)
            );
            return Err(problem.of(self.path));
        }
        Ok(())
    }

    /// For each line, how its cells differ in kind from those of most lines.
    fn oddities(&self, axis: Axis) -> Vec<Option<&'static str>> {
        let lines = self.lines(axis);
        let mut oddities = vec![None; lines.len()];
        let mut mark_minority = |is_unlike: &dyn Fn(usize) -> bool, oddity: &'static str| {
            let unlike: Vec<usize> = kept(lines).filter(|&line| is_unlike(line)).collect();
            if 2 * unlike.len() <= kept(lines).count() {
                for line in unlike {
                    oddities[line] = Some(oddity);
                }
            }
        };
        let contents = &self.grid.contents;
        if axis == Axis::Columns && contents.iter().any(|content| content.numbers > 0) {
            let has_words =
                |column: usize| contents[column].words > 0 && contents[column].numbers == 0;
            mark_minority(
                &has_words,
                "holds TRUE and FALSE where the others hold numbers",
            );
        }
        if !self.grid.has_counts() {
            return oddities;
        }
        let profiles = self.profiles(axis);
        let across = self.profiles(axis.other());
        let reached = across
            .iter()
            .filter(|profile| profile.above_zero > 0)
            .count() as u64;
        // A measurement or summary has a value nearly everywhere, and a count does not.
        let is_measurement = |line: usize| {
            let Profile {
                beyond_bits,
                above_zero,
                ..
            } = profiles[line];
            let role = || Role::of(&lines[line].name);
            let is_everywhere = match axis {
                Axis::Rows => above_zero == reached,
                Axis::Columns => 2 * beyond_bits > reached,
            };
            beyond_bits > 0 && (is_everywhere || role() == Role::Total || role().describes_test())
        };
        if kept(lines).all(|line| profiles[line].beyond_bits == 0 || is_measurement(line)) {
            mark_minority(
                &is_measurement,
                "holds larger numbers where the others hold only 0 and 1",
            );
        }
        if kept(lines).all(|line| profiles[line].fractions == 0 || is_measurement(line)) {
            mark_minority(
                &|line| profiles[line].fractions > 0,
                "holds fractions where the others hold counts",
            );
        }
        oddities
    }
}
