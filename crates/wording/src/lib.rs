//! Plurals, quotations and lists, worded in one way for all of forerun's messages.

mod unknown_name;

pub use unknown_name::UnknownName;

/// A user's text in backquotes. It is cut if it is long, and has no control characters.
pub fn quoted(bytes: impl AsRef<[u8]>) -> String {
    const MOST: usize = 200;
    let bytes = bytes.as_ref();
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(MOST)]);
    let ellipsis = if bytes.len() > MOST { "…" } else { "" };
    format!("`{}{ellipsis}`", text.replace(char::is_control, "\u{FFFD}"))
}

/// A count with its noun, as in "1 test" or "2 tests".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {}", plural(count, noun))
}

/// The form of a regular noun that goes with `count`.
pub fn plural(count: usize, noun: &str) -> String {
    format!("{noun}{}", if count == 1 { "" } else { "s" })
}

/// The parts that are not empty, with `separator` between them.
pub fn joined(parts: &[impl AsRef<str>], separator: &str) -> String {
    let parts = parts.iter().map(AsRef::as_ref);
    Vec::from_iter(parts.filter(|part| !part.is_empty())).join(separator)
}

/// The first few of `names`, for a message.
pub fn some_of<T: AsRef<[u8]>>(names: &[T]) -> String {
    const SHOWN: usize = 3;
    let shown: Vec<String> = names.iter().take(SHOWN).map(quoted).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_one_takes_the_singular() {
        let counts = [0, 1, 2].map(|count| counted(count, "test"));
        assert_eq!(counts, ["0 tests", "1 test", "2 tests"]);
    }

    #[test]
    fn a_quotation_is_short_and_cannot_steer_a_terminal() {
        assert_eq!(quoted("a\x1b[2J"), "`a\u{FFFD}[2J`");
        assert_eq!(quoted("x".repeat(201)), format!("`{}…`", "x".repeat(200)));
    }

    #[test]
    fn a_long_list_counts_the_rest() {
        assert_eq!(some_of(&["a", "b", "c"]), "`a`, `b`, `c`");
        assert_eq!(some_of(&["a", "b", "c", "d"]), "`a`, `b`, `c` and 1 more");
    }

    #[test]
    fn an_unknown_name_lists_the_known_ones() {
        let message = |known: &[&str]| UnknownName::new("key", "x", known).to_string();
        assert_eq!(
            message(&["a", "b"]),
            "unknown key `x`, expected one of `a`, `b`"
        );
        assert_eq!(message(&[]), "unknown key `x`, and there is none");
    }
}
