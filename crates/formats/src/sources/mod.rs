//! One identity for each source file, however tools and machines spell its path.

mod checkout;
mod matching;
mod paths;
mod unify;

pub use checkout::Checkout;
pub use matching::match_change;
pub use paths::{is_absolute, normal, split_location};
pub use unify::unify_files;
