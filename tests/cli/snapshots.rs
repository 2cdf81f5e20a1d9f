//! What users read, held word for word in `snapshots/`. `INSTA_UPDATE=always` accepts a change.

use insta::assert_snapshot;

use crate::lab::{Lab, SPEC};

/// The command, all that it printed, and its exit code.
fn transcript(lab: &Lab, arguments: &str) -> String {
    let output = lab
        .command(arguments)
        .env("COLUMNS", "100")
        .output()
        .unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    // A slow machine shows its progress.
    let is_lasting = |line: &&str| *line != "Starting" && !line.ends_with(" so far");
    let lines = Vec::from_iter(printed.lines().filter(is_lasting).map(str::trim_end));
    format!(
        "$ forerun {arguments}\n{}\n[{}]\n\n",
        lines.join("\n"),
        output.status
    )
}

#[test]
fn help_texts() {
    let lab = Lab::new();
    let mut text = transcript(&lab, "--help");
    let listed = text.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<String> = listed
        .take_while(|line| !line.is_empty())
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .map(str::to_owned)
        .collect();
    for command in commands {
        text += &transcript(&lab, &format!("{command} --help"));
    }
    assert_snapshot!(text);
}

#[test]
fn errors_in_arguments_and_files() {
    let lab = Lab::with_subject(SPEC);
    lab.write("word.csv", "test,a,b\none,1,0\ntwo,1,maybe\nthree,0,1\n");
    lab.write("twice.csv", "test,a,b\none,1,0\ntwo,0,1\none,1,1\n");
    lab.write("bare.csv", "1,0\n0,1\n");
    lab.write("strangers.csv", "test,cost\nx,1\ny,2\n");
    lab.write("cut.xml", "<testsuite>\n<testcase name='t1'");
    lab.write("short.txt", "t1\nt2\n");
    let commands = [
        "order missing.csv",
        "order word.csv",
        "order twice.csv",
        "order bare.csv",
        "order shop --format matrx",
        "order shop --criterion function",
        "order shop --costs strangers.csv",
        "order shop --costs cut.xml",
        "order shop --changed short.txt",
        "order shop --algorithm genetik",
        "order shop --algorithm genetic --set population=many",
        "order shop --algorithm quickest",
        "score shop --order short.txt",
        "replay word.csv",
        "test --split 3/2 -- pytest",
        "generate --tests 10 --requirement-factor 1 --coverage-factor 0.01",
        "report shop",
    ];
    assert_snapshot!(commands.map(|command| transcript(&lab, command)).concat());
}

#[test]
fn errors_in_a_claim() {
    let claims = [
        "algorithms = 'random'",
        "kind = 'beter'",
        "kind = 'better'",
        "kind = 'better'\nalgorithms = 'randm'",
        "kind = 'better'\nalgorithms = 'random'\nmargin = 0.1",
        "kind = 'close'\nalgorithms = 'random'\nmargin = 'small'",
        "kind = 'varies-more'\nalgorithms = 'random'\nfactor = -1",
        "kind = 'alike'\nalgorithms = 'random'",
        "kind = 'all-differ'\nexcept = 'random'",
        "kind = 'all-differ'\npaired = 'no'",
        "kind = 'all-differ'\nwhere = { subject = 'shed' }",
        "kind = 'same-ranking'\nacross = ['subject']",
    ];
    let refusal = |claim: &str| {
        let lab = Lab::with_subject(&format!("{SPEC}[[claim]]\ntext = 'It is so'\n{claim}\n"));
        transcript(&lab, "run study.toml")
    };
    assert_snapshot!(claims.map(refusal).concat());
}

#[test]
fn tables_of_a_small_report() {
    let claims = "[[algorithm]]\nkind = 'optimal'\n\
        [[claim]]\ntext = 'Additional beats random'\nkind = 'better'\n\
        algorithms = 'additional'\nthan = 'random'\n\
        [[claim]]\ntext = 'Every pair differs'\nkind = 'all-differ'\npaired = false\n";
    let lab = Lab::with_subject(&format!("{SPEC}{claims}"));
    lab.run("run study.toml --out out");
    let mut text = String::new();
    for name in lab.files("out/tables").keys() {
        let table = lab.read(&format!("out/tables/{name}"));
        if name.ends_with(".md") {
            text += &format!("{table}\n");
        } else if name.ends_with(".csv") {
            // Its last digits depend on the machine's maths library, so only the header is held.
            text += &format!("{name}: {}\n\n", table.lines().next().unwrap());
        }
    }
    assert_snapshot!(text);
}
