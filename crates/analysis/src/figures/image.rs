//! A figure's file formats. The font is bundled, so they look the same on every machine.

use std::sync::{Arc, LazyLock};

use resvg::{tiny_skia, usvg};

const OWN_SVG: &str = "forerun's own SVG converts";
const DOTS_AN_INCH: f32 = 300.0;

/// A figure's file format.
#[derive(Clone, Copy)]
pub enum Image {
    /// For the web.
    Svg,
    /// For a paper.
    Pdf,
    /// At 300 dots an inch.
    Png,
}

impl Image {
    /// Every format.
    pub const ALL: [Self; 3] = [Self::Svg, Self::Pdf, Self::Png];

    /// How its files' names end.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Svg => "svg",
            Self::Pdf => "pdf",
            Self::Png => "png",
        }
    }

    /// Converts a figure that this crate drew.
    pub fn convert(self, svg: &str) -> Vec<u8> {
        match self {
            Self::Svg => svg.into(),
            Self::Pdf => {
                let page = svg2pdf::PageOptions { dpi: DOTS_AN_INCH };
                svg2pdf::to_pdf(&tree(svg), svg2pdf::ConversionOptions::default(), page)
                    .expect(OWN_SVG)
            }
            Self::Png => {
                let tree = tree(svg);
                let size = tree.size().to_int_size();
                let mut pixels =
                    tiny_skia::Pixmap::new(size.width(), size.height()).expect(OWN_SVG);
                resvg::render(
                    &tree,
                    tiny_skia::Transform::identity(),
                    &mut pixels.as_mut(),
                );
                png(&pixels).expect(OWN_SVG)
            }
        }
    }
}

fn tree(svg: &str) -> usvg::Tree {
    static FONTS: LazyLock<Arc<usvg::fontdb::Database>> = LazyLock::new(|| {
        let mut fonts = usvg::fontdb::Database::new();
        fonts.load_font_data(super::font::font().into());
        fonts.into()
    });
    usvg::Tree::from_str(
        svg,
        &usvg::Options {
            fontdb: FONTS.clone(),
            ..usvg::Options::default()
        },
    )
    .expect(OWN_SVG)
}

/// Flat colours compress several times better unfiltered than by tiny-skia's own encoder.
fn png(pixels: &tiny_skia::Pixmap) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixels.width(), pixels.height());
    let dots_a_metre = (DOTS_AN_INCH / 0.0254) as u32;
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: dots_a_metre,
        yppu: dots_a_metre,
        unit: png::Unit::Meter,
    }));
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_filter(png::FilterType::NoFilter);
    encoder.set_compression(png::Compression::Default);
    let opaque: Vec<[u8; 3]> = pixels
        .pixels()
        .iter()
        .map(|pixel| [pixel.red(), pixel.green(), pixel.blue()])
        .collect();
    encoder
        .write_header()?
        .write_image_data(opaque.as_flattened())?;
    Ok(bytes)
}
