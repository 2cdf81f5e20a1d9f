//! Measures text in the bundled font, and makes it fit.

use std::sync::LazyLock;

use forerun_model::Digest;

use super::sheet::greatest;
use crate::wrapping;

/// It stands for the middle of a text that is too long. A hash follows, so that no two look alike.
pub const GAP_MARK: &str = "…#";

/// In units of 1/300 inch, so 7.2 and 7.9 pt. Text never shrinks, since publishers ask for 7 pt.
#[derive(Clone, Copy)]
pub enum FontSize {
    Label = 30,
    Title = 33,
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

impl FontSize {
    pub fn em(self) -> f64 {
        f64::from(self as u8)
    }

    /// From one line to the next.
    pub fn pitch(self) -> f64 {
        self.em() + 4.0
    }

    /// A text that needs more loses its middle. A sweep's label is long, and every part of it counts.
    fn most_lines(self) -> usize {
        match self {
            Self::Label => 6,
            Self::Title => 3,
        }
    }

    fn advance(self, character: char) -> f64 {
        let glyph = FACE.glyph_index(character);
        let units = glyph.and_then(|glyph| FACE.glyph_hor_advance(glyph));
        self.em() * f64::from(units.unwrap_or(FACE.units_per_em())) / f64::from(FACE.units_per_em())
    }

    /// The width of a text on one line.
    pub fn width(self, text: &str) -> f64 {
        wrapping::width(text, &|character| self.advance(character))
    }

    fn lines(self, text: &str, room: f64) -> Vec<&str> {
        let fits = |line: &str| self.width(line) <= room;
        // A unit or a value in brackets reads best on a line of its own.
        match text.rfind(" (").map(|space| text.split_at(space + 1)) {
            Some((name, unit)) if !fits(text) && fits(name) && fits(unit) => vec![name, unit],
            _ => wrapping::lines(text, room, &|character| self.advance(character)),
        }
    }

    /// The width of a text that is fitted to `room`.
    pub fn fitted_width(self, text: &str, room: f64) -> f64 {
        match self.lines(text, room) {
            lines if lines.len() > self.most_lines() => room,
            lines => greatest(lines.iter().map(|line| self.width(line))),
        }
    }

    /// The height of a text that is fitted to `room`.
    pub fn height(self, text: &str, room: f64) -> f64 {
        self.pitch() * self.lines(text, room).len().min(self.most_lines()) as f64
    }

    /// Whether a text fits `room` in a few lines, with no word broken.
    pub fn fits_whole(self, text: &str, room: f64) -> bool {
        const MOST_FLAT_LINES: usize = 3;
        text.split(' ').all(|word| self.width(word) <= room)
            && self.lines(text, room).len() <= MOST_FLAT_LINES
    }

    /// The lines in which a text fits `room`, if need be without its middle.
    pub fn fit(self, text: &str, room: f64) -> Vec<String> {
        let fitting = |text: &str| {
            let lines = self.lines(text, room);
            let trimmed = lines.iter().map(|line| line.trim_end().to_owned());
            (lines.len() <= self.most_lines()).then(|| trimmed.collect())
        };
        if let Some(lines) = fitting(text) {
            return lines;
        }
        let (characters, digest) = (Vec::from_iter(text.chars()), Digest::of(text));
        let shortened = |kept: usize| {
            let start = String::from_iter(&characters[..kept]);
            let end = String::from_iter(&characters[characters.len() - kept..]);
            fitting(&format!(
                "{start} {GAP_MARK}{} {end}",
                &digest.digits()[..4]
            ))
        };
        let mut longest_first = (0..characters.len().min(400) / 2).rev();
        longest_first.find_map(shortened).unwrap_or_default()
    }
}
