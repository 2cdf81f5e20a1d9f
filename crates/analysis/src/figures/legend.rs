//! Each line's label, and where it stands above the panels.

use indexmap::IndexMap;

use super::canvas::{Align, Canvas, Xy};
use super::font::FontSize::Label;

const LEFT: f64 = 20.0;
/// The length of a piece of line, which shows its dashes on both sides of its marker.
const SAMPLE: f64 = 110.0;

#[derive(Default)]
pub struct Legend<'a> {
    places: IndexMap<&'a str, Xy>,
    room: f64,
    pub height: f64,
}

impl<'a> Legend<'a> {
    pub fn of(labels: &[&'a str], width: f64) -> Self {
        let room = width - SAMPLE - 2.5 * LEFT;
        let mut places = IndexMap::new();
        let (mut x, mut top, mut bottom) = (LEFT, 0.0, 0.0);
        for &label in labels {
            let length = SAMPLE + 14.0 + Label.width(label);
            if x + length > width - LEFT {
                (x, top) = (LEFT, bottom);
            }
            bottom = top + Label.height(label, room) + 12.0;
            places.insert(label, (x, top.midpoint(bottom)));
            x += length + 36.0;
        }
        Self {
            places,
            room,
            height: bottom,
        }
    }

    /// The number that decides a line's colour, dashes and marker, if the line is on this page.
    pub fn style(&self, label: &str) -> Option<usize> {
        self.places.get_index_of(label)
    }

    pub fn draw(&self, canvas: &Canvas) {
        for (style, (label, &(x, y))) in self.places.iter().enumerate() {
            canvas.styled_line(&[(x, y), (x + SAMPLE, y)], style);
            canvas.marker((x + SAMPLE / 2.0, y), style);
            canvas.label(label, (x + SAMPLE + 14.0, y), Align::Left, self.room);
        }
    }
}
