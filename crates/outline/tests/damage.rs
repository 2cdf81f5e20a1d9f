//! Any bytes give a sound outline, or none.

#[path = "../../formats/tests/readers/edits.rs"]
mod edits;

use std::collections::HashSet;

use edits::{damaged, edits, rounds};
use forerun_outline::Outline;
use proptest::prelude::*;

const SOURCES: [(&str, &str); 5] = [
    (
        "a.py",
        "class A:\n    @d\n    def f(self, x=[1,]):\n        'doc'\n        def g():\n            yield f'{x}'  # c\n        return g\n",
    ),
    (
        "a.rs",
        "/// d\nconst fn c() {}\nimpl A { fn f(&self) -> u8 { fn g() {} impl B {} m!(r#\"é\"#); 1 } }\n",
    ),
    (
        "a.cpp",
        "#define N 1\nint *f(int a) {\n#include <x>\n  return &g([] { /* c */ });\n}\nclass M A { int &h() { } };\n",
    ),
    (
        "a.ts",
        "export function f<T>(a: T) { vi.mock('x'); return `${() => { g(/a b/); }}`; }\nclass A { m() {} }\n",
    ),
    (
        "a.jsx",
        "// @jsx h\nconst f = () => { return <a b={function () {}}> c </a>; };\n",
    ),
];

proptest! {
    #![proptest_config(rounds(1000))]

    #[test]
    fn functions_have_their_own_names_and_lie_in_the_file(
        (path, source) in prop::sample::select(&SOURCES[..]),
        edits in edits(),
    ) {
        prop_assert!(Outline::of(path, source.as_bytes()).is_some());
        let source = damaged(source.as_bytes(), &edits);
        let lines = source.split(|&byte| byte == b'\n').count() as u32;
        let mut names = HashSet::new();
        for function in Outline::of(path, &source).into_iter().flat_map(|it| it.functions) {
            prop_assert!(!function.lines.is_empty() && *function.lines.end() <= lines);
            prop_assert!(names.insert(function.name));
        }
    }
}
