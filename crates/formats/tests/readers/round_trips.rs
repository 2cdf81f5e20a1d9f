//! A matrix in any form, with any trimmings, comes back as it was or is refused.

use std::collections::BTreeSet;

use forerun_model::Rng;

use crate::{faults_of, read};

type Table = Vec<Vec<String>>;

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.below(choices.len())]
}

fn transposed<T: Clone>(rows: &[Vec<T>]) -> Vec<Vec<T>> {
    (0..rows[0].len())
        .map(|column| rows.iter().map(|row| row[column].clone()).collect())
        .collect()
}

fn with_sums(rows: &[Vec<u32>]) -> Vec<Vec<u32>> {
    rows.iter()
        .map(|row| [&row[..], &[row.iter().sum()]].concat())
        .collect()
}

fn wide(cells: &[Vec<u32>], rng: &mut Rng) -> Table {
    let mut tests = Vec::from_iter((1..=cells.len()).map(|test| format!("t{test}")));
    let mut elements = Vec::from_iter((1..=cells[0].len()).map(|element| format!("e{element}")));
    let mut cells = cells.to_vec();
    let total = pick(rng, &["Total", "All", "Summe", "合計"]);
    if rng.chance(0.4) {
        cells = with_sums(&cells);
        elements.push(total.into());
    }
    if rng.chance(0.4) {
        cells = transposed(&with_sums(&transposed(&cells)));
        tests.push(total.into());
    }
    let zero = pick(rng, &["0", "0", "", "0.0"]);
    let mut table = vec![
        [
            vec![pick(rng, &["test", "", "Test Name"]).to_owned()],
            elements,
        ]
        .concat(),
    ];
    for (test, row) in tests.into_iter().zip(cells) {
        let counts = row.iter().map(|&count| {
            if count == 0 {
                zero.into()
            } else {
                count.to_string()
            }
        });
        table.push(std::iter::once(test).chain(counts).collect());
    }
    if rng.chance(0.25) {
        table[0][0] = pick(rng, &["", "element"]).into();
        return transposed(&table);
    }
    table
}

fn long(cells: &[Vec<u32>], rng: &mut Rng) -> Table {
    let (heading, words) = pick(
        rng,
        &[
            ("", ["", ""]),
            ("count", ["0", "3"]),
            ("status", ["SURVIVED", "KILLED"]),
        ],
    );
    let mut table = vec![
        ["test", pick(rng, &["element", "mutant"]), heading]
            .map(String::from)
            .to_vec(),
    ];
    for (row, test) in cells.iter().zip(1..) {
        for (&count, element) in row
            .iter()
            .zip(1..)
            .filter(|(count, _)| **count > 0 || !heading.is_empty())
        {
            table.push(vec![
                format!("t{test}"),
                format!("e{element}"),
                words[count as usize].into(),
            ]);
        }
    }
    table
}

fn saved(mut table: Table, rng: &mut Rng) -> String {
    if rng.chance(0.4) {
        let (heading, values) = pick(
            rng,
            &[
                ("time", &["0.31", "1.5", "12.25"][..]),
                ("Dauer", &["0.31", "1.5", "12.25"]),
                ("duration_ms", &["310", "15", "0"]),
                ("passed", &["TRUE", "FALSE"]),
                ("Notes", &["slow one", "", "see log"]),
            ],
        );
        let column = pick(rng, &[1, table[0].len()]);
        for (at, row) in table.iter_mut().enumerate() {
            row.insert(
                column,
                if at == 0 { heading } else { pick(rng, values) }.into(),
            );
        }
    }
    let separator = pick(rng, &[",", ";", "\t"]);
    let rows = table.iter().map(|row| row.join(separator) + "\n");
    pick(rng, &["", "", "Coverage of the shop\n\n"]).to_owned() + &rows.collect::<String>()
}

fn written(cells: &[Vec<u32>], rng: &mut Rng) -> String {
    let lines = |rows: &[Vec<u32>], glue: &str, end: &str| -> String {
        rows.iter()
            .map(|row| Vec::from_iter(row.iter().map(u32::to_string)).join(glue) + end)
            .collect()
    };
    let ids = |row: &Vec<u32>| {
        Vec::from_iter((1..=row.len() as u32).filter(|&id| row[id as usize - 1] > 0))
    };
    let section = |(row, test): (&Vec<u32>, usize)| {
        let counts = row
            .iter()
            .zip(1..)
            .map(|(count, line)| format!("DA:{line},{count}\n"));
        format!(
            "TN:t{test}\nSF:a.c\n{}end_of_record\n",
            counts.collect::<String>()
        )
    };
    match rng.below(14) {
        0 => lines(cells, "", "\n"),
        1 => lines(&Vec::from_iter(cells.iter().map(ids)), " ", "\n"),
        2 => lines(
            &transposed(&with_sums(&transposed(&with_sums(&transposed(cells))))),
            " ",
            "\n",
        ),
        3 => lines(cells, " ", " +\n"),
        4 => lines(cells, ",", "\n"),
        5 => cells.iter().zip(1..).map(section).collect(),
        6..9 => saved(long(cells, rng), rng),
        _ => saved(wide(cells, rng), rng),
    }
}

/// The numbers of each test and element that meet.
fn points(coverage: &forerun_formats::Coverage) -> BTreeSet<(Option<usize>, Option<usize>)> {
    let number = |name: &str, stems: &[&str]| {
        stems
            .iter()
            .find_map(|stem| name.strip_prefix(stem)?.parse::<usize>().ok())
    };
    let mut points = BTreeSet::new();
    for (test, row) in coverage.tests.iter().zip(coverage.matrix.rows()) {
        assert!(number(test, &["t", ""]).is_some(), "{test} is no test");
        for &column in row {
            let name = coverage.element(column as usize);
            let element = number(&name, &["e", "a.c:", ""])
                .or(number(&name, &["#"]).map(|from_zero| from_zero + 1));
            points.insert((number(test, &["t", ""]), element));
        }
    }
    points
}

#[test]
fn a_matrix_comes_back_or_is_refused_and_never_becomes_another() {
    const CASES: usize = 3000;
    let (mut rng, mut readings) = (Rng::named(1, &[]), 0);
    for _ in 0..CASES {
        let (tests, elements) = (3 + rng.below(6), 3 + rng.below(9));
        let mut cells = vec![vec![0; elements]; tests];
        cells
            .iter_mut()
            .flatten()
            .for_each(|cell| *cell = u32::from(rng.chance(0.4)));
        // Sums of single points are points too, and nothing could tell them from data.
        (cells[0][0], cells[0][1], cells[1][0]) = (1, 1, 1);
        let all = (0..tests).flat_map(|test| (0..elements).map(move |element| (test, element)));
        let expected = BTreeSet::from_iter(
            all.filter(|&(t, e)| cells[t][e] > 0)
                .map(|(t, e)| (Some(t + 1), Some(e + 1))),
        );
        let text = written(&cells, &mut rng);
        let coverage: String = (1..=tests).map(|test| format!("t{test},1,0\n")).collect();
        for found in [
            read(&text),
            faults_of(&format!("test,a,b\n{coverage}"), &text, None),
        ]
        .into_iter()
        .flatten()
        {
            assert_eq!(points(&found), expected, "\n{text}");
            readings += 1;
        }
    }
    assert!(readings > 2 * CASES * 7 / 10, "only {readings} readings");
}
