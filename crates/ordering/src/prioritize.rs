//! One order of a suite, by the same algorithms that the studies measure.

use forerun_algorithms::{
    Algorithm, Context, Evidence, Failure, Meter, Need, Registry, changed_first, checked,
};
use forerun_model::{Matrix, Objective, Rng, Suite, Test};
use serde_json::{Map, Value};

use crate::error::Error;
use crate::known::Known;

/// The kind that orders by changes and histories unless another is named.
pub const RISKIEST_FIRST: &str = "failed-first";

/// How to order a suite.
#[derive(Clone, Debug)]
pub struct Choice {
    /// The algorithm's kind, if not the one that fits the evidence.
    pub kind: Option<String>,
    /// Its settings.
    pub settings: Map<String, Value>,
    /// The source of its randomness.
    pub seed: u64,
    /// Whether whole files are ordered, each with its tests as they were.
    pub keeps_files: bool,
    /// For how many of the leading tests to give reasons.
    pub explained: usize,
}

impl Default for Choice {
    fn default() -> Self {
        Self {
            kind: None,
            settings: Map::new(),
            seed: 1,
            keeps_files: false,
            explained: 0,
        }
    }
}

/// An order of a suite.
pub struct Ordered {
    /// The algorithm's kind.
    pub kind: String,
    /// Positions among the known tests.
    pub order: Vec<Test>,
    /// The leading tests or files, each with why it is there. Only `risk` gives reasons.
    pub reasons: Vec<(String, Vec<String>)>,
}

impl Choice {
    fn kind(&self, known: &Known) -> &str {
        let is_for_risk = known.change.is_some() || known.history.is_some() || self.explained > 0;
        self.kind
            .as_deref()
            .unwrap_or(match (&known.coverage, &known.texts, &known.costs) {
                _ if is_for_risk => RISKIEST_FIRST,
                (Some(_), _, Some(_)) => "ratio",
                (Some(_), _, None) => "additional",
                (None, Some(_), _) => "fast",
                (None, None, _) => RISKIEST_FIRST,
            })
    }
}

/// Orders the known tests.
pub fn prioritize(known: &Known, choice: &Choice, registry: &Registry) -> Result<Ordered, Error> {
    if choice.keeps_files {
        let (files, members) = known.by_file();
        let ordered = prioritize(
            &files,
            &Choice {
                keeps_files: false,
                ..choice.clone()
            },
            registry,
        )?;
        let order = ordered
            .order
            .iter()
            .flat_map(|&file| &members[file])
            .copied()
            .collect();
        return Ok(Ordered { order, ..ordered });
    }
    let kind = choice.kind(known).to_owned();
    let algorithm = registry.build(&kind, &choice.settings.clone().into())?;
    if let Some(need) = lacking(&*algorithm, known) {
        return Err(Error::Lacks(kind, need));
    }
    match order(&*algorithm, known, choice) {
        Ok((order, reasons)) => Ok(Ordered {
            kind,
            order,
            reasons,
        }),
        Err(failure) => Err(Error::Algorithm(kind, failure)),
    }
}

fn lacking(algorithm: &dyn Algorithm, known: &Known) -> Option<Need> {
    let of_objective = (algorithm.objective() == Objective::Ce).then_some(Need::Costs);
    algorithm
        .needs()
        .into_iter()
        .chain(of_objective)
        .find(|need| match need {
            Need::Coverage => known.coverage.is_none(),
            Need::Costs => known.costs.is_none(),
            Need::Change => known.change.is_none(),
            Need::History => known.history.is_none(),
            Need::Text => known.are_numbered && known.texts.is_none(),
            Need::Faults => true,
        })
}

type Reasons = Vec<(String, Vec<String>)>;

fn order(
    algorithm: &dyn Algorithm,
    known: &Known,
    choice: &Choice,
) -> Result<(Vec<Test>, Reasons), Failure> {
    let no_coverage = || Matrix::from_rows(0, known.tests.iter().map(|_| []));
    let suite = match (&known.coverage, &known.costs) {
        (Some(coverage), costs) => Suite::new(coverage, costs.as_deref()),
        (None, Some(costs)) => Suite::with_rounded_costs(&no_coverage(), costs),
        (None, None) => Suite::new(&no_coverage(), None),
    };
    let names: Vec<&str> = known.tests.iter().map(String::as_str).collect();
    let texts: Option<Vec<&str>> = known
        .texts
        .as_ref()
        .map(|texts| texts.iter().map(String::as_str).collect());
    let (ids, meter) = (known.ids(), Meter::new(None));
    let mut context = Context::new(Rng::named(choice.seed, &["order"]), &meter, &names);
    context.evidence = Evidence {
        change: known.change.as_ref(),
        lines: known.covered_lines(),
        texts: texts.as_deref(),
        ids: ids.as_deref(),
    };

    let Some(mut learner) = algorithm.learner() else {
        let order = if algorithm.needs().contains(&Need::Change) {
            checked(algorithm.order(&suite, context)?, suite.len())?
        } else {
            changed_first(algorithm, &suite, context)?
        };
        return Ok((order, Vec::new()));
    };
    for build in known.history.iter().flat_map(|history| &history.builds) {
        learner.learn(&build.runs);
    }
    let mut order = checked(learner.order(&suite, context)?, suite.len())?;
    order.sort_by_key(|&test| known.is_dormant.get(test) == Some(&true));
    let reasons = order
        .iter()
        .take(choice.explained)
        .map(|&test| (known.tests[test].clone(), learner.reasons(test)))
        .collect();
    Ok((order, reasons))
}
