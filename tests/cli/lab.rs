//! A scratch folder in which to run forerun.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use forerun::model::Rng;

pub const FORERUN: &str = env!("CARGO_BIN_EXE_forerun");
pub const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

/// 8 suites × 2 criteria × 3 algorithms, on the subject that `Lab::with_subject` writes.
pub const SPEC: &str = r#"seed = 5
criteria = ["statement", "decision"]

[[subject]]
name = "shop"
path = "shop"

[suites.small]
method = "additive"
adequacy = "decision"
count = 8

[[algorithm]]
kind = "additional"

[[algorithm]]
kind = "random"

[[algorithm]]
kind = "genetic"
population = 7
generations = 5
"#;

/// Keeps a report to one small figure, since drawing is most of a small run's time.
pub const ONE_FIGURE: &str = "\n[[figure]]\nname = \"ranks\"\nkind = \"critical-difference\"\n";

pub type Row = BTreeMap<String, String>;

pub struct Lab(tempfile::TempDir);

pub struct Said {
    pub out: String,
    pub err: String,
}

impl Lab {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Holds `study.toml` and a subject of 40 tests, with faults and costs.
    pub fn with_subject(spec: &str) -> Self {
        let lab = Self::new();
        for (table, columns) in [("statement", 30), ("decision", 20), ("faults", 5)] {
            let mut rng = Rng::named(0, &[table]);
            let mut text: String =
                (0..columns).fold("test".into(), |text, column| format!("{text},e{column}"));
            for test in 1..=40 {
                text += &format!("\nt{test}");
                text.extend((0..columns).map(|_| if rng.chance(0.2) { ",1" } else { ",0" }));
            }
            lab.write(&format!("shop/{table}.csv"), text);
        }
        let costs: String = (1..=40)
            .map(|test| format!("t{test},{}\n", 1 + test * 7 % 11))
            .collect();
        lab.write("shop/costs.csv", format!("test,cost\n{costs}"));
        lab.write("study.toml", format!("{spec}{ONE_FIGURE}"));
        lab
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{name} lacks {old}");
        self.write(name, self.read(name).replacen(old, new, 1));
    }

    pub fn rows(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(name))
            .unwrap()
            .deserialize()
            .map(Result::unwrap)
            .collect()
    }

    /// Every file under `folder`, without the measured times and their hash.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let mut files = files_in(&self.path(folder));
        files.remove("timings.csv");
        if let Some(manifest) = files.get_mut("manifest.json") {
            let lines = manifest.split_inclusive(|&byte| byte == b'\n');
            *manifest = Vec::from_iter(
                lines.filter(|line| !line.trim_ascii_start().starts_with(b"\"timings.csv\":")),
            )
            .concat();
        }
        files
    }

    pub fn assert_same_files(&self, one: &str, other: &str) {
        let (one, other) = (self.files(one), self.files(other));
        assert_eq!(Vec::from_iter(one.keys()), Vec::from_iter(other.keys()));
        for (name, bytes) in one {
            assert!(bytes == other[&name], "{name} differs");
        }
    }

    pub fn git(&self, folder: &str, arguments: &str) -> String {
        let mut git = Command::new("git");
        git.args([
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.org",
            "-c",
            "commit.gpgsign=false",
        ]);
        ends_with(
            0,
            git.args(arguments.split(' '))
                .current_dir(self.path(folder)),
        )
        .out
        .trim()
        .into()
    }

    /// Commits all of a folder, which becomes a repository if it is none. Returns the commit.
    pub fn commit_in(&self, folder: &str) -> String {
        for arguments in [
            "init --initial-branch=main",
            "add --all",
            "commit --message=work",
        ] {
            self.git(folder, arguments);
        }
        self.git(folder, "rev-parse HEAD")
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(FORERUN);
        command
            .args(arguments.split_whitespace())
            .current_dir(self.path(""));
        command
    }

    pub fn start(&self, arguments: &str) -> Child {
        self.command(arguments)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> Said {
        ends_with(0, &mut self.command(arguments))
    }

    /// Expects this exit code, no result, and each of `phrases` in the message.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, code: i32, phrases: &[&str]) {
        let said = ends_with(code, &mut self.command(arguments));
        assert_eq!(said.out, "");
        for phrase in phrases {
            assert!(said.err.contains(phrase), "no `{phrase}` in: {}", said.err);
        }
    }
}

#[track_caller]
pub fn ends_with(code: i32, command: &mut Command) -> Said {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(code), "{command:?}: {err}");
    Said { out, err }
}

pub fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        match entry.path().is_dir() {
            true => files.extend(
                files_in(&entry.path())
                    .into_iter()
                    .map(|(inner, it)| (format!("{name}/{inner}"), it)),
            ),
            false => _ = files.insert(name, fs::read(entry.path()).unwrap()),
        }
    }
    files
}

pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// The deadline only keeps a broken test from hanging.
#[track_caller]
pub fn wait_until(mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(
            start.elapsed() < Duration::from_secs(120),
            "it never came about"
        );
        std::thread::sleep(Duration::from_micros(200));
    }
}
