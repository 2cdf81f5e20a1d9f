//! The `forerun` program.

// mimalloc's large pages avoid most page faults, which otherwise take a third of the reading time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    forerun::main_with(&forerun::algorithms::Registry::default())
}
