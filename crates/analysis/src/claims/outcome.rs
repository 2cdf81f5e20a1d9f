//! The four outcomes, and how those of a claim's cases add up.

/// What the runs say of a claim, a case or a finding, from the worst for the claim to the best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// The runs show that it is false.
    Fails,
    /// The runs show neither that it is true nor that it is false.
    Inconclusive,
    /// No sample of this size could be significant.
    #[default]
    Untested,
    /// The runs show that it is true.
    Holds,
}

impl Outcome {
    /// For a rule that leaves no doubt.
    pub(crate) fn of(holds: bool) -> Self {
        if holds { Self::Holds } else { Self::Fails }
    }

    /// The outcome of the opposite statement.
    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Holds => Self::Fails,
            Self::Fails => Self::Holds,
            undecided => undecided,
        }
    }

    /// A claim needs every case to hold, or else more than `share` of them. It stays undecided if
    /// its undecided cases could still tip it either way.
    pub(crate) fn of_cases(cases: &[Self], share: Option<f64>) -> Self {
        let is_enough = |held: usize| {
            share.map_or(held == cases.len(), |share| {
                held as f64 > share * cases.len() as f64
            })
        };
        if cases.is_empty() {
            Self::Untested
        } else if is_enough(Self::Holds.count_in(cases)) {
            Self::Holds
        } else if !is_enough(cases.len() - Self::Fails.count_in(cases)) {
            Self::Fails
        } else if cases.contains(&Self::Inconclusive) {
            Self::Inconclusive
        } else {
            Self::Untested
        }
    }

    pub(crate) fn count_in(self, cases: &[Self]) -> usize {
        cases.iter().filter(|&&case| case == self).count()
    }

    /// What programs call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Holds => "true",
            Self::Fails => "false",
            Self::Inconclusive => "inconclusive",
            Self::Untested => "untested",
        }
    }

    /// What people call it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Holds => "Holds",
            Self::Fails => "Does not hold",
            Self::Inconclusive => "Inconclusive",
            Self::Untested => "Not tested",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Outcome::{self, *};

    #[test]
    fn undecided_cases_decide_nothing() {
        for (cases, share, expected) in [
            (&[][..], None, Untested),
            (&[Holds, Holds], None, Holds),
            (&[Holds, Untested], None, Untested),
            (&[Holds, Untested, Inconclusive], None, Inconclusive),
            (&[Holds, Inconclusive, Fails], None, Fails),
            (&[Holds, Holds, Fails], Some(0.5), Holds),
            (&[Holds, Inconclusive, Fails], Some(0.5), Inconclusive),
            (&[Inconclusive, Fails], Some(0.5), Fails),
        ] {
            assert_eq!(Outcome::of_cases(cases, share), expected, "{cases:?}");
        }
    }
}
