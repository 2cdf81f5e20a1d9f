//! The project's files on this machine, and its folder on others.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::paths::{INSTALLED, below, cuts, installed, is_absolute, is_external, normal};

/// Turns paths into paths from the project's root.
#[derive(Default)]
pub struct Checkout {
    /// The root on this machine, and the working folder's path from it.
    local: Option<(PathBuf, String)>,
    /// The root on the machines that measured, the deepest first.
    roots: Vec<String>,
}

impl Checkout {
    /// The local root is that of the git repository around `working_folder`, or else that folder.
    pub fn new(working_folder: Option<&Path>, roots: &[String]) -> Self {
        let mut roots: Vec<String> = roots.iter().map(|root| normal(root)).collect();
        roots.sort_by_key(|root| std::cmp::Reverse(root.len()));
        let local = working_folder.map(|folder| {
            let root = folder
                .ancestors()
                .find(|folder| folder.join(".git").exists())
                .unwrap_or(folder);
            let within = folder.strip_prefix(root).unwrap_or(Path::new(""));
            (root.to_owned(), normal(&within.to_string_lossy()))
        });
        Self { local, roots }
    }

    /// Whether the project has a file at this path from its root.
    pub fn has(&self, path: &str) -> bool {
        !is_absolute(path)
            && self
                .local
                .as_ref()
                .is_some_and(|(root, _)| root.join(path).is_file())
    }

    /// A path from the working folder as one from the root, if the file is there.
    pub fn from_working_folder(&self, path: &str) -> Option<String> {
        let (_, working_folder) = self
            .local
            .as_ref()
            .filter(|(_, folder)| !folder.is_empty())?;
        Some(normal(&format!("{working_folder}/{path}"))).filter(|path| self.has(path))
    }

    /// For each of one input's paths, the path from the root where that can be told.
    pub(super) fn resolve(&self, paths: &[&str]) -> Vec<String> {
        let paths: Vec<String> = paths
            .iter()
            .map(|path| self.resolve_alone(normal(path)))
            .collect();
        let roots = self.infer_roots(&paths);
        let resolve = |path: &String| {
            roots
                .iter()
                .find_map(|root| below(root, path))
                .unwrap_or(path)
                .to_owned()
        };
        paths.iter().map(resolve).collect()
    }

    fn resolve_alone(&self, path: String) -> String {
        if let Some(inside) = installed(&path) {
            let source = [format!("src/{inside}"), inside.to_owned()]
                .into_iter()
                .find(|path| self.has(path));
            return source.unwrap_or_else(|| format!("{INSTALLED}{inside}"));
        }
        if let Some(inside) = self.roots.iter().find_map(|root| below(root, &path)) {
            return inside.to_owned();
        }
        if !is_absolute(&path) {
            return self.from_working_folder(&path).unwrap_or(path);
        }
        let local_root = self
            .local
            .as_ref()
            .map(|(root, _)| normal(&root.to_string_lossy()));
        let inside = local_root
            .and_then(|root| below(&root, &path))
            .filter(|inside| self.has(inside));
        inside.unwrap_or(&path).to_owned()
    }

    /// The folders of other machines under which most measured files are files of this checkout.
    fn infer_roots<'a>(&self, paths: &'a [String]) -> Vec<&'a str> {
        let foreign: Vec<&String> = paths
            .iter()
            .filter(|path| is_absolute(path) && !is_external(path))
            .collect();
        let mut votes: HashMap<&str, usize> = HashMap::new();
        for path in &foreign {
            if let Some((root, _)) = cuts(path).find(|(_, rest)| self.has(rest)) {
                *votes.entry(root).or_default() += 1;
            }
        }
        let files_below = |root: &str| {
            foreign
                .iter()
                .filter(|path| below(root, path).is_some())
                .count()
        };
        let mut roots: Vec<&str> = votes
            .keys()
            .copied()
            .filter(|root| 2 * votes[root] >= files_below(root))
            .collect();
        // A nested file with the name of a top-level one suggests too deep a root, so short roots win.
        roots.sort_by_key(|root| (root.len(), *root));
        roots
    }
}
