//! A user's own suite: what is known of it, its order, a subset, the scores of orders, and a replay of its builds.

mod by_file;
mod error;
mod inputs;
mod prioritize;
mod reduce;
mod replay;
mod scores;
mod summary;
mod waits;

pub use error::Error;
pub use inputs::Inputs;
pub use prioritize::{Choice, Ordered, RISKIEST_FIRST, prioritize};
pub use reduce::{Reduced, reduce};
pub use replay::{Replay, Turn};
pub use scores::{ScoredOrder, Scorer, Scores, score};
pub use summary::{duration, summary};
pub use waits::{Waits, waits};
