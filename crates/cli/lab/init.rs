use std::path::{Path, PathBuf};

use clap::Args;
use include_dir::{Dir, include_dir};

use crate::failure::Result;
use crate::terminal::print_lines;

static BUNDLED: [(&str, Dir); 2] = [
    (
        "experiments",
        include_dir!("$CARGO_MANIFEST_DIR/experiments"),
    ),
    ("data", include_dir!("$CARGO_MANIFEST_DIR/data")),
];

/// The scripts that are for users.
const SCRIPTS: [(&str, &[u8]); 3] = [
    (
        "collect-gcov.sh",
        include_bytes!("../../../scripts/collect-gcov.sh"),
    ),
    (
        "run-in-order.sh",
        include_bytes!("../../../scripts/run-in-order.sh"),
    ),
    (
        "slurm-submit.sh",
        include_bytes!("../../../scripts/slurm-submit.sh"),
    ),
];

/// Write the bundled specs, data and scripts. No file is ever overwritten
#[derive(Args)]
#[command(after_help = "Example:
  forerun init lab && cd lab && forerun run experiments/quick.toml")]
pub struct InitArgs {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl InitArgs {
    pub fn execute(self) -> Result {
        let mut files =
            Vec::from(SCRIPTS.map(|(name, bytes)| (self.folder.join("scripts").join(name), bytes)));
        for (name, folder) in &BUNDLED {
            add_files(&self.folder.join(name), folder, &mut files);
        }
        let written = forerun_lab::init(&files)?;
        let spec = self.folder.join("experiments").join("quick.toml");
        Ok(print_lines([format!(
            "Wrote {written} files. Try: forerun run {}",
            spec.display()
        )])?)
    }
}

fn add_files(top: &Path, folder: &'static Dir, files: &mut Vec<(PathBuf, &'static [u8])>) {
    files.extend(
        folder
            .files()
            .map(|file| (top.join(file.path()), file.contents())),
    );
    for inner in folder.dirs() {
        add_files(top, inner, files);
    }
}
