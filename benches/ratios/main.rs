//! Prints forerun's speed as ratios from one run: `cargo bench --bench ratios [-- study | order FILE...]`

mod ordering;
mod study;

use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

struct Cost {
    cpu: f64,
    wall: f64,
    mebibytes: u64,
}

fn forerun() -> Command {
    Command::new(env!("CARGO_BIN_EXE_forerun"))
}

#[expect(clippy::zombie_processes, reason = "wait4 waits")]
fn cost_of(command: &mut Command) -> Cost {
    let start = Instant::now();
    let ended = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
        .wait4()
        .unwrap();
    assert!(ended.status.success(), "{command:?} failed");
    let usage = ended.rusage;
    Cost {
        cpu: (usage.utime + usage.stime).as_secs_f64(),
        wall: start.elapsed().as_secs_f64(),
        mebibytes: usage.maxrss >> 20,
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect();
    let is_wanted = |part: &str| arguments.first().is_none_or(|wanted| wanted == part);
    let scratch = tempfile::tempdir().unwrap();
    println!(
        "Vector instructions: {}",
        forerun::algorithms::Vectors::widest()
    );
    if is_wanted("order") {
        ordering::print_ratios(scratch.path(), arguments.get(1..).unwrap_or_default());
    }
    if is_wanted("study") {
        study::print_ratios(scratch.path());
    }
}
