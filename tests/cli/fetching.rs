use crate::lab::{Lab, ONE_FIGURE};

/// A repository in `origin`, and a spec whose source names `files` of it.
fn lab(files: &str) -> Lab {
    let lab = Lab::new();
    lab.write("origin/data/m.csv", "test,a,b\nt1,1,0\nt2,1,1\n");
    lab.write("origin/other.txt", "not wanted");
    lab.write("origin/.gitattributes", "*.csv ident eol=crlf\n");
    #[cfg(unix)]
    std::os::unix::fs::symlink("other.txt", lab.path("origin/link")).unwrap();
    let commit = lab.commit_in("origin");
    let rest = "[[subject]]\neach = 'got/data/*.csv'\n[suites.all]\nmethod = 'whole'\n[[algorithm]]\nkind = 'greedy'\n";
    lab.write("s.toml", format!("[[source]]\ngit = 'origin'\ncommit = '{commit}'\nfiles = {files}\npath = 'got'\n{rest}{ONE_FIGURE}"));
    lab
}

#[test]
fn only_the_named_files_of_the_pinned_commit_are_fetched() {
    let lab = lab("['data/*.csv']");
    lab.refuses(
        "run s.toml",
        3,
        &["the source origin is missing", "forerun fetch s.toml"],
    );
    lab.write("origin/data/m.csv", "later");
    lab.commit_in("origin");
    lab.run("fetch s.toml");
    assert_eq!(
        Vec::from_iter(lab.files("got").into_keys()),
        [".forerun-source.json", ".gitignore", "data/m.csv"]
    );
    assert_eq!(lab.read("got/data/m.csv"), "test,a,b\nt1,1,0\nt2,1,1\n");
    lab.run("run s.toml");
    assert!(lab.run("fetch s.toml").err.contains("up to date"));

    lab.edit("s.toml", "'data/*.csv'", "'data', 'other.txt'");
    lab.refuses("run s.toml", 3, &["out of date"]);
    lab.write("got/notes.txt", "mine");
    lab.refuses("fetch s.toml", 4, &["notes.txt"]);
    std::fs::remove_file(lab.path("got/notes.txt")).unwrap();
    lab.run("fetch s.toml");
    assert_eq!(lab.read("got/other.txt"), "not wanted");
}

#[test]
fn a_fetch_that_fails_leaves_nothing() {
    for (old, new, phrase) in [
        ("'data'", "'data', 'nothing.csv'", "has no `nothing.csv`"),
        ("'data'", "'../data'", "without `..`"),
        ("git = 'origin'", "git = 'nowhere'", "could not be fetched"),
        (
            "git = 'origin'",
            "git = 'ext::touch started'",
            "neither the URL",
        ),
        (
            "git = 'origin'",
            "git = '--upload-pack=touch started'",
            "neither the URL",
        ),
        ("commit = '", "commit = 'x", "whole hash"),
        #[cfg(unix)]
        ("'data'", "'link'", "is a link"),
    ] {
        let lab = lab("['data']");
        lab.edit("s.toml", old, new);
        lab.refuses("fetch s.toml", 3, &[phrase]);
        assert_eq!(lab.path("").read_dir().unwrap().count(), 2, "{new}");
    }
}

#[test]
fn a_folder_of_the_users_is_never_written_to() {
    let lab = lab("['data']");
    lab.write("got/mine.txt", "mine");
    lab.refuses("fetch s.toml", 4, &["did not fetch it"]);
    assert_eq!(lab.files("got").len(), 1);
}

#[test]
fn a_fetched_file_that_was_emptied_or_edited_is_refused_and_kept() {
    let fetched = "test,a,b\nt1,1,0\nt2,1,1\n";
    for edited in ["", &fetched.replace('0', "1")] {
        let lab = lab("['data']");
        lab.run("fetch s.toml");
        lab.write("got/data/m.csv", edited);
        lab.refuses("fetch s.toml", 4, &["m.csv", "was edited"]);
        lab.refuses("run s.toml", 3, &["m.csv", "was edited"]);
        assert_eq!(lab.read("got/data/m.csv"), edited);
        std::fs::remove_file(lab.path("got/data/m.csv")).unwrap();
        lab.run("fetch s.toml");
        assert_eq!(lab.read("got/data/m.csv"), fetched);
    }
}

#[test]
fn files_without_hashes_are_used_but_not_called_up_to_date() {
    let lab = lab("['data']");
    lab.run("fetch s.toml");
    lab.edit("got/.forerun-source.json", "\"hashes\"", "\"unknown\"");
    lab.run("run s.toml --dry-run");
    assert!(lab.run("fetch s.toml").err.contains("wrote"));
}
