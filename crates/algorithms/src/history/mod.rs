//! The algorithms that order by the results of earlier builds.

pub mod decay;
pub mod most_failed;
pub mod recently_failed;
mod scored;
