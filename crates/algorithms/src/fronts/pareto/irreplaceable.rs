//! The tests that a front may need.

use forerun_model::{Measure, Objectives, Suite, Test};

use crate::sorting::{sort_ascending, sort_descending};

/// How many rivals a test is compared with, so that the time stays linear.
const MOST_RIVALS: usize = 256;

/// The suite without tests that another can replace in every subset, at no loss in any objective.
pub fn irreplaceable_tests(objectives: &Objectives) -> Vec<Test> {
    let measures = objectives.measures();
    let mut tests = Vec::from_iter(0..objectives.tests());
    let Some(suite) = measures.iter().find_map(|measure| match measure {
        Measure::Covered(suite) => Some(suite),
        _ => None,
    }) else {
        return tests;
    };
    // A test that can replace another comes before it.
    for measure in measures {
        if let Measure::Covered(suite) = measure {
            sort_descending(&mut tests, |test| suite.size(test).into());
        }
    }
    for measure in measures {
        if let Measure::Spent(spent) = measure {
            sort_ascending(&mut tests, |test| spent[test]);
        }
    }
    let mut holders: Vec<Vec<u32>> = vec![Vec::new(); suite.weights().len()];
    tests.retain(|&test| {
        let elements = || suite.row(test).iter().map(|&element| element as usize);
        let rarest = elements().min_by_key(|&element| holders[element].len());
        let rivals = rarest.map_or(&[][..], |element| &holders[element]);
        let replaces = |&rival: &u32| can_replace(measures, rival as usize, test);
        if rivals.iter().any(replaces) {
            return false;
        }
        for element in elements() {
            if holders[element].len() < MOST_RIVALS {
                holders[element].push(test as u32);
            }
        }
        true
    });
    tests
}

fn can_replace(measures: &[Measure], rival: Test, test: Test) -> bool {
    measures.iter().all(|measure| match measure {
        Measure::Spent(spent) => spent[rival] <= spent[test],
        // Amounts add up, so a subset may want both tests.
        Measure::Earned(earned) => earned[test] == 0,
        Measure::Covered(suite) => covers_all(suite, rival, test),
    })
}

fn covers_all(suite: &Suite, rival: Test, test: Test) -> bool {
    match suite.bits() {
        Some(bits) => {
            (bits.row(test).iter().zip(bits.row(rival))).all(|(own, its)| own & !its == 0)
        }
        None => (suite.row(test).iter()).all(|&element| suite.covers(rival, element as usize)),
    }
}
