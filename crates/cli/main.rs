//! The `forerun` program.

// Its large pages spare most page faults, which are a third of the time that reading takes.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    forerun::main_with(&forerun::algorithms::Registry::default())
}
