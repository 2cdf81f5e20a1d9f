//! SelectQA: `X_coverage.txt` has a test a line, as element ids between commas. It leaves out the
//! tests that cover nothing, which are those that cost 0 in `X_costs.txt`.

use std::path::{Path, PathBuf};

use forerun_wording::{counted, quoted};

use super::collector::Collector;
use crate::costs::line;
use crate::error::{InFile, Result, invalid, mismatch};
use crate::folders::name;
use crate::numbers::is_digits;
use crate::table::Table;
use crate::text::Text;

/// The file with the costs, if `path` is named as SelectQA's coverage is.
pub fn costs_of(path: &Path) -> Option<PathBuf> {
    let file = name(path);
    let program = file.strip_suffix("_coverage.txt")?;
    Some(path.with_file_name(format!("{program}_costs.txt")))
}

pub fn read(text: Text, collector: &mut Collector) -> Result<()> {
    let path = text.path.clone();
    let Some(costs_path) = costs_of(&path).filter(|_| collector.test_count() == 0) else {
        let problem =
            invalid!("is not SelectQA's: name one X_coverage.txt, beside its X_costs.txt");
        return Err(problem.of(&path));
    };
    let costs_file = name(&costs_path);
    let table = Table::new(Text::open(&costs_path, collector.log)?, Table::SEPARATORS);
    let not_a_line = |_| invalid!("has one column: write all costs on one line").of(&costs_path);
    let (costs, set_aside) = line::read(table.map_err(not_a_line)?)?;
    collector.set_aside.extend(set_aside);
    let mut covering = Vec::new();
    for &cost in &costs {
        let test = collector.next_test().in_file(&path)?;
        covering.extend((cost > 0.0).then_some(test));
    }
    let mut lines = 0;
    text.for_each_line(|line| {
        if line.trim_ascii().is_empty() {
            return Ok(());
        }
        let mut row = Vec::new();
        for id in line.split(|&byte| byte == b',').map(<[u8]>::trim_ascii) {
            if !is_digits(id) {
                return Err(invalid!(
                    "{} is not an element id: write whole numbers between commas",
                    quoted(id)
                ));
            }
            row.push(collector.element(id)?);
        }
        lines += 1;
        match covering.get(lines - 1) {
            Some(&test) => collector.cover(test, &row),
            None => Ok(()),
        }
    })?;
    if lines != covering.len() {
        return Err(mismatch!(
            "has {}, but {costs_file} has {} above 0: give each test that costs something a line",
            counted(lines, "line"),
            counted(covering.len(), "cost")
        )
        .of(&path));
    }
    if lines < costs.len() {
        let tests = counted(costs.len() - lines, "test");
        let note = format!("leaves out {tests} of cost 0, taken to cover nothing");
        collector.log.note(&path, note);
    }
    collector.costs = Some(costs);
    Ok(())
}
