//! One file for each command.

pub mod completions;
pub mod generate;
pub mod init;
pub mod order;
pub mod report;
pub mod run;
pub mod score;
