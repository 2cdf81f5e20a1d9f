//! Gives each row of a design its rank in the stored files, and its shard.

use std::fmt;

use forerun_model::Task;
use serde::{Deserialize, Serialize};

use crate::design::{Cell, Design, SeriesKey};

/// How many runs of a search on each cell and criterion leave a convergence curve.
const TRACED_RUNS: usize = 10;

/// One of several parts of an experiment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub number: u64,
    /// How many parts there are.
    pub of: u64,
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "shard {}/{}", self.number, self.of)
    }
}

/// One row, by its indices in the design.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowId {
    /// The subject and suites.
    pub cell: usize,
    /// The suite in the cell.
    pub suite: usize,
    /// The repetition.
    pub repetition: usize,
    /// The criterion in the cell.
    pub criterion: usize,
    /// An algorithm's index. The slot after the last algorithm holds the climbs of the landscape.
    pub slot: usize,
}

/// The rows of a design, or of one of its shards.
pub struct Plan<'a> {
    /// The design.
    pub design: &'a Design,
    shard: Option<Shard>,
    /// For each cell, what comes before it. A last item has the totals.
    starts: Vec<Start>,
}

#[derive(Clone, Copy, Default)]
struct Start {
    /// Combinations of suite, repetition and criterion.
    runs: usize,
    criteria: usize,
    /// The pieces of work that shards share out.
    pieces: usize,
}

impl<'a> Plan<'a> {
    /// The design must be within the limit on runs.
    pub fn new(design: &'a Design, shard: Option<Shard>) -> Self {
        let mut starts = vec![Start::default()];
        for cell in &design.cells {
            let last = starts[starts.len() - 1];
            starts.push(Start {
                runs: last.runs + cell.count * cell.repetitions * cell.criteria.len(),
                criteria: last.criteria + cell.criteria.len(),
                pieces: last.pieces
                    + cell.separable_suites() * cell.repetitions * cell.criteria.len(),
            });
        }
        Self {
            design,
            shard,
            starts,
        }
    }

    fn slots(&self) -> usize {
        self.design.algorithms.len() + 1
    }

    /// One more than the greatest rank.
    pub fn ranks(&self) -> usize {
        self.starts[self.design.cells.len()].runs * self.slots()
    }

    /// The row's position among all that the design could have.
    pub fn rank(&self, row: RowId) -> usize {
        let cell = &self.design.cells[row.cell];
        let within =
            (row.suite * cell.repetitions + row.repetition) * cell.criteria.len() + row.criterion;
        (self.starts[row.cell].runs + within) * self.slots() + row.slot
    }

    /// The position of the row's series among those of [`Self::series`].
    pub fn series_of(&self, row: RowId) -> usize {
        (self.starts[row.cell].criteria + row.criterion) * self.slots() + row.slot
    }

    /// The first row that each cell, criterion and slot could have.
    pub fn series(&self) -> Vec<RowId> {
        let mut series = Vec::new();
        for (cell, Cell { criteria, .. }) in self.design.cells.iter().enumerate() {
            for criterion in 0..criteria.len() {
                series.extend((0..self.slots()).map(|slot| RowId {
                    cell,
                    suite: 0,
                    repetition: 0,
                    criterion,
                    slot,
                }));
            }
        }
        series
    }

