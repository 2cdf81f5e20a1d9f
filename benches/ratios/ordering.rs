//! `forerun order` as a whole process, on generated input and on any files that are named.

use std::fs::File;
use std::io::{BufWriter, Result, Write};
use std::path::Path;

use forerun::model::Rng;

use crate::cost::{forerun, median_cpu};

pub fn print_ratios(scratch: &Path, files: &[String]) {
    for file in files {
        order(file, Path::new(file));
    }
    let (path, mut rng) = (scratch.join("input"), Rng::named(1, &[]));
    for (tests, elements, size) in [(5_000, 50_000, 1_000), (30_000, 1_500, 375)] {
        write(&path, "", tests, |_, out| {
            rng.permutation(elements)[..size]
                .iter()
                .try_for_each(|id| write!(out, "{id} "))?;
            writeln!(out)
        });
        order(
            &format!("{tests} tests × {elements} elements, {size} a test, as lists"),
            &path,
        );
    }
    let mut pairs = |title: &str, tests: usize, are_identical: bool| {
        write(&path, "test,element\n", tests, |test, out| {
            (0..100).try_for_each(|own| {
                writeln!(
                    out,
                    "t{test},e{}",
                    if are_identical {
                        own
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
    print_cost_of_changes(scratch);
}

/// 100,000 tests, each with 20 lines of one of 10,000 files, and about half of 100 common lines.
fn print_cost_of_changes(scratch: &Path) {
    let (path, diff, mut rng) = (
        scratch.join("input"),
        scratch.join("diff"),
        Rng::named(1, &[]),
    );
    write(&path, "test,file,line\n", 100_000, |test, out| {
        let name = format!("tests/test_{}.py::test_{test}", test / 10);
        (0..20).try_for_each(|_| {
            writeln!(out, "{name},src/m{}.py,{}", test / 10, 1 + rng.below(100))
        })?;
        (1..=100)
            .filter(|_| rng.chance(0.55))
            .try_for_each(|line| writeln!(out, "{name},src/core.py,{line}"))
    });
    let plain = median_cpu(
        "100,000 tests with source lines",
        forerun().arg("order").arg(&path),
    );
    let changed = |title: &str| {
        median_cpu(
            title,
            forerun()
                .arg("order")
                .arg(&path)
                .arg("--changed")
                .arg(&diff),
        ) / plain
    };
    write(&diff, "", 10_000, |file, out| {
        write!(
            out,
            "--- a/src/m{file}.py\n+++ b/src/m{file}.py\n@@ -7 +7 @@\n-a\n+b\n"
        )
    });
    println!(
        "That is {:.2} times the plain order.",
        changed("With 10,000 changed files")
    );
    write(
        &diff,
        "--- a/src/core.py\n+++ b/src/core.py\n",
        100,
        |line, out| write!(out, "@@ -{0} +{0} @@\n-a\n+b\n", line + 1),
    );
    println!(
        "That is {:.2} times the plain order.",
        changed("With 100 changed lines that most tests cover")
    );
}

pub fn write(
    path: &Path,
    header: &str,
    count: usize,
    mut item: impl FnMut(usize, &mut dyn Write) -> Result<()>,
) {
    let mut out = BufWriter::new(File::create(path).unwrap());
    write!(out, "{header}").unwrap();
    for number in 0..count {
        item(number, &mut out).unwrap();
    }
}

fn order(title: &str, path: &Path) -> f64 {
    median_cpu(
        title,
        forerun()
            .args(["order", "--algorithm", "additional"])
            .arg(path),
    )
}
