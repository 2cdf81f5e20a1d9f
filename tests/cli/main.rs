//! Each feature, through the real binary.

#![cfg(feature = "lab")]

mod bad_specs;
#[cfg(unix)]
mod cases;
mod claims;
#[cfg(unix)]
mod commands;
mod fetching;
mod folders;
mod lab;
mod listings;
mod ordering;
mod projects;
mod replays;
mod reports;
#[cfg(unix)]
mod resuming;
mod reusing;
#[cfg(unix)]
mod runners;
mod runs;
mod scoring;
mod shards;
mod stored_formats;
mod studies;
mod subjects;
