//! The tests that pair the suites of a whole group.

use std::collections::HashMap;

use forerun_model::Rng;

use super::field::Field;
use super::pooled::untested;
use super::table::{Table, Topic};
use crate::comparison::Comparison;
use crate::numbers::significant;
use crate::stats::{Bootstrap, Estimate, critical_difference};

/// With more algorithms, only differences from the control get an interval: the pairs are too many.
const MOST_FOR_ALL_INTERVALS: usize = 30;

pub fn tables(comparisons: &[Comparison]) -> Vec<Table> {
    let unit = format!(
        "A suite's criteria and repetitions are averaged first.{}",
        untested(comparisons)
    );
    let mut friedman = Table::new(
        "friedman",
        "Friedman's test",
        "group,suites,metric,n,statistic,df,p,critical_difference",
        &format!(
            "Mean ranks that are further apart than the critical difference differ by Nemenyi's test, which depends \
             on all the algorithms. Verdicts, letters and rank diagrams do not use it. {unit}"
        ),
    );
    let mut paired = Table::new(
        "paired",
        "Paired comparisons within each group",
        "group,suites,metric,a,b,n,p,p_holm,a12",
        &format!(
            "The difference is A less B, for shares in percentage points, with its 95% bootstrap interval. The test is \
             Wilcoxon's, with Holm's correction. A12 is the chance that a score of A exceeds one of B. {unit}"
        ),
    );
    let mut intervals = Table::new(
        "intervals",
        "Means with bootstrap intervals",
        "group,suites,metric,algorithm,minus,mean,low,high,mean_rank",
        "Shares are in percent, with 95% percentile intervals from 2,000 resamples of the suites. Rank 1 is best.",
    );
    let mut critical_differences = HashMap::new();
    for comparison in comparisons
        .iter()
        .filter(|comparison| comparison.is_paired())
    {
        let topic = Topic::of(comparison);
        let (count, n) = (comparison.algorithms.len(), comparison.n());
        let test = comparison.friedman();
        let critical = *critical_differences
            .entry((count, n))
            .or_insert_with(|| critical_difference(count, n));
        let row = [
            Field::count(n),
            Field::number(test.statistic, significant),
            Field::count(count - 1),
            Field::p(test.p),
            Field::number(critical, significant),
        ];
        friedman.add(
            &topic,
            &["Suites", "Chi-squared", "df", "p", "Critical difference"],
            &row,
        );

        let mut rng = Rng::named(
            comparison.scope.design().seed,
            &[&topic.keys[..], &["bootstrap"]].concat(),
        );
        let bootstrap = Bootstrap::of(&comparison.samples, &mut rng);
        for (one, algorithm) in comparison.algorithms.iter().enumerate() {
            let [low, high] = bootstrap
                .interval(one, None)
                .map(|end| Field::points(end).of(comparison.quantity));
            let (name, mean, rank) = (
                Field::algorithm(algorithm),
                Field::points(comparison.mean(one)).of(comparison.quantity),
                Field::two_decimals(test.mean_ranks[one]),
            );
            intervals.record(&topic.keys, &[name, Field::BLANK, mean, low, high, rank]);
            intervals.show_in(
                &topic,
                &["Algorithm", "Mean", "Low", "High", "Mean rank"],
                &[name, mean, low, high, rank],
            );
        }
        add_pairs(comparison, &topic, &bootstrap, &mut paired, &mut intervals);
    }
    vec![friedman, paired, intervals]
}

fn add_pairs(
    comparison: &Comparison,
    topic: &Topic,
    bootstrap: &Bootstrap,
    paired: &mut Table,
    intervals: &mut Table,
) {
    let (control, n) = (comparison.control(), Field::count(comparison.n()));
    for test in comparison.family(None) {
        let ((a, b), [name_a, name_b]) = (test.pair, Field::pair(comparison, test.pair));
        let estimate = Estimate::paired(&comparison.samples[a], &comparison.samples[b]);
        let difference = Field::points(estimate.map(|it| it.value)).of(comparison.quantity);
        let has_interval = comparison.algorithms.len() <= MOST_FOR_ALL_INTERVALS
            || control == Some(a)
            || control == Some(b);
        let interval = has_interval.then(|| bootstrap.interval(a, Some(b)));
        let [low, high] = [0, 1].map(|end| {
            Field::points(interval.map(|interval| interval[end])).of(comparison.quantity)
        });
        if has_interval {
            intervals.record(
                &topic.keys,
                &[name_a, name_b, difference, low, high, Field::BLANK],
            );
        }
        let [p, corrected] = Field::p_values(&test);
        let a12 = Field::two_decimals(comparison.a12(a, b));
        paired.record(&topic.keys, &[name_a, name_b, n, p, corrected, a12]);
        let headings = ["A", "B", "Difference", "Low", "High", "p (Holm)", "A12"];
        paired.show_in(
            topic,
            &headings,
            &[name_a, name_b, difference, low, high, corrected, a12],
        );
    }
}
