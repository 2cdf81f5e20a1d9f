//! The curves that figures need, thinned so that they stay small.

use forerun_algorithms::Meter;
use forerun_model::{Matrix, Objective, Suite, Test, coverage_curve};
use forerun_store::design::Example;
use forerun_store::rows::{self, number, text};

type Points = Vec<(f64, f64)>;

/// `keys` are the subject, suites, criterion and name.
pub fn lines(kind: &str, keys: [&str; 4], points: Points) -> String {
    rows::csv(points.into_iter().map(|(x, y)| {
        [kind.to_owned()]
            .into_iter()
            .chain(keys.map(text))
            .chain([number(x), number(y)])
    }))
}

pub fn coverage(suite: &Suite, order: &[Test]) -> Points {
    const MOST_POINTS: usize = 200;
    let curve = coverage_curve(suite, order, Objective::Apxc);
    let mut thinned: Points = curve
        .iter()
        .copied()
        .step_by(curve.len().div_ceil(MOST_POINTS))
        .chain(curve.last().copied())
        .collect();
    thinned.dedup();
    thinned
}

/// The best score after 1, 2, 3, 5, 7, 10, 20, … evaluations, and at the end.
pub fn convergence(suite: &Suite, objective: Objective, meter: &Meter) -> Points {
    let improvements = meter.improvements();
    let marks = (0..18).flat_map(|power| [1, 2, 3, 5, 7].map(|digit| digit * 10u64.pow(power)));
    let marks = marks
        .take_while(|&mark| mark < meter.evaluations())
        .chain([meter.evaluations()]);
    let best =
        |mark: u64| objective.score(suite, improvements.iter().rfind(|found| found.0 <= mark)?.1);
    marks
        .filter_map(|mark| Some((mark as f64, best(mark)?)))
        .collect()
}

pub fn example(example: &Example) -> String {
    let rows = example
        .tests
        .values()
        .map(|row| row.iter().copied().map(u32::from));
    let suite = Suite::new(&Matrix::from_rows(1 << u16::BITS, rows), None);
    let curve = |names: &Vec<String>| {
        let order: Vec<Test> = names
            .iter()
            .filter_map(|name| example.tests.get_index_of(name))
            .collect();
        lines(
            rows::EXAMPLE_CURVE,
            [&example.name, "", "", &names.join(" ")],
            coverage_curve(&suite, &order, Objective::Apxc),
        )
    };
    example.orders.iter().map(curve).collect()
}
