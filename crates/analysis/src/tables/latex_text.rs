//! Users' text in LaTeX, where it stays text, and the room that it takes there.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::wrapping;

/// Characters that LaTeX has only in formulas, each followed by its command.
const SYMBOLS: &str = r"α \alpha β \beta γ \gamma δ \delta ε \varepsilon ζ \zeta η \eta θ \theta ι \iota κ \kappa
    λ \lambda μ \mu µ \mu ν \nu ξ \xi ο o π \pi ρ \rho σ \sigma ς \varsigma τ \tau υ \upsilon φ \varphi χ \chi ψ \psi
    ω \omega Γ \Gamma Δ \Delta Θ \Theta Λ \Lambda Ξ \Xi Π \Pi Σ \Sigma Φ \Phi Ψ \Psi Ω \Omega
    < < > > | | − - × \times ÷ \div ± \pm · \cdot ≤ \leq ≥ \geq ≠ \neq ≈ \approx ∞ \infty √ \surd ∑ \Sigma ∈ \in
    ∩ \cap ∪ \cup → \rightarrow ← \leftarrow ↑ \uparrow ↓ \downarrow ↔ \leftrightarrow ° ^\circ ′ '
    ¹ ^1 ² ^2 ³ ^3 ₀ _0 ₁ _1 ₂ _2 ₃ _3";

static COMMANDS: LazyLock<HashMap<char, &str>> = LazyLock::new(|| {
    let words: Vec<&str> = SYMBOLS.split_whitespace().collect();
    let entry = |entry: &[&'static str]| Some((entry[0].chars().next()?, entry[1]));
    words.chunks(2).filter_map(entry).collect()
});

pub fn escaped(text: &str) -> String {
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
            // Two would be set as one dash.
            '-' if escaped.ends_with('-') => escaped += "{}-",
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
    match COMMANDS.get(&character) {
        Some(command) => format!("${command}$"),
        None if character.is_control() => " ".into(),
        None => format!(
            "{{\\ifdefined\\Umathcode {character}\\else [U+{:04X}]\\fi}}",
            u32::from(character)
        ),
    }
}

/// Escapes a text, and lets LaTeX break those of its words that are wider than `room`.
pub fn breakable(text: &str, room: f64) -> String {
    let mut latex = String::new();
    for piece in wrapping::pieces(text, room, &measure) {
        if !latex.is_empty() && !latex.ends_with(' ') {
            latex += "\\allowbreak{}";
        }
        latex += &escaped(piece);
    }
    latex
}

/// The most points that a character takes at 8 pt, in Computer Modern, Times or Palatino.
pub fn measure(character: char) -> f64 {
    match character {
        'i' | 'j' | 'l' | '.' | ',' | ':' | ';' => 2.4,
        ' ' | '-' | 'f' | '[' | ']' | '!' | '\'' => 2.9,
        'r' | 's' | 't' | 'I' | '(' | ')' => 3.4,
        'c' | 'e' | 'z' => 4.0,
        '0'..='9' | 'a' | 'g' | 'o' => 4.45,
        'm' | '#' | '%' => 7.2,
        'M' | 'W' | '@' => 8.8,
        'w' => 6.7,
        'a'..='z' | '/' => 4.9,
        '!'..='~' | '–' | '−' => 6.7,
        _ if is_in_text_fonts(character) || COMMANDS.contains_key(&character) => 10.0,
        // Its code stands in its place.
        _ => 50.0,
    }
}

/// A name as a part of a label. Different names stay different.
pub fn label_part(name: &str) -> String {
    let spelled = |byte: u8| match byte {
        b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'-' | b'_' => char::from(byte).to_string(),
        _ => format!(".{byte:02X}"),
    };
    name.bytes().map(spelled).collect()
}

#[cfg(test)]
mod tests {
    use super::{escaped, label_part};

    #[test]
    fn two_hyphens_stay_two() {
        assert_eq!(escaped("--fast a-b"), "-{}-fast a-b");
    }

    #[test]
    fn labels_are_plain_and_differ_where_names_do() {
        assert_eq!(
            ["my_Study-2", "a b", "a.20b", "}%é"].map(label_part),
            ["my_Study-2", "a.20b", "a.2E20b", ".7D.25.C3.A9"]
        );
    }
}