    /// The series of a run.
    pub fn key(&self, row: RowId) -> SeriesKey<'a> {
        let cell = &self.design.cells[row.cell];
        SeriesKey {
            cell,
            criterion: &cell.criteria[row.criterion],
            algorithm: &self.design.algorithms[row.slot],
        }
    }

    /// Whether the row holds the climbs of the landscape, and no algorithm's run.
    pub fn is_landscape(&self, row: RowId) -> bool {
        row.slot == self.design.algorithms.len()
    }

    /// Whether the plan has this row. The shards take the pieces of work in turn, so that each
    /// gets as many cheap and expensive ones as any other. A whole replay is one piece.
    pub fn has(&self, row: RowId) -> bool {
        let cell = &self.design.cells[row.cell];
        let has_climbs = self.design.landscape.is_some() && !cell.is_replay();
        if row.suite >= cell.count || row.repetition >= cell.repetitions {
            return false;
        }
        if self.is_landscape(row) && !(has_climbs && self.is_first_run(row)) {
            return false;
        }
        let suites = cell.separable_suites();
        let piece = self.starts[row.cell].pieces
            + (row.criterion * suites + row.suite % suites) * cell.repetitions
            + row.repetition;
        self.shard
            .is_none_or(|shard| piece as u64 % shard.of == shard.number - 1)
    }

    /// The plan's row of a series, by its suite's number and its repetition.
    pub fn locate(&self, series: RowId, number: usize, repetition: usize) -> Option<RowId> {
        let suite = self.design.cells[series.cell].suite_index(number)?;
        Some(RowId {
            suite,
            repetition,
            ..series
        })
        .filter(|&row| self.has(row))
    }

    /// Every row of the plan, by rank.
    pub fn rows(&self) -> impl Iterator<Item = RowId> {
        let rows_of = move |cell: usize| {
            let own = &self.design.cells[cell];
            let per_run = own.criteria.len() * self.slots();
            (0..own.count * own.repetitions * per_run).map(move |within| RowId {
                cell,
                suite: within / per_run / own.repetitions,
                repetition: within / per_run % own.repetitions,
                criterion: within % per_run / self.slots(),
                slot: within % self.slots(),
            })
        };
        let all = (0..self.design.cells.len()).flat_map(rows_of);
        all.filter(|&row| self.has(row))
    }

    /// Whether the row is the one of its series that leaves a coverage curve.
    pub fn is_first_run(&self, row: RowId) -> bool {
        row.suite == 0 && row.repetition == 0
    }

    /// Whether the row leaves a convergence curve, if its algorithm is a search.
    pub fn is_traced(&self, row: RowId) -> bool {
        let run = row.suite * self.design.cells[row.cell].repetitions + row.repetition;
        self.design.task == Task::Order && run < TRACED_RUNS
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Three suites and a replay of two builds, each twice, under two criteria.
    fn design() -> Design {
        let cell = |count, kind| {
            json!({
                "subject": "s", "group": "s", "suites": "x", "family": "x", "count": count,
                "repetitions": 2, "criteria": ["a", "b"], "factors": {}, "kind": kind,
            })
        };
        let algorithm = json!({
            "name": "r", "family": "r", "label": "r", "kind": "random", "settings": {},
            "groups": {}, "factors": {}, "is_deterministic": false, "is_oracle": false,
        });
        let builds = json!({ "builds": { "scored": [4, 9], "all": 9 } });
        let design = json!({
            "title": "", "description": "", "examples": [], "claims": [], "variants": [],
            "figures": [], "published": [], "seed": 1, "metrics": ["apxc"], "timing": false,
            "subjects": [], "suites": {}, "notes": [], "algorithms": [algorithm],
            "cells": [cell(3, json!("suites")), cell(2, builds)],
        });
        serde_json::from_value(design).unwrap()
    }

    #[test]
    fn rows_come_by_rank_and_are_found_by_their_numbers() {
        let design = design();
        let plan = Plan::new(&design, None);
        assert_eq!(plan.rows().count(), 20);
        assert!(
            plan.rows()
                .map(|row| plan.rank(row))
                .is_sorted_by(|a, b| a < b)
        );
        for row in plan.rows() {
            let series = plan.series()[plan.series_of(row)];
            let number = design.cells[row.cell].suite_number(row.suite);
            assert_eq!(plan.locate(series, number, row.repetition), Some(row));
        }
    }

    #[test]
    fn each_row_is_in_one_shard_and_no_replay_is_split() {
        let design = design();
        let shards = [1, 2, 3].map(|number| Plan::new(&design, Some(Shard { number, of: 3 })));
        let holders = |row| shards.each_ref().map(|shard| shard.has(row));
        for row in Plan::new(&design, None).rows() {
            assert_eq!(holders(row).into_iter().filter(|&has| has).count(), 1);
            if design.cells[row.cell].is_replay() {
                assert_eq!(holders(row), holders(RowId { suite: 0, ..row }));
            }
        }
    }
}
