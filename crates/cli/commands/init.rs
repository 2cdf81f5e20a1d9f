use std::fs;
use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use include_dir::{Dir, DirEntry, include_dir};

use crate::failure::{Failure, Result};
use crate::terminal::print;

static BUNDLED: [(&str, Dir); 2] = [
    (
        "experiments",
        include_dir!("$CARGO_MANIFEST_DIR/experiments"),
    ),
    ("data", include_dir!("$CARGO_MANIFEST_DIR/data")),
];

/// Write the bundled specs and data. No file is ever overwritten
#[derive(Args)]
#[command(after_help = "Example:
  forerun init lab && cd lab && forerun run experiments/quick.toml")]
pub struct Init {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Init {
    pub fn execute(self) -> Result {
        let mut missing = Vec::new();
        let mut entries: Vec<_> = BUNDLED
            .iter()
            .flat_map(|(name, top)| top.entries().iter().map(move |entry| (name, entry)))
            .collect();
        while let Some((top, entry)) = entries.pop() {
            entries.extend(entry.children().iter().map(|child| (top, child)));
            let DirEntry::File(file) = entry else {
                continue;
            };
            let path = self.folder.join(top).join(file.path());
            if path.symlink_metadata().is_err() {
                missing.push((path, file.contents()));
            } else if !fs::read(&path).is_ok_and(|bytes| bytes == file.contents()) {
                let cure = "nothing was written, so move it or choose another folder";
                return Err(Failure::Folder(format!(
                    "{}: exists and differs from the bundled file: {cure}",
                    path.display()
                )));
            }
        }
        for (path, bytes) in &missing {
            let written = path
                .parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| fs::File::create_new(path));
            written
                .and_then(|mut file| file.write_all(bytes))
                .map_err(Failure::writing(path))?;
        }
        let spec = self.folder.join("experiments").join("quick.toml");
        print(|out| {
            writeln!(
                out,
                "Wrote {} files. Try: forerun run {}",
                missing.len(),
                spec.display()
            )
        })
    }
}
