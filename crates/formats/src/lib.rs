//! Users' files in, orders out. Each format has one file, and every input is opened read-only.
//!
//! A reader accounts for every row and column: it uses it, sets it aside with a note in the
//! [`Log`], or refuses the file.

mod costs;
mod coverage;
mod dates;
mod decimals;
mod diff;
mod error;
mod features;
mod firsts;
mod folders;
mod fronts;
mod history;
mod junit;
mod known_names;
mod known_tests;
mod log;
mod mutant_folder;
mod names;
mod numbers;
mod orders;
mod published;
mod severities;
mod sources;
mod spelling;
mod subject;
mod subject_files;
mod subject_folder;
mod table;
mod text;
mod texts;
mod times;
mod xml;

pub use costs::read_costs;
pub use coverage::{Coverage, Format, Options, read_coverage, read_faults, write_matrix};
pub use diff::{Side, parse_diff, read_change};
pub use error::{Problem, ReadError};
pub use firsts::Firsts;
pub use folders::{find_table, stem as file_stem};
pub use fronts::read_fronts;
pub use history::{read_build_changes, read_fault_changes, read_history};
pub use junit::{Report, TestResult, one_per_test, test_results};
pub use log::{Log, Note};
pub use mutant_folder::is_mutation_run;
pub use orders::{nextest_config, nextest_filter, pytest_plugin, read_order, write_costs};
pub use published::{PublishedValue, read_published};
pub use sources::{Checkout, match_change, normal as normal_path};
pub use spelling::respell;
pub use subject::{Digests, SubjectReading};
pub use subject_files::SubjectFiles;
pub use subject_folder::{find_coverage, find_faults, find_text};
pub use text::read_text;
pub use texts::Texts;
