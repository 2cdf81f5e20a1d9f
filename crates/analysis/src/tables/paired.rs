//! The tests that take the suite as the unit.

use forerun_model::Rng;

use super::pooled::untested;
use super::table::{Field, Table};
use crate::scope::{Scope, pairs};
use crate::stats::{Bootstrap, Friedman, a12, critical_difference, holm, mean, wilcoxon};
use crate::words::{fixed, significant};

pub fn tables(comparisons: &[(Scope, &str)], seed: u64) -> [Table; 3] {
    let unit = format!(
        "A suite's criteria and repetitions are averaged first.{}",
        untested(comparisons)
    );
    let mut friedman = Table::new(
        "friedman",
        "Friedman's test",
        "group,suites,metric,n,statistic,df,p,critical_difference",
        &format!(
            "Mean ranks that are further apart than the critical difference differ, by Nemenyi's test. {unit}"
        ),
    );
    let mut paired = Table::new(
        "paired",
        "Paired comparisons",
        "group,suites,metric,a,b,n,p,p_holm,a12",
        &format!(
            "A less B in percentage points, with its 95% bootstrap interval; Wilcoxon's signed-rank test with Holm's \
            correction; and A12, the chance that a score of A exceeds one of B. {unit}"
        ),
    );
    let mut intervals = Table::new(
        "intervals",
        "Means with bootstrap intervals",
        "group,suites,metric,algorithm,minus,mean,low,high,mean_rank",
        "Scores in percent, with 95% percentile intervals from 2,000 resamples of the suites. Rank 1 is best.",
    );
    for (scope, metric) in comparisons {
        let Some(samples) = scope.paired(metric) else {
            continue;
        };
        let names: Vec<Field> = scope.algorithms().iter().map(Field::algorithm).collect();
        let (keys, n) = (
            [scope.cell().group.as_str(), &scope.cell().suites, metric],
            samples[0].len(),
        );

        let test = Friedman::of(&samples);
        let critical = Field::number(critical_difference(samples.len(), n), significant);
        let statistic = Field::number(test.statistic, significant);
        let row = [
            Field::count(n),
            statistic,
            Field::count(samples.len() - 1),
            Field::p(test.p),
            critical,
        ];
        friedman.add(
            scope,
            metric,
            &["Suites", "Chi-squared", "df", "p", "Critical difference"],
            &row,
        );

        let bootstrap = Bootstrap::of(
            &samples,
            &mut Rng::named(seed, &[&keys[..], &["bootstrap"]].concat()),
        );
        let estimate = |a: usize, minus: Option<usize>| {
            let [low, high] = bootstrap.interval(a, minus);
            let values =
                (0..n).map(|suite| samples[a][suite] - minus.map_or(0.0, |b| samples[b][suite]));
            [mean(values), Some(low), Some(high)].map(Field::points)
        };
        for (a, name) in names.iter().enumerate() {
            let numbers = [
                &estimate(a, None)[..],
                &[Field::number(test.mean_ranks[a], |rank| fixed(rank, 2))],
            ]
            .concat();
            intervals.record(
                &keys,
                &[&[name.clone(), Field::text("")], &numbers[..]].concat(),
            );
            let row = [std::slice::from_ref(name), &numbers].concat();
            intervals.show_in(
                scope,
                metric,
                &["Algorithm", "Mean", "Low", "High", "Mean rank"],
                &row,
            );
        }

        let ps: Vec<f64> = pairs(samples.len())
            .map(|(a, b)| wilcoxon(&samples[a], &samples[b]))
            .collect();
        for (((a, b), &p), corrected) in pairs(samples.len()).zip(&ps).zip(holm(&ps)) {
            let (pair, difference) = ([names[a].clone(), names[b].clone()], estimate(a, Some(b)));
            let outcome = [
                Field::p(corrected),
                Field::number(a12(&samples[a], &samples[b]), |a12| fixed(a12, 2)),
            ];
            intervals.record(
                &keys,
                &[&pair[..], &difference, &[Field::text("")]].concat(),
            );
            paired.record(
                &keys,
                &[&pair[..], &[Field::count(n), Field::p(p)], &outcome].concat(),
            );
            let headings = ["A", "B", "Difference", "Low", "High", "p (Holm)", "A12"];
            paired.show_in(
                scope,
                metric,
                &headings,
                &[&pair[..], &difference, &outcome].concat(),
            );
        }
    }
    [friedman, paired, intervals]
}
