//! Each line's label, and where it stands above the panels.

use indexmap::IndexSet;

use super::canvas::{Align, Canvas, Xy, colour};
use super::font::{FontSize, room_for};

const LINE: f64 = 52.0;
const LEFT: f64 = 40.0;

pub struct Legend<'a> {
    labels: IndexSet<&'a str>,
    places: Vec<Xy>,
    room: f64,
}

impl<'a> Legend<'a> {
    pub fn of(labels: impl Iterator<Item = &'a str>, width: f64) -> Self {
        let labels: IndexSet<&str> = labels.collect();
        let room = width - 160.0;
        let (mut x, mut y) = (LEFT, 30.0);
        let mut places = Vec::new();
        for label in &labels {
            let length = 130.0 + room_for(label, FontSize::Label, room);
            if x > LEFT && x + length > width {
                (x, y) = (LEFT, y + LINE);
            }
            places.push((x, y));
            x += length;
        }
        Self {
            labels,
            places,
            room,
        }
    }

    /// The number that decides a line's colour and marker.
    pub fn style(&self, label: &str) -> usize {
        self.labels.get_index_of(label).unwrap_or_default()
    }

    pub fn height(&self) -> f64 {
        self.places.last().map_or(0.0, |last| last.1 + 30.0)
    }

    pub fn draw(&self, canvas: &Canvas) {
        for (style, (label, &(x, y))) in self.labels.iter().zip(&self.places).enumerate() {
            canvas.line(&[(x, y), (x + 70.0, y)], colour(style), 4);
            canvas.marker((x + 35.0, y), style);
            canvas.label(label, (x + 84.0, y), Align::Left, self.room);
        }
    }
}
