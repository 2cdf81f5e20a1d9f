//! A table as LaTeX that needs only `booktabs`. Users' text stays text.

use super::field::Shown;
use super::table::{Table, TablePart};

/// LaTeX cannot break a table across pages without a further package, so long ones are cut.
const LINES_A_FLOAT: usize = 40;
/// About as many characters as fit across a page.
const PAGE_WIDTH: usize = 84;
/// LaTeX holds only so many floats that wait for a place. This places them when it is full,
/// and keeps TeX from taking so many floats without a new page for an endless loop.
const MAKE_ROOM: &str =
    r"\expandafter\ifx\csname @freelist\endcsname\empty\clearpage\fi\deadcycles=0\relax";

pub fn text(table: &Table) -> String {
    let mut text = String::from("% Needs \\usepackage{booktabs}.\n");
    if table.is_cut() {
        text += &format!(
            "% Only the first rows are here. {}.csv has all.\n",
            table.name
        );
    }
    for (part, number) in table.parts.values().zip(1..) {
        let layout = ColumnLayout::of(part);
        let rows_a_float = (LINES_A_FLOAT / layout.lines_a_row).max(1);
        for (rows, float) in part.rows.chunks(rows_a_float).zip(1..) {
            let about = if part.caption.is_empty() {
                String::new()
            } else {
                format!(". {}", part.caption)
            };
            let caption = escaped(&format!(
                "{}{about}{}",
                table.title,
                if float > 1 { " (continued)" } else { "" }
            ));
            text += &format!(
                "\n{MAKE_ROOM}\n\\begin{{table}}[!htbp]\n\\centering{}\n\\caption{{{caption}}}\n",
                layout.size
            );
            text += &format!(
                "\\label{{tab:{}-{number}-{float}}}\\smallskip\n",
                table.name
            );
            text += &tabular(part, rows, &layout);
            text += "\\end{table}\n";
        }
    }
    text
}

fn tabular(part: &TablePart, rows: &[Vec<Shown>], layout: &ColumnLayout) -> String {
    let line = |cells: Vec<String>| format!("{} \\\\\n", cells.join(" & "));
    let mut text = format!("\\begin{{tabular}}{{{}}}\n\\toprule\n", layout.columns);
    text += &line(
        part.headings
            .iter()
            .map(|heading| escaped(heading))
            .collect(),
    );
    text += "\\midrule\n";
    for row in rows {
        // After a rule, a round bracket would be read as its option.
        text += if row[0].text.starts_with('(') {
            "{}"
        } else {
            ""
        };
        text += &line(row.iter().map(|cell| escaped(&cell.text)).collect());
    }
    text + "\\bottomrule\n\\end{tabular}\n"
}

struct ColumnLayout {
    /// The argument of `tabular`.
    columns: String,
    /// The most lines that a row takes.
    lines_a_row: usize,
    /// The size of type in which it fits.
    size: &'static str,
}

impl ColumnLayout {
    fn of(part: &TablePart) -> Self {
        /// A column that is wider is set as paragraphs.
        const PROSE: usize = 36;
        /// A column that is wider has sentences, and not just long names.
        const SENTENCE: usize = 60;
        const NARROWEST_PARAGRAPH: usize = 20;
        let widest = |column: usize| {
            let cells = part
                .rows
                .iter()
                .map(|row| &row[column].text)
                .chain([&part.headings[column]]);
            cells
                .map(|cell| cell.chars().count())
                .max()
                .unwrap_or_default()
                + 2
        };
        let widths: Vec<usize> = (0..part.headings.len()).map(widest).collect();
        let narrowed = |&width: &usize| {
            if width > PROSE {
                NARROWEST_PARAGRAPH
            } else {
                width
            }
        };
        // Where sentences leave too little room, shorter columns become paragraphs too.
        let is_crowded = widths.iter().any(|&width| width > SENTENCE)
            && widths.iter().map(narrowed).sum::<usize>() > PAGE_WIDTH;
        let longest_line = if is_crowded {
            NARROWEST_PARAGRAPH
        } else {
            PROSE
        };
        let (prose, rest): (Vec<usize>, Vec<usize>) =
            widths.iter().partition(|&&width| width > longest_line);
        let taken: usize = rest.iter().sum();
        let room = (PAGE_WIDTH.saturating_sub(taken) / prose.len().max(1)).max(NARROWEST_PARAGRAPH);
        let whole = taken + room * prose.len();
        let page = if is_crowded {
            whole.max(PAGE_WIDTH)
        } else {
            PAGE_WIDTH
        };
        let mut columns = String::new();
        for (column, &width) in widths.iter().enumerate() {
            if width > longest_line {
                columns += &format!("p{{{:.2}\\linewidth}}", 0.9 * room as f64 / page as f64);
            } else {
                columns.push(if part.is_numeric(column) { 'r' } else { 'l' });
            }
        }
        let size = match whole {
            width if width <= PAGE_WIDTH => "\\footnotesize\\setlength{\\tabcolsep}{3.5pt}",
            width if width <= PAGE_WIDTH + 8 => "\\scriptsize\\setlength{\\tabcolsep}{2.5pt}",
            _ => "\\tiny\\setlength{\\tabcolsep}{2pt}",
        };
        Self {
            columns,
            lines_a_row: prose.iter().max().map_or(1, |widest| widest.div_ceil(room)),
            size,
        }
    }
}

