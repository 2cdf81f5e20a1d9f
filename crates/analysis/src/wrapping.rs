//! Breaks text into lines, for figures and for LaTeX. `measure` gives a character's width.

/// The width of a text, without the spaces at its end.
pub fn width(text: &str, measure: &impl Fn(char) -> f64) -> f64 {
    text.trim_end().chars().map(measure).sum()
}

/// The parts of a name such as `genetic[mutation_rate=0.1]`, between which it breaks best.
pub fn parts(word: &str) -> Vec<&str> {
    let (mut parts, mut start, mut previous) = (Vec::new(), 0, ' ');
    for (index, character) in word.char_indices() {
        if index > 0 && character != ' ' && (character == '[' || "-_/@".contains(previous)) {
            parts.push(&word[start..index]);
            start = index;
        }
        previous = character;
    }
    parts.push(&word[start..]);
    parts
}

/// Cuts a text into pieces that fit `room`: its words, else their parts, else any stretches.
pub fn pieces<'a>(text: &'a str, room: f64, measure: &impl Fn(char) -> f64) -> Vec<&'a str> {
    let mut pieces = Vec::new();
    for word in text.split_inclusive(' ') {
        if width(word, measure) <= room {
            pieces.push(word);
            continue;
        }
        for part in parts(word) {
            pieces.extend(joined(part, part.split_inclusive(|_| true), room, measure));
        }
    }
    pieces
}

/// The fewest lines that fit `room`. Together they are the text, so each keeps its last space.
pub fn lines<'a>(text: &'a str, room: f64, measure: &impl Fn(char) -> f64) -> Vec<&'a str> {
    if width(text, measure) <= room {
        return vec![text];
    }
    joined(text, pieces(text, room, measure), room, measure)
}

/// Joins the `pieces` of a text for as long as they fit.
fn joined<'a>(
    text: &'a str,
    pieces: impl IntoIterator<Item = &'a str>,
    room: f64,
    measure: &impl Fn(char) -> f64,
) -> Vec<&'a str> {
    let (mut lines, mut start, mut end) = (Vec::new(), 0, 0);
    for piece in pieces {
        if end > start && width(&text[start..end + piece.len()], measure) > room {
            lines.push(&text[start..end]);
            start = end;
        }
        end += piece.len();
    }
    lines.push(&text[start..]);
    lines
}

#[cfg(test)]
mod tests {
    use super::lines;

    #[test]
    fn a_text_breaks_between_words_then_between_parts_then_anywhere() {
        for (text, expected) in [
            ("one two-fold", &["one ", "two-fold"][..]),
            ("tabu[list_size=5]", &["tabu", "[list_", "size=5]"]),
            ("αβγδεζηθικ λ", &["αβγδεζηθ", "ικ λ"]),
            ("", &[""]),
        ] {
            assert_eq!(lines(text, 8.0, &|_| 1.0), expected);
        }
    }
}
