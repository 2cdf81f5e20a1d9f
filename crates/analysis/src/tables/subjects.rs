//! How large the subjects and their suites are.

use forerun_store::design::CellKind;
use forerun_store::dimension::Dimension;
use forerun_store::files::FAULTS;
use forerun_store::record::SubjectSize;
use indexmap::IndexSet;

use super::field::{Field, Shown};
use super::table::Table;
use crate::numbers;
use crate::quantity::Quantity;
use crate::scope::Scope;

pub fn table(everything: &Scope) -> Table {
    let mut note = "Elements that the pool covers, of all that were measured, and the mean number of tests in a suite. \
        A build is scored if it is not skipped, and has a failure and two tests or more.".to_owned();
    for (name, written) in &everything.design().suites {
        if written["builds"] == "all" {
            note += &format!(" In the suites “{name}”, it needs neither.");
        }
    }
    let mut table = Table::new("subjects", "Subjects", "subject,quantity,of,value", &note);
    let size = |subject: &str, criterion: &str| everything.results.size(subject, criterion);
    let cells = everything
        .cells()
        .into_iter()
        .filter(|cell| size(&cell.subject, &cell.criteria[0]).is_some());
    let all_suites: IndexSet<&str> = cells.map(|cell| cell.suites.as_str()).collect();
    for scope in everything.split(&[Dimension::Subject]) {
        let (subject, criteria) = (scope.cell().subject.as_str(), &scope.cell().criteria);
        let Some(pool) = size(subject, &criteria[0]).map(|size| Field::count(size.tests)) else {
            continue;
        };
        table.record(&[subject, "tests", "pool"], &[pool]);
        let mut columns = vec![
            ("Subject".to_owned(), Field::text(subject).shown()),
            ("Pool".into(), pool.shown()),
        ];

        let sizes = criteria
            .iter()
            .map(|criterion| &**criterion)
            .chain([FAULTS])
            .filter_map(|criterion| size(subject, criterion));
        for SubjectSize {
            criterion,
            covered,
            elements,
            ..
        } in sizes.filter(|size| size.elements > 0)
        {
            table.record(&[subject, "covered", criterion], &[Field::count(*covered)]);
            table.record(
                &[subject, "elements", criterion],
                &[Field::count(*elements)],
            );
            columns.push((criterion.clone(), out_of(*covered, *elements)));
        }
        let own_suites = scope.split(&[Dimension::Suites]);
        for &suites in &all_suites {
            let own = own_suites.iter().find(|own| own.cell().suites == suites);
            let tests = own.and_then(|own| own.mean(Quantity::Tests));
            if tests.is_some() {
                table.record(
                    &[subject, "mean suite size", suites],
                    &[Field::number(tests, numbers::count)],
                );
            }
            columns.push((suites.into(), Field::number(tests, numbers::count).shown()));
            if let Some(CellKind::Builds { scored, all }) = own.map(|own| &own.cell().kind) {
                table.record(&[subject, "builds", suites], &[Field::count(*all)]);
                table.record(
                    &[subject, "scored builds", suites],
                    &[Field::count(scored.len())],
                );
                columns.push((format!("{suites}: scored"), out_of(scored.len(), *all)));
            }
        }
        let (headings, row): (Vec<String>, Vec<Shown>) = columns.into_iter().unzip();
        table.show(
            "",
            &headings.iter().map(String::as_str).collect::<Vec<_>>(),
            row,
        );
    }
    table
}

fn out_of(part: usize, whole: usize) -> Shown {
    Shown {
        text: format!(
            "{} / {}",
            numbers::count(part as f64),
            numbers::count(whole as f64)
        ),
        is_number: true,
    }
}