/// Characters that LaTeX has only in formulas, each followed by its command.
const SYMBOLS: &str = r"α \alpha β \beta γ \gamma δ \delta ε \varepsilon ζ \zeta η \eta θ \theta ι \iota κ \kappa
    λ \lambda μ \mu µ \mu ν \nu ξ \xi ο o π \pi ρ \rho σ \sigma ς \varsigma τ \tau υ \upsilon φ \varphi χ \chi ψ \psi
    ω \omega Γ \Gamma Δ \Delta Θ \Theta Λ \Lambda Ξ \Xi Π \Pi Σ \Sigma Φ \Phi Ψ \Psi Ω \Omega
    < < > > | | − - × \times ÷ \div ± \pm · \cdot ≤ \leq ≥ \geq ≠ \neq ≈ \approx ∞ \infty √ \surd ∑ \Sigma ∈ \in
    ∩ \cap ∪ \cup → \rightarrow ← \leftarrow ↑ \uparrow ↓ \downarrow ↔ \leftrightarrow ° ^\circ ′ '
    ¹ ^1 ² ^2 ³ ^3 ₀ _0 ₁ _1 ₂ _2 ₃ _3";

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', character]),
            // After the end of a row, these two would be read as its options.
            '[' | '*' => escaped.extend(['{', character, '}']),
            '\\' => escaped += "\\textbackslash{}",
            '~' => escaped += "\\textasciitilde{}",
            '^' => escaped += "\\textasciicircum{}",
            '`' => escaped += "\\textasciigrave{}",
            '–' => escaped += "--",
            _ if is_in_text_fonts(character) => escaped.push(character),
            _ => escaped += &symbol(character),
        }
    }
    escaped
}

/// Whether pdfLaTeX can set it with its default fonts.
fn is_in_text_fonts(character: char) -> bool {
    let is_latin =
        matches!(character, ' '..='~' | 'À'..='ž' | '—' | '‘' | '’' | '“' | '”' | '…' | '§' | '©');
    is_latin && !"<>|×÷ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų".contains(character)
}

/// pdfLaTeX gets the code of a character that it lacks, and the engines that know Unicode get the character.
fn symbol(character: char) -> String {
    let words: Vec<&str> = SYMBOLS.split_whitespace().collect();
    match words
        .chunks(2)
        .find(|entry| entry[0].starts_with(character))
    {
        Some(entry) => format!("${}$", entry[1]),
        None if character.is_control() => " ".into(),
        None => format!(
            "{{\\ifdefined\\Umathcode {character}\\else [U+{:04X}]\\fi}}",
            u32::from(character)
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_columns_wrap_only_beside_sentences_that_do_not_fit() {
        for (widths, paragraphs) in [([33, 33, 40], 1), ([10, 30, 90], 1), ([33, 33, 90], 3)] {
            let part = TablePart {
                caption: String::new(),
                headings: widths.map(|width| "x".repeat(width)).into(),
                rows: Vec::new(),
            };
            let columns = ColumnLayout::of(&part).columns;
            assert_eq!(columns.matches("p{").count(), paragraphs, "{widths:?}");
        }
    }
}
