//! Each feature, through the real binary.

// The light build has only the tests of its own commands, which use fewer helpers.
#![cfg_attr(not(feature = "lab"), allow(dead_code))]

#[cfg(feature = "lab")]
mod bad_specs;
#[cfg(unix)]
mod cases;
#[cfg(feature = "lab")]
mod claims;
#[cfg(all(unix, feature = "lab"))]
mod commands;
#[cfg(feature = "lab")]
mod features;
#[cfg(feature = "lab")]
mod fetching;
#[cfg(feature = "lab")]
mod figures;
#[cfg(feature = "lab")]
mod folders;
mod lab;
#[cfg(feature = "lab")]
mod listings;
#[cfg(feature = "lab")]
mod mutation;
#[cfg(all(unix, feature = "lab"))]
mod one_order;
mod ordering;
#[cfg(feature = "lab")]
mod papers;
mod projects;
mod reducing;
#[cfg(feature = "lab")]
mod replays;
#[cfg(feature = "lab")]
mod reports;
#[cfg(all(unix, feature = "lab"))]
mod resuming;
#[cfg(feature = "lab")]
mod reusing;
#[cfg(unix)]
mod runners;
#[cfg(feature = "lab")]
mod runs;
mod scoring;
#[cfg(feature = "lab")]
mod selecting;
#[cfg(feature = "lab")]
mod shards;
#[cfg(all(unix, feature = "lab"))]
mod snapshots;
#[cfg(feature = "lab")]
mod stored_formats;
#[cfg(feature = "lab")]
mod stored_fronts;
#[cfg(feature = "lab")]
mod studies;
#[cfg(feature = "lab")]
mod subjects;
#[cfg(feature = "lab")]
mod tasks;
