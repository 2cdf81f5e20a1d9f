//! The `forerun` program. Call [`main_with`] to run it with algorithms of your own.

mod arguments;
mod commands;
mod failure;
mod inputs;
#[cfg(feature = "lab")]
mod lab;
mod progress;
mod terminal;

pub use arguments::main_with;

pub use forerun_algorithms as algorithms;
#[cfg(feature = "lab")]
pub use forerun_lab as laboratory;
pub use forerun_model as model;

/// What the Python package shares with the command.
#[doc(hidden)]
pub mod embedded {
    pub use crate::arguments::{Program, main_as};
    #[cfg(feature = "lab")]
    pub use crate::{failure::excerpt, lab::events::showing};
}
