//! One order of a suite, by the same algorithms that the studies measure.

use forerun_algorithms::{
    Algorithm, Context, Evidence, Failure, Invalid, Lines, Meter, Need, Registry, all_needs,
    changed_first, checked,
};
use forerun_model::{Matrix, Rng, Subject, Suite, Task, Test};
use serde_json::{Map, Value};

use crate::by_file::by_file;
use crate::error::Error;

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
    /// Positions among the subject's tests.
    pub order: Vec<Test>,
    /// The leading tests or files, each with why it is there. Only `risk` gives reasons.
    pub reasons: Reasons,
}

impl Choice {
    /// The algorithm of this kind, if it solves the task and the subject has all that it needs.
    pub(crate) fn build(
        &self,
        kind: &str,
        task: Task,
        subject: &Subject,
        registry: &Registry,
    ) -> Result<Box<dyn Algorithm>, Error> {
        let algorithm = registry.build(kind, &self.settings.clone().into())?;
        if !algorithm.solves(task) {
            return Err(Invalid::new("kind", format!("`{kind}` gives no {}", task.name())).into());
        }
        match lacking(&*algorithm, subject) {
            Some(need) => Err(Error::Lacks(kind.into(), need)),
            None => Ok(algorithm),
        }
    }

    fn kind(&self, subject: &Subject) -> &str {
        let is_for_risk =
            subject.change.is_some() || subject.history.is_some() || self.explained > 0;
        self.kind.as_deref().unwrap_or(
            match (subject.coverage.first(), &subject.texts, &subject.costs) {
                _ if is_for_risk => RISKIEST_FIRST,
                (Some(_), _, Some(_)) => "ratio",
                (Some(_), _, None) => "additional",
                (None, Some(_), _) => "fast",
                (None, None, _) => RISKIEST_FIRST,
            },
        )
    }
}

/// Orders the subject's tests.
pub fn prioritize(
    subject: &Subject,
    choice: &Choice,
    registry: &Registry,
) -> Result<Ordered, Error> {
    if !choice.keeps_files {
        return order_tests(subject, choice, registry);
    }
    let (files, members) = by_file(subject);
    let ordered = order_tests(&files, choice, registry)?;
    let tests = ordered.order.iter().flat_map(|&file| &members[file]);
    let order = tests.copied().collect();
    Ok(Ordered { order, ..ordered })
}

fn order_tests(subject: &Subject, choice: &Choice, registry: &Registry) -> Result<Ordered, Error> {
    let kind = choice.kind(subject).to_owned();
    let algorithm = choice.build(&kind, Task::Order, subject, registry)?;
    let ordered = order(&*algorithm, &kind, subject, choice);
    let (order, reasons) = ordered.map_err(|failure| Error::Algorithm(kind.clone(), failure))?;
    Ok(Ordered {
        kind,
        order,
        reasons,
    })
}

fn lacking(algorithm: &dyn Algorithm, subject: &Subject) -> Option<Need> {
    all_needs(algorithm).find(|need| match need {
        Need::Coverage => subject.coverage.is_empty(),
        Need::Costs => subject.costs.is_none(),
        Need::Change => subject.change.is_none(),
        Need::History => subject.history.is_none(),
        Need::Text => subject.are_numbered && subject.texts.is_none(),
        Need::Faults | Need::Elements | Need::Features => true,
    })
}

type Reasons = Vec<(String, Vec<String>)>;

fn order(
    algorithm: &dyn Algorithm,
    kind: &str,
    subject: &Subject,
    choice: &Choice,
) -> Result<(Vec<Test>, Reasons), Failure> {
    // With a change, `failed-first` reads coverage from `evidence.lines` alone. So the suite gets
    // none, which saves the time of merging its equal columns.
    let skips_merging =
        kind == RISKIEST_FIRST && choice.settings.is_empty() && subject.change.is_some();
    let no_coverage = Matrix::without_columns(subject.tests.len());
    let suite = match (
        subject.coverage.first().filter(|_| !skips_merging),
        &subject.costs,
    ) {
        (Some(coverage), costs) => Suite::new(&coverage.matrix, costs.as_deref()),
        (None, Some(costs)) => Suite::with_rounded_costs(&no_coverage, costs),
        (None, None) => Suite::new(&no_coverage, None),
    };
    let names: Vec<&str> = subject.tests.iter().map(String::as_str).collect();
    let texts = subject.texts.as_ref();
    let texts = texts.map(|texts| Vec::from_iter(texts.iter().map(String::as_str)));
    let (ids, meter) = (subject.history_ids(), Meter::new(None));
    let mut context = Context::new(Rng::named(choice.seed, &["order"]), &meter, &names);
    context.evidence = Evidence {
        change: subject.change.as_ref(),
        lines: subject.lines().map(Lines::from),
        texts: texts.as_deref(),
        ids: ids.as_deref(),
        ..Evidence::default()
    };

    let Some(mut learner) = algorithm.learner() else {
        let order = if algorithm.needs().contains(&Need::Change) {
            checked(algorithm.order(&suite, context)?, suite.len())?
        } else {
            changed_first(algorithm, &suite, context)?
        };
        return Ok((order, Vec::new()));
    };
    for build in subject.history.iter().flat_map(|history| &history.builds) {
        learner.learn(&build.runs);
    }
    let mut order = checked(learner.order(&suite, context)?, suite.len())?;
    if kind == RISKIEST_FIRST {
        // A removed test's last failure would otherwise lead every order.
        let has_vanished = subject.vanished_failures();
        order.sort_by_key(|&test| has_vanished.get(test) == Some(&true));
    }
    order.sort_by_key(|&test| subject.is_dormant.get(test) == Some(&true));
    let reasons = order
        .iter()
        .take(choice.explained)
        .map(|&test| (subject.tests[test].clone(), learner.reasons(test)))
        .collect();
    Ok((order, reasons))
}
