//! Each feature, through the real binary.

mod bad_specs;
#[cfg(unix)]
mod cases;
mod claims;
#[cfg(unix)]
mod commands;
mod folders;
mod lab;
mod ordering;
mod reports;
#[cfg(unix)]
mod resuming;
mod runs;
mod scoring;
mod shards;
mod stored_formats;
mod studies;
