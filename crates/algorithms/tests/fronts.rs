//! `nsga2` gives the front of its plain twin, and `pareto` that of brute force.

use forerun_algorithms::{Context, Meter, Registry};
use forerun_model::{Matrix, Measure, Objectives, Point, Rng, Solution, Suite, Test, hypervolume};
use serde_json::{Value, json};

/// Some tests cost or cover nothing.
fn suite(tests: usize, elements: u32, rng: &mut Rng) -> Suite {
    let density = 0.3 * rng.unit();
    let row = |_| Vec::from_iter((0..elements).filter(|_| rng.chance(density)));
    let rows = Matrix::from_rows(elements as usize, (0..tests).map(row));
    let costs = Vec::from_iter((0..tests).map(|_| rng.below(9) as f64));
    Suite::new(&rows, Some(&costs))
}

fn any_objectives<'a>(suite: &'a Suite, other: &'a Suite, rng: &mut Rng) -> Objectives<'a> {
    let mut measures = vec![
        Measure::cost(suite),
        Measure::tests(suite),
        Measure::Covered(suite),
        Measure::Covered(other),
        Measure::failed_before((0..suite.len()).map(|_| rng.chance(0.3))),
    ];
    rng.shuffle(&mut measures);
    measures.truncate(1 + rng.below(4));
    Objectives::new(measures)
}

fn solve(kind: &str, settings: Value, suite: &Suite, objectives: &Objectives) -> Solution {
    let algorithm = Registry::default().build(kind, &settings).unwrap();
    let meter = Meter::new(None);
    let context = Context::new(Rng::named(1, &[]), &meter, &[]);
    algorithm.front(suite, objectives, context).unwrap()
}

fn volume(solution: Solution, objectives: &Objectives) -> f64 {
    let front = match solution {
        Solution::Front(subsets) => objectives.front(&subsets),
        Solution::Order(order) => objectives.prefixes(order),
        Solution::Subset(_) => panic!("a subset is no front"),
    };
    hypervolume(&Vec::from_iter(front.iter().map(|&(_, point)| point)))
}

#[derive(Clone)]
struct Individual {
    genes: Vec<bool>,
    point: Point,
    losses: Vec<i64>,
    rank: usize,
    distance: f64,
}

fn chosen(genes: &[bool]) -> Vec<Test> {
    (0..genes.len()).filter(|&test| genes[test]).collect()
}

fn individual(genes: Vec<bool>, objectives: &Objectives) -> Individual {
    let point = objectives.point(&chosen(&genes));
    let loss = |(axis, measure): (usize, &Measure)| {
        let value = (point.shares()[axis] * objectives.wholes()[axis] as f64).round() as i64;
        if measure.is_more_better() {
            -value
        } else {
            value
        }
    };
    Individual {
        genes,
        point,
        losses: objectives.measures().iter().enumerate().map(loss).collect(),
        rank: 0,
        distance: 0.0,
    }
}

fn plain_survivors(mut rest: Vec<Individual>, size: usize) -> Vec<Individual> {
    let (mut survivors, mut rank) = (Vec::new(), 0);
    while survivors.len() < size {
        let points = Vec::from_iter(rest.iter().map(|one| one.point));
        let is_best = |one: &Individual| !points.iter().any(|other| other.dominates(&one.point));
        let mut layer: Vec<Individual>;
        (layer, rest) = rest.into_iter().partition(is_best);
        layer.sort_by_key(|one| one.losses.clone());
        for one in &mut layer {
            (one.rank, one.distance) = (rank, 0.0);
        }
        for axis in 0..layer[0].losses.len() {
            let mut sorted = Vec::from_iter(0..layer.len());
            sorted.sort_by_key(|&at| layer[at].losses[axis]);
            let losses = Vec::from_iter(sorted.iter().map(|&at| layer[at].losses[axis] as f64));
            let (last, range) = (sorted.len() - 1, losses[sorted.len() - 1] - losses[0]);
            for place in (0..=last).filter(|_| range > 0.0) {
                layer[sorted[place]].distance += match place == 0 || place == last {
                    true => f64::INFINITY,
                    false => (losses[place + 1] - losses[place - 1]) / range,
                };
            }
        }
        if survivors.len() + layer.len() > size {
            layer.sort_by(|one, other| other.distance.total_cmp(&one.distance));
            layer.truncate(size - survivors.len());
        }
        survivors.extend(layer);
        rank += 1;
    }
    survivors
}

