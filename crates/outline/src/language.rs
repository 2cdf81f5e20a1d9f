//! What each language's syntax means for a change.

use tree_sitter::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Python,
    Rust,
    /// C too.
    Cpp,
    TypeScript,
    /// JavaScript too.
    Tsx,
}

/// With one of these, a comment tells a tool how to read the file.
const DIRECTIVES: [&str; 7] = [
    "coding:", "coding=", "@jest-", "@vitest-", "@jsx", "@ts-", "@flow",
];
/// A comma in these only parts the items, so a formatter may add one at the end.
const LISTS: &str = "argument_list arguments parameters formal_parameters list dictionary set \
    object field_initializer_list import_from_statement named_imports";
/// In these, a space is part of the value.
const LITERALS: &str = "string string_literal raw_string_literal char_literal template_string \
    regex jsx_element preproc_def preproc_function_def";

fn is_among(node: Node, kinds: &str) -> bool {
    kinds.split(' ').any(|kind| kind == node.kind())
}

fn text<'a>(node: Node, source: &'a [u8]) -> &'a [u8] {
    &source[node.byte_range()]
}

fn has_child(node: Node, is_wanted: impl Fn(Node) -> bool) -> bool {
    node.children(&mut node.walk()).any(is_wanted)
}

fn starts_its_line(node: Node, source: &[u8]) -> bool {
    let before = source[..node.start_byte()].iter().rev();
    before
        .take_while(|&&byte| byte != b'\n')
        .all(u8::is_ascii_whitespace)
}

impl Language {
    pub fn of(path: &str) -> Option<Self> {
        Some(match path.rsplit_once('.')?.1 {
            "py" => Self::Python,
            "rs" => Self::Rust,
            "c" | "h" | "cc" | "cpp" | "cxx" | "hh" | "hpp" => Self::Cpp,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "js" | "mjs" | "cjs" | "jsx" | "tsx" => Self::Tsx,
            _ => return None,
        })
    }

    pub fn grammar(self) -> tree_sitter::Language {
        match self {
            Self::Python => tree_sitter_python::LANGUAGE.into(),
            Self::Rust => tree_sitter_rust::LANGUAGE.into(),
            Self::Cpp => tree_sitter_cpp::LANGUAGE.into(),
            Self::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
            Self::Tsx => tree_sitter_typescript::LANGUAGE_TSX.into(),
        }
    }

    /// Whether the program is the same without this node.
    pub fn is_layout(self, node: Node, parent: Node, source: &[u8]) -> bool {
        match node.kind() {
            "," => is_among(parent, LISTS),
            "line_continuation" => true,
            // Rust's doc comments are attributes, which a macro may turn into a help text.
            "comment" | "line_comment" | "block_comment" => {
                let comment = String::from_utf8_lossy(text(node, source));
                // The parser misses that such a comment ends a JavaScript `return`, as any line break does.
                let breaks_a_line = matches!(self, Self::TypeScript | Self::Tsx)
                    && comment.contains('\n')
                    && !starts_its_line(node, source);
                node.child_by_field_name("doc").is_none()
                    && !breaks_a_line
                    && !DIRECTIVES.iter().any(|word| comment.contains(word))
            }
            _ => false,
        }
    }

    /// Whether each byte of the node counts.
    pub fn is_verbatim(self, node: Node) -> bool {
        node.child_count() == 0 || node.is_error() || is_among(node, LITERALS)
    }

    /// The body of a function that has an effect only on those who enter it.
    pub fn body<'a>(self, node: Node<'a>, source: &[u8]) -> Option<Node<'a>> {
        let body = node.child_by_field_name("body")?;
        let is_function = match (self, node.kind()) {
            // pytest calls its hooks at times when no test is being measured.
            (Self::Python, "function_definition") => !name(node, source).starts_with("pytest_"),
            // A compiler may run these itself.
            (Self::Rust, "function_item") => !has_child(node, |child| {
                child.kind() == "function_modifiers" && text(child, source).starts_with(b"const")
            }),
            // A class with a macro before its name parses as a function without parameters.
            (Self::Cpp, "function_definition") => {
                declarators(node).any(|it| it.kind() == "function_declarator")
                    && !has_child(node, |it| {
                        matches!(text(it, source), b"constexpr" | b"consteval")
                    })
            }
            (Self::TypeScript | Self::Tsx, _) => {
                body.kind() == "statement_block"
                    && (node.kind().contains("function") || node.kind() == "method_definition")
            }
            _ => false,
        };
        (is_function && !body.has_error() && !self.infers_type(node, source)).then_some(body)
    }

    /// Whether the body decides the function's type, which code can use without a call.
    fn infers_type(self, function: Node, source: &[u8]) -> bool {
        match self {
            Self::Rust => function
                .child_by_field_name("return_type")
                .is_some_and(|returned| {
                    let mut words =
                        text(returned, source).split(|byte| !byte.is_ascii_alphanumeric());
                    words.any(|word| word == b"impl")
                }),
            Self::Cpp => {
                let names_type =
                    |declarator| has_child(declarator, |it| it.kind() == "trailing_return_type");
                has_child(function, |it| it.kind() == "placeholder_type_specifier")
                    && !declarators(function).any(names_type)
            }
            _ => false,
        }
    }

    /// Whether this node of a `body` matters even to code that never enters the function.
    pub fn reaches_out(self, node: Node, parent: Node, body: Node, source: &[u8]) -> bool {
        match (self, node.kind()) {
            // With it, a call returns a generator and does not enter the function.
            (Self::Python, "yield") => !node.is_named(),
            (Self::Python, "expression_statement") => {
                let is_docstring = |first: Node| is_among(first, "string concatenated_string");
                let mut cursor = body.walk();
                parent == body
                    && node.child(0).is_some_and(is_docstring)
                    && body.children(&mut cursor).find(|it| !it.is_extra()) == Some(node)
            }
            (Self::Rust, "impl_item") => true,
            (Self::Cpp, "preproc_def" | "preproc_function_def" | "preproc_call") => true,
            (Self::Cpp, "preproc_include") => true,
            // Vitest moves these to the top of the file.
            (Self::TypeScript | Self::Tsx, "call_expression") => {
                text(node, source).starts_with(b"vi.mock(")
            }
            _ => false,
        }
    }
}

/// C wraps a function's name in a declarator for its parameters, and one for each `*`.
fn declarators(function: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(
        function.child_by_field_name("declarator"),
        |outer| match outer.kind() {
            "reference_declarator" => outer.named_child(0),
            _ => outer.child_by_field_name("declarator"),
        },
    )
}

/// A function's name, or nothing if it has none.
pub fn name(function: Node, source: &[u8]) -> String {
    let name = function.child_by_field_name("name");
    let name = name.or_else(|| declarators(function).last());
    String::from_utf8_lossy(name.map_or(&[], |name| text(name, source))).into()
}
