//! forerun with one more algorithm: `cargo run --release --example rarest_first -- run examples/rust.toml`

use std::process::ExitCode;

use forerun::algorithms::{Algorithm, Context, Failure, Nature, Order, Registry};
use forerun::model::{Suite, Test};
use serde::Deserialize;

/// Additional Greedy, where an element that n tests cover is worth 1 / n^power.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RarestFirst {
    power: f64,
}

impl Algorithm for RarestFirst {
    fn order<'a>(&'a self, suite: &'a Suite, _: Context<'a>) -> Result<Order<'a>, Failure> {
        let mut remaining: Vec<Test> = (0..suite.len()).collect();
        let mut worths: Vec<f64> = Vec::new();
        for (element, &weight) in suite.weights().iter().enumerate() {
            let holders = remaining
                .iter()
                .filter(|&&test| suite.covers(test, element))
                .count();
            worths.push(f64::from(weight) / (holders as f64).powf(self.power));
        }
        Ok(Box::new(std::iter::from_fn(move || {
            let gain = |test: Test| {
                suite
                    .row(test)
                    .iter()
                    .map(|&element| worths[element as usize])
                    .sum::<f64>()
            };
            let best = (0..remaining.len())
                .min_by(|&a, &b| gain(remaining[b]).total_cmp(&gain(remaining[a])))?;
            suite
                .row(remaining[best])
                .iter()
                .for_each(|&element| worths[element as usize] = 0.0);
            Some(remaining.remove(best))
        })))
    }

    fn nature(&self) -> Nature {
        Nature::Deterministic
    }
}

fn main() -> ExitCode {
    forerun::main_with(&Registry::default().with::<RarestFirst>("rarest-first"))
}
