//! Measures text in the bundled font, and makes it fit.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::sheet::greatest;
use crate::wrapping;

/// A text that needs more lines loses its middle.
const MOST_LINES: usize = 3;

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
            lines if lines.len() > MOST_LINES => room,
            lines => greatest(lines.iter().map(|line| self.width(line))),
        }
    }

    /// The height of a text that is fitted to `room`.
    pub fn height(self, text: &str, room: f64) -> f64 {
        self.pitch() * self.lines(text, room).len().min(MOST_LINES) as f64
    }

    /// Whether a text fits `room` with no word broken and nothing left out.
    pub fn fits_whole(self, text: &str, room: f64) -> bool {
        text.split(' ').all(|word| self.width(word) <= room)
            && self.lines(text, room).len() <= MOST_LINES
    }
}

/// Fits the texts of one page, so that no two are shortened to the same.
#[derive(Default)]
pub struct Fitter {
    /// What each shortened text stands for.
    originals: HashMap<String, String>,
}

impl Fitter {
    /// The lines in which a text fits `room`, if need be without its middle.
    pub fn fit(&mut self, text: &str, size: FontSize, room: f64) -> Vec<String> {
        let fitting = |text: &str| {
            let lines = size.lines(text, room);
            let trimmed = lines.iter().map(|line| line.trim_end().to_owned());
            (lines.len() <= MOST_LINES).then(|| trimmed.collect())
        };
        if let Some(lines) = fitting(text) {
            return lines;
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
        own.and_then(|own| fitting(&own)).unwrap_or_default()
    }
}
