//! Splits a design into jobs, and gives each run its rank in the stored files and its shard.

use forerun_store::Shard;
use forerun_store::design::Design;

/// The rank of the record with the headers and all else that no run makes.
pub const PREAMBLE: u64 = 0;

/// One suite under one criterion, which all algorithms and repetitions share.
#[derive(Clone, Copy)]
pub struct Job {
    pub cell: usize,
    pub suite: usize,
    pub criterion: usize,
}

pub struct Plan<'a> {
    design: &'a Design,
    shard: Option<Shard>,
    /// For each cell, how many combinations of suite, repetition and criterion come before it.
    starts: Vec<u64>,
}

impl<'a> Plan<'a> {
    pub fn new(design: &'a Design, shard: Option<Shard>) -> Self {
        let sizes = design
            .cells
            .iter()
            .map(|cell| (cell.count * cell.repetitions * cell.criteria.len()) as u64);
        let starts = sizes
            .scan(0, |start, size| {
                Some(std::mem::replace(start, *start + size))
            })
            .collect();
        Self {
            design,
            shard,
            starts,
        }
    }

    pub fn jobs(&self) -> impl Iterator<Item = Job> {
        self.design
            .cells
            .iter()
            .enumerate()
            .flat_map(|(index, cell)| {
                (0..cell.count).flat_map(move |suite| {
                    (0..cell.criteria.len()).map(move |criterion| Job {
                        cell: index,
                        suite,
                        criterion,
                    })
                })
            })
    }

    /// The job's repetitions that are this shard's. They are dealt round like cards, a criterion
    /// at a time, so that each shard gets its share of the cheap and of the dear.
    pub fn repetitions(&self, job: Job) -> impl Iterator<Item = usize> {
        let cell = &self.design.cells[job.cell];
        let first = self.starts[job.cell]
            + ((job.criterion * cell.count + job.suite) * cell.repetitions) as u64;
        let shard = self.shard;
        (0..cell.repetitions).filter(move |&repetition| {
            shard.is_none_or(|shard| (first + repetition as u64) % shard.of == shard.number - 1)
        })
    }

    /// `slot` is an algorithm's index, or one more for the landscape.
    pub fn rank(&self, job: Job, repetition: usize, slot: usize) -> u64 {
        let cell = &self.design.cells[job.cell];
        let within =
            (job.suite * cell.repetitions + repetition) * cell.criteria.len() + job.criterion;
        PREAMBLE
            + 1
            + (self.starts[job.cell] + within as u64) * (self.design.algorithms.len() as u64 + 1)
            + slot as u64
    }
}
