//! Tables with a build in each row and a test in each column, as Ling et al. have.

use super::builder::HistoryBuilder;
use super::verdicts::verdict;
use crate::error::{Result, invalid};
use crate::table::Table;

/// Returns what was set aside. A blank cell is a test that did not run.
pub fn read(table: Table, builder: &mut HistoryBuilder) -> Result<Vec<String>> {
    let header = table.top().clone();
    if !table
        .body()
        .iter()
        .any(|row| (1..row.width()).any(|column| verdict(row.cell(column)).is_ok()))
    {
        let problem = invalid!(
            "is in no known form of history: head its columns `build,test,verdict,duration`"
        );
        return Err(problem.at(table.path(), header.line()));
    }
    let width = header.cells.len();
    let name = |column: usize| match header.cell(column) {
        b"" => format!("column {}", column + 1).into_bytes(),
        heading => heading.to_vec(),
    };
    let names: Vec<Vec<u8>> = (0..width).map(name).collect();
    table.for_each_row(true, |row| {
        row.check_width(header.width(), width)?;
        let build = builder.build(row.cell(0))?;
        for column in (1..width).filter(|&column| !row.cell(column).is_empty()) {
            builder.add(build, &names[column], verdict(row.cell(column))?, None)?;
        }
        Ok(())
    })
}
