//! The dimensions by which runs are told apart. Files, specs and reports all take them from here.

/// One way in which runs differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension<'a> {
    /// The program or history.
    Subject,
    /// The subjects that are analysed together.
    Group,
    /// A `[suites.*]` table, with its swept values.
    Suites,
    /// The same without the swept values.
    SuitesFamily,
    /// The kind of coverage.
    Criterion,
    /// An `[[algorithm]]` table, with its swept values.
    Algorithm,
    /// The same without the swept values.
    AlgorithmFamily,
    /// A swept setting, or a factor of a generator.
    Factor(&'a str),
}

/// The columns with which each row of `runs.csv`, `timings.csv` and `orders.jsonl` starts.
pub const KEY_COLUMNS: [&str; 8] = [
    Dimension::Subject.name(),
    Dimension::Group.name(),
    Dimension::Suites.name(),
    SUITE,
    REPETITION,
    Dimension::Criterion.name(),
    Dimension::Algorithm.name(),
    TESTS,
];
/// The column of a suite's number, from 1.
pub const SUITE: &str = "suite";
/// The column of a repetition's number, from 1.
pub const REPETITION: &str = "repetition";
/// The factor and column of a budget that is swept, or that subsets must keep.
pub const BUDGET: &str = "budget";
/// The column of a suite's size.
pub const TESTS: &str = "tests";

impl<'a> Dimension<'a> {
    /// Those that a spec can name, besides the factors.
    pub const NAMED: [Self; 5] = [
        Self::Subject,
        Self::Group,
        Self::Suites,
        Self::Criterion,
        Self::Algorithm,
    ];

    /// The dimension that a spec means by this name.
    pub fn named(name: &'a str) -> Self {
        Self::NAMED
            .into_iter()
            .find(|dimension| dimension.name() == name)
            .unwrap_or(Self::Factor(name))
    }

    /// Its name in specs and files.
    pub const fn name(self) -> &'a str {
        match self {
            Self::Subject => "subject",
            Self::Group => "group",
            Self::Suites => "suites",
            Self::SuitesFamily => "suites family",
            Self::Criterion => "criterion",
            Self::Algorithm => "algorithm",
            Self::AlgorithmFamily => "algorithm family",
            Self::Factor(name) => name,
        }
    }

    /// The dimensions in which a filter looks for a value. A sweep's name stands for all its members.
    pub fn with_family(self) -> Vec<Self> {
        match self {
            Self::Suites => vec![self, Self::SuitesFamily],
            Self::Algorithm => vec![self, Self::AlgorithmFamily],
            _ => vec![self],
        }
    }
}
