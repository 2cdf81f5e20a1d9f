//! What a spec asks of its rows: claims to test, figures to draw and values to compare with.

mod claim;
mod example;
mod figure;
mod filter;
mod published;
mod unit;
mod width;

use serde::{Deserialize, Serialize};

pub use claim::{Claim, ClaimKind, Factor, Margin, Sides, Variant};
pub use example::Example;
pub use figure::{Figure, FigureKind, Scale};
pub use filter::{Filter, Values, spelled};
pub use published::{Published, Statistic};
pub use unit::Unit;
pub use width::{PaperTable, TABLES, Width};

/// All that a report needs besides the rows and the algorithms' labels.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Questions {
    /// The report's heading.
    pub title: String,
    /// Its first paragraph.
    pub description: String,
    /// The algorithm against which tables compare all others, if not against each other.
    pub control: Option<String>,
    /// Small suites whose curves are drawn.
    pub examples: Vec<Example>,
    /// What is tested.
    pub claims: Vec<Claim>,
    /// The claims again, with other algorithms.
    pub variants: Vec<Variant>,
    /// What is drawn. Without any, there is a default set.
    pub figures: Vec<Figure>,
    /// The tables that are meant for a paper.
    #[serde(default)]
    pub tables: Vec<PaperTable>,
    /// The room of each figure and table that names none. Without it, their content decides.
    pub width: Option<Width>,
    /// The values that papers give.
    pub published: Vec<Published>,
}
