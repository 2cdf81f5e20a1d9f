//! Everything that is made from one experiment's stored runs.

use forerun_store::{StoreError, Stored, files};
use rayon::prelude::*;

use crate::claimed_pairs::ClaimedPairs;
use crate::claims::{self, ClaimVerdict};
use crate::figures::{self, Drawing, Image};
use crate::results::Results;
use crate::scope::Scope;
use crate::{page, tables};

/// Everything that is made from one experiment's stored runs.
pub struct StudyReport {
    /// One for each claim.
    pub verdicts: Vec<ClaimVerdict>,
    /// What the reader should know, such as characters that the figures cannot show.
    pub warnings: Vec<String>,
    /// Each file's name in the results folder, and its bytes in several parts.
    pub files: Vec<(String, Vec<Vec<u8>>)>,
}

impl StudyReport {
    /// The verdicts alone.
    pub fn verdicts(stored: &Stored) -> Result<Vec<ClaimVerdict>, StoreError> {
        Ok(claims::judge_all(&Scope::of(&Results::load(stored)?), None))
    }

    /// Answers the manifest's questions from the runs of a whole study that it keeps.
    pub fn of(stored: &Stored) -> Result<Self, StoreError> {
        let manifest = &stored.manifest;
        let results = Results::load(stored)?;
        let everything = Scope::of(&results);
        let verdicts = claims::judge_all(&everything, None);
        // Letters use paired tests, so an unpaired claim counts by its paired verdict.
        let paired = verdicts
            .iter()
            .map(|verdict| verdict.paired.as_deref().unwrap_or(verdict));
        let claimed = ClaimedPairs::of(paired.flat_map(|verdict| &verdict.claimed));
        let (tables, (drawings, of_figures)) = rayon::join(
            || tables::all(&everything, &verdicts, &claimed),
            || figures::all(&everything, &claimed),
        );
        let mut warnings = manifest.provenance.warnings.clone();
        warnings.extend(of_figures);
        warnings.extend(tables::split_for_a_paper(&tables, manifest));
        let html = page::html(manifest, &verdicts, &warnings, &drawings, &tables);

        let (mut files, table_files): (Vec<_>, Vec<_>) = rayon::join(
            || drawings.par_iter().flat_map_iter(images).collect(),
            || {
                let files = |table| tables::files(table, manifest);
                tables.into_par_iter().flat_map_iter(files).collect()
            },
        );
        files.extend(table_files);
        files.push((files::REPORT.into(), vec![html.into()]));
        Ok(Self {
            verdicts,
            warnings,
            files,
        })
    }
}

fn images(drawing: &Drawing) -> [(String, Vec<Vec<u8>>); 3] {
    Image::convert_to_all(&drawing.svg).map(|(image, bytes)| {
        let name = format!("figures/{}.{}", drawing.name, image.extension());
        (name, vec![bytes])
    })
}
