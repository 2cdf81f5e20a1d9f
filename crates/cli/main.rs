//! The `forerun` program.

fn main() -> std::process::ExitCode {
    forerun::main_with(&forerun::algorithms::Registry::default())
}
