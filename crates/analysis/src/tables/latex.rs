//! A table as LaTeX that needs only `booktabs`, in tabulars that fit a paper's column or page.

use forerun_questions::Width;

use super::field::Shown;
use super::latex_columns::{Column, Columns, fits_unbroken};
use super::latex_text::{breakable, escaped, label_part, measure};
use super::table::{Table, TablePart};
use crate::wrapping;

/// In points, each in the narrowest class that has it: a two-column `article`, acmart's sigconf,
/// its acmsmall, and a plain `article`.
const COLUMN: f64 = 229.0;
const PAGE: f64 = 505.0;
const NARROW_PAGE: f64 = 395.0;
const ANY_PAGE: f64 = 344.0;
/// LaTeX cannot break a table across pages without a further package, so long ones are cut.
const LINES_A_FLOAT: f64 = 50.0;
/// A taller row goes on in the next.
const LINES_A_ROW: usize = 24;
/// How much larger a caption's type may be than the table's.
const CAPTION_SCALE: f64 = 1.4;
const NEEDS: &str = "% Needs \\usepackage{booktabs}.\n";
/// LaTeX holds only so many floats that wait for a place. This places them when it is full,
/// and keeps TeX from taking so many floats without a new page for an endless loop.
const MAKE_ROOM: &str =
    r"\expandafter\ifx\csname @freelist\endcsname\empty\clearpage\fi\deadcycles=0\relax";

pub struct Latex<'a> {
    table: &'a Table,
    is_for_column: bool,
    /// Each with its caption.
    tabulars: Vec<(String, String)>,
}

impl<'a> Latex<'a> {
    /// Without a `width`, a table is for a column if no row has to be broken there, and else for any page.
    pub fn of(table: &'a Table, width: Option<Width>) -> Self {
        let room = match width {
            Some(Width::Column) => COLUMN,
            Some(Width::Page) => PAGE,
            Some(Width::NarrowPage) => NARROW_PAGE,
            None if table.parts.values().all(|part| fits_unbroken(part, COLUMN)) => COLUMN,
            None => ANY_PAGE,
        };
        let mut tabulars = Vec::new();
        for part in table.parts.values() {
            let caption = match part.caption.as_str() {
                "" => table.title.into(),
                about => format!("{}. {about}", table.title),
            };
            let caption_room = room / CAPTION_SCALE;
            let caption_lines = wrapping::lines(&caption, caption_room, &measure).len() + 1;
            let lines = LINES_A_FLOAT - CAPTION_SCALE * caption_lines as f64;
            let mut caption = breakable(&caption, caption_room);
            let first = tabulars.len();
            for columns in Columns::of(part, room) {
                for tabular in (Layout { columns, room }).tabulars(part, lines) {
                    if tabulars.len() == first + 1 {
                        caption += " (continued)";
                    }
                    tabulars.push((caption.clone(), tabular));
                }
            }
        }
        Self {
            table,
            is_for_column: room == COLUMN,
            tabulars,
        }
    }

    pub fn splits_a_part(&self) -> bool {
        self.tabulars.len() > self.table.parts.len()
    }

    /// Each tabular in a float, with a label that no other study has.
    pub fn floats(&self, study: &str) -> String {
        let (name, study) = (self.table.name, label_part(study));
        let mut text = String::from(NEEDS);
        if self.table.is_cut() {
            text += &format!("% Only the first rows are here. {name}.csv has all.\n");
        }
        let float = if self.is_for_column {
            "table"
        } else {
            "table*"
        };
        for (position, (caption, tabular)) in self.tabulars.iter().enumerate() {
            text += &format!(
                "\n{MAKE_ROOM}\n\\begin{{{float}}}[!htbp]\n\\centering\n\\caption{{{caption}}}\n\
                 \\label{{tab:{study}:{name}{}}}\\smallskip\n{tabular}\\end{{{float}}}\n",
                suffix(position)
            );
        }
        text
    }

    /// Each tabular alone, after the suffix that its label has.
    pub fn bare_tabulars(&self) -> impl Iterator<Item = (String, String)> {
        let count = self.tabulars.len();
        let numbered = self.tabulars.iter().enumerate();
        numbered.map(move |(position, (caption, tabular))| {
            let which = format!("% Tabular {} of {count}: {caption}\n", position + 1);
            (suffix(position), format!("{NEEDS}{which}{tabular}"))
        })
    }
}

