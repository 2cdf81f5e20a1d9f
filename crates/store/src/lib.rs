//! The results folder: what a run stores, and how it gets there without losing or harming anything.
//! `experiment` writes through this crate and `analysis` reads through it.

pub mod csv_text;
pub mod design;
pub mod dimension;
mod error;
pub mod files;
mod folder;
mod journal;
mod manifest;
mod migration;
mod origin;
pub mod plan;
pub mod record;
mod row_reader;
mod row_writer;
mod stage;
mod stored;
mod stored_metrics;

pub use error::StoreError;
pub use folder::Folder;
pub use journal::Journal;
pub use manifest::{FORMAT, Manifest, Provenance};
pub use origin::SpecLocation;
pub use stage::Stage;
pub use stored::{Stored, open_all};
