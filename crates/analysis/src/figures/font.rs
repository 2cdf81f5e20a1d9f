//! Measures text in the bundled font, and makes it fit.

use std::collections::HashMap;
use std::sync::LazyLock;

/// Text may shrink to this share of its size, at which two lines take the height of one row.
const SMALLEST: f64 = 0.7;
/// Text that would have to shrink further goes on two lines.
const SMALLEST_ON_ONE_LINE: f64 = 0.8;

#[derive(Clone, Copy)]
pub enum FontSize {
    Label = 30,
    Title = 36,
}

/// There is one font, since svg2pdf writes several in an order that differs from run to run.
pub fn font() -> &'static [u8] {
    dejavu::sans::regular()
}

static FACE: LazyLock<ttf_parser::Face> =
    LazyLock::new(|| ttf_parser::Face::parse(font(), 0).expect("a font"));

pub fn has_shape(character: char) -> bool {
    FACE.glyph_index(character).is_some()
}

pub fn text_width(text: &str, size: FontSize) -> f64 {
    let advance = |character| {
        FACE.glyph_index(character)
            .and_then(|glyph| FACE.glyph_hor_advance(glyph))
    };
    let units: f64 = text
        .chars()
        .map(|character| f64::from(advance(character).unwrap_or(FACE.units_per_em())))
        .sum();
    f64::from(size as u8) * units / f64::from(FACE.units_per_em())
}

/// The width to keep free for a text, which is at most `most`.
pub fn room_for(text: &str, size: FontSize, most: f64) -> f64 {
    text_width(text, size).min(most)
}

/// Fits the texts of one page, so that no two are shortened to the same.
#[derive(Default)]
pub struct Fitter {
    /// What each shortened text stands for.
    originals: HashMap<String, String>,
}

impl Fitter {
    /// The lines and the scale at which a text fits `room`: smaller first, then on two lines,
    /// and at last without its middle.
    pub fn fit(&mut self, text: &str, size: FontSize, room: f64) -> (Vec<String>, f64) {
        let scale = room / text_width(text, size).max(1.0);
        if scale >= SMALLEST_ON_ONE_LINE || (scale >= SMALLEST && text.chars().count() < 12) {
            return (vec![text.into()], scale.min(1.0));
        }
        let fitting = |text: &str| {
            two_lines(text, size).filter(|lines| {
                lines
                    .iter()
                    .all(|line| SMALLEST * text_width(line, size) <= room)
            })
        };
        if let Some(lines) = fitting(text) {
            return (lines.into(), SMALLEST);
        }
        let characters: Vec<char> = text.chars().collect();
        let shortened = |kept: usize| {
            characters[..kept]
                .iter()
                .chain(&['…'])
                .chain(&characters[characters.len() - kept..])
                .collect::<String>()
        };
        let leaves_room = |shortened: &String| fitting(&format!("{shortened} (000)")).is_some();
        let shortened = (0..characters.len().min(400) / 2)
            .rev()
            .map(shortened)
            .find(leaves_room)
            .unwrap_or_default();
        let numbered = (2..).map(|number| format!("{shortened} ({number})"));
        let mut candidates = [shortened.clone()].into_iter().chain(numbered);
        let own = candidates.find(|candidate| {
            self.originals
                .entry(candidate.clone())
                .or_insert_with(|| text.into())
                == text
        });
        (
            own.and_then(|own| two_lines(&own, size))
                .map_or(Vec::new(), Vec::from),
            SMALLEST,
        )
    }
}

/// The most even two lines. They part between words, unless that makes one much longer.
fn two_lines(text: &str, size: FontSize) -> Option<[String; 2]> {
    let whole = text_width(text, size);
    let (mut best, mut width, mut previous) = (None, 0.0, ' ');
    for (index, character) in text.char_indices() {
        let is_between_words = character == ' ' || character == '[' || "-_/,".contains(previous);
        let longer =
            f64::max(width, whole - width) + if is_between_words { 0.0 } else { 0.2 * whole };
        if index > 0 && best.is_none_or(|(least, _)| longer < least) {
            best = Some((longer, index));
        }
        width += text_width(character.encode_utf8(&mut [0; 4]), size);
        previous = character;
    }
    let (first, second) = text.split_at(best?.1);
    Some([first.trim_end().into(), second.trim_start().into()])
}
