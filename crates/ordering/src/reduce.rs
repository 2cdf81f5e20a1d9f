//! The part of a suite that is worth keeping, by the same algorithms that the studies measure.

use forerun_algorithms::{Context, Invalid, Meter, Registry};
use forerun_model::{
    Budget, Covered, Matrix, Metric, Rng, Subject, Suite, Task, Test, check_subset,
};
use forerun_wording::counted;

use crate::error::Error;
use crate::prioritize::Choice;
use crate::summary::part_of;

/// A subset of a suite.
pub struct Reduced {
    /// Positions among the subject's tests, ascending.
    pub kept: Vec<Test>,
    /// A few lines on what was kept, the time saved, and whether any subset is better.
    pub summary: Vec<String>,
}

/// The tests to keep: within the budget, or else enough to cover all that the suite covers.
pub fn reduce(
    subject: &Subject,
    budget: Option<Budget>,
    choice: &Choice,
    registry: &Registry,
) -> Result<Reduced, Error> {
    let kind = choice.kind.as_deref().unwrap_or("minimum");
    let algorithm = choice.build(kind, Task::Subset, subject, registry)?;
    if algorithm.selects() {
        let message =
            format!("`{kind}` selects by a change, and reduces no suite: use it in a spec");
        return Err(Invalid::new("kind", message).into());
    }
    let no_coverage = Matrix::without_columns(subject.tests.len());
    let coverage = subject
        .coverage
        .first()
        .map_or(&no_coverage, |coverage| &coverage.matrix);
    let suite = Suite::new(coverage, subject.costs.as_deref());
    let names = Vec::from_iter(subject.tests.iter().map(String::as_str));
    let texts = subject.texts.as_ref();
    let texts = texts.map(|texts| Vec::from_iter(texts.iter().map(String::as_str)));
    let meter = Meter::new(None);
    let mut context = Context::new(Rng::named(choice.seed, &["reduce"]), &meter, &names);
    context.evidence.texts = texts.as_deref();

    let failed = |failure| Error::Algorithm(kind.into(), failure);
    let mut kept = algorithm.subset(&suite, budget, context).map_err(failed)?;
    check_subset(&suite, budget, &kept).map_err(|flaw| failed(flaw.into()))?;
    kept.sort_unstable();

    let (tests, covered) = (counted(suite.len(), "test"), coverage_of(&suite, &kept));
    let mut summary = vec![format!(
        "Kept {} of {tests} with {kind}. {covered}",
        kept.len()
    )];
    summary.extend(
        subject
            .costs
            .as_deref()
            .map(|costs| time_saved(costs, &kept)),
    );
    let is_too_dear = |budget: Budget| {
        let limit = budget.limit(&suite);
        (0..suite.len()).all(|test| suite.size(test) == 0 || budget.cost(&suite, test) > limit)
    };
    if suite.elements() > 0 && budget.is_some_and(is_too_dear) {
        summary.push("No test that covers anything fits the budget.".into());
    }
    let bounded = algorithm.bounded_metric(Task::Subset, budget.is_some());
    summary.push(match bounded.zip(meter.bound()) {
        Some((Metric::TimeSaved, bound)) if subject.costs.is_none() => {
            proof(Metric::Reduction, bound, &suite, &kept)
        }
        Some((metric, bound)) => proof(metric, bound, &suite, &kept),
        None => "This is not proven to be the best subset. `minimum` looks for that.".into(),
    });
    Ok(Reduced { kept, summary })
}

fn coverage_of(suite: &Suite, kept: &[Test]) -> String {
    let (all, missing) = (suite.elements(), Covered::by(suite, kept).missing());
    if all == 0 {
        return "No test covers anything.".into();
    }
    let elements = counted(all as usize, "element");
    format!("That covers {} of the suite's {elements}.", all - missing)
}

fn time_saved(costs: &[f64], kept: &[Test]) -> String {
    let all: f64 = costs.iter().sum();
    let spent = kept.iter().fold(0.0, |sum, &test| sum + costs[test]);
    let time = part_of(spent, all);
    let saved = 100.0 * (all - spent) / all.max(f64::MIN_POSITIVE);
    format!("It saves {saved:.1}% of the time, and takes {time}.")
}

/// What follows from `bound`, the least loss under `metric` that any subset can have.
fn proof(metric: Metric, bound: u64, suite: &Suite, kept: &[Test]) -> String {
    let loss = metric.loss(suite, kept).unwrap_or(bound);
    let gap = loss - bound;
    let (best, room) = match metric {
        Metric::Coverage => (
            "the most coverage within the budget",
            format!("cover up to {} more", counted(gap as usize, "element")),
        ),
        Metric::TimeSaved => (
            "the least time for that coverage",
            format!(
                "take up to {:.2}% less",
                (1e4 * gap as f64 / loss as f64).ceil() / 100.0
            ),
        ),
        _ => (
            "the least number of tests for that coverage",
            format!("have up to {gap} fewer"),
        ),
    };
    if gap == 0 {
        format!("This is proven to be {best}.")
    } else {
        format!(
            "This is not proven to be {best}: another subset may {room}. Raise `work` with --set to search longer."
        )
    }
}
