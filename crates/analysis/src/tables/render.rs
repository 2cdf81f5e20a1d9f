//! A table as CSV, Markdown and LaTeX. Users' text stays text in each.

use std::fmt::Write;

use forerun_store::rows;

use super::table::{Part, Table};

/// LaTeX cannot break a table across pages without a further package, so long ones are cut.
const LINES_A_FLOAT: usize = 40;
/// LaTeX holds only so many floats that wait for a place.
const WAITING_FLOATS: usize = 12;
/// About as many characters as fit across a page.
const PAGE_WIDTH: usize = 84;

pub fn files(table: &Table) -> [(String, Vec<u8>); 3] {
    let csv = format!("{}\n{}", table.columns, rows::csv(&table.records));
    [("csv", csv), ("md", markdown(table)), ("tex", latex(table))].map(|(extension, text)| {
        (
            format!("tables/{}.{extension}", table.name),
            text.into_bytes(),
        )
    })
}

fn is_numeric(part: &Part) -> impl Iterator<Item = bool> {
    (0..part.headings.len()).map(|column| part.rows.iter().any(|row| row[column].is_number))
}

fn markdown(table: &Table) -> String {
    let mut text = format!("# {}\n\n{}\n", table.title, markdown_text(&table.note));
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    for part in table.parts.values() {
        if !part.caption.is_empty() {
            _ = write!(text, "\n## {}\n", markdown_text(&part.caption));
        }
        text += "\n";
        text += &line(
            part.headings
                .iter()
                .map(|heading| markdown_text(heading))
                .collect(),
        );
        text += &line(
            is_numeric(part)
                .map(|is_numeric| if is_numeric { "--:" } else { "---" }.into())
                .collect(),
        );
        text.extend(part.rows.iter().map(|row| {
            line(
                row.iter()
                    .map(|field| markdown_text(&field.shown))
                    .collect(),
            )
        }));
    }
    text
}

fn markdown_text(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let is_word = |position: usize| {
        characters
            .get(position)
            .is_some_and(|character| character.is_alphanumeric())
    };
    let escaped = |(position, &character): (usize, &char)| match character {
        '_' if is_word(position.wrapping_sub(1)) && is_word(position + 1) => "_".into(),
        '<' => "&lt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' | '>' => {
            format!("\\{character}")
        }
        _ => character.to_string(),
    };
    characters.iter().enumerate().map(escaped).collect()
}

fn latex(table: &Table) -> String {
    let mut text = String::from("% Needs \\usepackage{booktabs}.\n");
    let line = |cells: Vec<String>| format!("{} \\\\\n", cells.join(" & "));
    let mut floats = 0;
    for (number, part) in table.parts.values().enumerate() {
        let (alignment, lines_a_row, size) = layout(part);
        for (chunk, rows) in part
            .rows
            .chunks((LINES_A_FLOAT / lines_a_row).max(1))
            .enumerate()
        {
            floats += 1;
            if floats % WAITING_FLOATS == 0 {
                text += "\\clearpage\n";
            }
            let about = if part.caption.is_empty() {
                String::new()
            } else {
                format!(". {}", part.caption)
            };
            let caption = latex_text(&format!(
                "{}{about}{}",
                table.title,
                if chunk > 0 { " (continued)" } else { "" }
            ));
            _ = writeln!(
                text,
                "\n\\begin{{table}}[!htbp]\n\\centering{size}\n\\caption{{{caption}}}"
            );
            _ = writeln!(
                text,
                "\\label{{tab:{}-{}-{}}}\\smallskip",
                table.name,
                number + 1,
                chunk + 1
            );
            _ = writeln!(text, "\\begin{{tabular}}{{{alignment}}}\n\\toprule");
            text += &line(
                part.headings
                    .iter()
                    .map(|heading| latex_text(heading))
                    .collect(),
            );
            text += "\\midrule\n";
            text.extend(
                rows.iter()
                    .map(|row| line(row.iter().map(|field| latex_text(&field.shown)).collect())),
            );
            text += "\\bottomrule\n\\end{tabular}\n\\end{table}\n";
        }
    }
    text
}

/// The column types, the most lines that a row takes, and the size of type in which it fits.
fn layout(part: &Part) -> (String, usize, &'static str) {
    const PROSE: usize = 36;
    let widest = |column: usize| {
        let cells = part
            .rows
            .iter()
            .map(|row| &row[column].shown)
            .chain([&part.headings[column]]);
        cells
            .map(|cell| cell.chars().count())
            .max()
            .unwrap_or_default()
            + 2
    };
    let widths: Vec<usize> = (0..part.headings.len()).map(widest).collect();
    let (prose, rest): (Vec<usize>, Vec<usize>) = widths.iter().partition(|&&width| width > PROSE);
    let room = (PAGE_WIDTH.saturating_sub(rest.iter().sum()) / prose.len().max(1)).max(20);
    let column = |(&width, is_numeric): (&usize, bool)| match is_numeric {
        _ if width > PROSE => format!(
            "p{{{:.2}\\linewidth}}",
            0.9 * room as f64 / PAGE_WIDTH as f64
        ),
        true => "r".into(),
        false => "l".into(),
    };
    let lines = prose.iter().max().map_or(1, |widest| widest.div_ceil(room));
    let size = match rest.iter().sum::<usize>() + room * prose.len() {
        width if width <= PAGE_WIDTH => "\\footnotesize\\setlength{\\tabcolsep}{3.5pt}",
        width if width <= PAGE_WIDTH + 8 => "\\scriptsize\\setlength{\\tabcolsep}{2.5pt}",
        _ => "\\tiny\\setlength{\\tabcolsep}{2pt}",
    };
    (
        widths.iter().zip(is_numeric(part)).map(column).collect(),
        lines,
        size,
    )
}

fn latex_text(text: &str) -> String {
    let escaped = |character: char| match character {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{character}"),
        // After the end of a row, these two would be read as its options.
        '[' | '*' => format!("{{{character}}}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' | '>' | '|' => format!("${character}$"),
        '−' => "$-$".into(),
        '×' => "$\\times$".into(),
        '–' => "--".into(),
        _ => character.to_string(),
    };
    text.chars().map(escaped).collect()
}
