//! The commands of the laboratory, one a file.

pub mod events;
pub mod fetch;
pub mod generate;
pub mod init;
pub mod report;
pub mod run;
