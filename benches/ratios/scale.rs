//! Long histories, a million tests, and reports on many subjects and algorithms.

use std::fs;
use std::path::Path;

use forerun::model::Rng;

use crate::cost::{Cost, cost_of, forerun};
use crate::ordering::write;

fn measure(title: &str, scratch: &Path, arguments: &str) -> f64 {
    let Cost {
        cpu,
        wall,
        mebibytes,
    } = cost_of(forerun().current_dir(scratch).args(arguments.split(' ')));
    println!("{title}: {cpu:.1} CPU-seconds, {wall:.1} seconds, {mebibytes} MiB");
    cpu
}

pub fn print_ratios(scratch: &Path) {
    let mut rng = Rng::named(1, &[]);
    let spec = "subject = [{ name = 'ci', history = 'builds.csv' }]\nsuites.all.method = 'replay'\nalgorithm = [{ kind = 'risk' }]";
    fs::write(scratch.join("replay.toml"), spec).unwrap();
    let [tenth, whole] = [1_000, 10_000].map(|builds| {
        write(
            &scratch.join("builds.csv"),
            "build,test,verdict,duration\n",
            builds * 2_000,
            |run, out| {
                let verdict = if rng.chance(0.001) {
                    "failed"
                } else {
                    "passed"
                };
                writeln!(
                    out,
                    "{},t{},{verdict},0.{}",
                    run / 2_000,
                    run % 2_000,
                    100 + rng.below(900)
                )
            },
        );
        measure(
            &format!("A replay of {builds} builds of 2,000 tests"),
            scratch,
            "run replay.toml --fresh",
        )
    });
    println!(
        "Ten times the builds take {:.1} times the time.",
        whole / tenth
    );

    write(&scratch.join("text"), "", 1_000_000, |_, out| {
        (0..12).try_for_each(|_| write!(out, "word{} ", rng.below(5_000)))?;
        writeln!(out)
    });
    measure(
        "`fast` with `all` on the text of a million tests",
        scratch,
        "order --text text --set selection=all",
    );

    for (subjects, algorithms) in [(300, 35), (70, 200)] {
        fs::create_dir_all(scratch.join(format!("of-{subjects}"))).unwrap();
        for subject in 0..subjects {
            write(
                &scratch.join(format!("of-{subjects}/{subject}.csv")),
                "test,element\n",
                200,
                |point, out| writeln!(out, "t{},e{}", point / 5, rng.below(40)),
            );
        }
        let entries = (0..algorithms)
            .map(|number| format!("[[algorithm]]\nkind = 'random'\nname = 'a{number}'\n"));
        let head = format!(
            "subject = [{{ each = 'of-{subjects}/*' }}]\nsuites.drawn = {{ method = 'cumulative', adequacy = 'statement', count = 10 }}\n"
        );
        fs::write(
            scratch.join(format!("{subjects}.toml")),
            head + &String::from_iter(entries),
        )
        .unwrap();
        cost_of(
            forerun()
                .current_dir(scratch)
                .args(["run", &format!("{subjects}.toml")]),
        );
        measure(
            &format!("A report on {subjects} subjects × {algorithms} algorithms"),
            scratch,
            &format!("report results/{subjects}"),
        );
        println!(
            "Its page has {} KiB.",
            fs::metadata(scratch.join(format!("results/{subjects}/report.html")))
                .unwrap()
                .len()
                >> 10
        );
    }
}
