//! Shapes and measured text, drawn by plotters. A unit is 1/300 inch.

use plotters::coord::Shift;
use plotters::element::{DashedPathElement, Drawable, PointCollection};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::font::FontSize;

pub type Colour = RGBColor;
pub type Xy = (f64, f64);

pub const INK: Colour = RGBColor(20, 20, 20);
pub const GRID: Colour = RGBColor(222, 222, 222);
pub const SHADE: Colour = RGBColor(205, 219, 232);
pub const PAPER: Colour = WHITE;
/// Okabe and Ito's colours, then violet and grey. Markers and dashes tell lines apart where there is no colour.
const PALETTE: [Colour; 9] = [
    RGBColor(0, 90, 160),
    RGBColor(213, 94, 0),
    RGBColor(0, 140, 100),
    RGBColor(20, 20, 20),
    RGBColor(190, 100, 150),
    RGBColor(200, 140, 0),
    RGBColor(70, 160, 215),
    RGBColor(105, 55, 165),
    RGBColor(135, 135, 135),
];

pub fn colour(style: usize) -> Colour {
    PALETTE[style % PALETTE.len()]
}

const DRAWS: &str = "drawing into memory cannot fail";

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
    /// Centred, and read from below.
    Upwards,
    /// Read from below, from the point on.
    UpwardsFrom,
    /// Read from below, up to the point.
    UpwardsTo,
}

pub struct Canvas<'a> {
    area: DrawingArea<SVGBackend<'a>, Shift>,
}

/// The SVG text of a drawing.
pub fn svg(width: f64, height: f64, draw: impl FnOnce(&Canvas)) -> String {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (width as u32, height as u32)).into_drawing_area();
    let canvas = Canvas { area };
    canvas.area.fill(&PAPER).expect(DRAWS);
    draw(&canvas);
    canvas.area.present().expect(DRAWS);
    drop(canvas);
    svg
}

fn whole((x, y): Xy) -> (i32, i32) {
    (x.round() as i32, y.round() as i32)
}

fn path(points: &[Xy]) -> Vec<(i32, i32)> {
    let mut path: Vec<_> = points.iter().copied().map(whole).collect();
    path.dedup();
    path
}

impl<'a> Canvas<'a> {
    fn draw<E: Drawable<SVGBackend<'a>>>(&self, element: E)
    where
        for<'e> &'e E: PointCollection<'e, (i32, i32)>,
    {
        self.area.draw(&element).expect(DRAWS);
    }

    pub fn line(&self, points: &[Xy], colour: Colour, width: u32) {
        self.draw(PathElement::new(path(points), colour.stroke_width(width)));
    }

    /// The line of a series: solid, dashed, dotted, or with long dashes.
    pub fn styled_line(&self, points: &[Xy], style: usize) {
        let stroke = colour(style).stroke_width(4);
        match [None, Some((16, 9)), Some((5, 6)), Some((34, 9))][style % 4] {
            Some((dash, gap)) => self.draw(DashedPathElement::new(path(points), dash, gap, stroke)),
            None => self.draw(PathElement::new(path(points), stroke)),
        }
    }

    pub fn fill(&self, points: &[Xy], colour: Colour, opacity: f64) {
        self.draw(Polygon::new(path(points), colour.mix(opacity).filled()));
    }

    pub fn rectangle(&self, corners: [Xy; 2], fill: Option<Colour>) {
        if let Some(fill) = fill {
            self.block(corners, fill);
        }
        self.draw(Rectangle::new(corners.map(whole), INK.stroke_width(2)));
    }

    /// A rectangle without an outline.
    pub fn block(&self, corners: [Xy; 2], fill: Colour) {
        self.draw(Rectangle::new(corners.map(whole), fill.filled()));
    }

    pub fn ring(&self, centre: Xy, radius: u32) {
        self.draw(Circle::new(whole(centre), radius, INK.stroke_width(2)));
    }

    pub fn dot(&self, centre: Xy, radius: u32) {
        self.draw(Circle::new(whole(centre), radius, INK.filled()));
    }

    /// The first fourteen styles differ in shape or filling. Later ones differ in dashes or colour.
    pub fn marker(&self, (x, y): Xy, style: usize) {
        let (corners, turn, radius) = [
            (12, 0.0, 10.0),
            (4, 0.5, 13.0),
            (3, 0.0, 14.0),
            (4, 0.0, 13.0),
            (3, 0.5, 14.0),
            (10, 0.0, 16.0),
            (3, 0.75, 14.0),
        ][(style + style / 14) % 7];
        let corner = |corner: i32| {
            let angle = std::f64::consts::TAU * (f64::from(corner) + turn) / f64::from(corners);
            let radius = if corners == 10 && corner % 2 == 1 {
                radius * 0.45
            } else {
                radius
            };
            (x + radius * angle.sin(), y - radius * angle.cos())
        };
        let (outline, colour) = (Vec::from_iter((0..=corners + 1).map(corner)), colour(style));
        let is_filled = style.is_multiple_of(2);
        self.fill(&outline, if is_filled { colour } else { PAPER }, 1.0);
        self.line(&outline, colour, 3);
    }

    pub fn title(&self, text: &str, at: Xy, room: f64) {
        self.text(text, at, Align::Centre, FontSize::Title, room);
    }

    pub fn label(&self, text: &str, at: Xy, align: Align, room: f64) {
        self.text(text, at, align, FontSize::Label, room);
    }

    /// Writes lines that are no longer than `room`, with their middle at the height of `at`.
    pub fn text(&self, text: &str, at: Xy, align: Align, size: FontSize, room: f64) {
        /// plotters divides every font size by this.
        const SHRINKS: f64 = 1.24;
        let lines = size.fit(text, room);
        let family = FontFamily::Name("DejaVu Sans, Verdana, sans-serif");
        let (anchor, turn) = match align {
            Align::Left => (HPos::Left, FontTransform::None),
            Align::Centre => (HPos::Center, FontTransform::None),
            Align::Right => (HPos::Right, FontTransform::None),
            Align::Upwards => (HPos::Center, FontTransform::Rotate270),
            Align::UpwardsFrom => (HPos::Left, FontTransform::Rotate270),
            Align::UpwardsTo => (HPos::Right, FontTransform::Rotate270),
        };
        let font = FontDesc::new(family, size.em() * SHRINKS, FontStyle::Normal).transform(turn);
        let style = font.color(&INK).pos(Pos::new(anchor, VPos::Center));
        for (line, position) in lines.iter().zip(0..) {
            let aside = size.pitch() * (f64::from(position) - (lines.len() - 1) as f64 / 2.0);
            let start = match align {
                Align::Upwards | Align::UpwardsFrom | Align::UpwardsTo => (at.0 + aside, at.1),
                _ => (at.0, at.1 + aside),
            };
            let text = Text::new(line.as_str(), whole(start), &style);
            self.area.draw(&text).expect(DRAWS);
        }
    }
}
