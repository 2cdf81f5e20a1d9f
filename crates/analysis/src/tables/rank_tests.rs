//! The tests on each subject, and those across subjects.

use forerun_store::dimension::Dimension;

use super::field::Field;
use super::table::{Table, Topic, suites_label};
use crate::claimed_pairs::ClaimedPairs;
use crate::comparison::{Comparison, PairTest};
use crate::{numbers, stats};

const LETTERS: &str = "Algorithms that share a letter do not differ significantly, which does not make them equal. \
    The best mean has an a. A pair that a claim tests keeps that result, and the others have Holm's correction for all \
    pairs. There are no letters where some pair could not be tested, or where two claims disagree on one.";

fn correction(comparisons: &[Comparison]) -> String {
    let control = comparisons
        .iter()
        .find_map(|comparison| Some(comparison.algorithms[comparison.control()?].algorithm()));
    control.map_or("Holm's correction is for all pairs.".into(), |control| {
        format!(
            "Holm's correction is for the comparisons with {}.",
            control.label
        )
    })
}

/// The tests against the spec's control, or of all pairs. The letters always need all pairs.
fn family_and_letters(
    comparison: &Comparison,
    claimed: &ClaimedPairs,
) -> (Vec<PairTest>, Vec<String>) {
    let all_pairs = comparison.family(None);
    let groups = claimed.groups(comparison, &all_pairs).unwrap_or_default();
    (
        comparison
            .control()
            .map_or(all_pairs, |control| comparison.family(Some(control))),
        stats::letters(&groups, comparison.algorithms.len()),
    )
}

pub fn by_subject(comparisons: &[Comparison], claimed: &ClaimedPairs) -> Vec<Table> {
    let mut pairs = Table::new(
        "by-subject",
        "Comparisons on each subject",
        "subject,suites,metric,a,b,unit,n,p,p_holm,a12",
        &format!(
            "Wilcoxon's test pairs the suites, builds or changes. On a single suite the unit is a repetition: \
             two random algorithms get Mann and Whitney's test, a random and a deterministic one get a one-sample \
             test, and two deterministic ones get none. {} A12 is the chance that a score of A exceeds one of B.",
            correction(comparisons)
        ),
    );
    let mut lettered = Table::new(
        "letters",
        "Mean scores with letter groups",
        "subject,suites,metric,algorithm,mean,letters",
        &format!("Shares are in percent. {LETTERS}"),
    );
    let mut has_letters = false;
    for comparison in comparisons
        .iter()
        .filter(|comparison| comparison.algorithms.len() > 1)
    {
        let topic = Topic::new(&comparison.scope, Dimension::Subject, comparison.quantity);
        let (family, letters) = family_and_letters(comparison, claimed);
        let (unit, n) = (Field::text(comparison.unit()), Field::count(comparison.n()));
        for test in &family {
            let [a, b] = Field::pair(comparison, test.pair);
            let [p, corrected] = Field::p_values(test);
            let a12 = Field::two_decimals(comparison.a12(test.pair.0, test.pair.1));
            let headings = ["A", "B", "Unit", "n", "p", "p (Holm)", "A12"];
            pairs.add(&topic, &headings, &[a, b, unit, n, p, corrected, a12]);
        }
        has_letters |= letters.iter().any(|letters| !letters.is_empty());
        add_letters(&mut lettered, comparison, &topic, &letters);
    }
    if !has_letters {
        return vec![pairs];
    }
    vec![lettered, pairs]
}

fn add_letters(table: &mut Table, comparison: &Comparison, topic: &Topic, letters: &[String]) {
    let mut cells = Vec::new();
    for (one, algorithm) in comparison.algorithms.iter().enumerate() {
        let name = Field::algorithm(algorithm);
        let mean = Field::percent(comparison.mean(one)).of(comparison.quantity);
        table.record(&topic.keys, &[name, mean, Field::text(&letters[one])]);
        let text = format!("{} {}", mean.shown().text, letters[one]);
        cells.push(Field::text(text.trim_end()).shown());
    }
    table.show_across(
        comparison.scope.label(comparison.quantity),
        comparison,
        &cells,
    );
}

pub fn across_subjects(comparisons: &[Comparison], claimed: &ClaimedPairs) -> Vec<Table> {
    let mut ranking = Table::new(
        "ranking",
        "Ranking across subjects",
        "group,suites,metric,algorithm,n,mean,mean_rank,letters,friedman_p",
        &format!(
            "Each subject's mean counts once. Shares are in percent, and rank 1 is best. {LETTERS}"
        ),
    );
    let mut pairs = Table::new(
        "across-subjects",
        "Comparisons across subjects",
        "group,suites,metric,a,b,n,wins,ties,losses,p,p_holm,rank_biserial",
        &format!(
            "Wilcoxon's test pairs the subjects' means. A wins where its mean is the better one. The effect is the \
             rank-biserial correlation, which is 1 where A always wins. {}",
            correction(comparisons)
        ),
    );
    for comparison in comparisons
        .iter()
        .filter(|comparison| comparison.is_paired())
    {
        let (topic, n) = (Topic::of(comparison), comparison.n());
        let (family, letters) = family_and_letters(comparison, claimed);
        let friedman = comparison.friedman();
        let scope = &comparison.scope;
        let caption = format!(
            "{}, {}: {}, {n} subjects, Friedman's p = {}",
            scope.title(&[crate::series::POPULATION]),
            suites_label(scope),
            scope.label(comparison.quantity),
            numbers::exact_p(friedman.p)
        );
        for one in comparison.best_first() {
            let name = Field::algorithm(&comparison.algorithms[one]);
            let mean = Field::percent(comparison.mean(one)).of(comparison.quantity);
            let rank = Field::two_decimals(friedman.mean_ranks[one]);
            let letters = Field::text(&letters[one]);
            let (n, p) = (Field::count(n), Field::p(friedman.p));
            ranking.record(&topic.keys, &[name, n, mean, rank, letters, p]);
            ranking.show_fields(
                &caption,
                &["Algorithm", "Mean", "Mean rank", "Group"],
                &[name, mean, rank, letters],
            );
        }
        for test in &family {
            let Some(ranks) = test.ranks else {
                continue;
            };
            let (wins, losses) = (ranks.wins as usize, ranks.losses as usize);
            let mut row = Vec::from(Field::pair(comparison, test.pair));
            row.extend([n, wins, n - wins - losses, losses].map(Field::count));
            row.extend(Field::p_values(test));
            row.push(Field::two_decimals(ranks.effect));
            let headings = [
                "A", "B", "n", "Wins", "Ties", "Losses", "p", "p (Holm)", "Effect",
            ];
            pairs.add(&topic, &headings, &row);
        }
    }
    vec![ranking, pairs]
}
