//! A history without the order in which its builds list their tests.
//!
//! That order may tell how a build ended: an export can list the failures first, or sort its
//! tests by their first failure.

use forerun_model::{Build, History, Rng};

/// The same builds, each with its tests in an order drawn from `rng`. Tests are numbered as they
/// first appear in those orders. So nothing in a build depends on its listing, or on a later build.
pub fn shuffled(history: &History, mut rng: Rng) -> History {
    let ranks = ranks_by_name(&history.tests);
    let mut numbers: Vec<Option<u32>> = vec![None; history.tests.len()];
    let mut shuffled = History::default();
    for build in &history.builds {
        let mut runs = build.runs.clone();
        runs.sort_unstable_by_key(|run| ranks[run.test as usize]);
        rng.shuffle(&mut runs);
        for run in &mut runs {
            let listed = run.test as usize;
            run.test = *numbers[listed].get_or_insert_with(|| {
                shuffled.tests.push(history.tests[listed].clone());
                shuffled.tests.len() as u32 - 1
            });
        }
        shuffled.builds.push(Build {
            id: build.id.clone(),
            runs,
            change: build.change.clone(),
        });
    }
    shuffled
}

/// Comparing ranks in every build is much faster than comparing names.
fn ranks_by_name(names: &[String]) -> Vec<usize> {
    let mut by_name = Vec::from_iter(0..names.len());
    by_name.sort_unstable_by_key(|&test| &names[test]);
    let mut ranks = vec![0; names.len()];
    for (rank, test) in by_name.into_iter().enumerate() {
        ranks[test] = rank;
    }
    ranks
}
