//! Each algorithm's whole order of a small and a large suite of Space, at its default settings.

use std::path::Path;

use forerun::algorithms::{Context, Meter, Need, Registry, Vectors};
use forerun::model::{Rng, Suite, Test};
use forerun_formats::{Log, Options, read_costs, read_coverage};

fn suite(draw: fn(&Suite, &mut Rng) -> Vec<Test>) -> Suite {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("data/space");
    let options = Options {
        criterion: "decision",
        ..Options::default()
    };
    let mut log = Log::default();
    let mut coverage = read_coverage(std::slice::from_ref(&folder), options, &mut log).unwrap();
    read_costs(&[folder.join("costs.csv.gz")], &mut coverage, &mut log).unwrap();
    let pool = Suite::new(&coverage.matrix, coverage.costs.as_deref());
    pool.subset(&draw(&pool, &mut Rng::named(1, &[])))
}

/// The kinds that need no more than Space has.
fn kinds() -> Vec<&'static str> {
    let registry = Registry::default();
    let is_served = |kind: &&str| {
        let algorithm = registry.build(kind, &serde_json::json!({})).unwrap();
        let is_given = |need: &Need| matches!(need, Need::Coverage | Need::Costs);
        algorithm.needs().iter().all(is_given)
    };
    registry
        .kinds_for(forerun_model::Task::Order)
        .filter(is_served)
        .collect()
}

fn measure(bencher: divan::Bencher, suite: &Suite, kind: &str, vectors: Vectors) {
    let algorithm = Registry::default()
        .build(kind, &serde_json::json!({}))
        .unwrap();
    bencher.bench_local(|| {
        let meter = Meter::new(None);
        algorithm
            .order(
                suite,
                Context {
                    vectors,
                    ..Context::new(Rng::named(1, &[]), &meter, &[])
                },
            )
            .unwrap()
            .count()
    });
}

#[divan::bench(args = kinds(), max_time = 1)]
fn small(bencher: divan::Bencher, kind: &str) {
    measure(
        bencher,
        &suite(forerun_suites::additive),
        kind,
        Vectors::widest(),
    );
}

#[divan::bench(args = kinds(), max_time = 1)]
fn large(bencher: divan::Bencher, kind: &str) {
    measure(
        bencher,
        &suite(forerun_suites::cumulative),
        kind,
        Vectors::widest(),
    );
}

#[divan::bench(args = Vectors::available(), max_time = 1)]
fn large_genetic_by_vectors(bencher: divan::Bencher, vectors: Vectors) {
    measure(
        bencher,
        &suite(forerun_suites::cumulative),
        "genetic",
        vectors,
    );
}

fn main() {
    divan::main();
}
