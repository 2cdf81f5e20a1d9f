//! A table as Markdown. Users' text stays text.

use super::table::Table;

pub fn text(table: &Table) -> String {
    let mut text = format!("# {}\n\n{}\n", table.title, escaped(&table.note));
    if table.is_cut() {
        text += &format!(
            "\nOnly the first rows are here. {}.csv has all.\n",
            table.name
        );
    }
    for part in table.parts.values() {
        if !part.caption.is_empty() {
            text += &format!("\n## {}\n", escaped(&part.caption));
        }
        text += "\n";
        text += &line(part.headings.iter().map(|heading| escaped(heading)));
        text += &line((0..part.headings.len()).map(|column| {
            if part.is_numeric(column) {
                "--:"
            } else {
                "---"
            }
            .into()
        }));
        for row in &part.rows {
            text += &line(row.iter().map(|cell| escaped(&cell.text)));
        }
    }
    text
}

fn line(cells: impl Iterator<Item = String>) -> String {
    format!("| {} |\n", cells.collect::<Vec<_>>().join(" | "))
}

fn escaped(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let is_word = |position: usize| {
        characters
            .get(position)
            .is_some_and(|character| character.is_alphanumeric())
    };
    let mut escaped = String::new();
    for (position, &character) in characters.iter().enumerate() {
        match character {
            '_' if is_word(position.wrapping_sub(1)) && is_word(position + 1) => escaped.push('_'),
            '<' => escaped += "&lt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' | '>' => {
                escaped.extend(['\\', character])
            }
            _ => escaped.push(character),
        }
    }
    escaped
}
