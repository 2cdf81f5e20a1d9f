//! The digests of one file.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use tree_sitter::{Node, Parser};
use xxhash_rust::xxh3::Xxh3Default;

use crate::language::{self, Language};

/// Deeper syntax counts byte for byte, which keeps the stack small.
const MOST_DEPTH: usize = 200;

/// The digests of one source file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The digest of all code outside the functions' bodies, with their signatures and docstrings.
    pub module: u64,
    /// Its functions and methods, and those within them.
    pub functions: Vec<Function>,
}

/// The body of one function, without the bodies of the functions within it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Function {
    /// It stays the same while the code around the function does. No other in the file has it.
    pub name: String,
    /// The lines of the body, from 1.
    pub lines: RangeInclusive<u32>,
    /// The digest of the body.
    pub digest: u64,
}

impl Outline {
    /// `None` for a file in an unknown language, and where the layout cannot be told from the code.
    pub fn of(path: &str, source: &[u8]) -> Option<Self> {
        let language = Language::of(path)?;
        let mut parser = Parser::new();
        parser.set_language(&language.grammar()).ok()?;
        let tree = parser.parse(source, None)?;
        let root = tree.root_node();
        // The parser numbers its lines by line feeds alone.
        let has_lone_return = source.windows(2).any(|it| it[0] == b'\r' && it[1] != b'\n');
        // C with macros seldom parses without an error, and its braces still show its functions.
        if has_lone_return || (root.has_error() && language != Language::Cpp) {
            return None;
        }
        let mut walk = Walk {
            language,
            source,
            scopes: vec![Scope::new(String::new(), root)],
            functions: Vec::new(),
        };
        walk.children(root, 0);
        Some(Self {
            module: walk.scopes[0].hasher.digest(),
            functions: walk.functions,
        })
    }
}

/// The module, or a function's body.
struct Scope<'a> {
    name: String,
    body: Node<'a>,
    hasher: Xxh3Default,
    /// How many functions of each name it has had so far.
    counts: HashMap<String, usize>,
    yields: bool,
}

impl<'a> Scope<'a> {
    fn new(name: String, body: Node<'a>) -> Self {
        Self {
            name,
            body,
            hasher: Xxh3Default::new(),
            counts: HashMap::new(),
            yields: false,
        }
    }

    fn add(&mut self, text: &[u8]) {
        self.hasher.update(&(text.len() as u32).to_le_bytes());
        self.hasher.update(text);
    }

    fn name_for(&mut self, function: String) -> String {
        let count = self.counts.entry(function.clone()).or_default();
        *count += 1;
        let dot = if self.name.is_empty() { "" } else { "." };
        match (*count, function.is_empty()) {
            (1, false) => format!("{}{dot}{function}", self.name),
            (count, _) => format!("{}{dot}{function}#{count}", self.name),
        }
    }
}

struct Walk<'a> {
    language: Language,
    source: &'a [u8],
    /// The module, and the functions around the current node.
    scopes: Vec<Scope<'a>>,
    functions: Vec<Function>,
}

impl<'a> Walk<'a> {
    fn scope(&mut self) -> &mut Scope<'a> {
        self.scopes.last_mut().expect("the module is never left")
    }

    fn children(&mut self, parent: Node<'a>, depth: usize) {
        let (language, source) = (self.language, self.source);
        let body = language.body(parent, source);
        let mut end = parent.start_byte();
        for child in parent.children(&mut parent.walk()) {
            self.add_gap(&source[end..child.start_byte()]);
            end = child.end_byte();
            if Some(child) == body {
                self.function(language::name(parent, source), child, depth);
            } else if !language.is_layout(child, parent, source) {
                self.node(child, parent, depth);
            }
        }
        self.add_gap(&source[end..parent.end_byte()]);
    }

    /// A grammar may keep a token out of the tree.
    fn add_gap(&mut self, gap: &[u8]) {
        if !gap.trim_ascii().is_empty() {
            self.scope().add(gap.trim_ascii());
        }
    }

    fn node(&mut self, node: Node<'a>, parent: Node<'a>, depth: usize) {
        let (language, source) = (self.language, self.source);
        let (text, body) = (&source[node.byte_range()], self.scope().body);
        if self.scopes.len() > 1 && language.reaches_out(node, parent, body, source) {
            self.add_outside(text);
        }
        // The kinds and their ends tell Python's blocks apart, which have no brackets.
        self.scope().add(node.kind().as_bytes());
        if depth > MOST_DEPTH || language.is_verbatim(node) {
            self.scope().add(text);
        } else {
            self.children(node, depth + 1);
        }
        self.scope().add(&[]);
    }

    /// A docstring or a `yield` shows without a call. In Python it counts for the scope that defines
    /// the function, and elsewhere for the module.
    fn add_outside(&mut self, text: &[u8]) {
        let outside = match self.language {
            Language::Python => self.scopes.len() - 2,
            _ => 0,
        };
        // A second `yield` changes nothing more.
        let is_repeated = text == b"yield" && std::mem::replace(&mut self.scope().yields, true);
        if !is_repeated {
            self.scopes[outside].add(text);
        }
    }

    fn function(&mut self, name: String, body: Node<'a>, depth: usize) {
        let name = self.scope().name_for(name);
        self.scopes.push(Scope::new(name, body));
        self.children(body, depth + 1);
        let scope = self.scopes.pop().expect("it has just been added");
        self.functions.push(Function {
            name: scope.name,
            lines: body.start_position().row as u32 + 1..=body.end_position().row as u32 + 1,
            digest: scope.hasher.digest(),
        });
    }
}
