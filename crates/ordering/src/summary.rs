//! What an order gains, in tests and time.

use forerun_model::{Matrix, Subject, Test};
use forerun_wording::counted;

use crate::prioritize::{Choice, Ordered};

/// The most files whose uncovered changes are listed.
const MOST_FILES: usize = 20;

/// Seconds, as people say them.
pub fn duration(seconds: f64) -> String {
    match seconds {
        ..0.0995 => format!("{seconds:.3} s"),
        ..9.995 => format!("{seconds:.2} s"),
        ..99.95 => format!("{seconds:.1} s"),
        _ => format!("{seconds:.0} s"),
    }
}

/// A few lines that compare an order with the tests' own.
pub fn summary(subject: &Subject, ordered: &Ordered, choice: &Choice) -> Vec<String> {
    let mut lines = vec![format!(
        "Ordered {} with {}.",
        counted(subject.tests.len(), "test"),
        ordered.kind
    )];
    let original: Vec<Test> = (0..subject.tests.len()).collect();
    let compared = |coverage: &Matrix| {
        let [new, old] = [&ordered.order, &original]
            .map(|order| reach(coverage, subject.costs.as_deref(), order));
        format!("after {new}, against {old} in the original order")
    };
    match (
        subject.change.as_ref().zip(subject.lines()),
        subject.coverage.first().map(|coverage| &coverage.matrix),
    ) {
        (Some((change, measured)), _) => {
            let changed = change.covered_by(&measured.matrix, &measured.sources);
            let affected = changed.rows().filter(|row| !row.is_empty()).count();
            lines.push(format!(
                "Changed lines are covered by {}.",
                counted(affected, "test")
            ));
            lines.extend(
                (affected > 0)
                    .then(|| format!("Each of those lines has run {}.", compared(&changed))),
            );
            let uncovered = change.uncovered(&measured.matrix, &measured.sources);
            for (file, numbers) in uncovered.iter().take(MOST_FILES) {
                lines.push(format!(
                    "Changed, and covered by no test: {file}:{}",
                    stretches(numbers)
                ));
            }
            if uncovered.len() > MOST_FILES {
                lines.push(format!(
                    "So are lines of {} more.",
                    counted(uncovered.len() - MOST_FILES, "file")
                ));
            }
        }
        (None, Some(coverage)) if coverage.points() == 0 => {
            lines.push("No test covers anything.".into())
        }
        (None, Some(coverage)) => lines.push(format!("Full coverage {}.", compared(coverage))),
        (None, None) => {}
    }
    if choice.explained > 0 && ordered.reasons.is_empty() {
        lines.push(format!(
            "Only risk can explain its order, and this is that of {}.",
            ordered.kind
        ));
    }
    for ((test, reasons), position) in ordered.reasons.iter().zip(1..) {
        let reasons = if reasons.is_empty() {
            "has no sign of risk".into()
        } else {
            reasons.join("; ")
        };
        lines.push(format!("{position:>2}. {test} {reasons}"));
    }
    lines
}

/// How much of an order it takes to cover all that its tests cover.
fn reach(coverage: &Matrix, costs: Option<&[f64]>, order: &[Test]) -> String {
    let mut is_covered = vec![false; coverage.width()];
    let mut tests = 0;
    for (position, &test) in order.iter().enumerate() {
        let mut adds_nothing = true;
        for &element in coverage.row(test) {
            adds_nothing &= std::mem::replace(&mut is_covered[element as usize], true);
        }
        if !adds_nothing {
            tests = position + 1;
        }
    }
    let Some(costs) = costs else {
        return counted(tests, "test");
    };
    let [spent, all]: [f64; 2] =
        [&order[..tests], order].map(|part| part.iter().map(|&test| costs[test]).sum());

    let share = 100.0 * spent / all.max(f64::MIN_POSITIVE);
    let (tests, time) = (counted(tests, "test"), part_of(spent, all));
    format!("{tests} and {share:.1}% of the time ({time})")
}

/// As in "1.250 of 4.000": the whole has four significant digits, and the part as many decimals.
pub(crate) fn part_of(part: f64, whole: f64) -> String {
    let decimals = (3.0 - whole.log10().floor()).clamp(0.0, 9.0) as usize;
    format!("{part:.decimals$} of {whole:.decimals$}")
}

fn stretches(lines: &[u64]) -> String {
    let stretch = |run: &[u64]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    lines
        .chunk_by(|a, b| a + 1 == *b)
        .map(stretch)
        .collect::<Vec<_>>()
        .join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_adds_a_digit_to_a_duration() {
        let expected = ["0.099 s", "0.10 s", "10.0 s", "100 s"];
        assert_eq!([0.0994, 0.0996, 9.996, 99.96].map(duration), expected);
    }

    #[test]
    fn adjacent_lines_are_one_stretch() {
        assert_eq!(stretches(&[1, 2, 3, 7, 9, 10]), "1-3, 7, 9-10");
    }
}
