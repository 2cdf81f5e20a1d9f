//! What the laboratory's commands show while they work, and when they are done.

use forerun_lab::{Event, Finished, Observer};
use indicatif::HumanCount;

use crate::failure::Result;
use crate::progress::Progress;
use crate::terminal::print_lines;

/// The most notes that are shown. The report has them all.
const MOST_NOTES: usize = 40;

/// Does `work`, and shows its events.
pub fn showing<T>(work: impl FnOnce(Observer) -> T) -> T {
    let progress = Progress::new("Starting");
    let notes = std::sync::atomic::AtomicUsize::new(0);
    work(&|event| match event {
        Event::Step(name) => progress.start(name, None),
        Event::Reading(note) => match notes.fetch_add(1, std::sync::atomic::Ordering::Relaxed) {
            ..MOST_NOTES => progress.tell(format_args!("note: {note}")),
            MOST_NOTES => progress
                .tell("note: the report says how the other files were read, and so does --dry-run"),
            _ => {}
        },
        Event::Note(note) => progress.tell(format_args!("note: {note}")),
        Event::Start {
            all,
            resumed,
            reused,
        } => {
            let left = all - resumed - reused;
            progress.tell(match (resumed, HumanCount(all)) {
                (0, all) if reused == 0 => format!("Starting {all} runs."),
                (0, all) => format!(
                    "Reused {} of {all} runs, and computing {}.",
                    HumanCount(reused),
                    HumanCount(left)
                ),
                (_, all) => format!(
                    "Resuming: {} of {all} runs are finished, and are reused.",
                    HumanCount(resumed + reused)
                ),
            });
            progress.start("Running", Some((left, "runs")));
        }
        Event::Advance(runs) => progress.advance(runs),
    })
}

pub fn print_verdicts(finished: &Finished) -> Result {
    let mut lines = Vec::new();
    for verdict in &finished.verdicts {
        let mut line = format!("{:<14} {}", verdict.outcome.word(), verdict.claim);
        if let Some(difference) = verdict.difference() {
            line += &format!(" [{difference}]");
        }
        let paired = verdict.paired.as_ref().map(|paired| paired.outcome);
        if let Some(paired) = paired.filter(|&paired| paired != verdict.outcome) {
            line += &format!(" (with paired tests: {})", paired.word().to_lowercase());
        }
        lines.push(line);
    }
    lines.push(format!(
        "Report: {}",
        finished.folder.join("report.html").display()
    ));
    Ok(print_lines(lines)?)
}
