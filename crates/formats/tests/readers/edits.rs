//! Seeded damage to a file. PROPTEST_CASES and PROPTEST_RNG_SEED give more and other rounds.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

pub fn rounds(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Other bytes in the place of a few.
#[derive(Clone, Debug)]
pub struct Edit {
    place: Index,
    length: usize,
    with: Replacement,
}

#[derive(Clone, Debug)]
enum Replacement {
    Bytes(Vec<u8>),
    /// So many bytes from elsewhere in the file.
    Copy(Index, usize),
}

pub fn edits() -> impl Strategy<Value = Vec<Edit>> {
    const EXTREMES: &str =
        "0|-1|1e308|NaN|4294967295|18446744073709551615|null|\u{FEFF}|\u{10FFFF}";
    let text = |text: String| Replacement::Bytes(text.into());
    let replacement = prop_oneof![
        4 => "[0-9a\n\r\t ,;:\"+.é<>/&#@(){}\\[\\]\\\\-]{0,3}".prop_map(text),
        1 => EXTREMES.prop_map(text),
        2 => prop::collection::vec(any::<u8>(), 1..3).prop_map(Replacement::Bytes),
        2 => (any::<Index>(), 1..40_usize).prop_map(|(from, length)| Replacement::Copy(from, length)),
    ];
    let length = prop_oneof![6 => 0..3_usize, 1 => 3..40_usize];
    let edit = (any::<Index>(), length, replacement);
    let edit = edit.prop_map(|(place, length, with)| Edit {
        place,
        length,
        with,
    });
    prop::collection::vec(edit, 1..4)
}

pub fn damaged(whole: &[u8], edits: &[Edit]) -> Vec<u8> {
    let mut bytes = whole.to_vec();
    for edit in edits {
        let stretch = |start: &Index, length: usize| {
            let start = start.index(bytes.len() + 1);
            start..bytes.len().min(start + length)
        };
        let with = match &edit.with {
            Replacement::Bytes(with) => with.clone(),
            Replacement::Copy(from, length) => bytes[stretch(from, *length)].to_vec(),
        };
        bytes.splice(stretch(&edit.place, edit.length), with);
    }
    bytes
}
