//! What a heading says about its column.

use std::collections::HashMap;
use std::sync::LazyLock;

/// What a column holds, by its heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Test,
    /// `name` or `id`: a test's, if no other column names the tests.
    Name,
    /// Something that a test covers.
    Element,
    /// Something that a test detects.
    Fault,
    /// Where an element or a test is, or of which kind: `file`, `class`, `operator`.
    Scope,
    /// How often, or whether, a test reaches an element.
    Count,
    /// Whether a test failed, in words or as a 1.
    Failure,
    /// The opposite of a count or failure, where 1 means no: `passed`, `survived`.
    Success,
    Time,
    /// A point in time, and not a length of it.
    Date,
    /// Any other number about a test, or a row's number.
    Measure,
    Remark,
    Total,
    Unknown,
}

const WORDS: [(Role, &str); 13] = [
    (
        Role::Test,
        "test testcase testname testmethod testclass testfunction nodeid tc",
    ),
    (Role::Name, "name case id"),
    (
        Role::Element,
        "element requirement line lineno statement stmt branch decision block function func \
         method entity",
    ),
    (Role::Fault, "fault mutant mutation bug defect"),
    (
        Role::Scope,
        "file filename path source module package class classname operator mutator",
    ),
    (
        Role::Count,
        "count hit covered value executed detected killed kill found caught revealed",
    ),
    (
        Role::Failure,
        "failed fail failure status verdict result outcome",
    ),
    (
        Role::Success,
        "passed pass success ok survived alive live missed skipped flaky equivalent",
    ),
    (
        Role::Time,
        "cost duration runtime time second sec elapsed wall ms millisecond",
    ),
    (
        Role::Date,
        "date timestamp stamp start started end ended finish finished",
    ),
    (
        Role::Measure,
        "priority weight rank order size length loc index unnamed mean average percent",
    ),
    (Role::Remark, "note comment description remark"),
    (Role::Total, "total subtotal sum all"),
];

static ROLES: LazyLock<HashMap<&str, Role>> = LazyLock::new(|| {
    let mut roles = HashMap::new();
    for (role, words) in WORDS {
        roles.extend(words.split_ascii_whitespace().map(|word| (word, role)));
    }
    roles
});

/// Words that only qualify another, as in `test id` or `line number`.
const QUALIFIERS: [&str; 9] = [
    "id", "name", "no", "nr", "num", "number", "case", "is", "grand",
];

/// The words of a heading in lower case. `TestNo` and `test_no` have the same two.
pub fn words_of(heading: &[u8]) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut follows_lower_case = false;
    for character in String::from_utf8_lossy(heading).chars() {
        if !character.is_alphanumeric() || (follows_lower_case && character.is_uppercase()) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| character.is_alphanumeric()) {
            word.extend(character.to_lowercase());
        }
        follows_lower_case = character.is_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Whether the heading is one of these, whatever its case and punctuation.
pub fn is_one_of(heading: &[u8], names: &[&str]) -> bool {
    names.contains(&words_of(heading).concat().as_str())
}

fn role_of_word(word: &str) -> Option<Role> {
    let forms = [Some(word), word.strip_suffix('s'), word.strip_suffix("es")];
    let qualified = QUALIFIERS
        .iter()
        .map(|qualifier| word.strip_suffix(qualifier));
    forms
        .into_iter()
        .chain(qualified)
        .flatten()
        .find_map(|form| ROLES.get(form).copied())
}

impl Role {
    pub fn of(heading: &[u8]) -> Self {
        const LONGEST_HEADING: usize = 40;
        let is_location = heading
            .trim_ascii_end()
            .strip_suffix(b":")
            .unwrap_or(heading)
            .contains(&b':');
        let is_numbered = heading.last().is_some_and(u8::is_ascii_digit);
        if heading.len() > LONGEST_HEADING || is_location || is_numbered {
            return Self::Unknown;
        }
        // A unit or a legend in brackets does not change what a column holds.
        let bracket = heading.iter().skip(1).position(|byte| b"([".contains(byte));
        let mut words = words_of(&heading[..bracket.map_or(heading.len(), |at| at + 1)]);
        if role_of_word(&words.concat()).is_none() {
            words.retain(|word| !QUALIFIERS.contains(&word.as_str()));
        }
        if let Some(role) = role_of_word(&words.concat()) {
            return role;
        }
        let roles: Vec<Self> = words
            .iter()
            .map(|word| role_of_word(word).unwrap_or(Self::Unknown))
            .collect();
        match roles[..] {
            [Self::Date, Self::Time | Self::Date] | [Self::Time, Self::Date] => Self::Date,
            [.., Self::Time] | [Self::Time, _] => Self::Time,
            [Self::Total, _] => Self::Total,
            [Self::Test, last @ (Self::Failure | Self::Measure)] => last,
            [first, last] if first != Self::Test && first != Self::Unknown => last,
            _ => Self::Unknown,
        }
    }

    /// Whether the column says something about a test, and so is no element.
    pub fn describes_test(self) -> bool {
        matches!(
            self,
            Self::Failure | Self::Success | Self::Time | Self::Date | Self::Measure
        )
    }

    pub fn names_element(self) -> bool {
        matches!(self, Self::Element | Self::Fault)
    }
}

#[cfg(test)]
mod tests {
    use super::Role::{self, *};

    #[test]
    fn headings_are_known_in_any_spelling() {
        for (role, headings) in [
            (
                Test,
                &[
                    "test",
                    "Test Name",
                    "TestNo",
                    "TESTCASEID",
                    "node_id",
                    "Tests",
                ][..],
            ),
            (Element, &["line_number", "Branches", "covered line"]),
            (Fault, &["MutantNo", "bug id"]),
            (Time, &["Time (s)", "duration_ms", "wall", "execution time"]),
            (Date, &["start time", "Timestamp"]),
            (Total, &["Grand Total", "Total:", "All"]),
            (Unknown, &["f1", "line 3", "time.py:4", "test_add", "a"]),
        ] {
            for heading in headings {
                assert_eq!(Role::of(heading.as_bytes()), role, "{heading}");
            }
        }
    }
}
