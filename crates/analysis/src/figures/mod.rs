//! The figures of a report: those that its spec names, or else a default set.

mod axis;
mod canvas;
mod charts;
mod curves;
mod defaults;
mod drawings;
mod facets;
mod font;
mod frame;
mod fronts;
mod heatmap;
mod image;
mod legend;
mod lines;
mod panels;
mod ranks;
mod shapes;
mod sheet;

pub use curves::plot_curves;
pub use drawings::{Drawing, all};
pub use image::Image;
