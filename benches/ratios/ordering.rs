//! `forerun order` as a whole process, on generated input and on any files that are named.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use forerun::model::Rng;

use crate::{cost_of, forerun};

pub fn print_ratios(scratch: &Path, files: &[String]) {
    files
        .iter()
        .for_each(|file| _ = order(file, Path::new(file)));
    let (path, mut rng) = (scratch.join("input"), Rng::named(1, &[]));
    write(&path, "", 5_000, |_, out| {
        rng.permutation(50_000)[..1000]
            .iter()
            .try_for_each(|id| write!(out, "{id} "))
    });
    order(
        "5,000 tests × 50,000 elements, 1,000 a test, as lists",
        &path,
    );

    let mut pairs = |title: &str, tests: usize, are_identical: bool| {
        write(&path, "test,element\n", tests, |test, out| {
            (0..100).try_for_each(|at| {
                writeln!(
                    out,
                    "t{test},e{}",
                    if are_identical {
                        at
                    } else {
                        rng.below(10 * tests)
                    }
                )
            })
        });
        order(title, &path)
    };
    let tenth = pairs(
        "10,000 tests × 100,000 elements, 100 a test, as pairs",
        10_000,
        false,
    );
    let whole = pairs(
        "100,000 tests × 1,000,000 elements, 100 a test, as pairs",
        100_000,
        false,
    );
    let identical = pairs("100,000 identical tests, as pairs", 100_000, true);
    println!(
        "Ten times the input takes {:.1} times the time.",
        whole / tenth
    );
    println!(
        "Identical tests take {:.2} times the time of random ones.",
        identical / whole
    );
}

fn write(
    path: &Path,
    header: &str,
    tests: usize,
    mut test: impl FnMut(usize, &mut dyn Write) -> std::io::Result<()>,
) {
    let mut out = BufWriter::new(File::create(path).unwrap());
    write!(out, "{header}").unwrap();
    (0..tests)
        .try_for_each(|number| test(number, &mut out).and_then(|()| writeln!(out)))
        .unwrap();
}

/// The median CPU time of five runs.
fn order(title: &str, path: &Path) -> f64 {
    let mut costs = [(); 5].map(|()| {
        cost_of(
            forerun()
                .args(["order", "--algorithm", "additional"])
                .arg(path),
        )
    });
    costs.sort_by(|a, b| a.cpu.total_cmp(&b.cpu));
    println!(
        "{title}: {:.0} ms of CPU, {} MiB",
        1000.0 * costs[2].cpu,
        costs[2].mebibytes
    );
    costs[2].cpu
}