fn suffix(position: usize) -> String {
    match position {
        0 => String::new(),
        _ => format!("-{}", position + 1),
    }
}

struct Layout {
    columns: Columns,
    room: f64,
}

/// A row as LaTeX, and the most lines that it takes.
struct Row(String, usize);

impl Layout {
    /// The part's rows, in tabulars of at most so many `lines`.
    fn tabulars(&self, part: &TablePart, lines: f64) -> Vec<String> {
        let rows = Vec::from_iter(part.rows.iter().flat_map(|row| self.rows(row)));
        let headings = self.headings(part);
        // Rows of several lines would run into each other.
        let (between, extra) = match rows.iter().any(|row| row.1 > 1) {
            true => ("\\addlinespace[2pt]\n", 0.25),
            false => ("", 0.0),
        };
        let mut bodies: Vec<String> = Vec::new();
        let mut left = 0.0;
        for Row(text, own_lines) in rows {
            let height = own_lines as f64 + extra;
            match bodies.last_mut().filter(|_| height <= left) {
                Some(body) => body.extend([between, &text]),
                None => {
                    bodies.push(text);
                    left = lines - headings.1 as f64;
                }
            }
            left -= height;
        }
        let tabular = |body: &String| self.tabular(&headings.0, body);
        bodies.iter().map(tabular).collect()
    }

    fn tabular(&self, headings: &str, body: &str) -> String {
        // Paragraphs and gaps grow with the line, so a table is less cramped in a wider class.
        let share =
            |points: f64| format!("{}\\linewidth", (1e4 * points / self.room).floor() / 1e4);
        let kind = |column: &Column| match column {
            _ if column.wraps_cells() => format!("p{{{}}}", share(column.width)),
            _ if column.is_numeric => "r".into(),
            _ => "l".into(),
        };
        format!(
            "{{\\fontsize{{8}}{{9.5}}\\selectfont\\frenchspacing\\setlength{{\\tabcolsep}}{{{}}}\\noindent\n\
             \\begin{{tabular}}{{@{{}}{}@{{}}}}\n\\toprule\n{headings}\\midrule\n{body}\\bottomrule\n\\end{{tabular}}}}\n",
            share(self.columns.gap / 2.0),
            String::from_iter(self.columns.all.iter().map(kind)),
        )
    }

    fn headings(&self, part: &TablePart) -> Row {
        let (mut cells, mut tallest) = (Vec::new(), 1);
        for column in &self.columns.all {
            let lines = wrapping::lines(&part.headings[column.position], column.width, &measure);
            tallest = tallest.max(lines.len());
            let lines = Vec::from_iter(lines.iter().map(|line| escaped(line.trim_end())));
            let side = if column.is_numeric { 'r' } else { 'l' };
            cells.push(match &lines[..] {
                [line] => line.clone(),
                _ => format!(
                    "\\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{}\\end{{tabular}}",
                    lines.join("\\\\")
                ),
            });
        }
        Row(line(&cells), tallest)
    }

    /// One row, or several where a cell is too tall for a page.
    fn rows(&self, row: &[Shown]) -> Vec<Row> {
        let columns = &self.columns.all;
        let lines = columns
            .iter()
            .map(|column| wrapping::lines(&row[column.position].text, column.width, &measure));
        let lines = Vec::from_iter(lines);
        let tallest = lines.iter().map(Vec::len).max().unwrap_or(1);
        let from_line = |first: usize| {
            let cell = |(column, lines): (&Column, &Vec<&str>)| {
                let text = String::from_iter(lines.iter().copied().skip(first).take(LINES_A_ROW));
                match column.wraps_cells() {
                    true => format!("\\raggedright {}", breakable(&text, column.width)),
                    false => escaped(&text),
                }
            };
            let cells = Vec::from_iter(columns.iter().zip(&lines).map(cell));
            Row(line(&cells), LINES_A_ROW.min(tallest - first))
        };
        (0..tallest).step_by(LINES_A_ROW).map(from_line).collect()
    }
}

fn line(cells: &[String]) -> String {
    // After a rule, a round bracket would be read as its option.
    let guard = if cells[0].starts_with('(') { "{}" } else { "" };
    // `\raggedright` takes over `\\`.
    let is_ragged = cells[cells.len() - 1].starts_with("\\raggedright");
    let end = if is_ragged {
        "\\tabularnewline"
    } else {
        "\\\\"
    };
    format!("{guard}{} {end}\n", cells.join(" & "))
}
