//! Fits a table's columns to a width, in points. Headings wrap first, then cells, and at last
//! the columns are dealt out to several tabulars. The type keeps its size.

use super::latex_text::measure;
use super::table::TablePart;
use crate::wrapping::{parts, width};

/// The least and the most space between two columns, at each of their steps.
const GAPS: [[f64; 2]; 4] = [[4.0, 4.0], [4.0, 7.0], [4.0, 8.0], [8.0, 10.0]];
/// Text that is no wider stays on one line, unless there is no other way.
const SHORT_TEXT: f64 = 56.0;
/// A word that is wider is broken, sooner than its column is widened.
const LONG_WORD: f64 = 72.0;

#[derive(Clone, Copy)]
pub struct Column {
    /// Its position in the part.
    pub position: usize,
    pub is_numeric: bool,
    pub width: f64,
    /// Its widths, from the most cramped on: with words broken, with cells wrapped, with only the
    /// heading wrapped, and with nothing wrapped.
    steps: [f64; 4],
    widest_cell: f64,
}

impl Column {
    fn of(part: &TablePart, position: usize) -> Self {
        let (heading, is_numeric) = (&part.headings[position], part.is_numeric(position));
        let cells = || part.rows.iter().map(|row| row[position].text.as_str());
        let widest_cell = widest(cells());
        let heading_part = widest_part(heading);
        let [broken, wrapped] = if is_numeric {
            [widest_cell; 2]
        } else {
            let cell_part = cells().map(widest_part).fold(SHORT_TEXT, f64::max);
            [0.0, widest_cell.min(cell_part)]
        };
        let steps = [
            broken,
            wrapped.max(heading_part),
            widest_cell.max(heading_part),
            widest_cell.max(width(heading, &measure)),
        ];
        Self {
            position,
            is_numeric,
            width: steps[3],
            steps,
            widest_cell,
        }
    }

    pub fn wraps_cells(&self) -> bool {
        self.widest_cell > self.width
    }
}

fn widest<'a>(texts: impl Iterator<Item = &'a str>) -> f64 {
    texts.map(|text| width(text, &measure)).fold(0.0, f64::max)
}

fn widest_part(text: &str) -> f64 {
    widest(text.split(' ').flat_map(parts)).min(LONG_WORD)
}

/// The columns of one tabular.
pub struct Columns {
    pub all: Vec<Column>,
    /// The space between two of them.
    pub gap: f64,
}

/// Whether the columns fit `room` at one of their steps.
fn fit_at(step: usize, columns: &[Column], room: f64) -> bool {
    let [gap, _] = GAPS[step];
    let taken: f64 = columns.iter().map(|it| it.steps[step] + gap).sum();
    taken - gap <= room
}

impl Columns {
    /// One set for each tabular that a part needs side by side. Each starts with the part's keys.
    pub fn of(part: &TablePart, room: f64) -> Vec<Self> {
        let all = Vec::from_iter((0..part.headings.len()).map(|at| Column::of(part, at)));
        let (keys, values) = all.split_at(part.keys);
        if values.is_empty() {
            return vec![Self::fitted(all, room)];
        }
        let sets = |size: usize| values.chunks(size).map(|own| [keys, own].concat());
        let mut sizes = (1..=values.len()).map(|count| values.len().div_ceil(count));
        // Where the keys alone take all the room, more tabulars would not help.
        let size = (sizes.clone())
            .find(|&size| sets(size).all(|set| fit_at(1, &set, room)))
            .or_else(|| sizes.find(|&size| sets(size).all(|set| fit_at(0, &set, room / 3.0))));
        let sets = sets(size.unwrap_or(1));
        sets.map(|set| Self::fitted(set, room)).collect()
    }

    /// Takes the widest step that fits, and widens the narrowest columns towards the next.
    fn fitted(mut all: Vec<Column>, room: f64) -> Self {
        let step = (1..4).rfind(|&step| fit_at(step, &all, room)).unwrap_or(0);
        let taken: f64 = all.iter().map(|column| column.steps[step]).sum();
        let gaps = (all.len() - 1).max(1) as f64;
        let [least, most] = GAPS[step];
        let gap = ((room - taken) / gaps).floor().clamp(least, most);
        let at_level = |column: &Column, level: usize| {
            let [least, most] = [step, (step + 1).min(3)].map(|step| column.steps[step]);
            (level as f64).min(most).max(least)
        };
        let fits = |&level: &usize| {
            all.iter().map(|it| at_level(it, level)).sum::<f64>() + gap * gaps <= room
        };
        let level = (0..room as usize).rfind(fits).unwrap_or(0);
        for column in &mut all {
            column.width = at_level(column, level);
        }
        Self { all, gap }
    }
}

/// Whether a part fits `room` in one tabular, with each row on one line.
pub fn fits_unbroken(part: &TablePart, room: f64) -> bool {
    let all = Vec::from_iter((0..part.headings.len()).map(|at| Column::of(part, at)));
    fit_at(2, &all, room)
}
