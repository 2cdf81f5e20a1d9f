//! Joins names across files that were typed in another letter case, or saved with accents apart.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

/// Gives each unknown name the spelling of the one `known` test that it can mean, which is a test
/// that no other name claims. Returns how many changed.
pub fn respell<'a>(names: impl IntoIterator<Item = &'a mut String>, known: &[String]) -> usize {
    let mut unclaimed: HashSet<&String> = known.iter().collect();
    let unknown: Vec<&mut String> = names
        .into_iter()
        .filter(|name| !unclaimed.remove(&**name))
        .collect();
    let folded = |name: &str| name.to_lowercase().nfc().collect::<String>();
    let mut alike: HashMap<String, (Vec<&mut String>, Vec<&String>)> = HashMap::new();
    unknown
        .into_iter()
        .for_each(|name| alike.entry(folded(name)).or_default().0.push(name));
    unclaimed
        .into_iter()
        .for_each(|test| alike.entry(folded(test)).or_default().1.push(test));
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
        let known = ["café", "one", "x[a]", "two", "TWO"].map(String::from);
        let mut names = ["cafe\u{301}", "ONE", "x[a]", "x[A]", "Two"].map(String::from);
        assert_eq!(super::respell(&mut names, &known), 2);
        assert_eq!(names, ["café", "one", "x[a]", "x[A]", "Two"]);
    }
}
