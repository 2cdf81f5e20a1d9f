//! What the runs say of a claim.

use crate::comparison::Test;
use crate::words;

/// What the runs say of a claim.
pub struct Verdict {
    /// The claim's text.
    pub claim: String,
    /// `None` where these runs cannot tell.
    pub holds: Option<bool>,
    /// How it was judged, and in how many cases it is true.
    pub summary: String,
    /// The verdict of paired tests, where the claim asks for LSD.
    pub paired: Option<Box<Verdict>>,
    /// The findings of all cases. Those that decided the verdict come first.
    pub(crate) evidence: Vec<Finding>,
}

impl Verdict {
    /// The verdict in a few words.
    pub fn word(&self) -> &'static str {
        words::verdict(self.holds)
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
    pub test: Option<Test>,
    /// The size of the samples.
    pub n: Option<usize>,
    pub p: Option<f64>,
    pub holds: Option<bool>,
    /// Why it could not be tested.
    pub obstacle: Option<&'static str>,
    /// How far it is from failing. The closest finding of a case is the one that is shown.
    pub room: f64,
}

impl Finding {
    pub fn untested(obstacle: &'static str) -> Self {
        Self {
            obstacle: Some(obstacle),
            ..Self::default()
        }
    }

    /// Its outcome in a few words.
    pub fn outcome(&self) -> String {
        match (self.holds, self.obstacle) {
            (None, Some(obstacle)) => format!("Not tested: {obstacle}"),
            (holds, _) => words::verdict(holds).into(),
        }
    }

    pub fn sentence(&self) -> String {
        let p = self.p.map(|p| format!("p = {}", words::exact_p(p)));
        let parts = [
            &self.case,
            &self.about,
            &self.values,
            p.as_deref().unwrap_or_default(),
            self.obstacle.unwrap_or_default(),
        ];
        parts
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<&str>>()
            .join("; ")
    }
}
