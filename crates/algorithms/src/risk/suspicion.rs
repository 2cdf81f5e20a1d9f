//! How near each test is to a change: by the lines that it covers, and by its name.

use foldhash::{HashMap, HashSet};
use forerun_model::{Change, Suite, Test, TestId};

use crate::context::{Context, Lines};
use crate::words::for_each_word;

/// What any line of a changed file weighs, beside the 1 of a changed line. Imports and constants
/// are credited to no test, and they reach the whole file.
const WEIGHT_OF_CHANGED_FILE: f64 = 0.001;
/// What all tests together weigh without any evidence.
const WEIGHT_OF_NO_EVIDENCE: f64 = 0.1;
/// How many times a test counts whose name has a word of a changed file's name.
const NAME_FACTOR: f64 = 8.0;
/// These words are in too many files' names to tell anything.
const COMMON_WORDS: [&str; 8] = ["test", "spec", "init", "index", "mod", "lib", "main", "src"];

/// One test's nearness to the change. The files are positions in the change.
#[derive(Clone, Default)]
pub struct Suspicion {
    pub weight: f64,
    nearest_line: Option<NearLine>,
    edit: Option<Edit>,
    namesake: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct NearLine {
    distance: u64,
    file: usize,
    line: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Edit {
    Test,
    File,
}

pub struct Suspicions {
    pub tests: Vec<Suspicion>,
    paths: Vec<String>,
}

impl Suspicions {
    /// `None` where there is neither a change nor coverage. `is_new` may be empty.
    pub fn of(suite: &Suite, context: &Context, is_new: &[bool]) -> Option<Self> {
        let mut tests = vec![Suspicion::default(); suite.len()];
        let change = context
            .evidence
            .change
            .filter(|change| !change.files.is_empty());
        match (change, context.evidence.lines) {
            (Some(change), Some(lines)) => weigh_lines(&mut tests, change, lines),
            (Some(_), None) => {}
            (None, _) if suite.elements() > 0 => weigh_coverage(&mut tests, suite),
            (None, _) => return None,
        }
        for test in &mut tests {
            test.weight += WEIGHT_OF_NO_EVIDENCE / suite.len() as f64;
        }
        let Some(change) = change else {
            return Some(Self {
                tests,
                paths: Vec::new(),
            });
        };
        weigh_edits(&mut tests, change, context.names, is_new);
        weigh_names(&mut tests, change, context.names);
        Some(Self {
            tests,
            paths: change.files.iter().map(|file| file.path.clone()).collect(),
        })
    }

    pub fn reasons(&self, test: Test) -> Vec<String> {
        let Suspicion {
            nearest_line,
            edit,
            namesake,
            weight,
        } = self.tests[test];
        let mut reasons = Vec::new();
        match edit {
            Some(Edit::Test) => reasons.push("was edited".to_owned()),
            Some(Edit::File) => reasons.push("is in a changed file".to_owned()),
            None => reasons.extend(
                namesake.map(|file| format!("is named after the changed {}", self.paths[file])),
            ),
        }
        if let Some(NearLine {
            distance,
            file,
            line,
        }) = nearest_line
        {
            let location = format!("{}:{line}", self.paths[file]);
            reasons.push(match distance {
                0 => format!("covers the changed line {location}"),
                1 => format!("covers {location}, next to a change"),
                u64::MAX => format!("covers the changed {}", self.paths[file]),
                _ => format!("covers {location}, {distance} lines from a change"),
            });
        }
        if self.paths.is_empty()
            && 2 * self
                .tests
                .iter()
                .filter(|other| other.weight < weight)
                .count()
                >= self.tests.len()
        {
            reasons.push("covers code that few other tests cover".to_owned());
        }
        reasons
    }
}

/// Each line of a changed file weighs less the farther it is from the change, and its tests share
/// that weight. A test that covers little else is aimed at the line, and counts for more.
fn weigh_lines(tests: &mut [Suspicion], change: &Change, Lines { coverage, sources }: Lines) {
    let mut near_lines: Vec<Option<NearLine>> = vec![None; coverage.width()];
    for (file, changed) in change.files.iter().enumerate() {
        for &(line, element) in changed
            .measured
            .iter()
            .flat_map(|&at| &sources.files()[at].lines)
        {
            let near = NearLine {
                distance: changed.distance(line).unwrap_or(u64::MAX),
                file,
                line,
            };
            let known = &mut near_lines[element as usize];
            *known = Some(known.map_or(near, |known| known.min(near)));
        }
    }
    let mut holders = vec![0u32; coverage.width()];
    for &element in coverage.rows().flatten() {
        holders[element as usize] += 1;
    }
    let share = |(near, &holders): (&Option<NearLine>, &u32)| {
        near.map_or(0.0, |near| {
            (WEIGHT_OF_CHANGED_FILE + (1.0 + near.distance as f64).powi(-2))
                / f64::from(holders.max(1))
        })
    };
    let shares: Vec<f64> = near_lines.iter().zip(&holders).map(share).collect();

    let mut sizes: Vec<usize> = coverage.rows().map(<[u32]>::len).collect();
    sizes.sort_unstable();
    let usual_size = sizes.get(sizes.len() / 2).map_or(1, |&size| size.max(1)) as f64;
    for (test, row) in tests.iter_mut().zip(coverage.rows()) {
        let (mut sum, mut heaviest) = (0.0, (0.0, None));
        for &element in row {
            let share = shares[element as usize];
            sum += share;
            if share > heaviest.0 {
                heaviest = (share, Some(element as usize));
            }
        }
        test.weight = sum * 2.0 * usual_size / (usual_size + row.len() as f64);
        test.nearest_line = heaviest.1.and_then(|element| near_lines[element]);
    }
}

/// Without a change, every element is as likely to be at fault as any other.
fn weigh_coverage(tests: &mut [Suspicion], suite: &Suite) {
    let mut holders = vec![0u32; suite.weights().len()];
    for &element in (0..suite.len()).flat_map(|test| suite.row(test)) {
        holders[element as usize] += 1;
    }
    for (position, test) in tests.iter_mut().enumerate() {
        let share = |&element: &u32| {
            f64::from(suite.weights()[element as usize]) / f64::from(holders[element as usize])
        };
        test.weight = suite.row(position).iter().map(share).sum::<f64>() / suite.elements() as f64;
    }
}

/// A new or edited test counts as a changed line of its own. The tests of an edited file share one.
fn weigh_edits(tests: &mut [Suspicion], change: &Change, names: &[&str], is_new: &[bool]) {
    let mut files_by_module: HashMap<String, usize> = HashMap::default();
    for (file, changed) in change.files.iter().enumerate() {
        // A test's name may start anywhere in its file's path, as a Java class's does.
        let module = dotted(without_extension(&changed.path));
        for start in std::iter::once(0).chain(module.match_indices('.').map(|(dot, _)| dot + 1)) {
            files_by_module
                .entry(module[start..].to_owned())
                .or_insert(file);
        }
    }
    let mut tests_by_file: HashMap<usize, Vec<Test>> = HashMap::default();
    let mut known: HashMap<&str, Option<usize>> = HashMap::default();
    for (test, name) in names.iter().enumerate() {
        let scope = TestId(name).scope();
        let file = known.entry(scope).or_insert_with(|| {
            files_by_module
                .get(&dotted(without_extension(scope)))
                .copied()
        });
        if let Some(file) = *file {
            tests_by_file.entry(file).or_default().push(test);
        }
    }
    for (file, members) in tests_by_file {
        let function = |test: Test| {
            identifiers(names[test].split(['[', '(']).next().unwrap_or_default()).last()
        };
        // A change may have millions of words, so only the tests' names are held.
        let mut unedited = HashSet::from_iter(members.iter().filter_map(|&test| function(test)));
        for word in identifiers(&change.files[file].text) {
            unedited.remove(word);
        }
        for &test in &members {
            let is_edited = function(test).is_some_and(|name| !unedited.contains(name));
            tests[test].edit = Some(if is_edited { Edit::Test } else { Edit::File });
            tests[test].weight += f64::from(is_edited) + 1.0 / members.len() as f64;
        }
    }
    for (test, &is_new) in tests.iter_mut().zip(is_new) {
        test.weight += f64::from(is_new);
    }
}

fn weigh_names(tests: &mut [Suspicion], change: &Change, names: &[&str]) {
    let mut files_by_word: HashMap<String, usize> = HashMap::default();
    for (file, changed) in change.files.iter().enumerate() {
        // A file such as `cart/__init__.py` is known by its folder.
        for part in without_extension(&changed.path).rsplit('/').take(2) {
            let mut is_telling = false;
            for_each_word(part, |word| {
                if word.len() > 1 && !COMMON_WORDS.contains(&word) {
                    files_by_word.entry(word.to_owned()).or_insert(file);
                    is_telling = true;
                }
            });
            if is_telling {
                break;
            }
        }
    }
    for (test, name) in tests.iter_mut().zip(names) {
        for_each_word(name.split('[').next().unwrap_or(name), |word| {
            test.namesake = test.namesake.or_else(|| files_by_word.get(word).copied());
        });
        if test.namesake.is_some() {
            test.weight *= NAME_FACTOR;
        }
    }
}

fn without_extension(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((stem, _)) if path.contains('/') || forerun_model::is_source_file(path) => stem,
        _ => path,
    }
}

fn dotted(path: &str) -> String {
    path.replace(['/', '$'], ".")
}

fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
}
