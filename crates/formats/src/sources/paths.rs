//! Paths of source files as text. They come from any system, so `std::path` does not apply.

/// An installed package's files start with this, wherever it was installed.
pub const INSTALLED: &str = "site-packages/";

/// The path with `/` between its folders, and with `.` and `..` resolved.
pub fn normal(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    let start = if path.starts_with(['/', '\\']) {
        "/"
    } else {
        ""
    };
    start.to_owned() + &parts.join("/")
}

pub fn is_absolute(path: &str) -> bool {
    matches!(
        path.as_bytes(),
        [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..]
    )
}

/// An element's name as its file and its place there.
pub fn split_location(name: &[u8]) -> Option<(&[u8], &[u8])> {
    let after_drive = if matches!(name, [_, b':', b'/' | b'\\', ..]) {
        2
    } else {
        0
    };
    let colon = after_drive + memchr::memchr(b':', &name[after_drive..])?;
    Some((&name[..colon], &name[colon + 1..]))
}

/// Each way to cut a path into a folder and the rest, with the longest rest first.
pub fn cuts(path: &str) -> impl Iterator<Item = (&str, &str)> {
    path.match_indices('/')
        .map(|(at, _)| (&path[..at], &path[at + 1..]))
}

/// The path from `folder`, if it is in there.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(folder.trim_end_matches('/'))?
        .strip_prefix('/')
}

/// The path inside `site-packages` or `dist-packages`.
pub fn installed(path: &str) -> Option<&str> {
    let is_library =
        |folder: &str| folder.ends_with("site-packages") || folder.ends_with("dist-packages");
    cuts(path)
        .filter(|(folder, _)| is_library(folder))
        .last()
        .map(|(_, rest)| rest)
}

/// Whether a file belongs to the system or a library, and so says nothing of the project's root.
pub fn is_external(path: &str) -> bool {
    let system = [
        "/usr/include/",
        "/usr/lib/",
        "/usr/local/include/",
        "/usr/local/lib/",
        "/rustc/",
    ];
    let libraries = ["/node_modules/", "/.cargo/", "/.rustup/", "/.conan"];
    system.iter().any(|start| path.starts_with(start))
        || libraries.iter().any(|part| path.contains(part))
}
