//! The rectangle in which a panel's values lie, and the axes around it.

use super::axis::Axis;
use super::canvas::{Align, Canvas, GRID, INK, Xy};
use super::font::FontSize::Label;
use super::sheet::greatest;

/// The space between two panels.
pub const GAP: f64 = 44.0;
/// The least space between two labels of an x-axis.
const BETWEEN_TICKS: f64 = 22.0;
const Y_TICK_PITCH: f64 = 46.0;
const LONGEST_UPRIGHT: f64 = 360.0;

#[derive(Clone, Copy)]
pub struct Frame {
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
}

/// Names that do not fit side by side stand upright, since a reader cannot guess one that is left out.
fn has_upright_names(axis: &Axis, length: f64) -> bool {
    let widest = greatest(axis.names().iter().map(|name| Label.width(name)));
    (widest + BETWEEN_TICKS) * axis.names().len() as f64 > length
}

/// The room below a frame of this `length`, for the labels of the ticks.
pub fn x_ticks_height(axis: &Axis, length: f64) -> f64 {
    if has_upright_names(axis, length) {
        let length = |name: &String| Label.fitted_width(name, LONGEST_UPRIGHT);
        greatest(axis.names().iter().map(length)) + 22.0
    } else {
        50.0
    }
}

/// The room to the left of a frame of this `height`.
pub fn y_axis_width(axis: &Axis, height: f64) -> f64 {
    let ticks = axis.ticks(height, |_| Y_TICK_PITCH);
    let widest = greatest(ticks.iter().map(|tick| Label.width(&tick.1)));
    Label.height(&axis.label, height) + widest + 30.0
}

impl Frame {
    fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn x(self, share: f64) -> f64 {
        self.left + share * self.width()
    }

    pub fn y(self, share: f64) -> f64 {
        self.bottom - share * (self.bottom - self.top)
    }

    pub fn draw_outline(self, canvas: &Canvas) {
        canvas.rectangle([(self.left, self.top), (self.right, self.bottom)], None);
    }

    pub fn draw_x_ticks(self, canvas: &Canvas, axis: &Axis, panel_left: f64) {
        let is_upright = has_upright_names(axis, self.width());
        let room = |label: &str| match is_upright {
            true => Label.height(label, LONGEST_UPRIGHT),
            false => Label.width(label) + BETWEEN_TICKS,
        };
        for (share, label) in axis.ticks(self.width(), room) {
            let x = self.x(share);
            canvas.line(&[(x, self.top), (x, self.bottom + 9.0)], GRID, 2);
            // A label at either end moves in a little, so that it does not touch the next panel's.
            let overhang = (GAP + BETWEEN_TICKS - room(&label)) / 2.0 - 4.0;
            let placed = x.max(panel_left - overhang).min(self.right + overhang);
            if is_upright {
                let at = (x, self.bottom + 16.0);
                canvas.label(&label, at, Align::UpwardsTo, LONGEST_UPRIGHT);
            } else if (placed - x).abs() < 15.0 {
                let at = (placed, self.bottom + 30.0);
                canvas.label(&label, at, Align::Centre, f64::INFINITY);
            }
        }
    }

    pub fn draw_y_axis(self, canvas: &Canvas, axis: &Axis, panel_left: f64) {
        let height = self.bottom - self.top;
        for (share, label) in axis.ticks(height, |_| Y_TICK_PITCH) {
            let y = self.y(share);
            canvas.line(&[(self.left - 9.0, y), (self.right, y)], GRID, 2);
            canvas.label(&label, (self.left - 14.0, y), Align::Right, f64::INFINITY);
        }
        let x = panel_left + 4.0 + Label.height(&axis.label, height) / 2.0;
        canvas.label(&axis.label, (x, self.y(0.5)), Align::Upwards, height);
    }

    pub fn draw_mark(self, canvas: &Canvas, (x, y): Xy, label: &str) {
        let down = if y + 150.0 < self.bottom { 1.0 } else { -1.0 };
        canvas.ring((x, y), 20);
        canvas.line(&[(x, y + 20.0 * down), (x, y + 100.0 * down)], INK, 2);
        // Curves rise to the right, so a label below them goes to the right if it fits there.
        let (start, align) = if self.right - x > Label.width(label) {
            (x - 14.0, Align::Left)
        } else {
            (x + 14.0, Align::Right)
        };
        canvas.label(label, (start, y + 126.0 * down), align, self.width());
    }
}
