//! A user's own suite: what is known of it, its order, the scores of orders, and a replay of its builds.

mod error;
mod inputs;
mod known;
mod prioritize;
mod replay;
mod scoring;
mod summary;

pub use error::Error;
pub use inputs::Inputs;
pub use known::{Known, Lines};
pub use prioritize::{Choice, Ordered, RISKIEST_FIRST, prioritize};
pub use replay::{Replayed, replay};
pub use scoring::{Scored, Scores, score};
pub use summary::{duration, summary};
