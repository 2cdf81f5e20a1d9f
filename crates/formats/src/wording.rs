//! Pieces of a file, made fit for a message.

/// A piece of a file, short and plain enough for a message.
pub fn quoted(bytes: impl AsRef<[u8]>) -> String {
    const MOST: usize = 200;
    let bytes = bytes.as_ref();
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(MOST)]);
    let ellipsis = if bytes.len() > MOST { "…" } else { "" };
    format!("`{}{ellipsis}`", text.replace(char::is_control, "\u{FFFD}"))
}

/// A count with its noun, as in "1 test" or "2 tests".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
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
