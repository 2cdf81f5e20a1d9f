use foldhash::HashMap;
use forerun_model::{Change, Suite};
use serde::Deserialize;

use crate::algorithm::{Algorithm, Failure, Nature, Order};
use crate::context::{Context, Need};
use crate::settings::Invalid;
use crate::sorting::sort_ascending;
use crate::ties::{Ties, divisors};
use crate::words::for_each_word;

/// Information retrieval.
///
/// - Idea: the words of the change's paths and lines are a query, and each test's name and text
///   are a document. The best match by Okapi BM25 goes first.
/// - Parameters: `k1` and `b`, as in BM25; `per_cost`; `ties`.
/// - Cost: one pass over the text, and a sort.
/// - Source: Saha, Zhang, Khurshid and Perry (2015); Peng, Shi and Zhang (2020).
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bm25 {
    k1: f64,
    b: f64,
    per_cost: bool,
    ties: Ties,
}

impl Default for Bm25 {
    fn default() -> Self {
        Self {
            k1: 1.2,
            b: 0.75,
            per_cost: false,
            ties: Ties::default(),
        }
    }
}

/// A test's text, as far as it matters for one query.
#[derive(Default)]
struct Document {
    length: usize,
    /// The numbers of the query's words that it has, ascending, each as often as it occurs.
    matches: Vec<usize>,
}

impl Algorithm for Bm25 {
    fn order<'a>(
        &'a self,
        suite: &'a Suite,
        mut context: Context<'a>,
    ) -> Result<Order<'a>, Failure> {
        let query = context.evidence.change.map(query).unwrap_or_default();
        let documents: Vec<Document> = (0..suite.len())
            .map(|test| document(test, &query, &context))
            .collect();
        let mut scores = self.scores(&documents, query.len());
        let mut order = self.ties.precedence(suite, &mut context.rng);
        if self.per_cost {
            for (score, cost) in scores.iter_mut().zip(divisors(suite)) {
                *score /= cost;
            }
            sort_ascending(&mut order, |test| suite.costs()[test]);
        }
        order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        Ok(Box::new(order.into_iter()))
    }

    fn nature(&self) -> Nature {
        self.ties.nature()
    }

    fn needs(&self) -> Vec<Need> {
        [Need::Change.with_costs_if(self.per_cost), vec![Need::Text]].concat()
    }

    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_within("k1", self.k1, 0.0..=1000.0)?;
        Invalid::unless_within("b", self.b, 0.0..=1.0)
    }
}

/// A number for each distinct word of the change.
fn query(change: &Change) -> HashMap<String, usize> {
    let mut words = HashMap::default();
    for text in change
        .files
        .iter()
        .flat_map(|file| [&*file.path, &*file.text])
    {
        for_each_word(text, |word| {
            let next = words.len();
            words.entry(word.to_owned()).or_insert(next);
        });
    }
    words
}

fn document(test: usize, query: &HashMap<String, usize>, context: &Context) -> Document {
    let mut document = Document::default();
    let source = context.evidence.texts.map(|texts| texts[test]);
    for text in context.names.get(test).copied().into_iter().chain(source) {
        for_each_word(text, |word| {
            document.length += 1;
            document.matches.extend(query.get(word));
        });
    }
    document.matches.sort_unstable();
    document
}

impl Bm25 {
    fn scores(&self, documents: &[Document], words: usize) -> Vec<f64> {
        let count = documents.len() as f64;
        let mean_length = documents
            .iter()
            .map(|document| document.length)
            .sum::<usize>() as f64
            / count;
        let mut holders = vec![0.0; words];
        for repeats in documents
            .iter()
            .flat_map(|document| document.matches.chunk_by(usize::eq))
        {
            holders[repeats[0]] += 1.0;
        }
        let rarities: Vec<f64> = holders
            .iter()
            .map(|held| libm::log(1.0 + (count - held + 0.5) / (held + 0.5)))
            .collect();
        let mut scores = vec![0.0; documents.len()];
        for (score, document) in scores.iter_mut().zip(documents) {
            let damping = self.k1 * (1.0 - self.b + self.b * document.length as f64 / mean_length);
            for repeats in document.matches.chunk_by(usize::eq) {
                let frequency = repeats.len() as f64;
                *score +=
                    rarities[repeats[0]] * frequency * (self.k1 + 1.0) / (frequency + damping);
            }
        }
        scores
    }
}