fn plain_nsga2(objectives: &Objectives, size: usize, generations: usize) -> Vec<Vec<Test>> {
    let (tests, mut rng) = (objectives.tests(), Rng::named(1, &[]));
    let random = |_| individual((0..tests).map(|_| rng.chance(0.5)).collect(), objectives);
    let mut population = plain_survivors((0..size).map(random).collect(), size);
    for _ in 1..generations {
        let mut children = Vec::new();
        while children.len() < size {
            let [mother, father] = [(); 2].map(|()| {
                let [one, other] = [(); 2].map(|()| &population[rng.below(size)]);
                let other_wins = (other.rank, -other.distance) < (one.rank, -one.distance);
                &if other_wins { other } else { one }.genes
            });
            let is_crossed = rng.chance(0.9) && tests > 1;
            let cut = if is_crossed {
                1 + rng.below(tests - 1)
            } else {
                tests
            };
            let pairs = [(mother, father), (father, mother)].into_iter();
            for (head, tail) in pairs.take(size - children.len()) {
                let mut genes = [&head[..cut], &tail[cut..]].concat();
                // A gene flips once the chance that none has flipped so far falls below the draw.
                let (mut draw, mut unflipped) = (1.0 - rng.unit(), 1.0);
                for gene in &mut genes {
                    unflipped *= 1.0 - 1.0 / tests as f64;
                    if unflipped < draw {
                        (*gene, draw, unflipped) = (!*gene, 1.0 - rng.unit(), 1.0);
                    }
                }
                children.push(individual(genes, objectives));
            }
        }
        population = plain_survivors([population, children].concat(), size);
    }
    population.retain(|one| one.rank == 0);
    population.iter().map(|one| chosen(&one.genes)).collect()
}

#[test]
fn nsga2_gives_the_front_of_its_twin() {
    let mut rng = Rng::named(1, &[]);
    for tests in [1, 2, 5, 9, 64, 65, 200, 1100].repeat(8) {
        let (suite, other) = (
            suite(tests, 90, &mut rng),
            suite(tests, 7, &mut rng).sparse(),
        );
        let objectives = any_objectives(&suite, &other, &mut rng);
        let size = 2 + rng.below(12);
        let settings = json!({ "population": size, "generations": 8 });
        let Solution::Front(front) = solve("nsga2", settings, &suite, &objectives) else {
            panic!("it gives a front");
        };
        assert_eq!(front, plain_nsga2(&objectives, size, 8));
    }
}

#[test]
fn a_greedy_start_holds_the_prefixes_of_ratio() {
    let suite = suite(30, 40, &mut Rng::named(2, &[]));
    let objectives = Objectives::new(vec![Measure::cost(&suite), Measure::Covered(&suite)]);
    let volume = |kind, settings| volume(solve(kind, settings, &suite, &objectives), &objectives);
    let start = json!({ "start": "greedy", "generations": 1 });
    assert_eq!(volume("nsga2", start), volume("ratio", json!({})));
}

#[test]
fn pareto_is_near_the_exact_front_of_cost_and_coverage() {
    let mut rng = Rng::named(3, &[]);
    for tests in Vec::from_iter(1..=11).repeat(6) {
        let suite = suite(tests, 30, &mut rng);
        let objectives = Objectives::new(vec![Measure::cost(&suite), Measure::Covered(&suite)]);
        let subset = |bits: usize| (0..tests).filter(|test| bits >> test & 1 == 1).collect();
        let exact = volume(
            Solution::Front((0..1 << tests).map(subset).collect()),
            &objectives,
        );
        let found = volume(solve("pareto", json!({}), &suite, &objectives), &objectives);
        assert!(found >= 0.999 * exact, "{found} against {exact}");
    }
}

#[test]
fn pareto_is_never_behind_a_greedy() {
    let mut rng = Rng::named(4, &[]);
    for tests in [1, 3, 20, 150].repeat(15) {
        let (suite, other) = (suite(tests, 200, &mut rng), suite(tests, 7, &mut rng));
        let objectives = any_objectives(&suite, &other, &mut rng);
        let volume = |kind, set| volume(solve(kind, set, &suite, &objectives), &objectives);
        let found = volume("pareto", json!({ "points": 100, "work": 10_000 }));
        for greedy in ["ratio", "additional", "weighted-sum"] {
            assert!(found >= volume(greedy, json!({})), "{greedy}");
        }
    }
}
