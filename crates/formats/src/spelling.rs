//! Joins names across files that spell them differently.

use std::collections::{HashMap, HashSet};

use forerun_wording::quoted;
use unicode_normalization::UnicodeNormalization;

use crate::error::{Problem, invalid};

/// Refuses a name that could not be printed unchanged on a line of its own.
pub fn check_test_name(name: &[u8]) -> Result<&str, Problem> {
    let Ok(text) = std::str::from_utf8(name) else {
        return Err(invalid!(
            "the name {} is not UTF-8 text: save the file as UTF-8",
            quoted(name)
        ));
    };
    if text.trim().is_empty() {
        return Err(invalid!("a test has no name: give it one"));
    }
    if memchr::memchr3(b'\n', b'\r', 0, name).is_some() {
        let name = quoted(name);
        return Err(invalid!(
            "the name {name} runs over its line: close the quote, or rename the test"
        ));
    }
    Ok(text)
}

/// What is left of a name without its letter case, its form of accents, and the punctuation in
/// which Java's tools differ: `a.B#c()`, `a/B/c`, `a.B::c` and `a.B[c]` have one key. So have
/// JavaScript's `group > test` and `group test`.
pub fn key(name: &str) -> String {
    let mut key = String::with_capacity(name.len());
    let mut is_in_parameters = false;
    let mut plain = name.to_lowercase().replace(" > ", " ");
    if !plain.is_ascii() {
        plain = plain.nfc().collect();
    }
    for character in plain.chars() {
        match character {
            '(' if key.ends_with(char::is_alphanumeric) => is_in_parameters = true,
            ')' if is_in_parameters => is_in_parameters = false,
            _ if is_in_parameters => {}
            '.' | ':' | '#' | '/' | '\\' | '$' | '[' | ']' if key.ends_with('.') => {}
            '.' | ':' | '#' | '/' | '\\' | '$' | '[' | ']' => key.push('.'),
            other => key.push(other),
        }
    }
    key.truncate(key.trim_end_matches('.').len());
    key
}

/// Whether `part` stands in `name` as whole words, whatever the punctuation.
pub fn holds(name: &str, part: &str) -> bool {
    let is_punctuation = |it: char| !it.is_alphanumeric() && it != '_';
    let dotted = |text: &str| format!(".{}.", text.replace(is_punctuation, "."));
    dotted(name).contains(&dotted(part))
}

/// Gives each unknown name the spelling of the one `known` test that it can mean, which is a test
/// that no other name claims. Returns how many changed.
pub fn respell(names: &mut [String], known: &[String]) -> usize {
    let mut unclaimed: HashSet<&String> = known.iter().collect();
    let mut alike: HashMap<String, (Vec<&mut String>, Vec<&String>)> = HashMap::new();
    for name in names {
        if !unclaimed.remove(&*name) {
            alike.entry(key(name)).or_default().0.push(name);
        }
    }
    for test in unclaimed {
        alike.entry(key(test)).or_default().1.push(test);
    }
    let mut changed = 0;
    for (names, tests) in alike.values_mut() {
        if let ([name], [test]) = (&mut names[..], &tests[..]) {
            name.clone_from(test);
            changed += 1;
        }
    }
    changed
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_name_with_one_meaning_is_respelled() {
        let known = ["café", "one", "x[a]", "two", "TWO", "a.B#c"].map(String::from);
        let mut names = ["cafe\u{301}", "ONE", "x[a]", "x[A]", "Two", "a.B.c()"].map(String::from);
        assert_eq!(super::respell(&mut names, &known), 3);
        assert_eq!(names, ["café", "one", "x[a]", "x[A]", "Two", "a.B#c"]);
    }
}
