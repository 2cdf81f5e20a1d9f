//! One case of a claim: its algorithms, under the names that the claim knows, and their tests.

use std::cell::OnceCell;
use std::collections::HashMap;

use forerun_store::dimension::Dimension;
use forerun_store::questions::{Claim, Variant};

use super::verdict::Finding;
use crate::comparison::{Comparison, Family, Observation, Test};
use crate::quantity::Quantity;
use crate::scope::Scope;
use crate::stats::{ALPHA, Anova, mean, settled};
use crate::words;

pub type Pair = (usize, usize);

/// The name under which claims know an algorithm.
pub fn role<'a>(variant: Option<&'a Variant>, name: &'a str) -> &'a str {
    let mut replacements = variant.into_iter().flat_map(|variant| &variant.replace);
    replacements
        .find(|(_, stand_in)| *stand_in == name)
        .map_or(name, |(original, _)| original)
}

pub struct Contest<'a> {
    pub comparison: Comparison<'a>,
    claim: &'a Claim,
    variant: Option<&'a Variant>,
    means: Vec<Option<f64>>,
    /// Where the claim asks for LSD, and there are suites enough.
    anova: Option<Anova>,
    against_control: OnceCell<Indexed>,
    all_pairs: OnceCell<Indexed>,
}

struct Indexed {
    family: Family,
    positions: HashMap<Pair, usize>,
    /// How many of its pairs have a test.
    size: usize,
}

/// What a test makes of one pair.
pub struct Significance {
    test: Test,
    p: f64,
    /// Whether any sample of this size could reach the level.
    has_power: bool,
    /// Positive where the test finds the first algorithm the better one.
    effect: f64,
}

impl<'a> Contest<'a> {
    pub fn new(
        scope: Scope<'a>,
        quantity: Quantity,
        claim: &'a Claim,
        variant: Option<&'a Variant>,
    ) -> Self {
        let comparison = Comparison::new(scope, quantity, claim.unit);
        let mean_of = |one: usize| {
            if claim.paired {
                comparison.mean(one)
            } else {
                mean(comparison.algorithms[one].observations(quantity))
            }
        };
        let means = (0..comparison.algorithms.len()).map(mean_of).collect();
        let anova = (!claim.paired).then(|| comparison.anova()).flatten();
        Self {
            comparison,
            claim,
            variant,
            means,
            anova,
            against_control: OnceCell::new(),
            all_pairs: OnceCell::new(),
        }
    }

    /// A contest for each value of `dimension`.
    pub fn across(&self, dimension: Dimension) -> Vec<Self> {
        let parts = self.comparison.scope.split(&[dimension]).into_iter();
        parts
            .map(|part| Self::new(part, self.comparison.quantity, self.claim, self.variant))
            .collect()
    }

    pub fn len(&self) -> usize {
        self.means.len()
    }

    pub fn name(&self, algorithm: usize) -> &'a str {
        role(
            self.variant,
            &self.comparison.algorithms[algorithm].algorithm().name,
        )
    }

    pub fn is_oracle(&self, algorithm: usize) -> bool {
        self.comparison.algorithms[algorithm].algorithm().is_oracle
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        (0..self.len()).find(|&algorithm| self.name(algorithm) == name)
    }

    /// How much better the first one's mean is.
    pub fn lead(&self, (a, b): Pair) -> Option<f64> {
        Some(settled(self.means[a]? - self.means[b]?) * self.comparison.quantity.direction())
    }

    fn significance(&self, (a, b): Pair) -> Option<Significance> {
        if let Some(anova) = &self.anova {
            return Some(Significance {
                test: Test::Lsd,
                p: anova.lsd(a, b).p,
                has_power: true,
                effect: self.lead((a, b))?,
            });
        }
        let control = self
            .comparison
            .control()
            .filter(|control| [a, b].contains(control));
        let known = if control.is_some() {
            &self.against_control
        } else {
            &self.all_pairs
        };
        let Indexed {
            family,
            positions,
            size,
        } = known.get_or_init(|| {
            let family = self.comparison.family(control);
            let positions = family.pairs.iter().copied().zip(0..).collect();
            Indexed {
                size: family.tests.iter().flatten().count(),
                family,
                positions,
            }
        });
        let (position, sign) = positions
            .get(&(a, b))
            .map(|&position| (position, 1.0))
            .or_else(|| Some((*positions.get(&(b, a))?, -1.0)))?;
        let (tested, p) = family.tests[position].zip(family.corrected[position])?;
        let has_power = p < ALPHA || tested.ranks.least_p * (*size as f64) < ALPHA;
        Some(Significance {
            test: tested.test,
            p,
            has_power,
            effect: sign * tested.ranks.effect,
        })
    }

    /// A finding with the pair's means, which `holds` judges from the first one's lead.
    pub fn by_means(&self, pair @ (a, b): Pair, room: impl Fn(f64) -> f64) -> Finding {
        let room = self.lead(pair).map(room);
        let [mean_a, mean_b] = [a, b].map(|one| {
            self.means[one].map_or(words::NONE.into(), |mean| {
                self.comparison.quantity.amount(mean)
            })
        });
        Finding {
            about: self.about(pair),
            values: format!("{mean_a} against {mean_b}"),
            n: Some(self.comparison.n()),
            holds: room.map(|room| room >= 0.0),
            obstacle: room.is_none().then_some("no scores"),
            room: room.unwrap_or_default(),
            ..Finding::default()
        }
    }

    pub fn about(&self, (a, b): Pair) -> String {
        let [a, b] = [a, b].map(|one| &self.comparison.algorithms[one].algorithm().label);
        format!("{a} against {b}")
    }

    /// A finding that holds if the first is significantly better, by the means and by the ranks.
    pub fn wins(&self, pair: Pair) -> Finding {
        self.by_test(
            pair,
            |lead| lead,
            |found, lead| found.p < ALPHA && found.effect > 0.0 && lead > 0.0,
        )
    }

    /// A finding that holds if the two differ significantly, or if they do not.
    pub fn differs(&self, pair: Pair, is_expected: bool) -> Finding {
        let room = |lead: f64| if is_expected { lead.abs() } else { -lead.abs() };
        self.by_test(pair, room, |found, _| (found.p < ALPHA) == is_expected)
    }

    fn by_test(
        &self,
        pair: Pair,
        room: impl Fn(f64) -> f64,
        holds: impl Fn(&Significance, f64) -> bool,
    ) -> Finding {
        let mut finding = self.by_means(pair, room);
        let Some(lead) = self.lead(pair) else {
            return finding;
        };
        let found = self.significance(pair);
        (finding.test, finding.p) = found.as_ref().map(|found| (found.test, found.p)).unzip();
        let is_opposed = |found: &Significance| found.p < ALPHA && found.effect * lead < 0.0;
        if found.as_ref().is_some_and(is_opposed) {
            finding.values += ", but the ranks favour the other one";
        }
        finding.holds = found
            .filter(|found| found.has_power)
            .map(|found| holds(&found, lead));
        finding.obstacle = finding
            .holds
            .is_none()
            .then_some(match self.comparison.observation {
                Observation::Repetition if finding.test.is_none() && self.comparison.n() > 1 => {
                    "one suite, and both are deterministic"
                }
                Observation::Repetition => "one suite, and too few repetitions",
                Observation::Suite => "too few suites",
                Observation::Subject => "too few subjects",
            });
        finding
    }
}
