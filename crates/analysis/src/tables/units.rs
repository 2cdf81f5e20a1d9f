//! The tests on each subject, and those across subjects.

use forerun_store::dimension::Dimension;

use super::field::{Field, Shown};
use super::table::{Heading, MOST_ACROSS, Table, suites_label};
use crate::claimed_pairs::ClaimedPairs;
use crate::comparison::{Comparison, Family};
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

/// The family that the spec asks for, and the letters, which need all pairs.
fn family_and_letters(comparison: &Comparison, claimed: &ClaimedPairs) -> (Family, Vec<String>) {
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
    for comparison in comparisons
        .iter()
        .filter(|comparison| comparison.algorithms.len() > 1)
    {
        let heading = Heading::new(&comparison.scope, Dimension::Subject, comparison.quantity);
        let (family, letters) = family_and_letters(comparison, claimed);
        for ((&(a, b), tested), &corrected) in family
            .pairs
            .iter()
            .zip(&family.tests)
            .zip(&family.corrected)
        {
            let row = [
                Field::algorithm(&comparison.algorithms[a]),
                Field::algorithm(&comparison.algorithms[b]),
                Field::text(comparison.unit()),
                Field::count(comparison.n()),
                Field::p(tested.map(|tested| tested.p)),
                Field::p(corrected.map(|result| result.p)),
                Field::two_decimals(comparison.a12(a, b)),
            ];
            pairs.add(
                &heading,
                &["A", "B", "Unit", "n", "p", "p (Holm)", "A12"],
                &row,
            );
        }
        add_letters(&mut lettered, comparison, &heading, &letters);
    }
    if lettered
        .parts
        .values()
        .flat_map(|part| part.rows.iter().flat_map(|row| &row[2..]))
        .all(|cell| !cell.text.contains(' '))
    {
        return vec![pairs];
    }
    vec![lettered, pairs]
}

fn add_letters(table: &mut Table, comparison: &Comparison, heading: &Heading, letters: &[String]) {
    let scope = &comparison.scope;
    for chunk in Vec::from_iter(0..letters.len()).chunks(MOST_ACROSS) {
        let mut headings = vec!["Subject", "Suites"];
        let mut row = vec![
            Field::text(&scope.cell().subject).shown(),
            Field::text(&suites_label(scope)).shown(),
        ];
        for &one in chunk {
            let mean = Field::percent(comparison.mean(one)).of(comparison.quantity);
            table.record(
                &heading.keys,
                &[
                    Field::algorithm(&comparison.algorithms[one]),
                    mean,
                    Field::text(&letters[one]),
                ],
            );
            headings.push(&comparison.algorithms[one].algorithm().label);
            row.push(Shown {
                text: format!("{} {}", mean.shown().text, letters[one])
                    .trim_end()
                    .into(),
                is_number: false,
            });
        }
        table.show(comparison.quantity.label(None), &headings, row);
    }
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
        let (heading, n) = (Heading::of(comparison), comparison.n());
        let (family, letters) = family_and_letters(comparison, claimed);
        let friedman = comparison.friedman();
        let scope = &comparison.scope;
        let caption = format!(
            "{}, {}: {}, {n} subjects, Friedman's p = {}",
            scope.title(&[crate::results::POPULATION]),
            suites_label(scope),
            scope.label(comparison.quantity),
            numbers::exact_p(friedman.p)
        );
        for one in comparison.best_first() {
            let name = Field::algorithm(&comparison.algorithms[one]);
            let (mean, rank) = (
                Field::percent(comparison.mean(one)).of(comparison.quantity),
                Field::two_decimals(friedman.mean_ranks[one]),
            );
            let letters = Field::text(&letters[one]);
            ranking.record(
                &heading.keys,
                &[
                    name,
                    Field::count(n),
                    mean,
                    rank,
                    letters,
                    Field::p(friedman.p),
                ],
            );
            ranking.show_fields(
                &caption,
                &["Algorithm", "Mean", "Mean rank", "Group"],
                &[name, mean, rank, letters],
            );
        }
        for ((&(a, b), tested), &corrected) in family
            .pairs
            .iter()
            .zip(&family.tests)
            .zip(&family.corrected)
        {
            let Some(ranks) = tested else {
                continue;
            };
            let (wins, losses) = (ranks.wins as usize, ranks.losses as usize);
            let mut row =
                Vec::from([a, b].map(|one| Field::algorithm(&comparison.algorithms[one])));
            row.extend([n, wins, n - wins - losses, losses].map(Field::count));
            row.extend([
                Field::p(ranks.p),
                Field::p(corrected.map(|result| result.p)),
                Field::two_decimals(ranks.effect),
            ]);
            pairs.add(
                &heading,
                &[
                    "A", "B", "n", "Wins", "Ties", "Losses", "p", "p (Holm)", "Effect",
                ],
                &row,
            );
        }
    }
    vec![ranking, pairs]
}
