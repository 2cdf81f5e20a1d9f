//! The results folder: what a run stores, and how it gets there without losing or harming anything.
//! `experiment` writes through this crate and `analysis` reads through it.

pub mod design;
mod error;
mod folder;
mod journal;
mod manifest;
pub mod questions;
pub mod rows;
mod shards;
mod stage;

pub use error::StoreError;
pub use folder::Folder;
pub use journal::{Journal, Record, Start};
pub use manifest::{FORMAT, Identity, Manifest, Shard, ShardFacts};
pub use shards::{Stored, holds_finished_shard};
pub use stage::Stage;
