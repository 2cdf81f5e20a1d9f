//! What one run of a program costs.

use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

pub struct Cost {
    pub cpu: f64,
    pub wall: f64,
    pub mebibytes: u64,
}

pub fn forerun() -> Command {
    Command::new(env!("CARGO_BIN_EXE_forerun"))
}

#[expect(clippy::zombie_processes, reason = "wait4 waits")]
pub fn cost_of(command: &mut Command) -> Cost {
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

/// Prints and returns the median CPU time of three runs.
pub fn median_cpu(title: &str, command: &mut Command) -> f64 {
    let mut costs = [(); 3].map(|()| cost_of(command));
    costs.sort_by(|a, b| a.cpu.total_cmp(&b.cpu));
    let Cost {
        cpu,
        wall,
        mebibytes,
    } = costs[1];
    println!("{title}: {cpu:.3} CPU-seconds, {wall:.3} seconds, {mebibytes} MiB");
    cpu
}
