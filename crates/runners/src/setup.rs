//! Digests of what all tests of a command depend on.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use xxhash_rust::xxh3::Xxh3Default;

use crate::invocation::{is_among, words};
use crate::runner::Launch;

/// Variables that change what programs of any language do.
const LOCALE: &str = "TZ LANG LC_ALL";

/// A digest that is being made.
#[derive(Default)]
pub struct Fingerprint(Xxh3Default);

impl Fingerprint {
    pub fn add(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.update(&bytes.as_ref().len().to_le_bytes());
        self.0.update(bytes.as_ref());
    }

    /// Its name counts, and not its folder, which may differ from one machine to the next.
    pub fn add_file(&mut self, path: &Path) {
        if let Ok(bytes) = std::fs::read(path) {
            self.add(path.file_name().unwrap_or_default().as_encoded_bytes());
            self.add(bytes);
        }
    }

    /// The variables with these `names`, and those of the locale.
    pub fn of_variables(launch: &Launch, names: &str) -> Self {
        let mut fingerprint = Self::default();
        for name in names.split_whitespace().chain(LOCALE.split(' ')) {
            let value = launch.invocation.variable(name).unwrap_or_default();
            fingerprint.add(portable(launch, value.as_os_str()).trim());
        }
        fingerprint
    }

    pub fn finish(self) -> u32 {
        self.0.digest() as u32
    }
}

/// A text without the path of this checkout.
pub fn portable(launch: &Launch, text: &OsStr) -> String {
    text.to_string_lossy()
        .replace(&*launch.root.to_string_lossy(), "")
}

/// The options of a runner that change no test's result, so that a pull request's job may differ in them.
pub struct Harmless {
    /// Those that take no value, or have it after a `=`.
    pub flags: &'static str,
    pub with_values: &'static str,
}

impl Harmless {
    /// The digest of the command without these options, and of its folder.
    pub fn command(&self, launch: &Launch) -> u32 {
        let invocation = launch.invocation.without_flags(&words(self.flags));
        let mut invocation = invocation.without(&words(self.with_values));
        // Such as `-xq`.
        invocation.arguments.retain(|word| {
            let word = word.to_string_lossy();
            let is_flag = |letter| is_among(&format!("-{letter}"), self.flags);
            !word
                .strip_prefix('-')
                .is_some_and(|letters| letters.chars().all(is_flag))
        });
        // The tools' own digest tells the programs. So only their options and variables count.
        let is_option = |word: &OsString| word.as_encoded_bytes().starts_with(b"-");
        let launcher = invocation.launcher.windows(2).filter(|pair| {
            pair.iter().any(is_option) || pair[1].as_encoded_bytes().contains(&b'=')
        });
        let words = launcher
            .map(|pair| &pair[1])
            .chain(&invocation.arguments)
            .chain(&invocation.rest);
        let folder = std::env::current_dir().unwrap_or_default();
        let mut fingerprint = Fingerprint::default();
        for word in [&folder.into_os_string()].into_iter().chain(words) {
            fingerprint.add(portable(launch, word));
        }
        fingerprint.finish()
    }
}
