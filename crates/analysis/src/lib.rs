//! From stored rows to statistics, tables, figures and a report. Nothing here runs an algorithm.

mod claims;
mod figures;
mod page;
mod results;
mod scope;
pub mod stats;
mod stored;
mod tables;
mod words;

use std::path::Path;

use forerun_store::{Manifest, StoreError, rows};
use rayon::prelude::*;

pub use claims::Verdict;
pub use figures::{Image, plot_curves};
use results::Results;
pub use results::Subset;
pub use words::percent;

/// Everything that is made from one experiment's stored runs.
pub struct Report {
    pub verdicts: Vec<Verdict>,
    /// Each file's name in the results folder, and its bytes.
    pub files: Vec<(String, Vec<u8>)>,
}

impl Report {
    pub fn of(folder: &Path, manifest: &Manifest, subset: &Subset) -> Result<Self, StoreError> {
        let results = Results::load(folder, &manifest.spec, subset)?;
        let verdicts = claims::judge_all(&results, None);
        let (tables, figures) = rayon::join(
            || tables::all(&results, &verdicts),
            || figures::all(&results),
        );
        let images = figures.par_iter().flat_map(|figure| {
            Image::ALL.par_iter().map(|image| {
                (
                    format!("figures/{}.{}", figure.name, image.extension()),
                    image.convert(&figure.svg),
                )
            })
        });
        let mut files: Vec<(String, Vec<u8>)> = images.collect();
        files.extend(tables.iter().flat_map(tables::files));
        files.push((
            rows::REPORT.into(),
            page::html(manifest, subset, &verdicts, &figures, &tables).into(),
        ));
        Ok(Self { verdicts, files })
    }
}
