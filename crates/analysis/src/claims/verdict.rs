//! What the runs say of a claim.

use std::cmp::Ordering;

use forerun_wording::joined;

use super::outcome::Outcome;
use crate::claimed_pairs::ClaimedPair;
use crate::numbers;
use crate::significance::StatisticalTest;
use crate::stats::{Estimate, settled};

/// What the runs say of a claim.
pub struct ClaimVerdict {
    /// The claim's text.
    pub claim: String,
    /// Whether it holds.
    pub outcome: Outcome,
    /// How it was judged, and in how many cases it is true.
    pub summary: String,
    /// The verdict of paired tests, where the claim asks for the 2007 paper's reading.
    pub paired: Option<Box<ClaimVerdict>>,
    /// The findings of all cases. Those that decided the verdict come first.
    pub(crate) evidence: Vec<Finding>,
    /// Which pairs its tests found to differ. Letters and rank diagrams must agree with that.
    pub(crate) claimed: Vec<ClaimedPair>,
}

impl ClaimVerdict {
    /// The difference in its first finding, with its case and its interval.
    pub fn difference(&self) -> Option<String> {
        let finding = self.evidence.first()?;
        let difference = finding.difference?.text();
        let parts = [&finding.case, &finding.about, &difference, finding.caveat];
        Some(joined(&parts, "; "))
    }
}

/// One comparison within one case.
#[derive(Default)]
pub struct Finding {
    /// The subject and suites, where the claim has several cases.
    pub case: String,
    /// What is compared.
    pub about: String,
    /// The values that were found.
    pub values: String,
    pub difference: Option<Difference>,
    /// Why the interval may seem to contradict the outcome. It is mostly empty.
    pub caveat: &'static str,
    pub test: Option<StatisticalTest>,
    /// The size of the samples.
    pub n: Option<usize>,
    pub p: Option<f64>,
    pub outcome: Outcome,
    /// Why it could not be tested.
    pub why_untested: Option<&'static str>,
    /// How far it is from failing. The closest finding of a case is the one that is shown.
    pub room: f64,
    pub claimed: Vec<ClaimedPair>,
}

/// The first value of a finding less the second.
#[derive(Clone, Copy)]
pub struct Difference {
    pub estimate: Estimate,
    /// The chance that its interval holds the true difference.
    pub level: f64,
    /// What it is multiplied by for people, and the unit that it then has.
    pub unit: (f64, &'static str),
}

impl Difference {
    pub fn interval(self) -> Option<[f64; 2]> {
        self.estimate.interval(self.level)
    }

    fn text(self) -> String {
        let (factor, unit) = self.unit;
        let number = |value: f64| numbers::significant(factor * settled(value));
        let unit = if unit == "%" { "points" } else { unit };
        let amount = format!("difference {} {unit}", number(self.estimate.value));
        let interval = self.interval().map_or("no interval".into(), |[low, high]| {
            let percent = 100.0 * self.level;
            format!("{percent:.0}% interval {} to {}", number(low), number(high))
        });
        format!("{}, {interval}", amount.trim_end())
    }
}

impl Finding {
    pub fn untested(why_untested: &'static str) -> Self {
        Self {
            why_untested: Some(why_untested),
            ..Self::default()
        }
    }

    /// A failure comes first and what holds comes last. Among equals, the least room comes first.
    pub fn by_weight(&self, other: &Self) -> Ordering {
        let by_room = self.room.total_cmp(&other.room);
        self.outcome.cmp(&other.outcome).then(by_room)
    }

    /// Its outcome in a few words.
    pub fn word(&self) -> String {
        match self.why_untested {
            Some(why_untested) => format!("{}: {why_untested}", self.outcome.word()),
            None => self.outcome.word().into(),
        }
    }

    /// Its values, their difference and its interval.
    pub fn found(&self) -> String {
        let difference = self.difference.map(Difference::text).unwrap_or_default();
        joined(&[&self.values, &difference, self.caveat], "; ")
    }

    pub fn sentence(&self) -> String {
        let p = self.p.map(|p| format!("p = {}", numbers::exact_p(p)));
        let (p, why_untested) = (p.unwrap_or_default(), self.why_untested.unwrap_or_default());
        let parts = [&self.case, &self.about, &self.found(), &p, why_untested];
        joined(&parts, "; ")
    }
}
