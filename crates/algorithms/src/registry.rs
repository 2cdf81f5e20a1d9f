//! Turns a kind's name and settings into an algorithm.

use forerun_deserializer::{Mistake, from_value};
use forerun_model::Task;
use forerun_wording::UnknownName;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::algorithm::Algorithm;
use crate::settings::Invalid;
use crate::{baselines, change, coverage, fronts, history, reduction, risk, search, similarity};

/// The kind that leaves a suite as it is. It alone sees how a replayed build lists its tests.
pub const ORIGINAL: &str = "original";

type Factory = fn(&Value) -> Result<Box<dyn Algorithm>, Invalid>;

/// The kinds that a spec or the command line may name. The default holds forerun's own.
pub struct Registry {
    kinds: Vec<(&'static str, Factory)>,
}

impl Default for Registry {
    fn default() -> Self {
        Self { kinds: Vec::new() }
            .with::<coverage::greedy::Greedy>("greedy")
            .with::<coverage::additional::Additional>("additional")
            .with::<coverage::two_optimal::TwoOptimal>("two-optimal")
            .with::<search::hill_climbing::HillClimbing>("hill-climbing")
            .with::<search::genetic::Genetic>("genetic")
            .with::<coverage::ratio::Ratio>("ratio")
            .with::<search::optimal::Optimal>("optimal")
            .with::<baselines::Random>("random")
            .with::<baselines::Original>(ORIGINAL)
            .with::<baselines::Quickest>("quickest")
            .with::<coverage::lexicographic::Lexicographic>("lexicographic")
            .with::<similarity::adaptive_random::AdaptiveRandom>("adaptive-random")
            .with::<search::annealing::Annealing>("annealing")
            .with::<coverage::unified::Unified>("unified")
            .with::<similarity::fast::Fast>("fast")
            .with::<history::recently_failed::RecentlyFailed>("recently-failed")
            .with::<history::most_failed::MostFailed>("most-failed")
            .with::<history::decay::Decay>("decay")
            .with::<change::changed_first::ChangedFirst>("changed-first")
            .with::<change::bm25::Bm25>("bm25")
            .with::<risk::Risk>("risk")
            .with::<risk::FailedFirst>("failed-first")
            .with::<baselines::Oracle>("oracle")
            .with::<reduction::minimum::Minimum>("minimum")
            .with::<reduction::hgs::Hgs>("hgs")
            .with::<reduction::gre::Gre>("gre")
            .with::<reduction::fast_cs::FastCs>("fast-cs")
            .with::<reduction::fast_plus::FastPlus>("fast-plus")
            .with::<change::affected::Affected>("affected")
            .with::<fronts::weighted_sum::WeightedSum>("weighted-sum")
            .with::<fronts::nsga2::Nsga2>("nsga2")
            .with::<fronts::pareto::Pareto>("pareto")
    }
}

impl Registry {
    /// Adds or replaces a kind, whose settings are the fields of `A`.
    pub fn with<A: Algorithm + DeserializeOwned + 'static>(mut self, kind: &'static str) -> Self {
        self.kinds.retain(|&(known, _)| known != kind);
        self.kinds
            .push((kind, |value| Ok(Box::new(settings::<A>(value)?))));
        self
    }

    /// The names of all kinds.
    pub fn kinds(&self) -> impl Iterator<Item = &'static str> {
        self.kinds.iter().map(|&(kind, _)| kind)
    }

    /// The kinds that solve `task` with their default settings.
    pub fn kinds_for(&self, task: Task) -> impl Iterator<Item = &'static str> {
        let defaults = Value::Object(Default::default());
        self.kinds().filter(move |kind| {
            self.build(kind, &defaults)
                .is_ok_and(|built| built.solves(task))
        })
    }

    /// The algorithm of this kind, with the settings in the JSON object `settings`.
    pub fn build(&self, kind: &str, settings: &Value) -> Result<Box<dyn Algorithm>, Invalid> {
        let Some((_, factory)) = self.kinds.iter().find(|&&(known, _)| known == kind) else {
            let unknown = UnknownName::new("kind", kind, self.kinds());
            return Err(Invalid::of("kind", Mistake::Unknown(unknown)));
        };
        factory(settings)
    }
}

/// Reads an algorithm from its settings, and checks them.
pub fn settings<A: Algorithm + DeserializeOwned>(settings: &Value) -> Result<A, Invalid> {
    let algorithm: A = from_value(settings)
        .map_err(|(keys, mistake)| Invalid::of(keys.first().map_or("", String::as_str), mistake))?;
    algorithm.check()?;
    Ok(algorithm)
}
