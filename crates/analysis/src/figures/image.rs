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
            Self::Pdf => pdf(&tree(svg)),
            Self::Png => png(&tree(svg)).expect(OWN_SVG),
        }
    }

    /// Sets the figure's text only once for all formats, since that is slow.
    pub(crate) fn convert_to_all(svg: &str) -> [(Self, Vec<u8>); 3] {
        let tree = tree(svg);
        let (pdf, png) = rayon::join(|| pdf(&tree), || png(&tree).expect(OWN_SVG));
        [(Self::Svg, svg.into()), (Self::Pdf, pdf), (Self::Png, png)]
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

fn pdf(tree: &usvg::Tree) -> Vec<u8> {
    let page = svg2pdf::PageOptions { dpi: DOTS_AN_INCH };
    svg2pdf::to_pdf(tree, svg2pdf::ConversionOptions::default(), page).expect(OWN_SVG)
}

/// Flat colours compress several times better unfiltered than by tiny-skia's own encoder.
fn png(tree: &usvg::Tree) -> Result<Vec<u8>, png::EncodingError> {
    let size = tree.size().to_int_size();
    let mut pixels = tiny_skia::Pixmap::new(size.width(), size.height()).expect(OWN_SVG);
    resvg::render(tree, tiny_skia::Transform::identity(), &mut pixels.as_mut());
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
