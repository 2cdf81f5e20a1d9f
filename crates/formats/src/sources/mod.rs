//! One identity for each source file, however tools and machines spell its path.

mod changed_files;
mod checkout;
mod elements;
mod paths;

pub use changed_files::match_change;
pub use checkout::Checkout;
pub use elements::unify_files;
pub use paths::{is_absolute, normal, split_location};
