//! What an edit changes in a file's outline.

use forerun_outline::{Function, Outline};

/// `module`, or else the names of the functions that differ.
fn changed(path: &str, source: &str, old: &str, new: &str) -> String {
    assert!(source.contains(old), "{old}");
    let before = Outline::of(path, source.as_bytes()).unwrap();
    let Some(after) = Outline::of(path, source.replacen(old, new, 1).as_bytes()) else {
        return "broken".into();
    };
    if before.module != after.module {
        return "module".into();
    }
    let is_kept = |old: &Function| {
        after
            .functions
            .iter()
            .any(|it| (&it.name, it.digest) == (&old.name, old.digest))
    };
    let differing = before
        .functions
        .iter()
        .filter(|function| !is_kept(function));
    Vec::from_iter(differing.map(|function| function.name.as_str())).join(" ")
}

fn check(path: &str, source: &str, edits: &[(&str, &str, &str)]) {
    for (old, new, expected) in edits {
        assert_eq!(changed(path, source, old, new), *expected, "{old} to {new}");
    }
}

#[test]
fn python() {
    let source = r#"MOST = 5
@cached
def f(a, b=2):
    """Adds."""
    if a:
        log("a b\n", a)
        a += 1
    return a[b]
def items():
    def inner():
        return 7
    yield 8
class One:
    def run(self): return 3
class Two:
    def run(self): return 4
def pytest_configure():
    return 9
"#;
    let edits = [
        ("MOST = 5", "# Seats\n\nMOST  =  5  # at most", ""),
        ("    if a:", "    # Why\n\n    if  a :", ""),
        ("\", a)", "\",\n            a,\n        )", ""),
        ("return a", "return \\\n        a", ""),
        ("        a += 1", "    a += 1", "f"),
        ("a b", "a  b", "f"),
        ("a b", "a # b", "f"),
        ("a[b]", "a[b,]", "f"),
        ("7", "77", "items.inner"),
        ("return 7", "yield 7", "items.inner items"),
        ("yield 8", "yield 8; yield 88", "items"),
        ("return 4", "return 44", "run#2"),
        ("yield 8", "return 8", "module"),
        ("5", "6", "module"),
        ("b=2", "b=3", "module"),
        ("@cached\n", "", "module"),
        ("Adds.", "Sums.", "module"),
        (
            "\"\"\"Adds.\"\"\"\n    if a:\n        log(\"a b\\n\", a)\n        a += 1\n    return a[b]",
            "return a[b]\n    \"\"\"Adds.\"\"\"",
            "module",
        ),
        ("def f", "async def f", "module"),
        ("    return a[b]", "    return a[b]\nMOST = 6", "module"),
        ("return 9", "return 99", "module"),
        ("return a[b]", "return a[", "broken"),
        ("MOST", "# coding: latin-1\nMOST", "module"),
    ];
    check("a.py", source, &edits);
}

#[test]
fn rust() {
    let source = "const MOST: u32 = 5;\n/// Adds.\nfn f() -> u32 { log!(\"a b\"); 1 }\n\
        const fn g() -> u32 { 7 }\nimpl One { fn run(&self) { step(8) } }\n\
        fn make() -> Option<impl Sized> { Some(3u8) }\n";
    let edits = [
        ("const MOST", "// Seats\n/* */ const  MOST", ""),
        ("step(8)", "step(\n8,\n)", ""),
        ("a b", "a  b", "f"),
        ("(8)", "(9)", "run"),
        ("5", "6", "module"),
        ("Adds.", "Sums.", "module"),
        ("7", "77", "module"),
        ("3u8", "3u64", "module"),
        ("step(8)", "impl Drop for One {} step(8)", "module"),
    ];
    check("a.rs", source, &edits);
}

#[test]
fn c_and_cpp() {
    let source = "#define MOST 5\nEXPORT(int) odd(void) { return 6; }\nchar *f(void) {\n  return 1;\n}\n\
        class EXPORT One { int size = 7; };\nconstexpr int g() { return 8; }\n\
        auto guess() { return 3; }\nauto told() -> int { return 4; }\n";
    let edits = [
        ("char *f", "/* Name */\nchar * f", ""),
        ("return 1", "return 2", "f"),
        ("  return 1", "#undef MOST\n  return 1", "module"),
        ("MOST 5", "MOST 6", "module"),
        ("7", "77", "module"),
        ("8", "88", "module"),
        ("3", "3.0", "module"),
        ("4", "44", "told"),
    ];
    check("a.cpp", source, &edits);
}

#[test]
fn javascript_and_typescript() {
    let source = "const MOST = 5;\nfunction f(a = 2) { return `a ${a}`; }\n\
        const g = () => { return 7; };\nconst h = () => 8;\nclass One { run() { return 9; } }\n";
    let edits = [
        ("const MOST", "/** @type {number} */\nconst  MOST", ""),
        ("`a ", "`a  ", "f"),
        ("return 7", "return\n7", "#1"),
        ("return 7", "return /* a\n b */ 7", "#1"),
        ("return 7", "return /* a */ 7", ""),
        ("return 7", "\n  /* a\n b */ return 7", ""),
        ("9", "99", "run"),
        ("8", "88", "module"),
        ("return 9", "vi.mock('a'); return 9", "module"),
        ("a = 2", "a = 3", "module"),
        (
            "const MOST",
            "// @jest-environment jsdom\nconst MOST",
            "module",
        ),
    ];
    check("a.js", source, &edits);
    check("a.ts", source, &edits);
}

#[test]
fn a_function_has_the_lines_of_its_body() {
    let outline = Outline::of(
        "a.py",
        b"def f(\n    a,\n):\n    a()\n    return 1\n\nb = 2\n",
    );
    assert_eq!(outline.unwrap().functions[0].lines, 4..=5);
    assert_eq!(Outline::of("a.py", b"def f():\r    return 1\r"), None);
    assert_eq!(Outline::of("a.sql", b"select 1"), None);
}
