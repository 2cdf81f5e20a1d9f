use std::io::Write;

use clap::{Args, CommandFactory};

use crate::failure::Result;
use crate::terminal::print;

/// Print a shell's completion script
#[derive(Args)]
#[command(after_help = "Example:
  forerun completions bash > ~/.local/share/bash-completion/completions/forerun")]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn execute(self) -> Result {
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut crate::Arguments::command(),
            "forerun",
            &mut script,
        );
        print(|out| out.write_all(&script))
    }
}
