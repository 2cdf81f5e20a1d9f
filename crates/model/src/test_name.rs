//! What a test's name says about where the test is.

/// The file, class or module that a test's name starts with. It is the whole name if it has none.
///
/// ```
/// use forerun_model::file_of;
///
/// assert_eq!(file_of("tests/test_cart.py::TestCart::test_add[1.5]"), "tests/test_cart.py");
/// assert_eq!(file_of("shop.CartTest#adds"), "shop.CartTest");
/// assert_eq!(file_of("shop.CartTest.adds(java.util.List)[1]"), "shop.CartTest");
/// assert_eq!(file_of("shop/CartTest/adds"), "shop/CartTest");
/// assert_eq!(file_of("test/cart.test.ts"), "test/cart.test.ts");
/// ```
pub fn file_of(test: &str) -> &str {
    if let Some(end) = [test.find("::"), test.find('#')]
        .into_iter()
        .flatten()
        .min()
    {
        return &test[..end];
    }
    let without_arguments = &test[..test.find(['[', '(']).unwrap_or(test.len())];
    match without_arguments.rfind(['.', '/']) {
        Some(end) if !is_source_file(without_arguments) && end > 0 => &test[..end],
        _ => test,
    }
}

/// Whether a name ends as the files of common programming languages do.
pub fn is_source_file(name: &str) -> bool {
    const EXTENSIONS: &str =
        "py js jsx mjs cjs ts tsx mts cts vue rs c cc cpp cxx h hpp java kt go rb php sh";
    let extension = name.rsplit_once('.').map(|(_, extension)| extension);
    EXTENSIONS.split(' ').any(|known| Some(known) == extension)
}

/// The path in the id that `forerun test` gives a test of pytest, Jest or Vitest.
pub fn path_of(test: &str) -> &str {
    test.split_once("::").map_or(test, |(path, _)| path)
}

/// A pytest id without its parameters, which vary and can hold secrets. Other names stay whole.
///
/// ```
/// use forerun_model::without_parameters;
///
/// assert_eq!(without_parameters("[v2]/test_db.py::test_url[a::b]"), "[v2]/test_db.py::test_url");
/// assert_eq!(without_parameters("shop.CartTest#adds[1]"), "shop.CartTest#adds[1]");
/// ```
pub fn without_parameters(test: &str) -> &str {
    let parameters = test
        .find(".py::")
        .and_then(|name| Some(name + test[name..].find('[')?));
    &test[..parameters.unwrap_or(test.len())]
}
