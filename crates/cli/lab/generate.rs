use clap::Args;
use forerun_model::Rng;
use forerun_suites::Generator;

use crate::failure::{Failure, Result};
use crate::terminal::print;

/// Print a synthetic coverage matrix as CSV
#[derive(Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Examples:
  forerun generate --tests 50 --requirement-factor 1.5 --coverage-factor 0.1 > controlled.csv
  forerun generate --tests 200 --requirement-factor 1 --seed 7 > fully-random.csv"
)]
pub struct GenerateArgs {
    /// The number of tests
    #[arg(long, value_name = "N")]
    tests: usize,
    /// Requirements for each test
    #[arg(long, value_name = "F")]
    requirement_factor: f64,
    /// The share of cells that are covered [default: a random share, in random places]
    #[arg(long, value_name = "F")]
    coverage_factor: Option<f64>,
    /// The same seed gives the same matrix
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl GenerateArgs {
    pub fn execute(self) -> Result {
        let generator = Generator::new(self.tests, self.requirement_factor, self.coverage_factor);
        let generator = generator.map_err(|error| Failure::Usage(error.to_string()))?;
        let matrix = generator.generate(&mut Rng::named(self.seed, &["generate"]));
        Ok(print(|out| forerun_formats::write_matrix(&matrix, out))?)
    }
}
