//! The commands for a user's own tests, one a file.

pub mod order;
pub mod record;
pub mod reduce;
pub mod replay;
pub mod score;
pub mod test;
