//! Shapes and measured text, drawn by plotters. A unit is 1/300 inch.

use std::sync::LazyLock;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

pub type Colour = RGBColor;
pub type Point = (f64, f64);

/// The text width of a two-column paper.
pub const WIDTH: f64 = 2100.0;
pub const INK: Colour = RGBColor(20, 20, 20);
pub const GRID: Colour = RGBColor(222, 222, 222);
pub const SHADE: Colour = RGBColor(205, 219, 232);
pub const PAPER: Colour = WHITE;
/// Okabe and Ito's colours. Markers tell lines apart where there is no colour.
pub const PALETTE: [Colour; 7] = [
    RGBColor(0, 90, 160),
    RGBColor(213, 94, 0),
    RGBColor(0, 140, 100),
    RGBColor(20, 20, 20),
    RGBColor(190, 100, 150),
    RGBColor(200, 140, 0),
    RGBColor(70, 160, 215),
];

const DRAWS: &str = "drawing into memory cannot fail";

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
    /// Centred, and read from below.
    Upwards,
}

#[derive(Clone, Copy)]
pub enum Size {
    Label = 30,
    Title = 36,
}

/// There is one font, since svg2pdf writes several in an order that differs from run to run.
pub fn font() -> &'static [u8] {
    dejavu::sans::regular()
}

pub fn text_width(text: &str, size: Size) -> f64 {
    static FACE: LazyLock<ttf_parser::Face> =
        LazyLock::new(|| ttf_parser::Face::parse(font(), 0).expect("a font"));
    let face = &*FACE;
    let advance = |character| {
        face.glyph_index(character)
            .and_then(|glyph| face.glyph_hor_advance(glyph))
    };
    let units: f64 = text
        .chars()
        .map(|character| f64::from(advance(character).unwrap_or(face.units_per_em())))
        .sum();
    f64::from(size as u8) * units / f64::from(face.units_per_em())
}

/// The text and the scale at which it fits `room`: smaller first, and then without its middle.
fn fitted(text: &str, size: Size, room: f64) -> (String, f64) {
    const SMALLEST: f64 = 0.7;
    let characters: Vec<char> = text.chars().collect();
    let shortened = (0..characters.len().min(400) / 2).rev().map(|kept| {
        characters[..kept]
            .iter()
            .chain(&['…'])
            .chain(&characters[characters.len() - kept..])
            .collect::<String>()
    });
    let mut candidates = [text.to_owned()].into_iter().chain(shortened);
    let text = candidates
        .find(|text| SMALLEST * text_width(text, size) <= room)
        .unwrap_or_default();
    let scale = (room / text_width(&text, size).max(1.0)).min(1.0);
    (text, scale)
}

pub struct Canvas<'a>(DrawingArea<SVGBackend<'a>, Shift>);

/// The SVG text of a drawing.
pub fn svg(width: f64, height: f64, draw: impl FnOnce(&Canvas)) -> String {
    let mut svg = String::new();
    let canvas = Canvas(
        SVGBackend::with_string(&mut svg, (width as u32, height as u32)).into_drawing_area(),
    );
    canvas.0.fill(&PAPER).expect(DRAWS);
    draw(&canvas);
    canvas.0.present().expect(DRAWS);
    drop(canvas);
    svg
}

fn whole((x, y): Point) -> (i32, i32) {
    (x.round() as i32, y.round() as i32)
}

fn path(points: &[Point]) -> Vec<(i32, i32)> {
    let mut path: Vec<_> = points.iter().copied().map(whole).collect();
    path.dedup();
    path
}

impl Canvas<'_> {
    pub fn line(&self, points: &[Point], colour: Colour, width: u32) {
        self.0
            .draw(&PathElement::new(path(points), colour.stroke_width(width)))
            .expect(DRAWS);
    }

    pub fn fill(&self, points: &[Point], colour: Colour, opacity: f64) {
        self.0
            .draw(&Polygon::new(path(points), colour.mix(opacity).filled()))
            .expect(DRAWS);
    }

    pub fn rectangle(&self, corners: [Point; 2], fill: Option<Colour>) {
        for style in fill
            .map(|fill| fill.filled())
            .into_iter()
            .chain([INK.stroke_width(2)])
        {
            self.0
                .draw(&Rectangle::new(corners.map(whole), style))
                .expect(DRAWS);
        }
    }

    pub fn ring(&self, centre: Point, radius: u32) {
        self.0
            .draw(&Circle::new(whole(centre), radius, INK.stroke_width(2)))
            .expect(DRAWS);
    }

    /// One of fourteen symbols, each with a shape or filling of its own.
    pub fn marker(&self, (x, y): Point, style: usize) {
        let (corners, turn, radius) = [
            (12, 0.0, 10.0),
            (4, 0.5, 13.0),
            (3, 0.0, 14.0),
            (4, 0.0, 13.0),
            (3, 0.5, 14.0),
            (10, 0.0, 16.0),
            (3, 0.75, 14.0),
        ][style % 7];
        let corner = |corner: i32| {
            let angle = std::f64::consts::TAU * (f64::from(corner) + turn) / f64::from(corners);
            let radius = if corners == 10 && corner % 2 == 1 {
                radius * 0.45
            } else {
                radius
            };
            (x + radius * angle.sin(), y - radius * angle.cos())
        };
        let (outline, colour) = (
            (0..=corners + 1).map(corner).collect::<Vec<_>>(),
            PALETTE[style % PALETTE.len()],
        );
        self.fill(
            &outline,
            if style.is_multiple_of(2) {
                colour
            } else {
                PAPER
            },
            1.0,
        );
        self.line(&outline, colour, 3);
    }

    /// Writes a line of text that is no longer than `room`, with its middle at the height of `at`.
    pub fn text(&self, text: &str, at: Point, align: Align, size: Size, room: f64) {
        /// plotters divides every font size by this.
        const SHRINKS: f64 = 1.24;
        let (text, scale) = fitted(text, size, room);
        let family = FontFamily::Name("DejaVu Sans, Verdana, sans-serif");
        let (anchor, turn) = match align {
            Align::Left => (HPos::Left, FontTransform::None),
            Align::Centre => (HPos::Center, FontTransform::None),
            Align::Right => (HPos::Right, FontTransform::None),
            Align::Upwards => (HPos::Center, FontTransform::Rotate270),
        };
        let font = FontDesc::new(
            family,
            (f64::from(size as u8) * scale).floor() * SHRINKS,
            FontStyle::Normal,
        )
        .transform(turn);
        self.0
            .draw(&Text::new(
                text,
                whole(at),
                font.color(&INK).pos(Pos::new(anchor, VPos::Center)),
            ))
            .expect(DRAWS);
    }
}
