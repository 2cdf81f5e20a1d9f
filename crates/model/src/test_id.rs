//! The parts of a test's id.

use std::path::Path;

/// A test's id, as its runner or a user's file writes it.
///
/// ```
/// use forerun_model::TestId;
///
/// let id = TestId("[v2]/test_db.py::TestDb::test_url[a::b]");
/// assert_eq!(id.path(), "[v2]/test_db.py");
/// assert_eq!(id.without_parameters(), "[v2]/test_db.py::TestDb::test_url");
/// assert_eq!(TestId("shop.CartTest#adds[1]").without_parameters(), "shop.CartTest#adds[1]");
/// assert_eq!(TestId("shop.CartTest#adds").scope(), "shop.CartTest");
/// assert_eq!(TestId("shop.CartTest.adds(java.util.List)[1]").scope(), "shop.CartTest");
/// assert_eq!(TestId("shop/CartTest/adds").scope(), "shop/CartTest");
/// assert_eq!(TestId("test/cart.test.ts").scope(), "test/cart.test.ts");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct TestId<'a>(pub &'a str);

impl<'a> TestId<'a> {
    /// What the ids of a package's tests start with: its folder from the repository's `root`, with
    /// a `/` after each name.
    pub fn prefix(root: &Path, package: &Path) -> String {
        let names = package.strip_prefix(root).into_iter().flatten();
        String::from_iter(names.map(|name| format!("{}/", name.to_string_lossy())))
    }

    /// The file, from the repository's root, in the id that `forerun test` gives a test of pytest,
    /// Jest or Vitest. Those ids have one form, so this is no guess.
    pub fn path(self) -> &'a str {
        self.0.split_once("::").map_or(self.0, |(path, _)| path)
    }

    /// The file, class or module that any tool's id seems to start with, or else the whole id.
    pub fn scope(self) -> &'a str {
        let ends = [self.0.find("::"), self.0.find('#')];
        if let Some(end) = ends.into_iter().flatten().min() {
            return &self.0[..end];
        }
        let without_arguments = &self.0[..self.0.find(['[', '(']).unwrap_or(self.0.len())];
        match without_arguments.rfind(['.', '/']) {
            Some(end) if !is_source_file(without_arguments) && end > 0 => &self.0[..end],
            _ => self.0,
        }
    }

    /// What the cases of one function have in common, in any tool's id.
    pub fn function(self) -> &'a str {
        self.0.split('[').next().unwrap_or(self.0)
    }

    /// A pytest id without its parameters, which vary and can hold secrets. Other ids stay whole.
    pub fn without_parameters(self) -> &'a str {
        let name = self.0.find(".py::");
        let parameters = name.and_then(|name| Some(name + self.0[name..].find('[')?));
        &self.0[..parameters.unwrap_or(self.0.len())]
    }
}

/// Whether a name ends as the files of common programming languages do.
pub fn is_source_file(name: &str) -> bool {
    const EXTENSIONS: &str =
        "py js jsx mjs cjs ts tsx mts cts vue rs c cc cpp cxx h hpp java kt go rb php sh";
    let extension = name.rsplit_once('.').map(|(_, extension)| extension);
    EXTENSIONS.split(' ').any(|known| Some(known) == extension)
}

/// Whether a file is named as those of Jest's and Vitest's tests are by default.
pub fn is_script_test_file(path: &str) -> bool {
    let marks = [".test.", ".spec.", "__tests__/"];
    is_source_file(path) && marks.iter().any(|mark| path.contains(mark))
}
