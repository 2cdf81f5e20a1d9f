//! The words in names, paths and code.

/// Shows `visit` each word in lower case and without a plural's `s`. `CartItems`, `cart_item` and
/// `cart/item` have the same two.
pub fn for_each_word(text: &str, mut visit: impl FnMut(&str)) {
    let mut word = String::new();
    let mut follows_lower_case = false;
    for character in text.chars().chain([' ']) {
        let starts_word = follows_lower_case && character.is_uppercase();
        if (starts_word || !character.is_alphabetic()) && !word.is_empty() {
            visit(
                word.strip_suffix('s')
                    .filter(|stem| stem.len() > 1)
                    .unwrap_or(&word),
            );
            word.clear();
        }
        if character.is_ascii_alphabetic() {
            word.push(character.to_ascii_lowercase());
        } else if character.is_alphabetic() {
            word.extend(character.to_lowercase());
        }
        follows_lower_case = character.is_lowercase();
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn case_punctuation_and_plurals_make_no_other_word() {
        for text in ["CartItems", "cart_item", "cart/item2"] {
            let mut words = Vec::new();
            super::for_each_word(text, |word| words.push(word.to_owned()));
            assert_eq!(words, ["cart", "item"], "{text}");
        }
    }
}
