//! What commands and Rust algorithms are told besides the suite: features, names and the budget.

use forerun::algorithms::{Algorithm, Context, Failure, Need, Order, Registry};
use forerun::laboratory::{self, RunOptions};
use forerun::model::Suite;

use crate::lab::{Lab, ONE_FIGURE};

/// Two builds of two tests, of which the one with more churn fails.
fn lab(algorithm: &str) -> Lab {
    let lab = Lab::new();
    lab.write("coverage.csv", "test,x,y,z\na,0,0,1\nb,0,1,1\n");
    lab.write("sizes.csv", "test,size\na,7\n");
    lab.write(
        "builds.csv",
        "build,test,verdict,churn\nn1,a,failed,9\nn1,b,passed,1\nn2,a,passed,2\nn2,b,failed,8\n",
    );
    let subject = "name = 'shop'\npath = 'coverage.csv'\nhistory = 'builds.csv'\nfeatures = 'sizes.csv'\nhistory_features = ['churn']";
    let suites = "[suites.builds]\nmethod = 'replay'";
    lab.write("s.toml", format!("metrics = ['napfd']\n[[subject]]\n{subject}\n{suites}\n[[algorithm]]\n{algorithm}\n{ONE_FIGURE}"));
    lab
}

#[cfg(unix)]
#[test]
fn a_command_is_told_them_and_runs_again_when_a_feature_changes() {
    use serde_json::{Value, json};
    let lab = lab("kind = 'command'\ncommand = ['sh', 'mine.sh']\nreuse = true");
    lab.write(
        "mine.sh",
        "while read -r line; do echo \"$line\" >> requests; echo '[0,1]'; done",
    );
    let run = || {
        lab.run("run s.toml --out out --allow-commands");
        Vec::from_iter(
            lab.read("requests")
                .lines()
                .map(|line| line.parse::<Value>().unwrap()),
        )
    };
    let request = &run()[1];
    let of_tests = |a: Value, b: Value| match request["tests"][0] == "a" {
        true => json!([a, b]),
        false => json!([b, a]),
    };
    let features = json!({"churn": of_tests(json!(2.0), json!(8.0)), "size": of_tests(json!(7.0), Value::Null)});
    for (key, value) in [
        ("features", features),
        ("coverage", of_tests(json!([1]), json!([0, 1]))),
        ("elements", json!(["y", "z"])),
        ("subject", json!("shop")),
        ("build", json!("n2")),
        ("budget", json!(1)),
    ] {
        assert_eq!(request[key], value, "{key}");
    }
    assert_eq!(run().len(), 2);
    lab.edit("sizes.csv", "7", "6");
    assert_eq!(run().len(), 4);
}

#[derive(serde::Deserialize)]
struct MostChurn {}

impl Algorithm for MostChurn {
    fn order<'a>(&'a self, _: &'a Suite, context: Context<'a>) -> Result<Order<'a>, Failure> {
        let evidence = context.evidence;
        assert_eq!(evidence.subject, Some("shop"));
        assert!(matches!(evidence.build, Some("n1" | "n2")));
        assert_eq!(evidence.budget.unwrap().share, 0.5);
        assert_eq!(**evidence.elements.unwrap().names, ["x", "y", "z"]);
        let churn = evidence.features.unwrap().column("churn").unwrap();
        let first = usize::from(churn[1] > churn[0]);
        Ok(Box::new([first, 1 - first].into_iter()))
    }

    fn needs(&self) -> Vec<Need> {
        vec![Need::Features, Need::Elements]
    }
}

#[test]
fn a_rust_algorithm_is_told_them_and_is_refused_without_features() {
    let lab = lab("kind = 'most-churn'");
    let registry = Registry::default().with::<MostChurn>("most-churn");
    let options = RunOptions {
        out: Some(lab.path("out")),
        ..RunOptions::default()
    };
    let run = || laboratory::run(&lab.path("s.toml"), &registry, &options, &|_| ()).map(drop);
    run().unwrap();
    let scores = Vec::from_iter(
        lab.rows("out/runs.csv")
            .iter()
            .map(|row| row["napfd"].clone()),
    );
    assert_eq!(scores, ["0.75", "0.75"]);

    lab.edit(
        "s.toml",
        "features = 'sizes.csv'\nhistory_features = ['churn']",
        "",
    );
    let message = run().unwrap_err().to_string();
    assert!(message.contains("`most-churn` needs features"), "{message}");
}
